//! Takes, which are FBX's clips. ufbx bakes their curves, layers, pivots and Euler angles into keys that are joined by straight lines.

use super::{FbxReader, allocator, fault};
use crate::error::{Fault, printable};
use inkband_scene::{Channel, Clip, Interpolation, Motion, Projection, Track};
use std::collections::HashMap;

/// Samples a second of a curve that is not straight. Every common frame rate divides it.
const RATE: f64 = 120.0;
/// The most samples between two keys.
const SEGMENTS: usize = 32;
/// The bytes that a key takes once it is baked.
const BAKED_KEY_BYTES: usize = 16;

/// For each blend channel or camera, the nodes that use it, and for a channel the index of its first morph there.
pub(super) type AnimatedNodes = HashMap<u32, Vec<(usize, usize)>>;

struct TakeBaker {
    motion: Motion,
    start: f64,
}

impl TakeBaker {
    fn add<const N: usize>(&mut self, node: usize, channel: Channel, keys: impl Iterator<Item = (f64, [f64; N])>) {
        let (times, values): (Vec<f32>, Vec<[f32; N]>) =
            keys.map(|(time, value)| ((time - self.start) as f32, value.map(|number| number as f32))).unzip();
        if !times.is_empty() {
            match Track::new(node, channel, Interpolation::Linear, times.into(), values.into_flattened()) {
                Ok(track) => self.motion.tracks.push(track),
                Err(why) => self.motion.lacks = vec![format!("a curve is left out: {why}")],
            }
        }
    }
}

impl FbxReader<'_, '_> {
    pub(super) fn clips(&mut self, file: &ufbx::Scene) -> Result<(), Fault> {
        for stack in &file.anim_stacks {
            // Mixamo's files have an empty take beside the real one.
            if stack.layers.iter().all(|layer| layer.anim_props.is_empty()) {
                continue;
            }
            let motion = match self.take(file, stack) {
                Err(fault @ Fault::OverLimit { .. }) => return Err(fault),
                Err(fault) => Motion { lacks: vec![printable(&fault.to_string())], ..Motion::default() },
                Ok(motion) => motion,
            };
            self.scene.clips.push(Clip::new(stack.element.name.to_string(), motion));
        }
        Ok(())
    }

    fn take(&mut self, file: &ufbx::Scene, stack: &ufbx::AnimStack) -> Result<Motion, Fault> {
        let limit = self.import.unpack_limit();
        // Each sample looks through every layer, and baking looks through every node.
        let curves = stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
        let curves = curves.flat_map(|prop| prop.anim_value.curves.iter().flatten());
        let keys: usize = curves.map(|curve| curve.keyframes.len()).sum();
        self.import.unpack(keys.saturating_mul(stack.layers.len()) + file.nodes.len(), BAKED_KEY_BYTES)?;
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(limit),
            result_allocator: allocator(limit),
            resample_rate: RATE,
            // Keys at each frame are curves too, and a film may have more frames than the file.
            minimum_sample_rate: RATE / 2.0 - 0.5,
            max_keyframe_segments: SEGMENTS,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(file, &stack.anim, options).map_err(|error| fault(&error, limit))?;
        self.import.unpack(baked.metadata.result_memory_used, 1)?;
        let (start, end) = match stack.time_end > stack.time_begin {
            true => (stack.time_begin, stack.time_end),
            false => (baked.key_time_min, baked.key_time_max),
        };
        let mut take = TakeBaker { motion: Motion { duration: end - start, ..Motion::default() }, start };
        for node in &baked.nodes {
            let vector = |key: &ufbx::BakedVec3| (key.time, [key.value.x, key.value.y, key.value.z]);
            let turn = |key: &ufbx::BakedQuat| (key.time, [key.value.x, key.value.y, key.value.z, key.value.w]);
            take.add(node.typed_id as usize, Channel::Translation, node.translation_keys.iter().map(vector));
            take.add(node.typed_id as usize, Channel::Rotation, node.rotation_keys.iter().map(turn));
            take.add(node.typed_id as usize, Channel::Scale, node.scale_keys.iter().map(vector));
        }
        for baked in &baked.elements {
            let (element, users) = (&file.elements[baked.element_id as usize], self.users.get(&baked.element_id));
            for (prop, &(node, first)) in
                baked.props.iter().flat_map(|p| users.into_iter().flatten().map(move |u| (p, u)))
            {
                let keys = || prop.keys.iter().map(|key| (key.time, key.value.x));
                match (element.as_data(), &*prop.name) {
                    (ufbx::ElementData::BlendChannel(channel), "DeformPercent") => {
                        self.import.unpack(prop.keys.len() * channel.keyframes.len(), BAKED_KEY_BYTES)?;
                        for shape in 0..channel.keyframes.len() {
                            let weights =
                                keys().map(|(time, percent)| (time, [share(channel, shape, percent / 100.0)]));
                            take.add(node, Channel::Weights(first + shape), weights);
                        }
                    }
                    (ufbx::ElementData::Camera(camera), name) => {
                        self.import.unpack(prop.keys.len(), BAKED_KEY_BYTES)?;
                        take.add(
                            node,
                            Channel::Lens,
                            keys().filter_map(|(time, x)| Some((time, [lens(camera, name, x)?]))),
                        );
                    }
                    _ => {}
                }
            }
        }
        Ok(take.motion)
    }
}

/// The weight of one of a channel's shapes. With in-betweens, each fades in from the one before and out to the next.
fn share(channel: &ufbx::BlendChannel, shape: usize, weight: f64) -> f64 {
    let full = |shape: usize| channel.keyframes.get(shape).map(|keyframe| keyframe.target_weight);
    let (before, own) = (shape.checked_sub(1).and_then(full), full(shape).unwrap_or(1.0));
    let share = match full(shape + 1) {
        Some(next) if weight > own => ((next - weight) / (next - own)).max(0.0),
        _ => before.map_or(weight / own, |before| ((weight - before) / (own - before)).max(0.0)),
    };
    if share.is_finite() { share } else { 0.0 }
}

/// The lens that a property's value gives, if that is the property that the camera goes by.
fn lens(camera: &ufbx::Camera, property: &str, value: f64) -> Option<f64> {
    use ufbx::ApertureMode::{FocalLength, Horizontal, HorizontalAndVertical, Vertical};
    let (tangent, angle) = (camera.field_of_view_tan, |tangent: f64| 2.0 * tangent.atan());
    match (super::projection(camera)?, camera.aperture_mode, property) {
        (Projection::Orthographic { height }, _, "OrthoZoom") => Some(height * value / camera.orthographic_extent),
        (Projection::Orthographic { .. }, ..) => None,
        (_, FocalLength, "FocalLength") => Some(angle(tangent.y * camera.focal_length_mm / value)),
        (_, Vertical, "FieldOfView") | (_, HorizontalAndVertical, "FieldOfViewY") => Some(value.to_radians()),
        (_, Horizontal, "FieldOfView") => Some(angle((value.to_radians() / 2.0).tan() * tangent.y / tangent.x)),
        _ => None,
    }
}
