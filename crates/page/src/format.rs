//! Every key of a page file. The comments on the fields are the schema's descriptions.

use inkband_look::Error;
use inkband_panel::{CameraEntry, EffectSpec, KeyLight, Placed, SceneError, SceneText};
use schemars::JsonSchema;
use serde::de::{self, Deserializer, IgnoredAny, value::MapAccessDeserializer};
use serde::{Deserialize, de::Visitor};
use std::{collections::BTreeMap, fmt, marker::PhantomData};

/// A comic page: how it is divided, and what each panel shows.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "inkband page")]
pub struct PageSpec {
    /// The version of the format; without it, 2. It says which built-in looks `look` names.
    #[schemars(range(min = 1, max = 2))]
    pub version: Option<u32>,
    /// The look of its panels, in place of their scenes' own: a built-in look's name, or a path from this file.
    pub look: Option<String>,
    /// Changes the look of every panel, each as "KEY=VALUE", as --set does: ["lines.width=2"].
    #[serde(default)]
    pub set: Vec<String>,
    /// Its size, and how it is divided into cells.
    pub page: PageTable,
    /// They fill the cells in reading order. A later one lies over an earlier one.
    #[serde(default)]
    pub panels: Vec<PanelEntry>,
}

/// Lengths are millimetres, or pixels where the size is in pixels.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table under [page]")]
#[schemars(rename = "Page")]
pub struct PageTable {
    /// A name such as "b5" or "a4", a size such as "170x260mm", or "800x6000px" for a strip that is scrolled.
    pub size: String,
    /// Round the cells: one length, or a table of them. By default 15 mm or 40 pixels.
    pub margin: Option<NumberOr<Margins>>,
    /// Between columns and between rows, or one length for both. By default [3, 6] mm or [16, 64] pixels.
    pub gutter: Option<Gutters>,
    /// The frames' width, inside their panels; 0 for none. By default 0.8 mm or 4 pixels.
    pub border: Option<f64>,
    /// The frames' colour, as "#rrggbb". By default that of the look's lines, if it is dark.
    pub border_color: Option<String>,
    /// The colour of the margins and gutters, as "#rrggbb". By default the look's paper, if it is light.
    pub background: Option<String>,
    /// The order of the columns.
    #[serde(default)]
    pub reading: Reading,
    /// Which page of the open book it is. By default that of a first page; pages that are printed together alternate.
    pub side: Option<Side>,
    /// Makes it two facing pages, each of `size`.
    #[serde(default)]
    pub spread: bool,
    /// From the top down: each a share of the height, or a table. Without any, the page is one cell.
    #[serde(default)]
    pub rows: Vec<NumberOr<Row>>,
}

/// A side that is not given has the default margin.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Margins {
    /// Above the cells.
    pub top: Option<f64>,
    /// Below them.
    pub bottom: Option<f64>,
    /// At the binding. A spread has none.
    pub inner: Option<f64>,
    /// Away from the binding.
    pub outer: Option<f64>,
}

/// The widths of gutters.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "it must be a number, or two numbers")]
pub enum Gutters {
    /// For all.
    Even(f64),
    /// Between columns, and between rows.
    Each(#[schemars(length(equal = 2))] Vec<f64>),
}

/// The order of a row's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reading {
    /// As in Western comics.
    #[default]
    LeftToRight,
    /// As in manga.
    RightToLeft,
}

/// A page of an open book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// It is bound at its right.
    Left,
    /// It is bound at its left.
    Right,
}

/// A row of cells.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    /// Its share of the height that the gutters leave; by default 1.
    pub height: Option<f64>,
    /// In reading order: each a share of the width, or a table. Without any, the row is one cell.
    #[serde(default)]
    pub columns: Vec<NumberOr<Column>>,
    /// Tilts the cut below it, by degrees counter-clockwise.
    #[schemars(range(min = -60, max = 60))]
    pub slant: Option<f64>,
    /// The width of the cut below it, in place of the page's.
    pub gutter: Option<f64>,
}

/// A column of a row.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Column {
    /// Its share of the width that the gutters leave; by default 1.
    pub width: Option<f64>,
    /// From the top down. Without any, the column is one cell.
    #[serde(default)]
    pub rows: Vec<NumberOr<Row>>,
    /// Tilts the cut after it, by degrees counter-clockwise.
    #[schemars(range(min = -60, max = 60))]
    pub slant: Option<f64>,
    /// The width of the cut after it, in place of the page's.
    pub gutter: Option<f64>,
}

/// What one panel shows. With neither `scene` nor `models`, it shows only its effects.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table under [[panels]]")]
#[schemars(rename = "Panel")]
pub struct PanelEntry {
    /// A scene file or a model, by its path from this file.
    pub scene: Option<String>,
    /// One of the scene's cameras, or a camera of its own. Without it, the scene is framed automatically.
    pub camera: Option<PanelCamera>,
    /// Its own look, in place of the page's.
    pub look: Option<String>,
    /// Changes its look, after the page's `set`: ["contact_shadow.enabled=false"].
    #[serde(default)]
    pub set: Vec<String>,
    /// Its own key light, in place of the scene's.
    #[schemars(with = "Option<KeyLight>")]
    pub light: Option<IgnoredAny>,
    /// Keys of the scene's models, by their names, for this panel only. A new name with a `file` adds a model.
    #[schemars(with = "Option<BTreeMap<String, Placed>>")]
    pub models: Option<IgnoredAny>,
    /// Keys of the scene's cameras, by their names, for this panel only.
    #[schemars(with = "Option<BTreeMap<String, CameraEntry>>")]
    pub cameras: Option<IgnoredAny>,
    /// Added to the scene's effects. An empty list takes those away.
    #[schemars(with = "Option<Vec<EffectSpec>>")]
    pub effects: Option<IgnoredAny>,
    /// Models or nodes to leave out. * and ? are wildcards.
    #[serde(default)]
    pub hide: Vec<String>,
    /// In place of a cell: its corners, each as [x, y] from the page's top left.
    pub shape: Option<Vec<Vec<f64>>>,
    /// In place of a cell: [x, y, width, height], as shares of the last panel before it that is no inset.
    #[schemars(length(equal = 4))]
    pub inset: Option<Vec<f64>>,
    /// The bare margin round a `shape` or an `inset`; by default half of the gutter between columns.
    pub gap: Option<f64>,
    /// Its frame's width, in place of the page's; 0 for none.
    pub border: Option<f64>,
    /// Runs it off the page: on every side where it meets the margin, or on the sides that are listed.
    pub bleed: Option<Bleed>,
    /// The models that are drawn over its frame and beyond it, with all that they carry.
    #[serde(default)]
    pub break_out: Vec<String>,
    /// The sides on which they do so; by default all.
    pub break_sides: Option<Vec<Edge>>,
}

/// A panel's camera.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum PanelCamera {
    /// The name of one of the scene's.
    Named(String),
    /// Its own.
    Own(#[schemars(with = "CameraEntry")] IgnoredAny),
}

/// Where a panel runs off the page.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "it must be true, or a list of \"top\", \"bottom\", \"left\", \"right\", \"inner\", \"outer\""
)]
pub enum Bleed {
    /// Wherever it meets the margin.
    All(bool),
    /// On these sides.
    Sides(Vec<Edge>),
}

/// A side of a panel or of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    /// The top.
    Top,
    /// The bottom.
    Bottom,
    /// The left.
    Left,
    /// The right.
    Right,
    /// Towards the binding.
    Inner,
    /// Away from the binding.
    Outer,
}

/// A number, or a table that says more.
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(untagged, rename = "NumberOr{T}")]
pub enum NumberOr<T> {
    /// A number.
    Number(f64),
    /// A table.
    Table(T),
}

/// By hand, since serde's untagged enums lose the place and the reason of a mistake in the table.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for NumberOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = NumberOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number, or a table in braces")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
                Ok(NumberOr::Number(number as f64))
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
                Ok(NumberOr::Number(number))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(table)).map(NumberOr::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

impl PageSpec {
    /// Reads a page file's text. `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::read(&SceneText::new(name, text)?)
    }

    /// What a text says. The keys that a panel passes on to its scene are checked with that.
    pub fn read(text: &SceneText) -> Result<Self, Error> {
        if !text.has("page") {
            let why = "a page file needs a [page] table, with at least its `size`";
            return Err(text.error(SceneError::at(&["page"], why)));
        }
        text.parse().map_err(|error| text.stray_panel_key(&schemars::schema_for!(PanelEntry)).unwrap_or(error))
    }
}

/// A JSON Schema of the page file, for editors.
pub fn schema() -> String {
    let mut schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<PageSpec>();
    // A panel gives only the keys that it changes.
    for table in ["/definitions/Placed", "/definitions/AimedReach"] {
        if let Some(table) = schema.pointer_mut(table).and_then(|table| table.as_object_mut()) {
            table.remove("required");
        }
    }
    let own = inkband_panel::REMOVABLE.map(|key| format!("Placed/properties/{key}"));
    let within = ["Placed/properties/reach/additionalProperties", "Placed/properties/joints/additionalProperties"];
    let named = ["Hands/properties/left", "Hands/properties/right", "Attach/properties/bone"];
    let aims = ["palm", "fingers", "bend"].map(|key| format!("AimedReach/properties/{key}"));
    for place in within.into_iter().chain(named).chain(own.iter().chain(&aims).map(String::as_str)) {
        if let Some(key) = schema.pointer_mut(&format!("/definitions/{place}")) {
            *key = schemars::json_schema!({ "anyOf": [key.take(), { "const": false }] }).into();
        }
    }
    format!("{:#}\n", schema.as_value())
}
