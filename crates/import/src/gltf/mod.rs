//! glTF 2.0, as JSON or GLB, and VRM, which is glTF with extensions.

mod accessor;
mod animation;
mod buffers;
pub(crate) mod copy;
mod draco;
mod humanoid;
mod material;
mod material_binds;
mod mesh;
mod meshopt;
mod mtoon;
mod schema;
mod texture;
mod transmission;
mod tree;

use crate::error::{Fault, damaged};
use crate::import::{Bytes, Import, choose};
use crate::text::without_bom;
use glam::{DAffine3, DVec3};
use inkband_scene::Scene;
use schema::{Document, Lenient};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;

/// The extensions that a file may require.
const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    #[cfg(feature = "avif")]
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "VRM",
    "VRMC_materials_mtoon",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    // These refine physically based shading, which a look replaces, or leave a still as it is.
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_volume",
    "KHR_xmp_json_ld",
    "VRMC_springBone",
];

/// A file being read. Only what the chosen scene uses is decoded; the maps go from the file's indices to that.
struct GltfReader<'a, 'b> {
    document: &'a Document,
    import: &'a mut Import<'b>,
    /// A GLB's own buffer.
    binary: Option<Bytes>,
    variant: Option<usize>,
    scene: Scene,
    buffers: HashMap<usize, Bytes>,
    unpacked_views: HashMap<usize, Bytes>,
    images: HashMap<usize, Option<usize>>,
    materials: HashMap<Option<usize>, material::GltfMaterial>,
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let (json, binary) = chunks(bytes.into())?;
    check_node_count(&json, import)?;
    let document = parse(&json)?;
    let variants = document.extensions["KHR_materials_variants"]["variants"].list();
    let variants: Vec<String> = variants.iter().map(|variant| variant["name"].text().into()).collect();
    let mut reader = GltfReader {
        document: &document,
        variant: import.options.variant.as_ref().map(|wanted| choose("variant", wanted, &variants)).transpose()?,
        import,
        binary,
        scene: Scene { variants, ..Scene::default() },
        buffers: HashMap::new(),
        unpacked_views: HashMap::new(),
        images: HashMap::new(),
        materials: HashMap::new(),
    };
    let origins = reader.tree()?;
    reader.scene.name_cameras();
    reader.clips(&origins)?;
    reader.body(&origins)?;
    reader.render_queues();
    if document.extensions["VRM"].is_object() && !document.extensions["VRMC_vrm"].is_object() {
        // VRM 0.x faces -Z.
        reader.scene.transform = DAffine3::from_scale(DVec3::new(-1.0, 1.0, -1.0));
    }
    Ok(reader.scene)
}

/// The JSON, and a GLB's binary chunk.
fn chunks(file: Bytes) -> Result<(Bytes, Option<Bytes>), Fault> {
    if !file.starts_with(b"glTF") {
        return Ok((file, None));
    }
    let cut_short = || damaged("it is cut short");
    let word = |at: usize| file.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    match word(4).ok_or_else(cut_short)? {
        2 => {}
        version => return Err(other_version(&format!("{version}.0"))),
    }
    let chunk = |at: usize| word(at).and_then(|length| file.slice(at + 8, length)).ok_or_else(cut_short);
    let json = chunk(12)?;
    let next = 20 + json.len();
    let binary = (file.get(next + 4..next + 8) == Some(b"BIN\0")).then(|| chunk(next)).transpose()?;
    if binary.is_none() && word(8).is_some_and(|length| length > file.len()) {
        return Err(cut_short());
    }
    Ok((json, binary))
}

/// Counts the nodes without keeping them, since each takes about a hundred times the bytes that it is written in.
fn check_node_count(json: &[u8], import: &Import) -> Result<(), Fault> {
    if memchr::memchr_iter(b'{', json).count() as u64 <= import.options.limits.nodes {
        return Ok(());
    }
    let listed = schema::Listed::deserialize(&mut serde_json::Deserializer::from_slice(without_bom(json)));
    listed.map_or(Ok(()), |listed| import.check_size(0, listed.nodes.len() as u64))
}

fn parse(json: &[u8]) -> Result<Document, Fault> {
    let json = crate::text::json(json);
    let json = json.trim_end_matches('\0');
    let document: Document = serde_json::from_str(json).or_else(|error| {
        serde_json::from_str(json).map_or(Ok(()), |schema::Version { asset }| check_version(&asset))?;
        Err(damaged(format!("its JSON is not glTF: {error}")))
    })?;
    check_version(&document.asset)?;
    let lacking = document.extensions_required.iter().filter(|name| !EXTENSIONS.contains(&name.as_str()));
    match lacking.map(String::as_str).collect::<Vec<_>>().join(", ") {
        lacking if lacking.is_empty() => Ok(document),
        lacking => Err(Fault::Unsupported(format!("it requires {lacking}, which is not read; export it without"))),
    }
}

fn check_version(asset: &Value) -> Result<(), Fault> {
    match asset["version"].to_string().trim_matches('"') {
        version if version == "null" || version.split('.').next() == Some("2") => Ok(()),
        version => Err(other_version(version)),
    }
}

fn other_version(version: &str) -> Fault {
    Fault::Unsupported(format!(
        "it is glTF {version}, and only glTF 2.0 is read; export it again, or upgrade it with gltf-pipeline"
    ))
}
