//! Animations. A clip's damage does not keep the model from being drawn: it is told to those who play the clip.

use super::GltfReader;
use super::accessor::Rows;
use super::schema::{self, Int, Lenient, item};
use super::tree::NodeInstances;
use crate::error::{Fault, damaged, printable};
use inkband_scene::{Channel, Clip, Interpolation, Motion, Track};
use std::collections::HashMap;
use std::sync::Arc;

/// The most faults that are kept for one clip.
const MOST_LACKS: usize = 8;

/// The times that have been read, by accessor; most tracks share theirs.
type KeyTimes = HashMap<usize, Arc<[f32]>>;

/// A channel's target: the file's nodes, what moves, and a factor from the file's value to the scene's.
struct TrackTarget(Vec<usize>, Channel, f32);

impl GltfReader<'_, '_> {
    pub(super) fn clips(&mut self, places: &NodeInstances) -> Result<(), Fault> {
        self.import.check_unpack(self.claimed_keys(places).saturating_mul(size_of::<f32>() as u64))?;
        let mut times = KeyTimes::new();
        for animation in &self.document.animations {
            let mut motion = Motion::default();
            for sampler in &animation.samplers {
                let end = self.times(sampler.input, &mut times).ok().and_then(|times| times.last().copied());
                motion.duration = motion.duration.max(end.filter(|end| end.is_finite()).unwrap_or(0.0).into());
            }
            for (index, channel) in animation.channels.iter().enumerate() {
                let lack = match self.channel(animation, channel, places, &mut times, &mut motion.tracks) {
                    Ok(()) => continue,
                    Err(fault @ Fault::OverLimit { .. }) => return Err(fault),
                    Err(Fault::Damaged(why) | Fault::Unsupported(why)) => why,
                    Err(fault) => fault.to_string(),
                };
                let lack = printable(&format!("channel {index} is left out: {lack}"));
                motion.lacks.extend((motion.lacks.len() < MOST_LACKS).then_some(lack));
            }
            self.scene.clips.push(Clip::new(animation.name.clone().unwrap_or_default(), motion));
        }
        Ok(())
    }

    /// The numbers in all the tracks of nodes, without reading them.
    fn claimed_keys(&self, places: &NodeInstances) -> u64 {
        let claimed = |animation: &schema::Animation, channel: &schema::Channel| {
            let sampler = animation.samplers.get(channel.sampler.0)?;
            let [times, values] = [sampler.input, sampler.output].map(|index| self.plausible(index).ok());
            let numbers = values?.count.0 as u64 * values?.shape as u64 + times?.count.0 as u64;
            Some(numbers.saturating_mul(places.get(channel.target.node?.int()?.0)?.len() as u64))
        };
        let animations = self.document.animations.iter();
        let claims = animations.flat_map(|animation| animation.channels.iter().map(move |one| claimed(animation, one)));
        claims.flatten().fold(0, u64::saturating_add)
    }

    fn times(&mut self, input: Int, known: &mut KeyTimes) -> Result<Arc<[f32]>, Fault> {
        if let Some(times) = known.get(&input.0) {
            return Ok(times.clone());
        }
        let times: Arc<[f32]> = self.numbers::<1>(input)?.into();
        known.insert(input.0, times.clone());
        Ok(times)
    }

    fn numbers<const N: usize>(&mut self, index: Int) -> Result<Vec<f32>, Fault> {
        let all = Rows::Span(0..self.accessor(index)?.count.0);
        Ok(self.floats::<N>(index, &all)?.into_flattened())
    }

    fn channel(
        &mut self,
        animation: &schema::Animation,
        channel: &schema::Channel,
        places: &NodeInstances,
        times: &mut KeyTimes,
        tracks: &mut Vec<Track>,
    ) -> Result<(), Fault> {
        let TrackTarget(nodes, moved, factor) = self.target(&channel.target)?;
        let sampler = item(&animation.samplers, "sampler", channel.sampler)?;
        let interpolation = match sampler.interpolation.as_deref() {
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        for node in nodes {
            for &place in item(places, "node", Int(node))? {
                let times = self.times(sampler.input, times)?;
                // Checking the times costs as much as reading them again would.
                self.import.unpack(1, size_of::<Track>() + size_of_val(&*times))?;
                let mut values = match moved {
                    Channel::Translation | Channel::Scale => self.numbers::<3>(sampler.output)?,
                    Channel::Rotation => self.numbers::<4>(sampler.output)?,
                    Channel::Weights(_) | Channel::Lens => self.numbers::<1>(sampler.output)?,
                };
                values.iter_mut().for_each(|value| *value *= factor);
                tracks.push(Track::new(place, moved, interpolation, times, values).map_err(damaged)?);
            }
        }
        Ok(())
    }

    fn target(&mut self, target: &schema::Target) -> Result<TrackTarget, Fault> {
        let of_node = |node: Option<usize>, path: &str| {
            let channel = match path {
                "translation" => Channel::Translation,
                "rotation" => Channel::Rotation,
                "scale" => Channel::Scale,
                "weights" => Channel::Weights(0),
                _ => Channel::Weights(path.strip_prefix("weights/")?.parse::<u16>().ok()?.into()),
            };
            Some(TrackTarget(node.into_iter().collect(), channel, 1.0))
        };
        let pointer = target.extensions["KHR_animation_pointer"]["pointer"].text();
        let found = match pointer.splitn(4, '/').collect::<Vec<_>>()[..] {
            [""] => of_node(target.node.and_then(|node| Some(node.int()?.0)), &target.path),
            ["", "nodes", node, path] => of_node(node.parse().ok(), path),
            ["", "cameras", camera, lens @ ("perspective/yfov" | "orthographic/ymag")] => {
                let (nodes, camera) = (&self.document.nodes, camera.parse().ok().map(Int));
                self.import.unpack(nodes.len(), 1)?;
                let holders = (0..nodes.len()).filter(|&node| camera.is_some() && nodes[node].camera == camera);
                Some(TrackTarget(holders.collect(), Channel::Lens, if lens.ends_with("ymag") { 2.0 } else { 1.0 }))
            }
            _ => None,
        };
        let path = if pointer.is_empty() { &target.path } else { pointer };
        found.ok_or_else(|| Fault::Unsupported(format!("{path:?} cannot be animated")))
    }
}
