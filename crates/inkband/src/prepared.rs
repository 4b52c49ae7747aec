//! The prepared meshes and textures of the model that was drawn last.

use crate::{
    Look, Model, Warning,
    resolved_view::ResolvedView,
    rework::{Recipe, Rework},
    viewer::{FrameCamera, FrameInfo},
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
    /// What made the scene that is prepared, unless that is the model's own.
    rework: Option<Rework>,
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
        let mut view = resolved.at(number).clone();
        let recipe = Recipe::new(look, &resolved.asked, &view);
        let mut prepared_meshes = !self.is_of(model) || self.rework.as_ref().map(Rework::recipe) != recipe.as_ref();
        if prepared_meshes {
            self.rework = recipe.map(|recipe| Phase::Prepare.time(|| Rework::new(&model.scene, recipe)));
        }
        prepared_meshes |= self.rework.as_ref().is_some_and(|rework| rework.is_stale(view.pose));
        let earlier = self.kept.take_if(|_| prepared_meshes);
        let earlier = earlier.map(|(scene, own)| (own, model.settings.earlier.as_ptr() == Arc::as_ptr(&scene)));
        let prepare = || {
            let scene = self.rework.as_mut().map_or_else(|| model.scene.clone(), |rework| rework.scene(view.pose));
            match earlier {
                Some((earlier, keeps_tones)) => earlier.succeeded_by(scene, keeps_tones),
                None => PreparedScene::new(scene),
            }
        };
        let (_, prepared) = self.kept.get_or_insert_with(|| (model.scene.clone(), Phase::Prepare.time(prepare)));
        let (model_warnings, mut view_warnings) = (model.warnings.clone(), resolved.warnings.clone());
        if let Some(rework) = &mut self.rework {
            rework.stage(prepared, look, &mut view);
            view_warnings.extend(rework.warnings());
        }
        let frame = prepared.plan(&look.0, &view);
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
            camera: FrameCamera::of(&prepared.camera()?),
            warnings: [last.model_warnings.clone(), planning, last.view_warnings.clone()].concat(),
            plan_time: last.time,
            prepared_meshes: last.prepared_meshes,
        })
    }
}
