//! Sound files for the tests to start from. Each holds the triangle `CORNERS` unless it says otherwise.

use base64::{Engine, engine::general_purpose::STANDARD};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};
use std::io::{Cursor, Write};

pub const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
pub const ORANGE: [u8; 4] = [255, 128, 0, 255];

pub fn image(format: ImageFormat, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 2, Rgba(color)).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png() -> Vec<u8> {
    image(ImageFormat::Png, ORANGE)
}

pub fn drawn_png(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(side, side, |x, y| Rgba(texel(x, y))).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64(bytes))
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A glTF file that tests add to.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.floats(&CORNERS);
        gltf
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()}));
        self.buffer.extend(bytes);
        views.len() - 1
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({"bufferView": view, "componentType": component, "type": shape, "count": count}));
        accessors.len() - 1
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        self.accessor(bytemuck::cast_slice(rows.as_flattened()), 5126, &shape, rows.len())
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// With this material on the triangle, and an orange texture 0 for it to use.
    pub fn painted(material: Value) -> Self {
        let mut gltf = Self::new();
        gltf.primitive()["material"] = json!(0);
        gltf.json["materials"] = json!([material]);
        gltf.json["textures"] = json!([{"source": 0}]);
        gltf.json["images"] = json!([{"uri": data_uri(&png())}]);
        gltf
    }

    pub fn glb(&self) -> Vec<u8> {
        let json = self.json.to_string().into_bytes();
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

pub const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n";

/// With zero normals.
pub fn binary_stl(header: &[u8], facets: &[([[f32; 3]; 3], u16)]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((facets.len() as u32).to_le_bytes());
    for (corners, attribute) in facets {
        bytes.extend([&[0; 12], bytemuck::cast_slice(corners), &attribute.to_le_bytes()[..]].concat());
    }
    bytes
}

pub fn ascii_stl(name: &str, corners: [[f32; 3]; 3]) -> String {
    let vertices = corners.map(|[x, y, z]| format!("vertex {x:e} {y:e} {z:e}\n")).concat();
    format!("solid {name}\nfacet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\nendsolid {name}\n")
}

/// With a place for further properties of the face, in the header and in its row.
pub fn ply_header(format: &str, face_properties: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
         element face 1\nproperty list uchar int vertex_indices\n{face_properties}end_header\n"
    )
}

pub fn ascii_ply() -> String {
    ply_header("ascii", "") + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n"
}

pub fn big_endian_ply() -> Vec<u8> {
    let corners = CORNERS.as_flattened().iter().flat_map(|value| value.to_be_bytes());
    let face = [3].into_iter().chain([0, 1, 2].into_iter().flat_map(i32::to_be_bytes));
    ply_header("binary_big_endian", "").bytes().chain(corners).chain(face).collect()
}

/// Version 6100, Z up, in inches, with an embedded orange texture whose path is dead.
pub fn fbx() -> String {
    let content = base64(&png());
    format!(
        r#"; FBX 6.1.0 project file
FBXHeaderExtension: {{
  FBXVersion: 6100
}}
Objects: {{
  Model: "Model::sail", "Mesh" {{
    Properties60: {{
      Property: "Lcl Translation", "Lcl Translation", "A+",0,0,3
    }}
    Vertices: 0,0,0,1,0,0,0,2,0
    PolygonVertexIndex: 0,1,-3
    LayerElementUV: 0 {{
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: 0,0,1,0,0,1
    }}
    LayerElementMaterial: 0 {{
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: 0
    }}
    LayerElementTexture: 0 {{
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      TextureId: 0
    }}
  }}
  Material: "Material::cloth", "" {{
    ShadingModel: "lambert"
    Properties60: {{
      Property: "DiffuseColor", "ColorRGB", "",0,0,0
      Property: "TransparencyFactor", "double", "",1
    }}
  }}
  Video: "Video::weave", "Clip" {{
    Filename: "C:\gone\weave.png"
    RelativeFilename: "..\gone\weave.png"
    Content: , "{content}"
  }}
  Texture: "Texture::weave", "TextureVideoClip" {{
    FileName: "C:\gone\weave.png"
    RelativeFilename: "..\gone\weave.png"
  }}
  GlobalSettings: {{
    Properties60: {{
      Property: "UpAxis", "int", "",2
      Property: "UpAxisSign", "int", "",1
      Property: "FrontAxis", "int", "",1
      Property: "FrontAxisSign", "int", "",-1
      Property: "CoordAxis", "int", "",0
      Property: "CoordAxisSign", "int", "",1
      Property: "UnitScaleFactor", "double", "",2.54
    }}
  }}
}}
Connections: {{
  Connect: "OO", "Model::sail", "Model::Scene"
  Connect: "OO", "Material::cloth", "Model::sail"
  Connect: "OO", "Texture::weave", "Model::sail"
  Connect: "OO", "Video::weave", "Texture::weave"
}}
"#
    )
}

/// A 3MF object with the id 1, whose triangle has these further attributes.
pub fn object(attributes: &str) -> String {
    let vertices = CORNERS.map(|[x, y, z]| format!(r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)).concat();
    format!(
        r#"<object id="1" name="R&amp;D"><mesh><vertices>{vertices}</vertices>
        <triangles><triangle v1="0" v2="1" v3="2" {attributes}/></triangles></mesh></object>"#
    )
}

pub fn model(resources: &str, build: &str) -> String {
    format!(r#"<?xml version="1.0"?><model><resources>{resources}</resources><build>{build}</build></model>"#)
}

pub fn threemf(resources: &str, build: &str) -> Vec<u8> {
    zip(&[("3D/3dmodel.model", model(resources, build).as_bytes()), ("3D/Textures/a.png", &png())])
}
