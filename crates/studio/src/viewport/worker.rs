//! The thread that draws the viewport. It skips to the newest request, and sleeps while there is none.

use super::page_canvas::{PagePart, PagePicture, PageRequest};
use crate::{
    camera::DrawnCamera,
    flags::{self, Flag},
};
use eframe::egui::{ColorImage, Context};
use eframe::wgpu;
use inkband::{
    ErrorKind, Look, Model, Renderer, View,
    viewer::{Pick, Posed},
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
/// While the camera moves, a frame that would take longer than a screen shows it for gets coarse lines.
const REFRESH: Duration = Duration::from_millis(16);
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
    /// If it is one of a page's panels, which is only planned, since the page has its pixels.
    pub panel: Option<usize>,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && Arc::ptr_eq(&self.look, &other.look)
            && (&self.flags, self.size, self.panel) == (&other.flags, other.size, other.panel)
    }
}

pub enum Message {
    Draw(Request),
    DrawPage(PageRequest),
    Pick(Request, [u32; 2]),
}

pub enum Reply {
    Drawn(Box<ViewportFrame>),
    Failed(Request, String),
    PageDrawn(Box<PagePicture>),
    PageFailed(PageRequest, String),
    Picked(Option<Pick>),
    /// The CPU draws from now on.
    GpuLost(String),
}

pub struct ViewportFrame {
    pub request: Request,
    pub image: FramePixels,
    pub is_full: bool,
    pub aim: DrawnCamera,
    pub pose: Posed,
    pub warnings: Vec<String>,
    pub took: Duration,
    pub preparations: u32,
}

pub enum FramePixels {
    Memory(Arc<ColorImage>),
    Texture(wgpu::Texture),
    /// For a panel.
    None,
}

enum Job {
    Scene(Request),
    Page(PageRequest),
}

/// How much of a frame's detail is drawn.
#[derive(Clone, Copy, PartialEq)]
struct Detail {
    /// The share of its height.
    scale: f64,
    has_coarse_lines: bool,
}

impl Detail {
    const FULL: Self = Self { scale: 1.0, has_coarse_lines: false };
}

struct Worker {
    renderer: Renderer,
    /// How many frames had to prepare a model's meshes.
    preparations: u32,
    is_on_gpu: bool,
    /// Seconds a pixel in the last full frame, planning aside.
    cost: f64,
    /// The last request that was drawn in full, if that took longer than [`REFRESH`].
    slow: Option<Request>,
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
    let mut worker =
        Worker { renderer: Renderer::new(), preparations: 0, is_on_gpu: false, cost: 0.0, slow: None, ctx, replies };
    match on_gpu {
        Some(Ok(renderer)) => (worker.renderer, worker.is_on_gpu) = (renderer, true),
        Some(Err(error)) => worker.leave_gpu(&error),
        None => {}
    }
    let mut unfinished: Option<Job> = None;
    loop {
        let first = match &unfinished {
            Some(_) => messages.recv_timeout(REST),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        let (is_at_rest, mut newest, mut panel) = (first.is_err(), None, None);
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::Draw(request) if request.panel.is_some() => panel = Some(request),
                Message::Draw(request) => (newest, panel) = (Some(Job::Scene(request)), None),
                Message::DrawPage(request) => newest = Some(Job::Page(request)),
                Message::Pick(request, pixel) => worker.pick(request, pixel),
            }
        }
        panel.into_iter().for_each(|request| _ = worker.draw(&request, Detail::FULL));
        if let Some(job) = newest {
            let detail = worker.detail(&job);
            unfinished = (worker.work(&job, detail) && detail != Detail::FULL).then_some(job);
        } else if let Some(job) = unfinished.take_if(|_| is_at_rest) {
            worker.work(&job, Detail::FULL);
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

    fn detail(&self, job: &Job) -> Detail {
        let is_moved = |(request, slow): (&Request, &Request)| {
            Arc::ptr_eq(&request.model, &slow.model)
                && Arc::ptr_eq(&request.look, &slow.look)
                && request.flags != slow.flags
        };
        let request = if let Job::Scene(request) = job { Some(request) } else { None };
        Detail { scale: self.scale(job), has_coarse_lines: request.zip(self.slow.as_ref()).is_some_and(is_moved) }
    }

    fn scale(&self, job: &Job) -> f64 {
        let pixels = match job {
            Job::Scene(request) => pixels(request.size),
            Job::Page(request) if request.part == PagePart::Rest => return 1.0,
            Job::Page(request) => pixels(request.size) * f64::from(request.area().area()),
        };
        let scale = (BUDGET.as_secs_f64() / (self.cost * pixels)).sqrt();
        // A frame that is only a little smaller is blurred for nothing.
        if scale > 0.8 { 1.0 } else { scale.max(SMALLEST) }
    }

    /// Says whether it could.
    fn work(&mut self, job: &Job, detail: Detail) -> bool {
        self.renderer.set_coarse_lines(detail.has_coarse_lines);
        match job {
            Job::Scene(request) => self.draw(request, detail),
            Job::Page(request) => self.draw_page(request, detail.scale),
        }
    }

    /// A small frame costs more a pixel than a full one, so it can only show that drawing has become cheaper.
    fn note_cost(&mut self, took: Duration, pixels: f64, is_full: bool) {
        let cost = took.as_secs_f64() / pixels;
        self.cost = if is_full { cost } else { self.cost.min(cost) };
    }

    fn draw_page(&mut self, request: &PageRequest, scale: f64) -> bool {
        let (start, is_full) = (Instant::now(), scale == 1.0);
        match request.draw(&mut self.renderer, scale) {
            Ok((image, area)) => {
                let (request, took) = (request.clone(), start.elapsed());
                self.note_cost(took, (image.width() * image.height()) as f64, is_full);
                self.reply(Reply::PageDrawn(Box::new(PagePicture {
                    request,
                    image: image.into(),
                    area,
                    is_full,
                    took,
                })));
                true
            }
            Err(error) if error.kind() == ErrorKind::Backend && self.is_on_gpu => {
                self.leave_gpu(&error);
                self.draw_page(request, scale)
            }
            Err(error) => {
                self.reply(Reply::PageFailed(request.clone(), error.to_string()));
                false
            }
        }
    }

    fn draw(&mut self, request: &Request, detail: Detail) -> bool {
        let size = request.size.map(|side| (f64::from(side) * detail.scale).round().max(1.0) as u32);
        let (view, start) = (flags::view(&request.flags).size(size[0], size[1]), Instant::now());
        let (image, took, pose) = match self.render(request, &view) {
            Ok(drawn) => drawn,
            Err(error) if error.kind() == ErrorKind::Backend && self.is_on_gpu => {
                self.leave_gpu(&error);
                return self.draw(request, detail);
            }
            Err(error) => {
                self.reply(Reply::Failed(request.clone(), error.to_string()));
                return false;
            }
        };
        let Some(frame) = self.renderer.last_frame() else { return false };
        self.preparations += u32::from(frame.prepared_meshes);
        if request.panel.is_none() {
            let took = took.saturating_sub(frame.plan_time);
            self.note_cost(took, pixels(size), detail == Detail::FULL);
            if detail == Detail::FULL {
                self.slow = (took > REFRESH).then(|| request.clone());
            }
        }
        self.reply(Reply::Drawn(Box::new(ViewportFrame {
            request: request.clone(),
            image,
            is_full: detail == Detail::FULL,
            aim: frame.camera.into(),
            pose,
            warnings: frame.warnings.iter().map(ToString::to_string).collect(),
            took: start.elapsed(),
            preparations: self.preparations,
        })));
        true
    }

    /// The picture, how long the renderer took over it, and its pose.
    fn render(&mut self, request: &Request, view: &View) -> inkband::Result<(FramePixels, Duration, Posed)> {
        let Request { model, look, .. } = request;
        let (pose, start) = (model.posed(view)?, Instant::now());
        if request.panel.is_some() {
            return self.renderer.prepare(model, look, view).map(|_| (FramePixels::None, start.elapsed(), pose));
        }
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
