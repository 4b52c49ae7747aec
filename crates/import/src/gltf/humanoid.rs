//! A figure's humanoid bones and expressions, from VRM 0.x, VRM 1.0 and VRM Animation, and its morphs' names.

use super::GltfReader;
use super::schema::{Int, Lenient};
use super::tree::NodeInstances;
use crate::error::Fault;
use crate::expressions::name_morphs;
use inkband_scene::{Bind, Expression};
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};

/// VRM 0.x's presets that 1.0 renamed.
const PRESETS: [(&str, &str); 14] = [
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

impl GltfReader<'_, '_> {
    pub(super) fn body(&mut self, places: &NodeInstances) -> Result<(), Fault> {
        let (document, mut holders) = (self.document, HashMap::<usize, Vec<usize>>::new());
        for (node, places) in document.nodes.iter().zip(places) {
            let Some((index, mesh)) = node.mesh.and_then(|Int(index)| Some((index, document.meshes.get(index)?)))
            else {
                continue;
            };
            // Blender writes the names on the mesh, and UniVRM on its primitives.
            let mut extras = [&mesh.extras].into_iter().chain(mesh.primitives.first().map(|first| &first.extras));
            let names = extras.find_map(|extras| extras["targetNames"].as_array()).map_or(&[][..], Vec::as_slice);
            for &place in places {
                name_morphs(&mut self.scene, self.import, place, names.iter().map(Value::text))?;
                holders.entry(index).or_default().push(place);
            }
        }

        let extensions = &document.extensions;
        let place = |holder: &Value| places.get(holder["node"].int()?.0)?.first().copied();
        for bone in extensions["VRM"]["humanoid"]["humanBones"].list() {
            let name = bone["bone"].text().replace("ThumbProximal", "ThumbMetacarpal");
            self.scene
                .body
                .humanoid
                .extend(place(bone).map(|node| (name.replace("ThumbIntermediate", "ThumbProximal"), node)));
        }
        for group in extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"].list() {
            let mut binds = Vec::new();
            for bind in group["binds"].list() {
                let (Some(Int(mesh)), Some(Int(morph))) = (bind["mesh"].int(), bind["index"].int()) else { continue };
                let (nodes, weight) = (holders.get(&mesh).map_or(&[][..], Vec::as_slice), bind["weight"].number());
                self.import.unpack(nodes.len(), 2 * size_of::<Bind>())?;
                binds.extend(nodes.iter().map(|&node| Bind { node, morph, weight: weight.unwrap_or(100.0) / 100.0 }));
            }
            let preset = group["presetName"].text();
            let preset = PRESETS.iter().find(|(old, _)| *old == preset).map_or(preset, |(_, new)| new);
            let names = BTreeSet::from([group["name"].text(), preset]);
            for name in names.into_iter().filter(|name| !["", "unknown"].contains(name)) {
                let expression = Expression { binds: binds.clone(), driver: None, binary: group["isBinary"] == true };
                self.scene.body.expressions.insert(name.into(), expression);
                self.old_material_binds(name, group)?;
            }
        }
        for vrm in [&extensions["VRMC_vrm"], &extensions["VRMC_vrm_animation"]] {
            let bones = entries(&vrm["humanoid"]["humanBones"]);
            self.scene.body.humanoid.extend(bones.filter_map(|(name, bone)| Some((name.clone(), place(bone)?))));
            for (name, expression) in
                ["custom", "preset"].into_iter().flat_map(|kind| entries(&vrm["expressions"][kind]))
            {
                let bind = |bind: &Value| {
                    Some(Bind { node: place(bind)?, morph: bind["index"].int()?.0, weight: bind["weight"].number()? })
                };
                let binds = expression["morphTargetBinds"].list().iter().filter_map(bind).collect();
                let (driver, binary) = (place(expression), expression["isBinary"] == true);
                self.scene.body.expressions.insert(name.clone(), Expression { binds, driver, binary });
                self.material_binds(name, expression)?;
            }
        }
        Ok(())
    }
}
