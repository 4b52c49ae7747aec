//! Changes to the text of a TOML file that keep its comments and its order. Text that is not TOML stays as it is.

use std::ops::Range;
use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, InlineTable, Item, Table, Value};

/// One step into a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// Into a table.
    Key(&'a str),
    /// Into a list of tables.
    Index(usize),
}

/// The steps of a dotted path, in which every number is an index.
pub fn steps(path: &str) -> Vec<Step<'_>> {
    path.split('.').map(|part| part.parse().map_or(Step::Key(part), Step::Index)).collect()
}

/// The item at a path.
pub fn get<'a>(root: &'a Item, path: &[Step]) -> Option<&'a Item> {
    path.iter().try_fold(root, |item, step| match *step {
        Step::Key(name) => item.get(name),
        Step::Index(index) => item.get(index),
    })
}

/// Whether there is an item at a path.
pub fn has(text: &str, path: &[Step]) -> bool {
    Document::parse(text).is_ok_and(|document| get(document.as_item(), path).is_some())
}

/// Writes `item` at a path, and makes the tables that lead to it.
pub fn put(text: &str, path: &[Step], item: Item) -> String {
    let Ok(mut document) = text.parse::<DocumentMut>() else { return text.into() };
    put_in(document.as_item_mut(), path, item);
    document.to_string()
}

fn put_in(at: &mut Item, path: &[Step], mut item: Item) -> Option<()> {
    match path {
        [] => {
            if let Some(old) = at.as_value() {
                let mut new = item.into_value().ok()?;
                *new.decor_mut() = old.decor().clone();
                item = new.into();
            }
            *at = item;
            Some(())
        }
        [Step::Index(index), rest @ ..] => {
            while at.get(*index).is_none() {
                match at {
                    Item::ArrayOfTables(list) => list.push(Table::new()),
                    _ => push_inline(at.as_array_mut()?),
                }
            }
            put_in(at.get_mut(*index)?, rest, item)
        }
        [Step::Key(name), rest @ ..] if at.get(name).is_some() => put_in(at.get_mut(name)?, rest, item),
        [Step::Key(name), rest @ ..] => {
            let mut fresh = match rest.first() {
                None => Item::None,
                Some(Step::Index(_)) => ArrayOfTables::new().into(),
                Some(Step::Key(_)) => {
                    let mut table = Table::new();
                    table.set_implicit(true);
                    table.into()
                }
            };
            put_in(&mut fresh, rest, item)?;
            at.as_table_like_mut()?.insert(name, fresh);
            respace(at);
            Some(())
        }
    }
}

/// On a line of its own, if the others are.
fn push_inline(list: &mut Array) {
    let mut table = Value::from(InlineTable::new());
    let before = list.iter().last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
    if let Some((_, indent)) = before {
        table.decor_mut().set_prefix(format!("\n{indent}"));
    }
    list.push_formatted(table);
}

/// The space before an inline table's closing brace belongs to its last value.
fn respace(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut()
        && table.iter().all(|(_, value)| !has_comment(&value.to_string()))
    {
        table.fmt();
    }
}

/// Removes the item at a path. Comments above it stay, and a line with a comment becomes a comment.
pub fn erase(text: &str, path: &[Step]) -> String {
    let (Ok(document), Some((last, outer))) = (Document::parse(text), path.split_last()) else { return text.into() };
    let (Some(item), Some(parent)) = (get(document.as_item(), path), get(document.as_item(), outer)) else {
        return text.into();
    };
    if parent.is_value() {
        return erase_inline(document.into_mut(), outer, *last).unwrap_or_else(|| text.into());
    }
    let mut spans = Vec::new();
    gather(item, &mut spans);
    spans.sort_by_key(|span| std::cmp::Reverse(span.start));
    let mut text = text.to_string();
    for span in spans {
        let start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[span.end..].find('\n').map_or(text.len(), |newline| span.end + newline + 1);
        let lines = &text[start..end];
        if has_comment(lines) {
            let commented: String = lines.split_inclusive('\n').map(|line| format!("# {line}")).collect();
            text.replace_range(start..end, &commented);
        } else {
            // A header takes the blank line above it along.
            let blank = lines.trim_start().starts_with('[') && text[..start].ends_with("\n\n");
            text.replace_range(start - usize::from(blank)..end, "");
        }
    }
    text
}

fn erase_inline(mut document: DocumentMut, outer: &[Step], last: Step) -> Option<String> {
    let parent = outer.iter().try_fold(document.as_item_mut(), |item, step| match *step {
        Step::Key(name) => item.get_mut(name),
        Step::Index(index) => item.get_mut(index),
    })?;
    match last {
        Step::Key(name) => drop(parent.as_table_like_mut()?.remove(name)),
        Step::Index(index) => drop(parent.as_array_mut()?.remove(index)),
    }
    respace(parent);
    Some(document.to_string())
}

/// The byte range of each header and each value of an item.
fn gather(item: &Item, spans: &mut Vec<Range<usize>>) {
    let mut of_table = |table: &Table| {
        if !table.is_implicit() && !table.is_dotted() {
            spans.extend(table.span().map(|span| span.start..span.start));
        }
        table.iter().for_each(|(_, inner)| gather(inner, spans));
    };
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(list) => list.iter().for_each(of_table),
        other => spans.extend(other.span()),
    }
}

/// Whether there is a `#` outside quotes.
fn has_comment(lines: &str) -> bool {
    let (mut letters, mut quote) = (lines.chars(), None);
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, '#') => return true,
            (None, '"' | '\'') => quote = Some(letter),
            (Some('"'), '\\') => drop(letters.next()),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    false
}
