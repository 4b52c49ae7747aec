//! Writes or erases one key of TOML text, and leaves every other byte as it is. Printing a whole parsed document would gather
//! dotted keys, such as a panel's `models.hero.clip`, out of their order.

use inkband_look::toml_text::{self, Step, get};
use toml_edit::{Document, InlineTable, Item, Key, Table, Value};

/// The text with `value` at a path. A new key gets a line of its own, with dots, at the end of the table that holds it.
pub fn put(text: &str, path: &[Step], value: Value) -> String {
    spliced(text, path, &value).unwrap_or_else(|| toml_text::put(text, path, value.into()))
}

/// The text without the key at a path. A line with a comment becomes a comment.
pub fn erase(text: &str, path: &[Step]) -> String {
    let erased = toml_text::erase(text, path);
    // Within braces that prints the whole document, of which only the value that held the key is wanted.
    let holder = Document::parse(erased.as_str()).ok().filter(|_| erased != text).and_then(|document| {
        (1..path.len()).find_map(|depth| Some((depth, get(document.as_item(), &path[..depth])?.as_value()?.span()?)))
    });
    let in_place = holder.and_then(|(depth, new)| {
        let old = get(Document::parse(text).ok()?.as_item(), &path[..depth])?.span()?;
        Some([&text[..old.start], &erased[new], &text[old.end..]].concat())
    });
    in_place.unwrap_or(erased)
}

fn spliced(text: &str, path: &[Step], value: &Value) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let at = |depth: usize| get(document.as_item(), &path[..depth]);
    let known = (0..=path.len()).rfind(|&depth| at(depth).is_some())?;
    let mut changed = text.to_string();
    if let Some(earlier) = at(known)?.as_value().filter(|earlier| !earlier.is_inline_table() || known == path.len()) {
        // Where the path leads through a plain value, a table takes its place.
        let wrap = |inner, name: &&str| InlineTable::from_iter([(*name, inner)]).into();
        let value: Value = names(&path[known..])?.iter().rev().fold(value.clone(), wrap);
        changed.replace_range(earlier.span()?, &value.to_string());
        return Some(changed);
    }
    if known == path.len() {
        // A table under a header, or in dotted keys, makes way.
        let erased = erase(text, path);
        return (erased != text).then(|| put(&erased, path, value.clone()));
    }
    let is_written = |item: &Item| match item {
        Item::Table(table) => !table.is_dotted() && !table.is_implicit(),
        other => other.as_inline_table().is_some_and(|table| !table.is_dotted()),
    };
    let holder = (0..=known).rfind(|&depth| depth == 0 || at(depth).is_some_and(is_written))?;
    let keys: Vec<String> = names(&path[holder..])?.into_iter().map(|name| Key::new(name).to_string()).collect();
    let entry = format!("{} = {value}", keys.join("."));
    match at(holder)? {
        Item::Table(table) => {
            let ends = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end));
            match ends.max().or(table.span().filter(|_| holder > 0).map(|span| span.start)) {
                Some(end) => changed.insert_str(line_end(text, end), &format!("\n{entry}")),
                None => changed.insert_str(0, &format!("{entry}\n")),
            }
        }
        inline => {
            let values = inline.as_inline_table()?.get_values();
            match values.into_iter().filter_map(|(_, value)| Some(value.span()?.end)).max() {
                Some(end) => changed.insert_str(end, &format!(", {entry}")),
                None => changed.insert_str(inline.span()?.start + 1, &format!(" {entry} ")),
            }
        }
    }
    Document::parse(changed.as_str()).is_ok().then_some(changed)
}

/// `None` if the steps lead into a list.
fn names<'a>(steps: &[Step<'a>]) -> Option<Vec<&'a str>> {
    steps.iter().map(|step| if let Step::Key(name) = *step { Some(name) } else { None }).collect()
}

/// Where the line that holds a byte ends, before its line break.
fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

/// Where the last line of a table, or of the tables within it, ends.
pub(crate) fn table_end(text: &str, table: &Table) -> usize {
    let ends = table.iter().map(|(_, item)| match item {
        Item::Table(inner) => table_end(text, inner),
        Item::ArrayOfTables(list) => list.iter().map(|inner| table_end(text, inner)).max().unwrap_or(0),
        other => other.span().map_or(0, |span| span.end),
    });
    line_end(text, ends.chain(table.span().map(|span| span.start)).max().unwrap_or(0))
}
