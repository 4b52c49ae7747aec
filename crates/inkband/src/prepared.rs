//! The prepared meshes and textures of the model that was drawn last.

use crate::{
    Look, Model, Warning,
    resolved_view::ResolvedView,
    viewer::{CameraInfo, FrameInfo},
};
use inkband_cpu::stats::Phase;
use inkband_plan::{Frame, PreparedScene};
use inkband_scene::Scene;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

#[derive(Default)]
pub(crate) struct PreparedModel {
    kept: Option<(Arc<Scene>, PreparedScene)>,
    last: LastPlan,
}

#[derive(Default)]
struct LastPlan {
    model_warnings: Vec<Warning>,
    view_warnings: Vec<Warning>,
    time: Duration,
    prepared_meshes: bool,
}

impl PreparedModel {
    /// Plans one of a view's frames. Another model's meshes are dropped before this one's are prepared.
    pub fn plan(&mut self, model: &Model, look: &Look, resolved: &mut ResolvedView, number: u32) -> Frame<'_> {
        let began = Instant::now();
        self.kept.take_if(|(scene, _)| !Arc::ptr_eq(scene, &model.scene));
        let prepared_meshes = self.kept.is_none();
        let prepare = || (model.scene.clone(), Phase::Prepare.time(|| PreparedScene::new(model.scene.clone())));
        let frame = self.kept.get_or_insert_with(prepare).1.plan(&look.0, resolved.at(number));
        let (model_warnings, view_warnings) = (model.warnings.clone(), resolved.warnings.clone());
        self.last = LastPlan { model_warnings, view_warnings, time: began.elapsed(), prepared_meshes };
        frame
    }

    /// Whether it holds this model's meshes.
    pub fn is_of(&self, model: &Model) -> bool {
        self.kept.as_ref().is_some_and(|(scene, _)| Arc::ptr_eq(scene, &model.scene))
    }

    /// As the last frame was planned.
    pub fn scene(&self) -> Option<&PreparedScene> {
        self.kept.as_ref().map(|(_, prepared)| prepared)
    }

    pub fn last_frame(&self) -> Option<FrameInfo> {
        let ((_, prepared), last) = (self.kept.as_ref()?, &self.last);
        let planning = prepared.warnings().into_iter().map(Warning).collect();
        Some(FrameInfo {
            camera: CameraInfo::of(&prepared.camera()?),
            warnings: [last.model_warnings.clone(), planning, last.view_warnings.clone()].concat(),
            plan_time: last.time,
            prepared_meshes: last.prepared_meshes,
        })
    }
}
