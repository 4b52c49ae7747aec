//! What is seen of each model of a scene, in far fewer drawings than there are models.
//!
//! Where every pixel shows one model, a picture of their numbers holds all the masks. Smooth edges and glass share a
//! pixel between models. Then each is drawn in red, green or blue, and those that lie apart share a channel.

use super::super::page_renderer::PageRenderer;
use crate::regions::{area, overlap, union};
use crate::{Model, Result};
use glam::{Vec3, Vec4};
use inkband_look::Color;
use inkband_plan::{AlphaMode, Frame, Lighting, Pass, Region, ShadedMaterial};
use inkband_print::layers::{Blend, Layer, Pixel};
use inkband_scene::Scene;
use rayon::prelude::*;

pub(in crate::print) struct Masks<'a> {
    /// For each model, the part of the picture that it may show in.
    pub areas: Vec<Option<Region>>,
    /// Each draw's `node` is the number of its model.
    frame: Frame<'a>,
    /// For each model, 3 × the drawing that it is in + its channel there. `None` if one drawing has all their numbers.
    channels: Option<Vec<usize>>,
}

impl<'a> Masks<'a> {
    pub fn new(frame: &Frame<'a>, scene: &Scene) -> Self {
        let mut frame = frame.clone().showing(Pass::Flat);
        for draw in &mut frame.draws {
            let model = scene.members.partition_point(|member| member.nodes.end <= draw.node as usize);
            (draw.node, draw.material) = (model as u32, 0);
        }
        let mut areas = vec![None; scene.members.len().max(1)];
        let of_draws: Vec<_> = frame.draws.par_iter().map(|draw| area(&frame, draw)).collect();
        for (draw, area) in frame.draws.iter().zip(of_draws) {
            let whole = &mut areas[draw.node as usize];
            *whole = union([*whole, area].into_iter().flatten());
        }

        if frame.samples == 1 && frame.materials.iter().all(|shaded| shaded.cover != AlphaMode::Blend) {
            frame.output.materials = 1;
            return Self { areas, frame: frame.showing(Pass::Id), channels: None };
        }
        let filled = |paper: Vec3| {
            frame.materials.iter().map(move |shaded| ShadedMaterial {
                shading: inkband_plan::Shading { paint: 0.0, paper, ..shaded.shading },
                lighting: Lighting::Unlit,
                ..shaded.clone()
            })
        };
        frame.materials = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO].into_iter().flat_map(filled).collect();
        (frame.background, frame.output.palette) = (Vec4::W, Default::default());
        Self { channels: Some(channels(&areas)), areas, frame }
    }

    /// A hidden layer for each model.
    pub fn layers(model: &Model) -> Vec<Layer> {
        let mut names: Vec<String> = model.scene.members.iter().map(|member| member.name.clone()).collect();
        if names.is_empty() {
            let stem = model.files().first().and_then(|file| file.file_stem());
            names.push(stem.map_or("model".into(), |stem| stem.to_string_lossy().into()));
        }
        names.iter().map(|name| Layer { name: format!("Mask: {name}"), blend: Blend::Normal, visible: false }).collect()
    }

    /// How many drawings they take.
    pub fn passes(&self) -> usize {
        self.channels.iter().flatten().max().map_or(1, |last| last / 3 + 1)
    }

    /// Gives `take` each mask that one drawing of a strip holds: its model, its first row, and rows as wide as its
    /// area.
    pub fn draw(
        &self,
        page: &mut PageRenderer,
        pass: usize,
        strip: Region,
        mut take: impl FnMut(usize, u32, &[Pixel]) -> Result<()>,
    ) -> Result<()> {
        let channel = |model: usize| Some(self.channels.as_ref()?[model].wrapping_sub(3 * pass).min(3));
        let models = (0..self.areas.len()).filter(|&model| channel(model) != Some(3));
        let shown: Vec<_> = models.filter_map(|model| Some((model, overlap(self.areas[model]?, strip)?))).collect();
        let Some(region) = union(shown.iter().map(|&(_, area)| area)) else { return Ok(()) };
        let mut frame = self.frame.clone();
        for draw in &mut frame.draws {
            draw.shaded_material += (channel(draw.node as usize).unwrap_or(0) * self.frame.materials.len() / 4) as u32;
        }
        let alpha: [u8; 256] = std::array::from_fn(|value| (Color([value as u8; 3]).linear()[0] * 255.0 + 0.5) as u8);
        page.painter.draw_models(&frame, region, |rgba| {
            let mut mask: Vec<Pixel> = Vec::new();
            shown.iter().try_for_each(|&(model, area)| {
                let (channel, number) = (channel(model), 0xff00_0001 + model as u32);
                mask.clear();
                let rows = rgba.as_chunks::<4>().0.chunks(region.width as usize);
                for row in rows.skip((area.y - region.y) as usize).take(area.height as usize) {
                    let pixels = row[(area.x - region.x) as usize..][..area.width as usize].iter();
                    match channel {
                        Some(channel) => mask.extend(pixels.map(|pixel| [0, 0, 0, alpha[usize::from(pixel[channel])]])),
                        None => mask.extend(pixels.map(|&id| [0, 0, 0, 255 * u8::from(id == number.to_le_bytes())])),
                    }
                }
                take(model, area.y, &mask)
            })
        })
    }
}

/// Gives each area the first channel that no earlier one under it has.
fn channels(areas: &[Option<Region>]) -> Vec<usize> {
    let mut channels = Vec::with_capacity(areas.len());
    for area in areas {
        let mut is_taken = vec![false; channels.len() + 1];
        for (earlier, &channel) in areas.iter().zip(&channels) {
            is_taken[channel] |= area.zip(*earlier).and_then(|(a, b)| overlap(a, b)).is_some();
        }
        channels.push(is_taken.into_iter().take_while(|&is_taken| is_taken).count());
    }
    channels
}
