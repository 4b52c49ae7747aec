//! The viewport's current picture, and the channels to the thread that draws it.

use super::page_canvas::{PageCanvas, PagePart, PageRequest};
use super::worker::{self, FramePixels, Message, Reply, Request, ViewportFrame};
use eframe::{
    egui::{Context, Rect, TextureHandle, TextureId, TextureOptions},
    egui_wgpu::RenderState,
    wgpu,
};
use inkband::{ComicPage, Renderer};
use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

type Submission = (wgpu::CommandBuffer, Sender<wgpu::SubmissionIndex>);

pub struct ViewportImage {
    messages: Sender<Message>,
    replies: Receiver<Reply>,
    gpu: Option<(RenderState, Receiver<Submission>)>,
    asked: Option<Request>,
    /// The last request that was drawn in full, or that failed.
    answered: Option<Request>,
    pub picture: Option<Box<ViewportFrame>>,
    texture: Option<Texture>,
    pub page: PageCanvas,
    /// Whether the picture is pixel for pixel the export, and is enlarged without blur.
    pub is_actual_size: bool,
    pub frames: u32,
    /// Last, so that the channels are closed by the time it is waited for.
    _worker: JoinOnDrop,
}

/// A thread that must have let go of the device before the process ends, or the driver is unloaded under it.
struct JoinOnDrop(Option<thread::JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        _ = self.0.take().map(thread::JoinHandle::join);
    }
}

enum Texture {
    Uploaded(TextureHandle),
    Native(TextureId),
}

/// A renderer on the window's device. wgpu cannot resize a surface while another thread submits, so its commands go
/// to the interface thread.
fn gpu_renderer(
    ctx: Context,
    (device, queue): (wgpu::Device, wgpu::Queue),
    submissions: Sender<Submission>,
) -> inkband::Result<Renderer> {
    Renderer::with_device(device, queue, move |commands| {
        let (sender, receipt) = mpsc::channel();
        submissions.send((commands, sender)).ok()?;
        ctx.request_repaint();
        receipt.recv().ok()
    })
}

impl ViewportImage {
    /// Draws on `gpu`, or without one on the CPU.
    pub fn new(ctx: &Context, gpu: Option<RenderState>) -> Self {
        let ((messages, their_messages), (their_replies, replies)) = (mpsc::channel(), mpsc::channel());
        let (submissions, submitted) = mpsc::channel();
        let (ctx, device) = (ctx.clone(), gpu.as_ref().map(|gpu| (gpu.device.clone(), gpu.queue.clone())));
        let worker = thread::spawn(move || {
            let on_gpu = device.map(|device| gpu_renderer(ctx.clone(), device, submissions));
            worker::run(ctx, on_gpu, their_messages, their_replies);
        });
        let worker = JoinOnDrop(gpu.is_some().then_some(worker));
        let gpu = gpu.map(|gpu| (gpu, submitted));
        Self {
            messages,
            replies,
            gpu,
            asked: None,
            answered: None,
            picture: None,
            texture: None,
            page: PageCanvas::default(),
            is_actual_size: false,
            frames: 0,
            _worker: worker,
        }
    }

    /// Asks for a picture, unless it is the one last asked for.
    pub fn request(&mut self, request: Request) {
        if self.asked.as_ref() != Some(&request) {
            (self.asked, self.answered) = (Some(request.clone()), None);
            _ = self.messages.send(Message::Draw(request));
        }
    }

    /// Asks for what the viewport shows of a page, which is `size` pixels in all.
    pub fn request_page(
        &mut self,
        page: Arc<ComicPage>,
        (size, window): ([u32; 2], Rect),
        chosen: usize,
        is_gesturing: bool,
    ) {
        let wanted = PageRequest { page, size, window, part: PagePart::Whole };
        if let Some(request) = self.page.next_request(wanted, chosen, is_gesturing) {
            _ = self.messages.send(Message::DrawPage(request));
        }
    }

    /// Drops the picture, whose camera and pose are of something else.
    pub fn forget(&mut self) {
        (self.picture, self.asked, self.answered) = (None, None, None);
    }

    /// Whether a picture is of the scene or the panel that was last asked for, if perhaps of an earlier state.
    pub fn is_wanted(&self, picture: &ViewportFrame) -> bool {
        self.asked.as_ref().is_some_and(|asked| asked.panel == picture.request.panel)
    }

    /// Asks what the picture on show has at a place, from 0 to 1 each way. Says whether an answer will come.
    pub fn pick(&self, at: [f32; 2]) -> bool {
        self.picture.as_ref().is_some_and(|picture| {
            let pixel = [0, 1].map(|axis| (at[axis] * picture.request.size[axis] as f32) as u32);
            self.messages.send(Message::Pick(picture.request.clone(), pixel)).is_ok()
        })
    }

    pub fn is_at_rest(&self) -> bool {
        self.asked == self.answered && self.page.is_at_rest()
    }

    pub fn texture(&self) -> Option<TextureId> {
        self.texture.as_ref().map(|texture| match texture {
            Texture::Uploaded(handle) => handle.id(),
            Texture::Native(id) => *id,
        })
    }

    /// Submits what the worker has recorded, and gives its next reply.
    pub fn poll(&mut self) -> Option<Reply> {
        if let Some((gpu, submitted)) = &self.gpu {
            submitted.try_iter().for_each(|(commands, receipt)| _ = receipt.send(gpu.queue.submit([commands])));
        }
        let reply = self.replies.try_recv().ok()?;
        match &reply {
            Reply::Drawn(picture) if picture.is_full => self.note_answer(&picture.request),
            Reply::Failed(request, _) => self.note_answer(request),
            Reply::PageDrawn(picture) if picture.is_full => self.page.note_answer(&picture.request),
            Reply::PageFailed(request, _) => self.page.note_answer(request),
            _ => {}
        }
        Some(reply)
    }

    fn note_answer(&mut self, request: &Request) {
        if self.asked.as_ref() == Some(request) {
            self.answered = Some(request.clone());
        }
    }

    pub fn show(&mut self, ctx: &Context, picture: Box<ViewportFrame>) {
        let is_sharp = picture.is_full && self.is_actual_size;
        let texture = match (&picture.image, &self.gpu) {
            (FramePixels::Memory(image), _) => {
                let options = if is_sharp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
                Some(Texture::Uploaded(ctx.load_texture("picture", image.clone(), options)))
            }
            (FramePixels::None, _) => None,
            (FramePixels::Texture(texture), gpu) => gpu.as_ref().map(|(gpu, _)| {
                let filter = if is_sharp { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
                let view = texture.create_view(&Default::default());
                Texture::Native(gpu.renderer.write().register_native_texture(&gpu.device, &view, filter))
            }),
        };
        if let (Some(Texture::Native(old)), Some((gpu, _))) = (std::mem::replace(&mut self.texture, texture), &self.gpu)
        {
            gpu.renderer.write().free_texture(&old);
        }
        (self.picture, self.frames) = (Some(picture), self.frames + u32::from(self.texture.is_some()));
    }
}
