//! A scene's effects: read with it, placed in each frame, and painted under and over what a back end draws.
//!
//! The CPU paints them, whichever back end draws the models.

mod behind;
mod carried;
mod material;
mod painting;
mod placing;
mod read;

pub(crate) use painting::without_grain;
pub(crate) use placing::{EffectArea, Layer, PlacedEffects};
pub(crate) use read::{ImageCache, read};

use crate::{Model, matte::Selection};
use behind::{Behind, Wanted};
use glam::{DVec3, Vec2};
use inkband_effects::Image;
use inkband_panel::EffectSpec;
use inkband_plan::Pass;
use std::sync::Arc;

/// One of a scene's effects, with its names and its file looked up.
#[derive(Clone)]
pub(crate) struct Effect {
    spec: EffectSpec,
    behind: Wanted,
    centre: Option<Centre>,
    image: Option<Arc<Image>>,
}

#[derive(Clone)]
enum Centre {
    /// As shares of the picture.
    Picture(Vec2),
    World(DVec3),
    Node(usize),
    Model(Selection),
}

/// Whether a pass shows effects at all.
pub(crate) fn shows_effects(pass: Pass) -> bool {
    matches!(pass, Pass::Picture | Pass::Press | Pass::Lines | Pass::Tone | Pass::Flat)
}

impl Model {
    pub(crate) fn has_effects(&self) -> bool {
        !self.settings.effects.is_empty()
    }

    pub(crate) fn without_effects(&self) -> Self {
        let mut model = self.clone();
        if self.has_effects() {
            Arc::make_mut(&mut model.settings).effects.clear();
        }
        model
    }
}
