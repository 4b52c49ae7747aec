//! Gives heads, crowns and scans the normals of their forms.

use super::{Role, Streams, Worn};
use crate::forms::{self, Hair, Skull};
use crate::{FaceMarks, PreparedScene, head};
use glam::{DAffine3, DVec3};
use inkband_look::{HeadPart, Style};
use inkband_scene::{Alpha, Pose};

impl PreparedScene {
    pub(super) fn shape_head(&self, worn: &mut [Worn], rest: &Pose, streams: &mut Streams) {
        let placed = |own: &Worn| own.to_model.as_affine3a();
        let fit = |wanted: HeadPart| {
            let parts = worn.iter().filter(|own| own.dressed.role.head_part == Some(wanted));
            Skull::fit(&self.geometry, &parts.map(|own| (own.part, placed(own))).collect::<Vec<_>>())
        };
        let Some(skull) = fit(HeadPart::Face).or_else(|| fit(HeadPart::Hair)) else { return };
        let rig = self.scene.rigs()[self.scene.rig_of(worn[0].node)];
        let bone = rig.humanoid().get("head").map(|bone| rig.first + bone);
        for own in worn.iter_mut().filter(|own| own.dressed.role.head_part.is_some()) {
            let first_joint = |skin: usize| self.scene.skins[skin].joints[0].node;
            let carrier = self.scene.nodes[own.node].skin.map_or(own.node, |skin| bone.unwrap_or(first_joint(skin)));
            let sphere = DAffine3::from_translation(skull.centre.as_dvec3())
                * DAffine3::from_scale(DVec3::splat(skull.radius.into()));
            let to_carrier = (head::to_model(&self.scene, carrier, rest) * rest.world[carrier]).inverse() * sphere;
            own.dressed.head = Some((carrier, to_carrier)).filter(|_| to_carrier.is_finite());
            let normals = match own.dressed.role.head_part.filter(|_| own.dressed.head.is_some()) {
                Some(HeadPart::Face | HeadPart::Blush) => skull.face(&self.geometry, &(own.part, placed(own))),
                Some(HeadPart::Hair) => {
                    let Hair { normals, strands } = Hair::new(&skull, &self.geometry, &(own.part, placed(own)));
                    own.dressed.strands = streams.add(own.part.vertices(&self.geometry).start, &strands);
                    normals
                }
                _ => continue,
            };
            if own.dressed.role.head_part == Some(HeadPart::Face) && own.part.head_part.is_some() {
                let (scene, face) = (&self.scene, (own.part, placed(own)));
                let binds = rig.body.expressions.get("aa").into_iter().flat_map(|open| &open.binds);
                let primitive =
                    scene.nodes[own.node].mesh.map(|mesh| &scene.meshes[mesh].primitives[own.part.primitive]);
                let morphs = binds
                    .filter(|bind| rig.first + bind.node == own.node)
                    .filter_map(|bind| primitive?.morphs.get(bind.morph));
                let (morphs, first): (Vec<_>, _) = (morphs.collect(), own.part.vertices(&self.geometry).start);
                let lowered = |vertex: u32| {
                    let source = own.part.sources.get((vertex - first) as usize);
                    morphs.iter().filter_map(|morph| morph.positions.get(*source? as usize)).map(|by| -by.y).sum()
                };
                let mouth = (!morphs.is_empty()).then(|| skull.mouth(&self.geometry, &face, lowered)).flatten();
                own.dressed.marks = FaceMarks { nose: skull.nose(&self.geometry, &face), mouth };
            }
            own.dressed.form_stream = Some(streams.add(own.part.vertices(&self.geometry).start, &normals));
        }
    }

    pub(super) fn shape_crowns(&mut self, worn: &mut [Worn], styles: &[Style], streams: &mut Streams) {
        for own in worn.iter_mut().filter(|own| styles[own.style].depth.is_some_and(|depth| depth.crowns)) {
            let (geometry, part, material) = (&self.geometry, own.part, &self.scene.materials[own.part.material]);
            let cut_out = material.alpha != Alpha::Opaque && material.color_texture.is_some();
            if own.dressed.role == Role::default() && self.scene.nodes[own.node].skin.is_none() {
                let crown = || forms::is_crown(geometry, part, cut_out).then(|| forms::crown(geometry, part));
                let normals = self.wardrobe.crowns.entry(part.triangles.start).or_insert_with(crown);
                own.dressed.form_stream = normals.as_ref().and_then(|normals| {
                    streams.shared((part.vertices(geometry).start, None), || Some(normals.clone()))
                });
                own.dressed.role.is_crown = normals.is_some();
            }
        }
    }

    pub(super) fn smooth(&mut self, worn: &mut [Worn], styles: &[Style], streams: &mut Streams) {
        for own in worn.iter_mut().filter(|own| own.dressed.form_stream.is_none() && own.part.rest.is_none()) {
            let (geometry, part, style) = (&self.geometry, own.part, &styles[own.style]);
            let Some(share) =
                style.flats.map(|flats| flats.smoothing).filter(|&share| share > 0.0 && style.normal_maps.is_none())
            else {
                continue;
            };
            let kept = self.wardrobe.smoothed.entry(part.triangles.start).or_default();
            if kept.0 != share {
                *kept = (share, forms::smoothed(geometry, part, share));
            }
            if let Some((normals, size)) = &kept.1 {
                own.dressed.form_stream =
                    streams.shared((part.vertices(geometry).start, None), || Some(normals.clone()));
                own.dressed.bumps = *size;
            }
        }
    }
}
