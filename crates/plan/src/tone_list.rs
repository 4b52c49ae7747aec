//! Lists what a look made of a model's colours, for people and for a palette.

use crate::flats::Flattening;
use crate::style::linear;
use crate::{MOST_SWATCHES, PreparedScene};
use glam::Vec3;
use inkband_look::{Color, LineColor, Look, Steps, Style};
use std::collections::BTreeMap;

/// One flat colour of one material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatTone {
    /// Of the scene's rigs.
    pub rig: usize,
    /// Of the scene.
    pub material: usize,
    /// What an override names it by.
    pub color: Color,
    /// Its share of the model's area.
    pub share: f32,
    /// The share of ink that takes its place, if any.
    pub tone: Option<f32>,
}

fn encoded(color: Vec3) -> Color {
    let encode =
        |value: f32| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * libm::powf(value, 1.0 / 2.4) - 0.055 };
    Color(color.to_array().map(|value| (encode(value.min(1.0)) * 255.0 + 0.5) as u8))
}

impl PreparedScene {
    /// The submeshes of the last picture that was planned whose colours are flattened, with their nodes.
    fn flattened(&self) -> impl Iterator<Item = (usize, &crate::geometry::Submesh, &Flattening)> {
        self.visible.iter().zip(&self.resolved).flat_map(|(visible, resolved)| {
            let parts = visible
                .instances
                .iter()
                .flat_map(|instance| self.shapes[instance.shape].parts.iter().map(|part| (instance.node, part)));
            parts
                .zip(&resolved.parts)
                .filter_map(|((node, part), (_, dressed))| Some((node, part, &resolved.flattenings[dressed.flats?.0])))
        })
    }

    fn flat_tone(&self, node: usize, material: usize, flattening: &Flattening, swatch: u8, share: f32) -> FlatTone {
        let (color, tone) =
            (flattening.model.survey.swatches[usize::from(swatch)].color, flattening.paints[usize::from(swatch)].tone);
        FlatTone { rig: self.scene.rig_of(node), material, color: encoded(color), share, tone }
    }

    /// The flat colours of the last picture that was planned, by model and material, the largest first.
    pub fn tones(&self) -> Vec<FlatTone> {
        let (mut tones, mut seen) = (BTreeMap::<_, FlatTone>::new(), std::collections::HashSet::new());
        for (node, part, flattening) in
            self.flattened().filter(|(node, part, _)| seen.insert((self.scene.rig_of(*node), part.triangles.start)))
        {
            for (&swatch, &share) in
                flattening.model.survey.parts.get(&part.triangles.start).into_iter().flat_map(|own| &own.shares)
            {
                let own = self.flat_tone(node, part.material, flattening, swatch, 0.0);
                tones.entry((own.rig, own.material, own.color.0, own.tone.map(f32::to_bits))).or_insert(own).share +=
                    share;
            }
        }
        let mut tones: Vec<FlatTone> = tones.into_values().collect();
        tones.sort_by(|a, b| (a.rig, a.material).cmp(&(b.rig, b.material)).then(b.share.total_cmp(&a.share)));
        tones
    }

    /// The flat colour at a point of a triangle on a node, given by its barycentrics.
    pub fn tone_at(&self, node: usize, triangle: u32, weights: Vec3) -> Option<FlatTone> {
        let (_, part, flattening) =
            self.flattened().find(|(own, part, _)| *own == node && part.triangles.contains(&triangle))?;
        let ([a, b, c, _], survey) = (self.geometry.triangles[triangle as usize], &flattening.model.survey);
        let swatch = survey.swatch_at(&self.geometry, part, [a, b, c], weights)?;
        Some(self.flat_tone(node, part.material, flattening, swatch, survey.swatches[usize::from(swatch)].share))
    }
}

/// The colours of a look's palette. Those from the model are its largest swatches, as each band shows them.
pub(crate) fn palette(look: &Look, style: &Style, flattenings: &[Flattening]) -> Vec<Color> {
    let Some(palette) = &look.palette else { return Vec::new() };
    let mut colors = palette.colors.clone();
    if palette.from_model > 0 {
        let inks = style.lines.iter().flat_map(|lines| lines.kinds).flatten().map(|line| line.color);
        colors.extend(
            inks.filter_map(|ink| if let LineColor::Color(color) = ink { Some(color) } else { None })
                .chain(look.background),
        );
        let mut swatches: Vec<(f32, Vec3)> = flattenings
            .iter()
            .flat_map(|own| own.model.survey.swatches.iter().zip(&own.paints))
            .map(|(swatch, paint)| (swatch.share, paint.color))
            .collect();
        swatches.sort_by(|a, b| b.0.total_cmp(&a.0));
        swatches.dedup();
        let shading = crate::Shading::of(style);
        for (_, color) in swatches.into_iter().take(palette.from_model) {
            let base = graded(color * linear(style.shading.tint), shading.lift, shading.saturation);
            let lit =
                |d: Vec3| base * ((d * (1.0 - shading.shadow) + shading.shadow) * shading.diffuse + shading.ambient);
            colors.extend(bands(style).into_iter().map(lit).map(encoded));
        }
    }
    let mut seen = std::collections::HashSet::new();
    colors.into_iter().filter(|color| seen.insert(color.0)).take(MOST_SWATCHES).collect()
}

/// The values of D that a style's bands have; four even ones if they are smooth or many.
fn bands(style: &Style) -> Vec<Vec3> {
    let even = |count: f32| (1..=count.ceil() as u32).map(|band| Vec3::splat((band as f32 / count).min(1.0))).collect();
    match style.bands.as_ref().map(|bands| &bands.steps) {
        Some(Steps::Tones(tones)) => tones.iter().map(|tone| linear(tone.color)).collect(),
        Some(&Steps::Even { count, .. }) if count <= 8.0 => even(count),
        _ => even(4.0),
    }
}

/// A base colour after lift and saturation, as shading has it.
fn graded(color: Vec3, lift: f32, saturation: f32) -> Vec3 {
    let color = color * libm::powf(color.max_element().max(0.01), -lift);
    let root =
        Vec3::splat(color.dot(crate::LUMA).sqrt()).lerp(color.map(f32::sqrt), saturation).clamp(Vec3::ZERO, Vec3::ONE);
    root * root
}
