//! Lines that are found on the GPU. The CPU's tests of finding are run again, and each of their drawings is held to the
//! CPU's too. These need an adapter.

#[allow(dead_code)]
#[path = "../../lines/tests/strokes/drawing.rs"]
mod drawing;
#[path = "../../lines/tests/strokes/finding.rs"]
mod finding;
#[allow(dead_code)]
#[path = "../../cpu/tests/pictures/props.rs"]
mod props;

use drawing::*;
use glam::{Quat, Vec2, Vec3};
use inkband_gpu::Renderer;
use inkband_lines::{Findings, Inker, LineFinder, Stroke, capsules};
use inkband_plan::{Frame, Lens, Pass, View};
use inkband_scene::{Alpha, Material, Scene};
use props::*;
use std::sync::LazyLock;

/// Fails where a finder would leave a frame to the CPU.
struct Insistent(Box<dyn LineFinder>);

impl LineFinder for Insistent {
    fn find(&mut self, frame: &Frame, rows: f32) -> Option<Findings<'_>> {
        Some(self.0.find(frame, rows).expect("the GPU finds the lines"))
    }

    fn another(&self) -> Box<dyn LineFinder> {
        Box::new(Self(self.0.another()))
    }
}

/// All tests take turns with one renderer's buffers, as the frames of a run do.
fn on_gpu() -> Inker {
    static FINDER: LazyLock<Insistent> = LazyLock::new(|| Insistent(Renderer::new().unwrap().line_finder().unwrap()));
    Inker::with(FINDER.another())
}

/// The GPU's, once they are seen to agree with the CPU's.
fn strokes_of(frame: &Frame) -> Vec<Stroke> {
    let (cpu, gpu) = (Inker::default().strokes(frame), on_gpu().strokes(frame));
    let drawn = |strokes: &[Stroke]| developed(&Frame { capsules: capsules(strokes, frame), ..frame.clone() }).0;
    let (expected, found) = (drawn(&cpu), drawn(&gpu));
    let (inked, differing) = (expected.differences(&drawn(&[]), 2), expected.differences(&found, 32));
    assert!(100 * differing <= inked, "{differing} of {inked} inked pixels differ");
    gpu
}

/// Lettering, a dimpled sheet, and a ball that sinks into both, partly behind glass.
fn jumble() -> Scene {
    let mut jumble = painting(|at| {
        let is_ink = (at.x / 9.0).sin() * (at.y / 7.0 + (at.x / 23.0).sin()).cos() > 0.6;
        if is_ink { [20, 20, 60, 255] } else { [230, 200, (120.0 + 0.5 * at.x) as u8, 255] }
    });
    let dimples = |at: Vec2| -5.0 * (-(at.x / 21.0 + (at.y / 30.0).sin()).sin().powi(2) * 14.0).exp();
    jumble.materials.push(colored("plain", [0.7, 0.7, 0.7, 1.0]));
    jumble.materials.push(Material { alpha: Alpha::Blend, ..colored("glass", [0.4, 0.8, 0.9, 0.7]) });
    jumble.meshes[0].primitives.extend([
        made_of(1, turned(relief(120.0, 160, dimples), Quat::from_rotation_y(-0.4), 250.0 * Vec3::X)),
        made_of(1, ball(Vec3::new(130.0, 40.0, -10.0), 50.0, 24)),
        made_of(2, quad(Vec3::new(0.0, -90.0, 80.0), 200.0 * Vec3::X, 50.0 * Vec3::Y)),
    ]);
    jumble
}

fn in_perspective(turn: f64) -> View {
    let lens = Lens::Perspective { fov: 35.0 };
    View { pass: Pass::Lines, turn, ..view([900; 2], [260.0, 210.0, 900.0], [120.0, 0.0, 0.0], lens) }
}

#[test]
fn every_filter_agrees_in_perspective_and_behind_glass() {
    use inkband_plan::LineKind::*;
    let strokes = strokes_of(&staged(&jumble()).plan(&look(LINER), &in_perspective(0.0)));
    for kind in [Intersection, Form, Painted] {
        assert!(strokes.iter().flat_map(|stroke| &stroke.points).any(|point| point.kind == kind), "no {kind:?}");
    }
}

#[test]
fn a_frame_has_the_same_strokes_whatever_came_before_and_however_little_room_there_was() {
    let (mut stage, look) = (staged(&jumble()), look(LINER));
    let mut fresh = Inker::with(Box::new(Insistent(Renderer::new().unwrap().line_finder().unwrap())));
    // It fills the picture, which takes more room than a finder starts with.
    let close = View {
        size: [1300, 900],
        ..view([1; 2], [120.0, 0.0, 260.0], [120.0, 0.0, 0.0], Lens::Perspective { fov: 35.0 })
    };
    let first = fresh.strokes(&stage.plan(&look, &close));
    fresh.strokes(&stage.plan(&look, &in_perspective(40.0)));
    assert!(first.len() > 20 && fresh.strokes(&stage.plan(&look, &close)) == first);
}

#[test]
fn a_frame_that_is_too_large_for_the_device_gets_the_cpus_strokes() {
    let (mut stage, mut renderer) = (staged(&jumble()), Renderer::new().unwrap());
    let frame = stage.plan(&look(LINER), &in_perspective(0.0));
    renderer.set_budget(1 << 20);
    assert!(Inker::with(renderer.line_finder().unwrap()).strokes(&frame) == Inker::default().strokes(&frame));
}
