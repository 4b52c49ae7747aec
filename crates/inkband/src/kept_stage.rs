//! The prepared meshes and textures of the model that was drawn last.

use crate::{Model, internal::Clock};
use inkband_plan::Stage;
use inkband_scene::Scene;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct KeptStage {
    kept: Option<(Arc<Scene>, Stage)>,
    /// How many times it has prepared a model.
    pub made: u32,
}

impl KeptStage {
    /// The earlier one is dropped before another is made.
    pub fn of(&mut self, model: &Model) -> &mut Stage {
        self.kept.take_if(|(scene, _)| !Arc::ptr_eq(scene, &model.scene));
        let prepare = || {
            self.made += 1;
            (model.scene.clone(), Clock::Prepare.time(|| Stage::new(model.scene.clone())))
        };
        &mut self.kept.get_or_insert_with(prepare).1
    }
}
