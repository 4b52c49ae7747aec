//! Materials and textures from memory.

use glam::Affine2;
use inkband_scene::{Filter, Image, Pixels, TextureRef};
use std::sync::Arc;

/// A surface, as glTF describes one. Equal materials on different meshes are one material.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Material {
    pub(super) name: String,
    color: [f32; 4],
    alpha: Alpha,
    emission: [f32; 3],
    normal_strength: f32,
    double_sided: bool,
    unlit: bool,
    /// Of colour, emission and normals.
    textures: [Option<Texture>; 3],
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is cut away where its alpha is under this.
    Mask(f32),
    /// The surface is translucent.
    Blend,
}

impl Material {
    /// White, opaque, and seen only from the front. The name is for a look's overrides.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color: [1.0; 4],
            alpha: Alpha::Opaque,
            emission: [0.0; 3],
            normal_strength: 1.0,
            double_sided: false,
            unlit: false,
            textures: Default::default(),
        }
    }

    /// The base colour and its alpha.
    pub fn color(self, color: [f32; 4]) -> Self {
        Self { color, ..self }
    }

    /// An sRGB image that multiplies the base colour and its alpha.
    pub fn texture(mut self, texture: Texture) -> Self {
        self.textures[0] = Some(texture);
        self
    }

    /// What alpha means.
    pub fn alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// The light that it gives off, and an sRGB image that multiplies that.
    pub fn emission(mut self, emission: [f32; 3], texture: Option<Texture>) -> Self {
        self.textures[1] = texture;
        Self { emission, ..self }
    }

    /// Tangent-space normals with green pointing up the image, for a look with `[normal_maps]`.
    pub fn normal_texture(mut self, texture: Texture, strength: f32) -> Self {
        self.textures[2] = Some(texture);
        Self { normal_strength: strength, ..self }
    }

    /// Whether back faces are drawn too.
    pub fn double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Whether the base colour is shown as it is, in any light.
    pub fn unlit(self, unlit: bool) -> Self {
        Self { unlit, ..self }
    }

    /// As a scene has it. `add` gives the index of an image there.
    pub(super) fn in_scene(&self, mut add: impl FnMut(&Image) -> usize) -> Result<inkband_scene::Material, String> {
        let mut placed = |index: usize| {
            let texture = self.textures[index].as_ref();
            texture.map(|own| Ok::<_, String>(TextureRef { image: add(own.image()?), ..own.sampler })).transpose()
        };
        Ok(inkband_scene::Material {
            name: self.name.clone(),
            color: self.color.into(),
            color_texture: placed(0)?,
            alpha: match self.alpha {
                Alpha::Opaque => inkband_scene::Alpha::Opaque,
                Alpha::Mask(cutoff) => inkband_scene::Alpha::Mask(cutoff),
                Alpha::Blend => inkband_scene::Alpha::Blend,
            },
            double_sided: self.double_sided,
            unlit: self.unlit,
            emission: self.emission.into(),
            emission_texture: placed(1)?,
            normal_texture: placed(2)?,
            normal_scale: self.normal_strength,
            ..Default::default()
        })
    }
}

/// An image, and how it lies on a mesh. Clones share its pixels, and a [`Renderer`](crate::Renderer) that goes from one
/// model to another keeps what it has prepared of those that both have.
#[derive(Clone, Debug)]
#[must_use]
pub struct Texture {
    image: Image,
    bytes: usize,
    sampler: TextureRef,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The pixels of the edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}

impl Texture {
    /// Four bytes a pixel, with straight alpha, top row first. It repeats, and is smooth when enlarged.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        let (bytes, pixels) = (rgba.len(), Pixels { width, height, rgba });
        let image = Image { name: String::new(), size: [width, height], decode: Arc::new(move || Ok(pixels.clone())) };
        Self { image, bytes, sampler: TextureRef::new(0) }
    }

    /// Along u and along v.
    pub fn wrap(mut self, wrap: [Wrap; 2]) -> Self {
        self.sampler.wrap = wrap.map(|wrap| match wrap {
            Wrap::Repeat => inkband_scene::Wrap::Repeat,
            Wrap::Clamp => inkband_scene::Wrap::Clamp,
            Wrap::Mirror => inkband_scene::Wrap::Mirror,
        });
        self
    }

    /// Whether its pixels show as squares when it is enlarged.
    pub fn nearest(mut self, nearest: bool) -> Self {
        self.sampler.magnify = if nearest { Filter::Nearest } else { Filter::Linear };
        self
    }

    /// Takes a mesh's (u, v) to u × `columns[0]` + v × `columns[1]` + `columns[2]`.
    pub fn transform(mut self, columns: [[f32; 2]; 3]) -> Self {
        self.sampler.transform = Affine2::from_cols_array_2d(&columns);
        self
    }

    pub(crate) fn image(&self) -> Result<&Image, String> {
        let ([width, height], bytes) = (self.image.size, self.bytes);
        let fits = bytes > 0 && bytes as u128 == 4 * u128::from(width) * u128::from(height);
        fits.then_some(&self.image)
            .ok_or_else(|| format!("a texture of {width}x{height} pixels cannot be {bytes} bytes"))
    }
}

/// Two are equal if they are clones of one image that lie alike.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image.decode, &other.image.decode) && self.sampler == other.sampler
    }
}
