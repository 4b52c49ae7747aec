//! From checked values back to TOML.

use crate::{Key, Look, ROOT, Table, VERSION, Value, read::dotted};
use inkband_scene::Pixels;
use serde_json::Value as Json;
use std::sync::Arc;
use toml_edit::{DocumentMut, Item};

/// Gives the path to write for an image, from its key's dotted path and its pixels.
pub(crate) type ImageNamer<'a> = &'a mut dyn FnMut(&str, &Arc<Pixels>) -> String;

impl Look {
    /// The whole look as one file that extends nothing.
    ///
    /// `name_image` is given each image with its key's dotted path, and returns the path to write for it.
    pub fn to_toml(&self, mut name_image: impl FnMut(&str, &Arc<Pixels>) -> String) -> String {
        format!("version = {VERSION}\n{}", DocumentMut::from(table(ROOT, "", &self.written, &mut name_image)))
    }
}

/// In the order of the keys.
pub(crate) fn table(keys: &[Key], path: &str, written: &Table, namer: ImageNamer) -> toml_edit::Table {
    let present = keys.iter().filter_map(|key| Some((key, &written.get(key.name)?.value)));
    present.map(|(key, value)| (key.name, item(key, &dotted(path, key.name), value, namer))).collect()
}

pub(crate) fn item(key: &Key, path: &str, value: &Value, namer: ImageNamer) -> Item {
    let keys = key.kind.keys().unwrap_or_default();
    match value {
        Value::Image(pixels) => namer(path, pixels).into(),
        Value::Table(inner) => table(keys, path, inner, namer).into(),
        Value::Tables(list) if list.is_empty() => toml_edit::Array::new().into(),
        Value::Tables(list) => {
            let each = |(index, inner)| table(keys, &format!("{path}.{index}"), inner, namer);
            Item::ArrayOfTables(list.iter().enumerate().map(each).collect())
        }
        other => plain(other),
    }
}

/// A value that is neither an image nor a table.
pub(crate) fn plain(value: &Value) -> Item {
    value.json().as_ref().and_then(from_json).map_or(Item::None, Item::Value)
}

fn from_json(json: &Json) -> Option<toml_edit::Value> {
    Some(match json {
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().filter_map(from_json).collect(),
        Json::Null | Json::Object(_) => return None,
    })
}
