//! The parts of glTF's JSON that are read; the rest is skipped unparsed.
//!
//! What a file has thousands of is typed, for speed. What it has few of, and where exporters stray most from the
//! specification, stays a `Value`.

use crate::error::{Fault, damaged};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use std::collections::BTreeMap;

/// An index, a count or an offset. glTF allows `3.0` for 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Int(pub usize);

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        whole(number).map(Self).ok_or_else(|| D::Error::custom(format!("{number:e} is not a count or an index")))
    }
}

fn whole(number: f64) -> Option<usize> {
    ((0.0..9e15).contains(&number) && number.fract() == 0.0).then_some(number as usize)
}

/// An item of one of the file's lists.
pub fn item<'a, T>(list: &'a [T], kind: &str, Int(index): Int) -> Result<&'a T, Fault> {
    list.get(index).ok_or_else(|| damaged(format!("it refers to {kind} {index}, of only {}", list.len())))
}

/// Lenient accessors for untyped JSON: a value that is absent or of another type reads as empty.
pub trait Lenient {
    fn int(&self) -> Option<Int>;
    fn number(&self) -> Option<f32>;
    fn numbers<const N: usize>(&self) -> Option<[f32; N]>;
    fn text(&self) -> &str;
    fn list(&self) -> &[Value];
}

impl Lenient for Value {
    fn int(&self) -> Option<Int> {
        whole(self.as_f64()?).map(Int)
    }

    fn number(&self) -> Option<f32> {
        self.as_f64().map(|number| number as f32)
    }

    fn numbers<const N: usize>(&self) -> Option<[f32; N]> {
        self.list().iter().take(N).map(Self::number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub asset: Value,
    pub extensions_required: Vec<String>,
    pub extensions: Value,
    pub scene: Option<Int>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    pub cameras: Vec<Value>,
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Value>,
}

/// Enough to count the nodes, in no memory.
#[derive(Deserialize)]
pub struct Listed {
    pub nodes: Vec<serde::de::IgnoredAny>,
}

/// Enough to tell a file of another version, whose lists have other shapes.
#[derive(Deserialize)]
pub struct Version {
    pub asset: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<Int>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Int>,
    pub skin: Option<Int>,
    pub camera: Option<Int>,
    pub weights: Vec<f32>,
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    pub extras: Value,
}

pub type Attributes = BTreeMap<String, Option<Reference>>;

/// An index for which some exporters write -1 to mean none.
#[derive(Clone, Copy, Deserialize)]
pub struct Reference(f64);

impl Reference {
    pub fn int(self) -> Option<Int> {
        whole(self.0).map(Int)
    }
}

pub fn attribute(attributes: &Attributes, name: &str) -> Option<Int> {
    (*attributes.get(name)?)?.int()
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Int>,
    pub material: Option<Reference>,
    pub mode: Option<Int>,
    pub targets: Vec<Attributes>,
    pub extras: Value,
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<Int>,
    pub inverse_bind_matrices: Option<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub samplers: Vec<Sampler>,
    pub channels: Vec<Channel>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sampler {
    pub input: Int,
    pub output: Int,
    pub interpolation: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Channel {
    pub sampler: Int,
    pub target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Target {
    pub node: Option<Reference>,
    pub path: String,
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Int>,
    #[serde(default)]
    pub byte_offset: Int,
    pub component_type: Int,
    #[serde(default)]
    pub normalized: bool,
    pub count: Int,
    #[serde(rename = "type")]
    pub shape: Shape,
    pub sparse: Option<Box<Sparse>>,
}

/// As its number of components.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Shape {
    Scalar = 1,
    Vec2 = 2,
    Vec3 = 3,
    #[serde(alias = "MAT2")]
    Vec4 = 4,
    Mat3 = 9,
    Mat4 = 16,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Int,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: Int,
    #[serde(default)]
    pub byte_offset: Int,
    #[serde(default)]
    pub component_type: Int,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct View {
    pub buffer: Int,
    pub byte_offset: Int,
    pub byte_length: Int,
    pub byte_stride: Int,
    pub extensions: Value,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}
