//! A scene in its default pose as a binary glTF file, with the names that overrides go by.

use crate::Error;
use inkband_codecs::encode_png;
use inkband_scene::{Alpha, Filter, Material, Posed, Primitive, Scene, TextureRef, Wrap};
use serde_json::{Value, json};
use std::collections::HashMap;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

/// The lists of the file that is being written.
#[derive(Default)]
struct Lists {
    bytes: Vec<u8>,
    named: HashMap<&'static str, Vec<Value>>,
    /// By the scene's image; `None` for one that is broken.
    images: HashMap<usize, Option<usize>>,
    /// The one-sided twin of each two-sided material that needs one.
    one_sided: HashMap<usize, usize>,
}

impl Lists {
    fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.named.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let entry = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", entry)
    }

    fn vectors<const N: usize>(&mut self, values: &[impl Into<[f32; N]> + Copy]) -> usize {
        let values: Vec<[f32; N]> = values.iter().map(|&value| value.into()).collect();
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|part| part.to_le_bytes()).collect();
        let end = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|part| values.iter().map(|value| value[part]).reduce(pick)).collect()
        };
        let accessor = json!({
            "bufferView": self.view(&bytes), "componentType": FLOAT, "type": format!("VEC{N}"), "count": values.len(),
            "min": end(f32::min), "max": end(f32::max),
        });
        self.add("accessors", accessor)
    }

    fn primitive(&mut self, part: &Primitive, posed: Option<&Posed>) -> Value {
        let mut attributes = json!({
            "POSITION": self.vectors::<3>(posed.map_or(&part.positions, |posed| &posed.positions)),
            "NORMAL": self.vectors::<3>(posed.map_or(&part.normals, |posed| &posed.normals)),
        });
        for (set, uvs) in part.uvs.iter().enumerate().filter(|(_, uvs)| !uvs.is_empty()) {
            attributes[format!("TEXCOORD_{set}")] = self.vectors::<2>(uvs).into();
        }
        if !part.colors.is_empty() {
            attributes["COLOR_0"] = self.vectors::<4>(&part.colors).into();
        }
        let corners: Vec<u8> = part.triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes()).collect();
        let indices = json!({
            "bufferView": self.view(&corners), "componentType": UNSIGNED_INT, "type": "SCALAR", "count": corners.len() / 4,
        });
        let material = if part.one_sided { self.one_sided(part.material) } else { part.material };
        json!({ "attributes": attributes, "indices": self.add("accessors", indices), "material": material })
    }

    /// In glTF only a material can say that back faces are left out.
    fn one_sided(&mut self, material: usize) -> usize {
        if let Some(&twin) = self.one_sided.get(&material) {
            return twin;
        }
        let mut entry = self.named["materials"][material].clone();
        entry["doubleSided"] = false.into();
        let twin = self.add("materials", entry);
        self.one_sided.insert(material, twin);
        twin
    }

    fn image(&mut self, scene: &Scene, index: usize) -> Option<usize> {
        let pixels = (scene.images[index].decode)().ok()?;
        let png = encode_png(&pixels.rgba, [pixels.width, pixels.height]).ok()?;
        let entry = json!({ "bufferView": self.view(&png), "mimeType": "image/png" });
        Some(self.add("images", entry))
    }

    fn texture(&mut self, scene: &Scene, texture: Option<TextureRef>) -> Option<Value> {
        let TextureRef { image, uv_set, transform, wrap, magnify } = texture?;
        let source = self.images.get(&image).copied().unwrap_or_else(|| self.image(scene, image));
        self.images.insert(image, source);
        let [across, down] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Clamp => 33071,
            Wrap::Mirror => 33648,
        });
        let filter = if magnify == Filter::Nearest { 9728 } else { 9729 };
        let sampler = self.add("samplers", json!({ "wrapS": across, "wrapT": down, "magFilter": filter }));
        let index = self.add("textures", json!({ "source": source?, "sampler": sampler }));
        let (scale, angle, offset) = transform.to_scale_angle_translation();
        let placed = json!({ "scale": scale.to_array(), "rotation": -angle, "offset": offset.to_array() });
        Some(json!({ "index": index, "texCoord": uv_set, "extensions": { "KHR_texture_transform": placed } }))
    }

    fn material(&mut self, scene: &Scene, material: &Material) {
        let strength = material.emission.max_element().max(1.0);
        let mut entry = json!({
            "name": material.name,
            "pbrMetallicRoughness": { "baseColorFactor": material.color.to_array(), "metallicFactor": 0 },
            "emissiveFactor": (material.emission / strength).to_array(),
            "doubleSided": material.double_sided,
        });
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            Alpha::Blend => entry["alphaMode"] = "BLEND".into(),
        }
        if material.unlit {
            entry["extensions"] = json!({ "KHR_materials_unlit": {} });
        } else if strength > 1.0 {
            entry["extensions"] = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": strength } });
        }
        if let Some(texture) = self.texture(scene, material.color_texture) {
            entry["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        }
        if let Some(texture) = self.texture(scene, material.emission_texture) {
            entry["emissiveTexture"] = texture;
        }
        if let Some(texture) = self.texture(scene, material.normal_texture) {
            entry["normalTexture"] = texture;
            entry["normalTexture"]["scale"] = material.normal_scale.into();
        }
        self.add("materials", entry);
    }
}

pub(crate) fn write(scene: &Scene) -> Result<Vec<u8>, Error> {
    let mut lists = Lists::default();
    scene.materials.iter().for_each(|material| lists.material(scene, material));

    // The tree only names things. Each mesh hangs from it by a node that places it in the world.
    let mut nodes: Vec<Value> = scene.nodes.iter().map(|node| json!({ "name": node.name })).collect();
    let mut parents: Vec<Option<usize>> = scene.nodes.iter().map(|node| node.parent).collect();
    let (pose, mut meshes) = (scene.rest(), HashMap::new());
    for placement in scene.placements() {
        let posed = scene.posed(placement.node, &pose);
        let mesh = *meshes.entry((placement.mesh, posed.as_ref().map(|_| placement.node))).or_insert_with(|| {
            let parts = scene.meshes[placement.mesh]
                .primitives
                .iter()
                .enumerate()
                .filter(|(_, part)| !part.triangles.is_empty());
            let primitives: Vec<_> =
                parts.map(|(index, part)| lists.primitive(part, posed.as_ref().map(|posed| &posed[index]))).collect();
            (!primitives.is_empty()).then(|| lists.add("meshes", json!({ "primitives": primitives })))
        });
        let Some(mesh) = mesh else { continue };
        let columns = placement.transform.to_cols_array_2d();
        let matrix: Vec<f64> =
            (0..4).flat_map(|index| columns[index].into_iter().chain([f64::from(index == 3)])).collect();
        nodes.push(json!({ "mesh": mesh, "matrix": matrix }));
        parents.push(Some(placement.node));
    }
    let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); nodes.len()]);
    for (node, parent) in parents.into_iter().enumerate() {
        parent.map_or(&mut roots, |parent| &mut children[parent]).push(node);
    }
    for (node, children) in nodes.iter_mut().zip(children).filter(|pair| !pair.1.is_empty()) {
        node["children"] = children.into();
    }

    let mut root = json!({
        "asset": { "version": "2.0", "generator": "inkband" },
        "extensionsUsed": ["KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_texture_transform"],
        "scene": 0,
        "scenes": [{ "nodes": roots }],
        "nodes": nodes,
        "buffers": [{ "byteLength": lists.bytes.len() }],
    });
    let mut named: Vec<_> = lists.named.into_iter().collect();
    named.sort_by_key(|list| list.0);
    named.into_iter().for_each(|(name, list)| root[name] = list.into());
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let word = |length: usize| {
        u32::try_from(length).map(u32::to_le_bytes).map_err(|_| Error("the model is over glTF's limit of 4 GiB".into()))
    };
    let header = [*b"glTF", word(2)?, word(28 + text.len() + lists.bytes.len())?, word(text.len())?, *b"JSON"];
    Ok([header.as_flattened(), &text, &word(lists.bytes.len())?, b"BIN\0", &lists.bytes].concat())
}
