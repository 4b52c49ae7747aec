//! A look's keys with their defaults filled in, for a program that shows them.

use crate::Look;
use inkband_look::{BAND_WAYS, Key, ROOT, Table, Value, pen_default};
use serde_json::{Map, Value as Json};

impl Look {
    /// Each key that has a value, written or by default, as JSON in the shape of [`Look::schema`]. An effect that is
    /// off has `enabled` false. Overrides have only what they say, and images are left out.
    ///
    /// It is for reading: writing a default can turn an effect on, so [`Look::to_toml`] is the one to store.
    #[doc(hidden)]
    pub fn values(&self) -> String {
        table(ROOT, self.0.table(), true).to_string()
    }
}

fn table(keys: &[Key], written: &Table, has_defaults: bool) -> Json {
    let get = |name: &str| written.get(name).map(|entry| &entry.value);
    let pen = if let Some(Value::Text(pen)) = get("pen") { pen.as_str() } else { "" };
    let way_of = |name: &str| BAND_WAYS.iter().position(|way| way.contains(&name));
    let way = written.keys().find_map(|name| way_of(name)).unwrap_or(0);
    let default = |key: &Key| {
        let by_pen = pen_default(pen, key.name).filter(|_| keys.iter().any(|key| key.name == "pen"));
        let preset = by_pen.map(Value::Number).or_else(|| Value::of_preset(key.preset));
        match key.kind {
            inkband_look::Kind::Table(inner) => {
                let mut defaults = table(inner, &Table::new(), true);
                if !key.is_on_unwritten() {
                    defaults["enabled"] = false.into();
                }
                Some(defaults)
            }
            _ if key.name == "version" || way_of(key.name).is_some_and(|own| own != way) => None,
            _ => value(key, &preset?, true),
        }
    };
    let entry = |key: &Key| match get(key.name) {
        Some(own) => value(key, own, has_defaults && key.name != "overrides"),
        None => has_defaults.then(|| default(key)).flatten(),
    };
    keys.iter().filter_map(|key| Some((key.name.to_owned(), entry(key)?))).collect::<Map<_, _>>().into()
}

fn value(key: &Key, value: &Value, has_defaults: bool) -> Option<Json> {
    let number = |&number: &f64| if number.fract() == 0.0 { Json::from(number as i64) } else { number.into() };
    let inner = |written| table(key.kind.keys().unwrap_or_default(), written, has_defaults);
    Some(match value {
        Value::Flag(flag) => (*flag).into(),
        Value::Number(value) => number(value),
        Value::Text(text) => text.as_str().into(),
        Value::Numbers(values) => values.iter().map(number).collect(),
        Value::Globs(globs) => globs.as_slice().into(),
        Value::Table(written) => inner(written),
        Value::Tables(list) => list.iter().map(inner).collect(),
        Value::Image(_) => return None,
    })
}
