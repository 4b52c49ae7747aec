//! Draws single frames for a window, and tells what is where in them.

use crate::{Error, ErrorKind, Look, Model, Result, View, kept_stage::KeptStage, shot::Shot};
use inkband_gpu::{Presenter, SharedDevice, wgpu};
use inkband_plan::{Aim, Frame, Region};
use inkband_scene::Pose;

/// Keeps a model prepared from one frame to the next.
#[derive(Default)]
pub struct Easel {
    cpu: inkband_cpu::Renderer,
    gpu: Option<Presenter>,
    stage: KeptStage,
}

/// A frame, where its back end left it.
pub enum Pixels {
    /// sRGB with straight alpha.
    Memory(Vec<u8>),
    /// sRGB times alpha.
    Texture(wgpu::Texture),
}

pub struct Drawn {
    pub pixels: Pixels,
    pub aim: Aim,
    pub pose: Pose,
    pub warnings: Vec<String>,
}

/// What a pixel shows.
pub struct Picked {
    pub node: usize,
    pub material: usize,
    /// From the camera along its view, in the model's units.
    pub depth: f64,
}

fn failed(error: impl ToString) -> Error {
    Error::new(ErrorKind::Backend, error)
}

impl Easel {
    /// Draws on a window's device from now on, or with `None` on the CPU.
    pub fn use_device(&mut self, shared: Option<SharedDevice>) -> Result<()> {
        self.gpu = shared.map(Presenter::new).transpose().map_err(failed)?;
        Ok(())
    }

    /// How many times it has prepared a model's meshes.
    pub fn preparations(&self) -> u32 {
        self.stage.made
    }

    /// The whole of the view's first frame. `planned` is called between the planning and the pixels.
    pub fn draw(&mut self, model: &Model, look: &Look, view: &View, planned: impl FnOnce() + Send) -> Result<Drawn> {
        let mut shot = Shot::new(model, view)?;
        let stage = self.stage.of(model);
        let mut paint = |frame: &Frame| match &mut self.gpu {
            Some(gpu) => gpu.draw(frame).map(Pixels::Texture).map_err(failed),
            None => {
                let [width, height] = frame.size;
                let mut rgba = vec![0; 4 * width as usize * height as usize];
                self.cpu.draw(frame, Region { x: 0, y: 0, width, height }, &mut rgba);
                Ok(Pixels::Memory(rgba))
            }
        };
        let first = shot.frames.start;
        // On a thread of the pool, each parallel step starts at once.
        let pixels = rayon::scope(|_| {
            let frame = stage.plan(&look.0, shot.at(first));
            planned();
            paint(&frame)
        })?;
        let aim = stage.camera().ok_or_else(|| failed("the frame has no camera"))?;
        let warnings = model.warnings().iter().chain(&shot.warnings).map(ToString::to_string);
        Ok(Drawn { pixels, aim, pose: shot.pose(first), warnings: warnings.chain(stage.warnings()).collect() })
    }

    pub fn pick(&mut self, model: &Model, look: &Look, view: &View, [x, y]: [u32; 2]) -> Result<Option<Picked>> {
        let mut shot = Shot::new(model, view)?;
        let first = shot.frames.start;
        let pick = self.cpu.pick(&self.stage.of(model).plan(&look.0, shot.at(first)), x, y);
        Ok(pick.map(|pick| Picked { node: pick.node, material: pick.material, depth: pick.depth }))
    }
}
