//! Draws into a texture on a window's device, so that the picture never visits main memory.

use crate::{Error, Renderer, SharedDevice, device::Gpu, scratch::ScratchBuffer};
use inkband_plan::{Frame, Region};
use wgpu::{BindingResource, TextureUsages, util::DeviceExt};

/// Draws frames for a window.
#[derive(Debug)]
pub struct Presenter {
    renderer: Renderer,
    pipeline: wgpu::ComputePipeline,
}

/// Where the pieces of the frame that is under way go.
#[derive(Debug)]
pub(crate) struct TargetTexture {
    pipeline: wgpu::ComputePipeline,
    view: wgpu::TextureView,
}

impl Presenter {
    /// Takes over the device's handlers for errors and loss.
    pub fn new(shared: SharedDevice) -> Result<Self, Error> {
        let renderer = Renderer::on(Gpu::share(shared)?)?;
        let device = &renderer.gpu.device;
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("present"),
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("wgsl/present.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        renderer.gpu.check()?;
        Ok(Self { renderer, pipeline })
    }

    /// Draws into main memory, on the same device.
    pub fn renderer(&mut self) -> &mut Renderer {
        self.renderer.target = None;
        &mut self.renderer
    }

    /// A texture for one picture, since the window may still be showing the last.
    fn texture(&self, [width, height]: [u32; 2]) -> wgpu::Texture {
        self.renderer.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("the picture"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: TextureUsages::STORAGE_BINDING
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    /// A texture like those of [`Presenter::draw`], from pixels with straight alpha. It is filled with the next
    /// submission to the queue.
    pub fn upload(&self, size: [u32; 2], rgba: &[u8]) -> wgpu::Texture {
        let times = |value: u8, alpha: u8| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8;
        let pixels: Vec<[u8; 4]> =
            rgba.as_chunks().0.iter().map(|&[r, g, b, a]| [times(r, a), times(g, a), times(b, a), a]).collect();
        let (texture, layout) = (
            self.texture(size),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() },
        );
        self.renderer.gpu.queue.write_texture(texture.as_image_copy(), pixels.as_flattened(), layout, texture.size());
        texture
    }

    /// Draws a whole frame, and waits for it. The texture is `Rgba8Unorm`, and holds sRGB times alpha.
    pub fn draw(&mut self, frame: &Frame) -> Result<wgpu::Texture, Error> {
        let ([width, height], texture) = (frame.size, self.texture(frame.size));
        let view = texture.create_view(&Default::default());
        self.renderer.target = Some(TargetTexture { pipeline: self.pipeline.clone(), view });
        let pending = self.renderer.submit(frame, Region { x: 0, y: 0, width, height })?;
        self.renderer.finish(pending, |_| texture)
    }
}

impl Renderer {
    /// Copies a drawn piece to the target, if there is one, and gives the bytes of it that are left to read back.
    pub(crate) fn keep_on_device(&self, encoder: &mut wgpu::CommandEncoder, piece: Region) -> Option<u64> {
        let TargetTexture { pipeline, view } = self.target.as_ref()?;
        let place = self.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("the piece"),
            contents: bytemuck::bytes_of(&[piece.x, piece.y, piece.width, piece.height]),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let picture = self.scratch.part(ScratchBuffer::Picture).as_entire_binding();
        let resources = [place.as_entire_binding(), picture, BindingResource::TextureView(view)];
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let group =
            self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(piece.width.div_ceil(8), piece.height.div_ceil(8), 1);
        Some(0)
    }
}
