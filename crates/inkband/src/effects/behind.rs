//! What an effect lies behind. The look has a say in what a figure is, so that is settled for each frame.

use crate::{Model, matte::Selection};
use inkband_panel::{Anchor, EffectSpec};
use inkband_plan::{Draw, Frame};
use std::sync::Arc;

/// A model that is more than this many times as large as the largest figure is a set.
const LARGEST_PROP: f64 = 3.0;

/// In one frame.
#[derive(Clone, PartialEq)]
pub(super) enum Behind {
    All,
    /// The figures, and these models as well.
    Figures(Selection),
    Models(Selection),
    Nothing,
}

/// As a scene asks for it.
#[derive(Clone)]
pub(super) enum Wanted {
    Exactly(Behind),
    /// The figures, the props and a `subject`. It has the size of each of the scene's members.
    Actors {
        subject: Selection,
        sizes: Arc<[f64]>,
    },
}

impl Behind {
    /// Whether a draw of the frame lies before the effect.
    pub fn has(&self, frame: &Frame, draw: &Draw) -> bool {
        match self {
            Self::All => draw.node != u32::MAX,
            Self::Figures(others) => is_figure(frame, draw) || others.has(draw),
            Self::Models(models) => models.has(draw),
            Self::Nothing => false,
        }
    }
}

impl Wanted {
    /// `sizes` keeps the models' sizes for the scene's next effect.
    pub fn new(spec: &EffectSpec, model: &Model, sizes: &mut Option<Arc<[f64]>>) -> Result<Self, String> {
        use inkband_panel::Behind as Written;
        Ok(Self::Exactly(match &spec.behind {
            None if spec.kind.is_lines() => {
                let subject = match &spec.at {
                    Some(Anchor::Model(name) | Anchor::Bone { model: name, .. }) => std::slice::from_ref(name),
                    _ => &[],
                };
                let subject = Selection::named(model, subject).map_err(|(_, why)| why)?;
                return Ok(Self::Actors { subject, sizes: sizes.get_or_insert_with(|| diagonals(model)).clone() });
            }
            None | Some(Written::All) => Behind::All,
            Some(Written::Figures) => Behind::Figures(Selection::default()),
            Some(Written::Nothing) => Behind::Nothing,
            Some(Written::Models(names)) => Behind::Models(Selection::named(model, names).map_err(|(_, why)| why)?),
        }))
    }

    pub fn in_frame(&self, model: &Model, frame: &Frame) -> Behind {
        let (scene, humanoids) = (&model.scene, inkband_plan::figures(&model.scene));
        // A humanoid gives the scene its scale even where it is hidden.
        let mut figures = humanoids.clone();
        for draw in frame.draws.iter().filter(|draw| is_figure(frame, draw)) {
            figures[scene.rig_of(draw.node as usize)] = true;
        }
        match self {
            Self::Exactly(Behind::Figures(_)) | Self::Actors { .. } if !figures.contains(&true) => Behind::All,
            Self::Exactly(behind) => behind.clone(),
            Self::Actors { subject, sizes } => {
                let of_figures = sizes.iter().zip(&figures).filter(|(_, is_figure)| **is_figure);
                let largest = LARGEST_PROP * of_figures.map(|(size, _)| *size).fold(0.0, f64::max);
                let is_prop = |index: usize| !humanoids[index] && sizes[index] <= largest;
                let is_subject = |index: usize| subject.has_node(scene.members[index].nodes.start);
                Behind::Figures(Selection::picked(model, |index| is_prop(index) || is_subject(index)))
            }
        }
    }
}

fn is_figure(frame: &Frame, draw: &Draw) -> bool {
    draw.node != u32::MAX && frame.materials[draw.shaded_material as usize].role.is_figure
}

/// Of the box round each member as it is staged, so that none turns from a prop into a set during a clip.
fn diagonals(model: &Model) -> Arc<[f64]> {
    let (scene, pose) = (&model.scene, model.scene.pose(&model.staging, None));
    let is_shown = |node: &usize| model.settings.hidden.get(*node) != Some(&true);
    let boxes = scene.members.iter().map(|member| scene.bounds_in(&pose, member.nodes.clone().filter(is_shown)));
    boxes.map(|bounds| bounds.map_or(0.0, |[low, high]| low.distance(high))).collect()
}
