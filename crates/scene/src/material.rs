//! Materials, and the images that they read.

use crate::MaterialBind;
use glam::{Affine2, Vec3, Vec4};
use std::{fmt, sync::Arc};

/// A material, as the model's file gives it. Colours are linear light.
#[derive(Clone, Debug)]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// With straight alpha.
    pub color: Vec4,
    /// Multiplies `color`.
    pub color_texture: Option<TextureRef>,
    /// The alpha mode.
    pub alpha: Alpha,
    /// Whether a mask is only a guess, as its format has no alpha mode. A texture that is largely translucent then blends.
    pub is_mask_guessed: bool,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is.
    pub unlit: bool,
    /// The emissive colour, strength included.
    pub emission: Vec3,
    /// Multiplies `emission`.
    pub emission_texture: Option<TextureRef>,
    /// Tangent-space normals, with green pointing up the image.
    pub normal_texture: Option<TextureRef>,
    /// Multiplies the normal map's x and y.
    pub normal_scale: f32,
    /// The cel shading that the model's author chose.
    pub toon: Option<Toon>,
    /// For a blended material, how many of its model's render queues come after its own. They are drawn over it
    /// whatever their depth.
    pub later_queues: u8,
    /// What expressions do to it.
    pub binds: Vec<MaterialBind>,
}

impl Material {
    /// Every texture that it reads.
    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut TextureRef> {
        let toon = self.toon.iter_mut().flat_map(|toon| {
            let Toon { shade_texture, shift_texture, matcap, rim_texture, outline_texture, .. } = toon;
            [shade_texture, shift_texture, matcap, rim_texture, outline_texture]
        });
        [&mut self.color_texture, &mut self.emission_texture, &mut self.normal_texture]
            .into_iter()
            .chain(toon)
            .flatten()
    }
}

/// MToon, with the meanings of VRM 1.0: the surface goes from `shade_color` to the base colour as
/// `linearstep(toony - 1, 1 - toony, N·L + shift)` goes from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Toon {
    /// Stands in for the base colour in shade.
    pub shade_color: Vec3,
    /// Multiplies `shade_color`.
    pub shade_texture: Option<TextureRef>,
    /// Added to N·L.
    pub shift: f32,
    /// Its red, as data and times `shift_scale`, is added as well.
    pub shift_texture: Option<TextureRef>,
    /// See `shift_texture`.
    pub shift_scale: f32,
    /// From 0 to 1, where the edge is a step.
    pub toony: f32,
    /// Added, times `saturate(1 - N·V + rim_lift) ^ rim_power`.
    pub rim_color: Vec3,
    /// See `rim_color`.
    pub rim_power: f32,
    /// See `rim_color`.
    pub rim_lift: f32,
    /// Multiplies the rim.
    pub rim_texture: Option<TextureRef>,
    /// Whether `rim_texture` multiplies the matcap too.
    pub rim_masks_matcap: bool,
    /// Added, and looked up by the normal as the camera sees it.
    pub matcap: Option<TextureRef>,
    /// Multiplies `matcap`.
    pub matcap_color: Vec3,
    /// The outline.
    pub outline: Option<Outline>,
    /// Its green, as data, multiplies the outline's width.
    pub outline_texture: Option<TextureRef>,
    /// How far the surface's colour multiplies the outline's, from 0 to 1.
    pub outline_mix: f32,
}

/// An MToon outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    /// How far it reaches beyond the surface.
    pub width: OutlineWidth,
    /// Linear.
    pub color: Vec3,
}

/// How an outline is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutlineWidth {
    /// In the world's units.
    World(f32),
    /// As a fraction of the picture's height.
    Screen(f32),
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Vec4::ONE,
            color_texture: None,
            alpha: Alpha::Opaque,
            is_mask_guessed: false,
            double_sided: false,
            unlit: false,
            emission: Vec3::ZERO,
            emission_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            toon: None,
            later_queues: 0,
            binds: Vec::new(),
        }
    }
}

/// A material's alpha mode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Alpha is ignored.
    Opaque,
    /// Alpha test: samples whose alpha is under this cutoff are discarded.
    Mask(f32),
    /// Alpha blending.
    Blend,
}

/// An image, with its sampler and UV transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureRef {
    /// An index into the scene's images.
    pub image: usize,
    /// Which of a primitive's two UV sets: 0 or 1.
    pub uv_set: usize,
    /// Applied to the coordinates.
    pub transform: Affine2,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// The magnification filter.
    pub magnify: Filter,
}

impl TextureRef {
    /// With repeat wrapping and linear filtering, on the first UV set.
    pub fn new(image: usize) -> Self {
        Self { image, uv_set: 0, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], magnify: Filter::Linear }
    }
}

/// The linear light of an sRGB value from 0 to 1.
pub fn linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// A texture's wrap mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// Repeat.
    Repeat,
    /// Clamp to edge.
    Clamp,
    /// Mirrored repeat.
    Mirror,
}

/// A texture filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Nearest neighbour.
    Nearest,
    /// Bilinear.
    Linear,
}

/// A decoded image, at least one pixel each way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Top row first, with straight alpha.
    pub rgba: Vec<u8>,
}

/// An image that is decoded only if a look uses it, since decoding outweighs drawing a still.
#[derive(Clone)]
pub struct Image {
    /// For messages.
    pub name: String,
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// Decodes the pixels, or says why it cannot.
    pub decode: Arc<dyn Fn() -> Result<Pixels, String> + Send + Sync>,
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?})", self.name)
    }
}
