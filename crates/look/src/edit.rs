//! Changing a look by changing the text of its file.

use crate::{
    ImageCache, Kind, Look, Value,
    inspect::{find, key},
    toml_text::{Step, erase, has, put, steps},
    value::conflicting_keys,
    write,
};
use toml_edit::Item;

/// One change to a look file, at a dotted path.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Writes a key. An image is given as the text of its path.
    Set(String, Value),
    /// Makes a table, or a table of a list, if it is not there.
    Add(String),
    /// Takes a key or a table out of the file, so that what the file extends shows again.
    Reset(String),
    /// Takes a table out of a list.
    Remove(String),
}

impl Look {
    /// `text`, from which this look was read with `images`, after the edits. The result may not be a valid look.
    pub fn edited(&self, text: &str, edits: &[Edit], images: &ImageCache) -> String {
        edits.iter().fold(text.into(), |text, edit| match edit {
            Edit::Set(path, value) => put(&self.make_way(text, path, images), &steps(path), write::plain(value)),
            Edit::Add(path) => add_table(self.make_way(text, path, images), &steps(path)),
            Edit::Reset(path) => {
                let (text, path) = (self.make_way(text, path, images), steps(path));
                // A dotted key may have been all that kept its effect on.
                add_table(erase(&text, &path), &path[..path.len() - 1])
            }
            Edit::Remove(path) => {
                let (text, path) = (self.make_way(text, path, images), steps(path));
                let (text, list) = (erase(&text, &path), &path[..path.len() - 1]);
                // Without an empty list, the inherited one would come back.
                if has(&text, list) { text } else { put(&text, list, toml_edit::Array::new().into()) }
            }
        })
    }

    /// Clears the keys that conflict with each key along a path, and copies in each inherited list that the path enters.
    fn make_way(&self, mut text: String, path: &str, images: &ImageCache) -> String {
        let all = steps(path);
        let ends = path.match_indices('.').map(|(dot, _)| dot).chain([path.len()]);
        for (depth, (step, end)) in all.iter().zip(ends).enumerate() {
            let (Step::Key(name), here) = (*step, &all[..=depth]) else { continue };
            for conflict in conflicting_keys(name) {
                text = erase(&text, &[&all[..depth], &[Step::Key(conflict)]].concat());
            }
            if depth + 1 < all.len()
                && !has(&text, here)
                && let Some(list) = self.inherited_list(&path[..end], images)
            {
                text = put(&text, here, list);
            }
        }
        text
    }

    /// A list replaces the inherited one whole, so a change to one of its tables starts from a copy.
    fn inherited_list(&self, path: &str, images: &ImageCache) -> Option<Item> {
        let key = key(path).filter(|key| matches!(key.kind, Kind::Tables(..)))?;
        let list = match path.strip_prefix("overrides.").and_then(|rest| rest.split_once('.')) {
            Some((index, inner)) => find(&self.overridden(index.parse().ok()?), inner)?.clone(),
            None => self.written(path)?.clone(),
        };
        let mut name = |_: &str, image: &_| images.path_of(image).unwrap_or_default().display().to_string();
        Some(match write::item(key, path, &list, &mut name) {
            Item::ArrayOfTables(tables) if path.contains('.') => one_a_line(tables.into_array()).into(),
            item => item,
        })
    }
}

fn add_table(text: String, path: &[Step]) -> String {
    if has(&text, path) { text } else { put(&text, path, toml_edit::table()) }
}

fn one_a_line(mut list: toml_edit::Array) -> toml_edit::Array {
    list.iter_mut().for_each(|table| table.decor_mut().set_prefix("\n  "));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    list
}
