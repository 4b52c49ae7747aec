//! The files that a scene's or a page's text names, beside its own `look`.

use std::ops::Range;
use toml_edit::{Document, Item, Value};

pub struct NamedPath {
    /// Of its value in the text, with the quotes.
    span: Range<usize>,
    pub key: String,
    pub path: String,
}

/// In the order of the text.
pub fn named_paths(text: &str) -> Vec<NamedPath> {
    let mut found = Vec::new();
    Document::parse(text).into_iter().for_each(|document| gather(document.as_item(), &mut Vec::new(), &mut found));
    found.sort_by_key(|named| named.span.start);
    found
}

/// `keys` lead to `item`, without the places in lists.
fn gather<'a>(item: &'a Item, keys: &mut Vec<&'a str>, found: &mut Vec<NamedPath>) {
    if let Some((path, span)) = item.as_str().zip(item.span()) {
        let is_path = match keys[..] {
            ["panels", "scene"] | [.., "file" | "anim"] => true,
            ["panels", "look"] | [.., "pose"] => !inkband_look::is_name(path),
            _ => false,
        };
        found.extend(keys.last().filter(|_| is_path).map(|&key| NamedPath {
            span,
            key: key.into(),
            path: path.into(),
        }));
    } else if let Some(table) = item.as_table_like() {
        for (key, inner) in table.iter() {
            keys.push(key);
            gather(inner, keys, found);
            keys.pop();
        }
    } else {
        (0..).map_while(|index: usize| item.get(index)).for_each(|inner| gather(inner, keys, found));
    }
}

/// The text with each of them changed.
pub fn with_paths(text: &str, change: impl Fn(&str) -> String) -> String {
    let mut changed = text.to_string();
    for NamedPath { span, path, .. } in named_paths(text).into_iter().rev() {
        let new = change(&path);
        if new != path {
            changed.replace_range(span, &Value::from(new).to_string());
        }
    }
    changed
}
