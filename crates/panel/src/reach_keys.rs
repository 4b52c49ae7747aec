//! The value of a scene's `reach.BONE`. The comments are the schema's descriptions.

use crate::{NodeTarget, Target};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::{borrow::Cow, fmt};

/// The keys of a reach that is more than a target.
pub(crate) const AIM_KEYS: [&str; 4] = ["at", "palm", "fingers", "bend"];

/// Where a hand or a foot goes, and how it lies there. A target alone stands for its `at`.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// Where it goes.
    pub at: Target,
    pub(crate) palm: Option<[f64; 3]>,
    pub(crate) fingers: Option<[f64; 3]>,
    pub(crate) bend: Option<[f64; 3]>,
}

impl Reach {
    /// Whether it gives any direction, so that its target is written in `at`.
    pub fn is_aimed(&self) -> bool {
        self.palm.or(self.fingers).or(self.bend).is_some()
    }
}

impl From<Target> for Reach {
    fn from(at: Target) -> Self {
        Self { at, palm: None, fingers: None, bend: None }
    }
}

/// A target, with directions in the scene.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AimedReach", extend("required" = ["at"]))]
struct Keys {
    /// Where the wrist or ankle goes.
    at: Option<Target>,
    /// Where a palm faces.
    palm: Option<[f64; 3]>,
    /// Where a hand points.
    fingers: Option<[f64; 3]>,
    /// Where the elbow or knee points.
    bend: Option<[f64; 3]>,
    // Those of a target alone, which is a table too.
    #[schemars(skip)]
    model: Option<String>,
    #[schemars(skip)]
    bone: Option<String>,
    #[schemars(skip)]
    offset: Option<[f64; 3]>,
}

impl JsonSchema for Reach {
    fn schema_name() -> Cow<'static, str> {
        "Reach".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let (plain, aimed) = (generator.subschema_for::<Target>(), generator.subschema_for::<Keys>());
        json_schema!({ "anyOf": [plain, aimed] })
    }
}

impl<'de> Deserialize<'de> for Reach {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ReachVisitor)
    }
}

struct ReachVisitor;

impl<'de> Visitor<'de> for ReachVisitor {
    type Value = Reach;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("[x, y, z], a model's name, a table of `model`, `bone` and `offset`, or one with `at`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Reach, E> {
        Ok(Target::Model(name.into()).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Reach, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(numbers)).map(|point| Target::Point(point).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Reach, A::Error> {
        match Keys::deserialize(MapAccessDeserializer::new(table))? {
            Keys { at: Some(at), palm, fingers, bend, model: None, bone: None, offset: None } => {
                Ok(Reach { at, palm, fingers, bend })
            }
            Keys { at: None, palm: None, fingers: None, bend: None, model: Some(model), bone, offset } => {
                Ok(Target::Node(NodeTarget { model, bone, offset: offset.unwrap_or_default() }).into())
            }
            Keys { at: None, palm: None, fingers: None, bend: None, .. } => Err(de::Error::missing_field("model")),
            _ => Err(de::Error::custom(
                "the whole target goes in `at`, as in { at = { model = \"cup\" }, palm = [0, 1, 0] }",
            )),
        }
    }
}
