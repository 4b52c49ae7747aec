//! The thread that draws the viewport. It skips to the newest request, and sleeps while there is none.

use crate::flags::{self, Flag};
use eframe::egui::{ColorImage, Context};
use eframe::wgpu;
use inkband::{
    ErrorKind, Look, Model,
    internal::{Aim, Easel, Picked, Pixels, SharedDevice},
};
use inkband_scene::Pose;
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

pub enum Order {
    Draw(Request),
    Pick(Request, [u32; 2]),
}

pub enum Reply {
    Drawn(Box<Picture>),
    Failed(Request, String),
    Picked(Arc<Model>, Option<Picked>),
    /// The CPU draws from now on.
    GpuLost(String),
}

pub struct Picture {
    pub request: Request,
    pub image: Image,
    pub is_full: bool,
    pub aim: Aim,
    pub pose: Pose,
    pub warnings: Vec<String>,
    pub took: Duration,
    pub preparations: u32,
}

pub enum Image {
    Memory(Arc<ColorImage>),
    Texture(wgpu::Texture),
}

struct Worker {
    easel: Easel,
    is_on_gpu: bool,
    /// Seconds a pixel in the last full frame, planning aside.
    cost: f64,
    ctx: Context,
    replies: Sender<Reply>,
}

pub fn run(ctx: Context, device: Option<SharedDevice>, orders: Receiver<Order>, replies: Sender<Reply>) {
    let mut worker = Worker { easel: Easel::default(), is_on_gpu: device.is_some(), cost: 0.0, ctx, replies };
    if let Err(error) = worker.easel.use_device(device) {
        worker.leave_gpu(&error);
    }
    let mut unfinished: Option<Request> = None;
    loop {
        let first = match &unfinished {
            Some(_) => orders.recv_timeout(REST),
            None => orders.recv().map_err(RecvTimeoutError::from),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        let (is_at_rest, mut newest) = (first.is_err(), None);
        for order in first.into_iter().chain(orders.try_iter()) {
            match order {
                Order::Draw(request) => newest = Some(request),
                Order::Pick(request, pixel) => worker.pick(request, pixel),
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
        (self.is_on_gpu, _) = (false, self.easel.use_device(None));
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
        let mut planned = start;
        let drawn = match self.easel.draw(&request.model, &request.look, &view, || planned = Instant::now()) {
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
        // A small frame costs more a pixel than a full one, so it can only show that drawing has become cheaper.
        let cost = planned.elapsed().as_secs_f64() / pixels(size);
        self.cost = if size == request.size { cost } else { self.cost.min(cost) };
        let image = match drawn.pixels {
            Pixels::Memory(rgba) => {
                Image::Memory(ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &rgba).into())
            }
            Pixels::Texture(texture) => Image::Texture(texture),
        };
        self.reply(Reply::Drawn(Box::new(Picture {
            request: request.clone(),
            image,
            is_full: scale == 1.0,
            aim: drawn.aim,
            pose: drawn.pose,
            warnings: drawn.warnings,
            took: start.elapsed(),
            preparations: self.easel.preparations(),
        })));
        true
    }

    fn pick(&mut self, request: Request, pixel: [u32; 2]) {
        let view = flags::view(&request.flags).size(request.size[0], request.size[1]);
        let picked = self.easel.pick(&request.model, &request.look, &view, pixel);
        self.reply(Reply::Picked(request.model, picked.ok().flatten()));
    }
}
