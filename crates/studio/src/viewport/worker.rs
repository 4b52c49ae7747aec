//! The thread that draws the viewport. It skips to the newest request, and sleeps while there is none.

use crate::{
    camera::DrawnCamera,
    flags::{self, Flag},
};
use eframe::egui::{ColorImage, Context};
use eframe::wgpu;
use inkband::{
    ErrorKind, Look, Model, Renderer, View,
    viewer::{Pick, Pose},
};
use std::{
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

/// A frame that would take longer is first drawn smaller.
const BUDGET: Duration = Duration::from_millis(30);
/// The full frame follows once nothing has changed for this long.
const REST: Duration = Duration::from_millis(90);
/// The least share of its height that a frame is drawn at.
const SMALLEST: f64 = 0.3;

#[derive(Clone)]
pub struct Request {
    pub model: Arc<Model>,
    pub look: Arc<Look>,
    pub flags: Vec<Flag>,
    pub size: [u32; 2],
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && Arc::ptr_eq(&self.look, &other.look)
            && (&self.flags, self.size) == (&other.flags, other.size)
    }
}

pub enum Message {
    Draw(Request),
    Pick(Request, [u32; 2]),
}

pub enum Reply {
    Drawn(Box<ViewportFrame>),
    Failed(Request, String),
    Picked(Option<Pick>),
    /// The CPU draws from now on.
    GpuLost(String),
}

pub struct ViewportFrame {
    pub request: Request,
    pub image: FramePixels,
    pub is_full: bool,
    pub aim: DrawnCamera,
    pub pose: Pose,
    pub warnings: Vec<String>,
    pub took: Duration,
    pub preparations: u32,
}

pub enum FramePixels {
    Memory(Arc<ColorImage>),
    Texture(wgpu::Texture),
}

struct Worker {
    renderer: Renderer,
    /// How many frames had to prepare a model's meshes.
    preparations: u32,
    is_on_gpu: bool,
    /// Seconds a pixel in the last full frame, planning aside.
    cost: f64,
    ctx: Context,
    replies: Sender<Reply>,
}

/// Without `on_gpu`, the CPU draws.
pub fn run(
    ctx: Context,
    on_gpu: Option<inkband::Result<Renderer>>,
    messages: Receiver<Message>,
    replies: Sender<Reply>,
) {
    let mut worker = Worker { renderer: Renderer::new(), preparations: 0, is_on_gpu: false, cost: 0.0, ctx, replies };
    match on_gpu {
        Some(Ok(renderer)) => (worker.renderer, worker.is_on_gpu) = (renderer, true),
        Some(Err(error)) => worker.leave_gpu(&error),
        None => {}
    }
    let mut unfinished: Option<Request> = None;
    loop {
        let first = match &unfinished {
            Some(_) => messages.recv_timeout(REST),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        let (is_at_rest, mut newest) = (first.is_err(), None);
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::Draw(request) => newest = Some(request),
                Message::Pick(request, pixel) => worker.pick(request, pixel),
            }
        }
        if let Some(request) = newest {
            let scale = worker.scale(&request);
            unfinished = (worker.draw(&request, scale) && scale < 1.0).then_some(request);
        } else if let Some(request) = unfinished.take_if(|_| is_at_rest) {
            worker.draw(&request, 1.0);
        }
    }
}

fn pixels([width, height]: [u32; 2]) -> f64 {
    f64::from(width) * f64::from(height)
}

impl Worker {
    fn reply(&self, reply: Reply) {
        _ = self.replies.send(reply);
        self.ctx.request_repaint();
    }

    fn leave_gpu(&mut self, why: &inkband::Error) {
        (self.renderer, self.is_on_gpu) = (Renderer::new(), false);
        self.reply(Reply::GpuLost(why.to_string()));
    }

    fn scale(&self, request: &Request) -> f64 {
        let scale = (BUDGET.as_secs_f64() / (self.cost * pixels(request.size))).sqrt();
        // A frame that is only a little smaller is blurred for nothing.
        if scale > 0.8 { 1.0 } else { scale.max(SMALLEST) }
    }

    /// Says whether it could.
    fn draw(&mut self, request: &Request, scale: f64) -> bool {
        let size = request.size.map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let (view, start) = (flags::view(&request.flags).size(size[0], size[1]), Instant::now());
        let (image, took, pose) = match self.render(request, &view) {
            Ok(drawn) => drawn,
            Err(error) if error.kind() == ErrorKind::Backend && self.is_on_gpu => {
                self.leave_gpu(&error);
                return self.draw(request, scale);
            }
            Err(error) => {
                self.reply(Reply::Failed(request.clone(), error.to_string()));
                return false;
            }
        };
        let Some(frame) = self.renderer.last_frame() else { return false };
        self.preparations += u32::from(frame.prepared_meshes);
        // A small frame costs more a pixel than a full one, so it can only show that drawing has become cheaper.
        let cost = took.saturating_sub(frame.plan_time).as_secs_f64() / pixels(size);
        self.cost = if size == request.size { cost } else { self.cost.min(cost) };
        self.reply(Reply::Drawn(Box::new(ViewportFrame {
            request: request.clone(),
            image,
            is_full: scale == 1.0,
            aim: frame.camera.into(),
            pose,
            warnings: frame.warnings.iter().map(ToString::to_string).collect(),
            took: start.elapsed(),
            preparations: self.preparations,
        })));
        true
    }

    /// The picture, how long the renderer took over it, and its pose.
    fn render(&mut self, request: &Request, view: &View) -> inkband::Result<(FramePixels, Duration, Pose)> {
        let Request { model, look, .. } = request;
        let (pose, start) = (model.pose(view)?, Instant::now());
        if self.is_on_gpu {
            return Ok((FramePixels::Texture(self.renderer.render_texture(model, look, view)?), start.elapsed(), pose));
        }
        let (picture, took) = (self.renderer.render(model, look, view)?, start.elapsed());
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        Ok((FramePixels::Memory(ColorImage::from_rgba_unmultiplied(size, picture.rgba()).into()), took, pose))
    }

    fn pick(&mut self, request: Request, [x, y]: [u32; 2]) {
        let view = flags::view(&request.flags).size(request.size[0], request.size[1]);
        let pick = self.renderer.pick(&request.model, &request.look, &view, x, y);
        self.reply(Reply::Picked(pick.ok().flatten()));
    }
}
