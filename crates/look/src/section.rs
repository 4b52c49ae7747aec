//! Reading a written table with its defaults behind it.

use crate::{
    Color,
    error::Location,
    kind::{Key, Preset},
    value::{Table, Value},
};
use inkband_scene::Pixels;
use std::sync::Arc;

/// A table that may not have been written. Its values were checked when they were read.
#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    pub keys: &'static [Key],
    pub written: Option<&'a Table>,
}

impl<'a> Section<'a> {
    fn key(self, name: &str) -> Option<&'static Key> {
        let key = self.keys.iter().find(|key| key.name == name);
        debug_assert!(key.is_some(), "`{name}` is not among the keys");
        key
    }

    fn preset(self, name: &str) -> Preset {
        self.key(name).map_or(Preset::Unset, |key| key.preset)
    }

    pub fn get(self, name: &str) -> Option<&'a Value> {
        Some(&self.written?.get(name)?.value)
    }

    pub fn place(self, name: &str) -> Option<&'a Location> {
        Some(&self.written?.get(name)?.place)
    }

    fn child(self, name: &str, written: Option<&'a Table>) -> Self {
        Self { keys: self.key(name).and_then(|key| key.kind.keys()).unwrap_or_default(), written }
    }

    pub fn table(self, name: &str) -> Self {
        match self.get(name) {
            Some(Value::Table(table)) => self.child(name, Some(table)),
            _ => self.child(name, None),
        }
    }

    pub fn tables(self, name: &str) -> Vec<Self> {
        match self.get(name) {
            Some(Value::Tables(tables)) => tables.iter().map(|table| self.child(name, Some(table))).collect(),
            _ => Vec::new(),
        }
    }

    /// The table of an effect that is on.
    pub fn effect(self, name: &str) -> Option<Self> {
        Some(self.table(name)).filter(|effect| effect.written.is_some() && effect.flag("enabled"))
    }

    pub fn flag(self, name: &str) -> bool {
        match self.get(name) {
            Some(Value::Flag(flag)) => *flag,
            _ => matches!(self.preset(name), Preset::Yes),
        }
    }

    pub fn optional(self, name: &str) -> Option<f32> {
        match (self.get(name), self.preset(name)) {
            (Some(&Value::Number(number)), _) | (_, Preset::Number(number)) => Some(number as f32),
            _ => None,
        }
    }

    pub fn number(self, name: &str) -> f32 {
        self.optional(name).unwrap_or_default()
    }

    pub fn numbers<const N: usize>(self, name: &str) -> [f64; N] {
        let numbers = match (self.get(name), self.preset(name)) {
            (Some(Value::Numbers(numbers)), _) => numbers.as_slice(),
            (_, Preset::Numbers(numbers)) => numbers,
            _ => &[],
        };
        numbers.try_into().unwrap_or([0.0; N])
    }

    pub fn word(self, name: &str) -> &'a str {
        match (self.get(name), self.preset(name)) {
            (Some(Value::Text(word)), _) => word,
            (_, Preset::Word(word)) => word,
            _ => "",
        }
    }

    /// `None` where the key holds a word instead.
    pub fn paint(self, name: &str) -> Option<Color> {
        Color::from_hex(self.word(name))
    }

    pub fn color(self, name: &str) -> Color {
        self.paint(name).unwrap_or(Color([0; 3]))
    }

    pub fn image(self, name: &str) -> Option<Arc<Pixels>> {
        match self.get(name) {
            Some(Value::Image(pixels)) => Some(pixels.clone()),
            _ => None,
        }
    }

    pub fn globs(self, name: &str) -> Option<Vec<String>> {
        match self.get(name) {
            Some(Value::Globs(globs)) => Some(globs.clone()),
            _ => None,
        }
    }
}
