//! Cleaning up a look's text before it is saved, and turning it into `--set` arguments.

use crate::{
    Key, Kind, Look, ROOT, Table, Value,
    inspect::key,
    is_name,
    read::dotted,
    toml_text::{erase, get, put, steps},
};
use toml_edit::{Document, Item};

/// `text` without the changes since `saved` that make no difference. What was left untouched stays.
///
/// `read` gives the look of a text, if it is valid.
pub fn tidy(text: &str, saved: &str, read: impl Fn(&str) -> Option<Look>) -> String {
    let (Some(look), Ok(now), Ok(before)) = (read(text), Document::parse(text), Document::parse(saved)) else {
        return text.into();
    };
    let mut changed = Vec::new();
    walk(now.as_item(), "", &mut |path, item| {
        let old = get(before.as_item(), &steps(path));
        let is_changed = old.is_none_or(|old| inline(old) != inline(item));
        if is_changed && !["version", "extends"].contains(&path) && !path.ends_with(char::is_numeric) {
            changed.push((path.to_string(), old.is_some_and(Item::is_table_like)));
        }
        is_changed
    });
    // From the inside out, since a table that was there before goes only once it is empty.
    changed.into_iter().rev().fold(text.into(), |text: String, (path, was_table)| {
        let has_keys =
            |now: Document<&str>| get(now.as_item(), &steps(&path)).is_some_and(|table| inline(table) != "{}");
        let without = erase(&text, &steps(&path));
        let stays = was_table && Document::parse(text.as_str()).is_ok_and(has_keys);
        if !stays && read(&without).is_some_and(|other| look.says_the_same_as(&other)) { without } else { text }
    })
}

/// The dotted key and the text of each path of an image or of another look.
pub fn paths(text: &str) -> Vec<(String, String)> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let mut paths = Vec::new();
    walk(document.as_item(), "", &mut |path, item| {
        let names_a_file = |word: &&str| match key(path).map(|key| key.kind) {
            Some(Kind::Image([])) => true,
            Some(Kind::Image(_) | Kind::Parent) => !is_name(word),
            _ => false,
        };
        paths.extend(item.as_str().filter(names_a_file).map(|written| (path.into(), written.into())));
        true
    });
    paths
}

/// `text` with each of its [`paths`] replaced.
pub fn map_paths(text: &str, map: impl Fn(&str) -> String) -> String {
    paths(text).iter().fold(text.into(), |text, (key, old)| match map(old) {
        new if new == *old => text,
        new => put(&text, &steps(key), new.into()),
    })
}

/// What `text` says and `base` does not, as `KEY=VALUE` settings. Paths stay as they are written.
pub fn own_settings(text: &str, base: &str) -> Vec<String> {
    let (Ok(document), Ok(base)) = (Document::parse(text), Document::parse(base)) else { return Vec::new() };
    let mut settings = Vec::new();
    walk(document.as_item(), "", &mut |path, item| {
        if item.as_table_like().is_some_and(|table| !table.is_empty()) {
            return true;
        }
        if !["version", "extends"].contains(&path)
            && get(base.as_item(), &steps(path)).map(inline) != Some(inline(item))
        {
            settings.push(format!("{path}={}", inline(item)));
        }
        false
    });
    settings
}

/// Visits each table and value from the top down, and enters those for which `visit` is true.
fn walk(item: &Item, path: &str, visit: &mut dyn FnMut(&str, &Item) -> bool) {
    let named = item.as_table_like().into_iter().flat_map(|table| table.iter());
    let named = named.map(|(name, inner)| (name.to_string(), inner));
    let listed = (0..).map_while(|index: usize| Some((index.to_string(), item.get(index)?)));
    for (name, inner) in named.chain(listed.filter(|(_, inner)| inner.is_table_like())) {
        let path = dotted(path, &name);
        if visit(&path, inner) {
            walk(inner, &path, visit);
        }
    }
}

/// On one line, without spaces or comments.
fn inline(item: &Item) -> String {
    if let Some(table) = item.as_table_like() {
        let entries: Vec<_> = table.iter().map(|(name, inner)| format!("{name}={}", inline(inner))).collect();
        format!("{{{}}}", entries.join(","))
    } else if item.is_array() || item.is_array_of_tables() {
        format!("[{}]", (0..).map_while(|index: usize| item.get(index)).map(inline).collect::<Vec<_>>().join(","))
    } else if let Some(text) = item.as_str() {
        toml_edit::Value::from(text).to_string()
    } else {
        item.as_value().map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default()
    }
}

impl Look {
    /// Whether two looks agree, however many of their defaults either one spells out.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let overrides = match self.written("overrides") {
            Some(Value::Tables(overrides)) => overrides.len(),
            _ => 0,
        };
        without_defaults(ROOT, &self.written) == without_defaults(ROOT, &other.written)
            && (0..overrides).all(|index| self.style(&[index]) == other.style(&[index]))
    }
}

fn without_defaults(keys: &[Key], table: &Table) -> Table {
    let needed = keys.iter().filter_map(|key| {
        let (mut entry, inner_keys) = (table.get(key.name)?.clone(), key.kind.keys().unwrap_or_default());
        let is_default = match &mut entry.value {
            Value::Table(inner) => {
                *inner = without_defaults(inner_keys, inner);
                let only_off = inner.len() == 1 && inner.contains_key("enabled");
                if key.is_on_unwritten() { inner.is_empty() } else { only_off }
            }
            // In an override, a default still replaces what the rest of the look says.
            Value::Tables(list) if key.name == "overrides" => list.is_empty(),
            Value::Tables(list) => {
                list.iter_mut().for_each(|inner| *inner = without_defaults(inner_keys, inner));
                list.is_empty()
            }
            plain => Value::of_preset(key.preset).as_ref() == Some(plain),
        };
        (!is_default).then_some((key.name, entry))
    });
    needed.collect()
}
