//! Reading a look key by key. A path is dotted, with a number for a table in a list: `lights.0.color`.

use crate::{
    Key, Kind, Look, Value, keys,
    value::{Table, merge},
};

/// The keys at the top of a look file, and through them all the others.
pub const ROOT: &[Key] = keys::ROOT;

/// The ways to give bands, each with its keys. Writing one clears the others.
pub const BAND_WAYS: [&[&str]; 4] = keys::BAND_ALTERNATIVES;

/// The key at a path. A path that ends in a number gives the list's key.
pub fn key(path: &str) -> Option<&'static Key> {
    let mut found: Option<&'static Key> = None;
    let mut parts = path.split('.');
    while let Some(name) = parts.next() {
        let keys = found.map_or(Some(ROOT), |outer| outer.kind.keys())?;
        let key = keys.iter().find(|key| key.name == name)?;
        if matches!(key.kind, Kind::Tables(..)) && parts.next().is_some_and(|index| index.parse::<usize>().is_err()) {
            return None;
        }
        found = Some(key);
    }
    found
}

/// What is written at a path that ends in a key.
pub(crate) fn find<'a>(table: &'a Table, path: &str) -> Option<&'a Value> {
    let Some((name, rest)) = path.split_once('.') else { return Some(&table.get(path)?.value) };
    match &table.get(name)?.value {
        Value::Table(inner) => find(inner, rest),
        Value::Tables(list) => {
            let (index, rest) = rest.split_once('.')?;
            find(list.get(index.parse::<usize>().ok()?)?, rest)
        }
        _ => None,
    }
}

impl Look {
    /// All that its file, the looks that it extends and its settings say, merged.
    pub fn table(&self) -> &Table {
        &self.written
    }

    /// What holds for the surfaces that one override alone applies to: [`Look::table`] with the override merged in.
    pub fn overridden(&self, index: usize) -> Table {
        let mut merged = self.written.clone();
        if let Some(Value::Tables(overrides)) = merged.remove("overrides").map(|entry| entry.value)
            && let Some(over) = overrides.get(index)
        {
            merge(&mut merged, over);
        }
        merged
    }

    /// What is written for a key, here or in a look that this one extends.
    pub fn written(&self, path: &str) -> Option<&Value> {
        find(&self.written, path)
    }

    /// What is written for a key, or else its default. It does not tell whether the key's effect is on.
    pub fn value(&self, path: &str) -> Option<Value> {
        self.written(path).cloned().or_else(|| Value::of_preset(key(path)?.preset))
    }
}
