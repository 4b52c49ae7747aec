//! Names in scripts that the window's own fonts lack.

use crate::{props::*, user::User};
use eframe::egui::{FontId, TextStyle};
use std::process::Command;

/// Each with its language. The Chinese ones have letters that Japanese does not use.
const NAMES: [(&str, &str); 4] =
    [("ja", "さくら・カメラ桜"), ("zh-cn", "这个战士"), ("zh-tw", "說話的騎士"), ("ko", "주인공")];

/// With `INKBAND_TEST_FONTS` set, as in CI, the fonts must be there. Otherwise fontconfig is asked, if there is one.
fn has_font(language: &str) -> bool {
    let listed = Command::new("fc-list").arg(format!(":lang={language}")).output();
    std::env::var_os("INKBAND_TEST_FONTS").is_some() || listed.is_ok_and(|listed| !listed.stdout.is_empty())
}

#[test]
fn japanese_chinese_and_korean_names_are_kept_and_drawn_in_the_systems_fonts() {
    let folder = Folder::new();
    let models = NAMES.map(|(_, name)| format!("[[models]]\nfile = 'builtin:sphere'\nname = '{name}'\n"));
    folder.write("場面.toml", format!("version = 2\n{}", models.concat()));
    let mut user =
        User::opens(folder.write("一話.toml", "[page]\nsize = '200x300px'\n[[panels]]\nscene = '場面.toml'\n"), None);
    user.clicks("Move");
    for (language, name) in NAMES {
        user.clicks(&format!("Model {name}"));
        user.types("Position.1", "2");
        user.saves();
        assert!(folder.read("一話.toml").contains(&format!("models.\"{name}\".position = [0, 2, 0]")));
        let fonts: [FontId; 2] =
            [TextStyle::Body, TextStyle::Monospace].map(|style| style.resolve(&user.harness.ctx.global_style()));
        let is_legible = fonts.iter().all(|font| user.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(font, name)));
        assert!(is_legible || !has_font(language), "{name}");
    }
}
