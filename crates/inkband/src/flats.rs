//! What a look makes of a model's colours.

use crate::{Look, Model, Renderer, Result, View};

/// One flat colour of one material, from [`Renderer::flats`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flat {
    /// Its model's name in a scene; else empty.
    pub model: String,
    /// Its material's name.
    pub material: String,
    /// As `#rrggbb`. An override's `color` names it by this.
    pub color: String,
    /// The share of the model's area that it covers in this material.
    pub area: f32,
    /// The share of ink that takes its place in full light, from 0 for paper to 1 for solid black. `None` if it is
    /// drawn in its colour.
    pub tone: Option<f32>,
}

impl Flat {
    pub(crate) fn new(model: &Model, flat: inkband_plan::FlatTone) -> Self {
        Self {
            model: model.scene.members.get(flat.rig).map_or_else(String::new, |member| member.name.clone()),
            material: model.scene.materials[flat.material].name.clone(),
            color: flat.color.to_string(),
            area: flat.share,
            tone: flat.tone,
        }
    }
}

impl Renderer {
    /// The flat colours that a look finds in a model, by material, the largest first. There are none unless the look
    /// has `[flats]`. No view or pose changes them.
    pub fn flats(&mut self, model: &Model, look: &Look) -> Result<Vec<Flat>> {
        self.prepare(model, look, &View::new())?;
        Ok(self
            .prepared
            .scene()
            .into_iter()
            .flat_map(|scene| scene.tones())
            .map(|flat| Flat::new(model, flat))
            .collect())
    }
}
