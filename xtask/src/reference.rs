//! The look reference and the JSON Schemas.

use crate::{Result, checkout};
use std::fs;

fn pages() -> [(&'static str, String); 4] {
    [
        ("docs/look-reference.md", inkband_look::reference()),
        ("docs/look.schema.json", inkband_look::schema()),
        ("docs/scene.schema.json", inkband::Scene::schema()),
        ("docs/page.schema.json", inkband::ComicPage::schema()),
    ]
}

pub fn write() -> Result {
    Ok(pages().into_iter().try_for_each(|(path, text)| fs::write(checkout(path), text))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_and_the_schema_are_current() {
        for (path, text) in pages() {
            let committed = fs::read_to_string(checkout(path)).unwrap();
            assert!(committed.lines().eq(text.lines()), "{path} is stale: run `cargo xtask reference`");
        }
    }

    #[test]
    fn the_steps_of_the_scene_manual_make_its_example() {
        let [page, example] =
            ["docs/scenes.md", "docs/examples/gate.toml"].map(|path| fs::read_to_string(checkout(path)).unwrap());
        let lines = |text: &str| {
            let bare =
                text.lines().filter_map(|line| line.split('#').next()).map(str::trim).filter(|line| !line.is_empty());
            let mut lines: Vec<String> = bare.map(String::from).collect();
            lines.sort();
            lines
        };
        let steps = page.split("\n## ").find(|section| section.starts_with("Three panels")).unwrap();
        let steps: String = steps.split("```").filter_map(|part| part.strip_prefix("toml")).collect();
        assert_eq!(lines(&steps), lines(&example));
    }

    #[test]
    fn every_look_in_the_manual_parses() {
        let pages = ["README.md", "docs/looks.md"].map(|page| fs::read_to_string(checkout(page)).unwrap());
        let looks: Vec<&str> =
            pages.iter().flat_map(|page| page.split("```")).filter_map(|part| part.strip_prefix("toml")).collect();
        assert!(!looks.is_empty());
        for look in looks {
            inkband::Look::parse(look).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}
