//! The picture on show, and the interface thread's end of the line to the thread that draws it.

use super::worker::{self, Image, Order, Picture, Reply, Request};
use eframe::{
    egui::{Context, TextureHandle, TextureId, TextureOptions},
    egui_wgpu::RenderState,
    wgpu,
};
use inkband::internal::{SharedDevice, Submitter};
use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

type Parcel = (wgpu::CommandBuffer, Sender<wgpu::SubmissionIndex>);

pub struct Canvas {
    orders: Sender<Order>,
    replies: Receiver<Reply>,
    gpu: Option<(RenderState, Receiver<Parcel>)>,
    asked: Option<Request>,
    /// The last request that was drawn in full, or that failed.
    answered: Option<Request>,
    pub picture: Option<Box<Picture>>,
    texture: Option<Texture>,
    /// Whether the picture is pixel for pixel the export, and is enlarged without blur.
    pub is_actual_size: bool,
    pub frames: u32,
    /// Last, so that the channels are closed by the time it is waited for.
    _worker: Joined,
}

/// A thread that must have let go of the device before the process ends, or the driver is unloaded under it.
struct Joined(Option<thread::JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(thread::JoinHandle::join);
    }
}

enum Texture {
    Uploaded(TextureHandle),
    Native(TextureId),
}

struct Post(Context, Sender<Parcel>);

impl std::fmt::Debug for Post {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Post")
    }
}

impl Submitter for Post {
    fn submit(&self, commands: wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex> {
        let (sender, receipt) = mpsc::channel();
        self.1.send((commands, sender)).ok()?;
        self.0.request_repaint();
        receipt.recv().ok()
    }
}

impl Canvas {
    /// Draws on `gpu`, or without one on the CPU.
    pub fn new(ctx: &Context, gpu: Option<RenderState>) -> Self {
        let ((orders, their_orders), (their_replies, replies)) = (mpsc::channel(), mpsc::channel());
        let (post, parcels) = mpsc::channel();
        let submitter = Arc::new(Post(ctx.clone(), post));
        let device =
            gpu.as_ref().map(|gpu| SharedDevice { device: gpu.device.clone(), queue: gpu.queue.clone(), submitter });
        let ctx = ctx.clone();
        let worker = thread::spawn(move || worker::run(ctx, device, their_orders, their_replies));
        let worker = Joined(gpu.is_some().then_some(worker));
        let gpu = gpu.map(|gpu| (gpu, parcels));
        Self {
            orders,
            replies,
            gpu,
            asked: None,
            answered: None,
            picture: None,
            texture: None,
            is_actual_size: false,
            frames: 0,
            _worker: worker,
        }
    }

    /// Asks for a picture, unless it is the one last asked for.
    pub fn request(&mut self, request: Request) {
        if self.asked.as_ref() != Some(&request) {
            (self.asked, self.answered) = (Some(request.clone()), None);
            _ = self.orders.send(Order::Draw(request));
        }
    }

    /// Asks what the picture on show has at a place, from 0 to 1 each way. Says whether an answer will come.
    pub fn pick(&self, at: [f32; 2]) -> bool {
        self.picture.as_ref().is_some_and(|picture| {
            let pixel = [0, 1].map(|axis| (at[axis] * picture.request.size[axis] as f32) as u32);
            self.orders.send(Order::Pick(picture.request.clone(), pixel)).is_ok()
        })
    }

    pub fn is_at_rest(&self) -> bool {
        self.asked == self.answered
    }

    pub fn texture(&self) -> Option<TextureId> {
        self.texture.as_ref().map(|texture| match texture {
            Texture::Uploaded(handle) => handle.id(),
            Texture::Native(id) => *id,
        })
    }

    /// Submits what the worker has recorded, and gives its next reply.
    pub fn poll(&mut self) -> Option<Reply> {
        if let Some((gpu, parcels)) = &self.gpu {
            parcels.try_iter().for_each(|(commands, receipt)| _ = receipt.send(gpu.queue.submit([commands])));
        }
        let reply = self.replies.try_recv().ok()?;
        match &reply {
            Reply::Drawn(picture) if picture.is_full => self.answered = Some(picture.request.clone()),
            Reply::Failed(request, _) => self.answered = Some(request.clone()),
            _ => {}
        }
        Some(reply)
    }

    pub fn show(&mut self, ctx: &Context, picture: Box<Picture>) {
        let is_sharp = picture.is_full && self.is_actual_size;
        let texture = match (&picture.image, &self.gpu) {
            (Image::Memory(image), _) => {
                let options = if is_sharp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
                Some(Texture::Uploaded(ctx.load_texture("picture", image.clone(), options)))
            }
            (Image::Texture(texture), gpu) => gpu.as_ref().map(|(gpu, _)| {
                let filter = if is_sharp { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
                let view = texture.create_view(&Default::default());
                Texture::Native(gpu.renderer.write().register_native_texture(&gpu.device, &view, filter))
            }),
        };
        if let (Some(Texture::Native(old)), Some((gpu, _))) = (std::mem::replace(&mut self.texture, texture), &self.gpu)
        {
            gpu.renderer.write().free_texture(&old);
        }
        (self.picture, self.frames) = (Some(picture), self.frames + 1);
    }
}
