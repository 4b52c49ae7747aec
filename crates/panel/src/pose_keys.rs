//! The values of the keys that pose a humanoid. The comments are the schema's descriptions.

use inkband_pose::HandShape;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;

/// A place in the scene.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(untagged)]
pub enum Target {
    /// A point.
    Point([f64; 3]),
    /// A model, by its name.
    Model(String),
    /// A node of a model.
    Node(NodeTarget),
}

impl Target {
    /// Its coordinates, if it is given by those.
    pub fn point(&self) -> Option<[f64; 3]> {
        if let Self::Point(point) = self { Some(*point) } else { None }
    }
}

/// An untagged enum would not say which key of a table is wrong.
impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TargetVisitor)
    }
}

struct TargetVisitor;

impl<'de> Visitor<'de> for TargetVisitor {
    type Value = Target;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("[x, y, z], a model's name, or a table of `model`, `bone` and `offset`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Target, E> {
        Ok(Target::Model(name.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Target, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(numbers)).map(Target::Point)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Target, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Target::Node)
    }
}

/// A place that moves with a model.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeTarget {
    /// The model's name.
    pub model: String,
    /// One of its nodes, or a humanoid bone such as "rightHand"; without it, the model's origin.
    pub bone: Option<String>,
    /// From there, as the `position` of a model that is attached there.
    #[serde(default)]
    pub offset: [f64; 3],
}

/// The shapes of a figure's hands.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { left = \"fist\", right = \"open\" }")]
pub struct Hands {
    /// Its own left.
    #[serde(default)]
    #[schemars(schema_with = "shapes", skip_serializing_if = "Option::is_none")]
    pub left: Option<String>,
    /// Its right.
    #[serde(default)]
    #[schemars(schema_with = "shapes", skip_serializing_if = "Option::is_none")]
    pub right: Option<String>,
}

fn shapes(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": HandShape::ALL.iter().map(|shape| shape.name).collect::<Vec<_>>() })
}
