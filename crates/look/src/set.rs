//! `KEY=VALUE`: changing one key of a look.

use crate::{
    error::{Error, SourceText},
    keys::ROOT,
    kind::{Key, Kind},
    read::{LookReader, Opener, dotted},
    value::{Entry, Table, Value, clear_alternatives, merge},
};
use std::{ops::Range, path::Path, sync::Arc};
use toml::{Spanned, de::DeValue};

/// One part of a dotted key, and its byte range.
type KeyPart<'a> = (&'a str, Range<usize>);

struct Setter<'a> {
    keys: LookReader<'a>,
    values: LookReader<'a>,
    value: Spanned<DeValue<'a>>,
}

pub(crate) fn apply(table: &mut Table, setting: &str, open: Opener) -> Result<(), Error> {
    let source = Arc::new(SourceText { name: "setting".into(), text: setting.into() });
    let reader =
        |offset| LookReader { source: source.clone(), folder: Path::new(""), open, images: Default::default(), offset };
    let Some((key, text)) = setting.split_once('=') else {
        return Err(reader(0).place(0..setting.len()).error("write KEY=VALUE, as in bands.count=4"));
    };
    let mut start = 0;
    let parts = key.split('.').map(|part| {
        start += part.len() + 1;
        (part.trim(), start - part.len() - 1..start - 1)
    });
    let parts: Vec<KeyPart> = parts.collect();
    let text = text.trim();
    let value = DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..text.len(), DeValue::String(text.into())));
    let setter = Setter { keys: reader(0), values: reader(setting.trim_end().len() - text.len()), value };
    setter.set(table, ROOT, "", &parts)?;
    table.remove("version");
    Ok(())
}

impl Setter<'_> {
    fn set(&self, table: &mut Table, keys: &'static [Key], path: &str, parts: &[KeyPart]) -> Result<(), Error> {
        let Some(((name, span), rest)) = parts.split_first() else {
            if let Value::Table(over) = self.values.value(Kind::Table(keys), path, &self.value)?.value {
                merge(table, &over);
            }
            return Ok(());
        };
        let key = self.keys.key(keys, path, name, span.clone())?;
        let (path, place) = (dotted(path, name), self.keys.place(span.clone()));
        let empty = match (key.kind, rest) {
            (Kind::Parent, _) => return Err(place.error("`extends` cannot be set; choose that look itself")),
            (kind, []) => {
                merge(table, &Table::from([(key.name, self.values.value(kind, &path, &self.value)?)]));
                return Ok(());
            }
            (Kind::Table(_), _) => Value::Table(Table::new()),
            (Kind::Tables(..), _) => Value::Tables(Vec::new()),
            (kind, _) => return Err(place.error(format!("`{path}` has no parts; set it to {}", kind.allowed()))),
        };
        clear_alternatives(table, key.name);
        match (key.kind, &mut table.entry(key.name).or_insert(Entry { value: empty, place }).value, rest) {
            (Kind::Table(keys), Value::Table(inner), _) => self.set(inner, keys, &path, rest),
            (Kind::Tables(keys, _, most), Value::Tables(list), [(index, span), rest @ ..]) => {
                // One past the end adds a table, so that `lights.0` is the default light where there is none.
                let last = list.len().min(most - 1);
                let Some(index) = index.parse::<usize>().ok().filter(|index| *index <= last) else {
                    let message = format!("`{path}` is a list: follow it with a number from 0 to {last}");
                    return Err(self.keys.place(span.clone()).error(message));
                };
                list.resize_with(list.len().max(index + 1), Table::new);
                self.set(&mut list[index], keys, &format!("{path}.{index}"), rest)
            }
            _ => Ok(()),
        }
    }
}
