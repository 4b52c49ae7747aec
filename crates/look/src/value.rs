//! A look as it was written: checked values, before defaults are filled in.

use crate::{error::Location, keys::BAND_ALTERNATIVES, kind::Preset};
use inkband_scene::Pixels;
use std::{collections::BTreeMap, sync::Arc};

/// The keys that were written in one table.
pub type Table = BTreeMap<&'static str, Entry>;

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What was written.
    pub value: Value,
    pub(crate) place: Location,
}

/// Two looks that say the same are equal, wherever they say it.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// What a key holds, checked against its [`Kind`](crate::Kind).
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f64),
    /// A word, or a colour as `#rrggbb`.
    Text(String),
    /// A list of numbers.
    Numbers(Vec<f64>),
    /// Names with wildcards, or colours as `#rrggbb`.
    Globs(Vec<String>),
    /// An image, decoded.
    Image(Arc<Pixels>),
    /// A table.
    Table(Table),
    /// A list of tables.
    Tables(Vec<Table>),
}

impl Value {
    /// A key's default, if it has one.
    pub fn of_preset(preset: Preset) -> Option<Self> {
        Some(match preset {
            Preset::Unset | Preset::On => return None,
            Preset::Yes => Self::Flag(true),
            Preset::No => Self::Flag(false),
            Preset::Number(number) => Self::Number(number),
            Preset::Word(word) => Self::Text(word.into()),
            Preset::Numbers(numbers) => Self::Numbers(numbers.into()),
        })
    }

    pub(crate) fn json(&self) -> Option<serde_json::Value> {
        let number = |number: &f64| match number.fract() == 0.0 {
            true => serde_json::json!(*number as i64),
            false => serde_json::json!(number),
        };
        Some(match self {
            Self::Flag(flag) => (*flag).into(),
            Self::Number(value) => number(value),
            Self::Text(text) => text.as_str().into(),
            Self::Numbers(values) => values.iter().map(number).collect(),
            Self::Globs(globs) => globs.as_slice().into(),
            Self::Image(_) | Self::Table(_) | Self::Tables(_) => return None,
        })
    }

    /// A plain value as TOML, which writes these as JSON does.
    pub(crate) fn toml(&self) -> Option<String> {
        Some(match self.json()? {
            serde_json::Value::Array(items) => {
                format!("[{}]", items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
            }
            plain => plain.to_string(),
        })
    }
}

/// Merges `over` into `base`: tables key by key, and all else whole.
pub(crate) fn merge(base: &mut Table, over: &Table) {
    for (name, entry) in over {
        clear_alternatives(base, name);
        match (base.get_mut(name), &entry.value) {
            (Some(Entry { value: Value::Table(inner), .. }), Value::Table(over)) => merge(inner, over),
            _ => drop(base.insert(name, entry.clone())),
        }
    }
}

/// The keys that cannot be in one table with `name`.
pub(crate) fn conflicting_keys(name: &str) -> impl Iterator<Item = &'static str> {
    let is_alternative = BAND_ALTERNATIVES.iter().any(|way| way.contains(&name));
    BAND_ALTERNATIVES.into_iter().filter(move |way| is_alternative && !way.contains(&name)).flatten().copied()
}

pub(crate) fn clear_alternatives(table: &mut Table, name: &str) {
    for conflict in conflicting_keys(name) {
        table.remove(conflict);
    }
}
