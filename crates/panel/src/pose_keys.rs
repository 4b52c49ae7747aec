//! The values of the keys that pose a humanoid. The comments are the schema's descriptions.

use inkband_pose::HandShape;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// A place in the scene.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "it must be [x, y, z], a model's name, or a table of `model`, `bone` and `offset`")]
pub enum Target {
    /// A point.
    Point([f64; 3]),
    /// A model, by its name.
    Model(String),
    /// A node of a model.
    Node(NodeTarget),
}

/// A place that moves with a model.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeTarget {
    /// The model's name.
    pub model: String,
    /// One of its nodes, or a humanoid bone such as "rightHand"; without it, the model's origin.
    #[serde(alias = "node")]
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
