//! Triangles from memory.

use glam::{Vec3, Vec4};
use inkband_look::Color;
use inkband_scene::{Filter, Image, Material, Node, Pixels, Primitive, Scene, TextureRef, Wrap};
use std::sync::Arc;

/// Triangles of one material, for [`Model::from_meshes`](crate::Model::from_meshes), which checks them.
///
/// ```
/// use inkband::{Look, Mesh, Model, Renderer, View};
///
/// let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
/// let model = Model::from_meshes([Mesh::new(corners, [[0, 1, 2]]).color([0xd9, 0x4f, 0x30])])?;
/// let look = Look::parse("shading.unlit = true")?;
/// let picture = Renderer::new().render(&model, &look, &View::new().size(64, 64).orbit(0.0, 0.0))?;
/// assert_eq!(picture.pixel(32, 32), Some([0xd9, 0x4f, 0x30, 255]));
/// # Ok::<(), inkband::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Mesh {
    primitive: Primitive,
    material: Material,
    texture: Option<Pixels>,
}

fn linear(color: [u8; 3]) -> Vec4 {
    Vec3::from(Color(color).linear()).extend(1.0)
}

impl Mesh {
    /// White triangles, whose corners index `positions` and run counter-clockwise from the front. +Y is up.
    pub fn new(positions: impl IntoIterator<Item = [f32; 3]>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let (positions, triangles) = (positions.into_iter().map(Vec3::from).collect(), triangles.into_iter().collect());
        Self {
            primitive: Primitive { positions, triangles, ..Primitive::default() },
            material: Material::default(),
            texture: None,
        }
    }

    /// Names its node and its material, for a look's overrides and for [`View::hide`](crate::View::hide).
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.material.name = name.into();
        self
    }

    /// One for each position. Without them the mesh is shaded smooth, with its creases kept.
    pub fn normals(mut self, normals: impl IntoIterator<Item = [f32; 3]>) -> Self {
        self.primitive.normals = normals.into_iter().map(Into::into).collect();
        self
    }

    /// Texture coordinates, one pair for each position, with (0, 0) at an image's top left.
    pub fn uvs(mut self, uvs: impl IntoIterator<Item = [f32; 2]>) -> Self {
        self.primitive.uvs[0] = uvs.into_iter().map(Into::into).collect();
        self
    }

    /// The base colour, in sRGB.
    pub fn color(mut self, color: [u8; 3]) -> Self {
        self.material.color = linear(color);
        self
    }

    /// One sRGB colour for each position, which multiplies the base colour.
    pub fn vertex_colors(mut self, colors: impl IntoIterator<Item = [u8; 3]>) -> Self {
        self.primitive.colors = colors.into_iter().map(linear).collect();
        self
    }

    /// A repeating sRGB image that multiplies the base colour: four bytes a pixel, top row first. Alpha is ignored.
    pub fn texture(self, width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { texture: Some(Pixels { width, height, rgba }), ..self }
    }

    /// Whether its back faces are drawn too. Its normals then outrank its winding, and an inside-out outline shell
    /// round another mesh is still drawn as an outline.
    pub fn double_sided(mut self, double_sided: bool) -> Self {
        self.material.double_sided = double_sided;
        self
    }

    /// Adds it as a node of its own, leaving all but the texture for the scene to check.
    pub(crate) fn add_to(mut self, scene: &mut Scene) -> Result<(), String> {
        let name = self.material.name.clone();
        if let Some(pixels) = self.texture {
            let Pixels { width, height, rgba } = &pixels;
            if rgba.is_empty() || rgba.len() as u128 != 4 * u128::from(*width) * u128::from(*height) {
                return Err(format!("a texture of {width}x{height} pixels cannot be {} bytes", rgba.len()));
            }
            let (image, transform) = (scene.images.len(), glam::Affine2::IDENTITY);
            let (wrap, magnify) = ([Wrap::Repeat; 2], Filter::Linear);
            self.material.color_texture = Some(TextureRef { image, uv_set: 0, transform, wrap, magnify });
            let size = [pixels.width, pixels.height];
            scene.images.push(Image { name: name.clone(), size, decode: Arc::new(move || Ok(pixels.clone())) });
        }
        self.primitive.material = scene.materials.len();
        scene.materials.push(self.material);
        scene.nodes.push(Node { name, mesh: Some(scene.meshes.len()), ..Node::default() });
        scene.meshes.push(inkband_scene::Mesh { primitives: vec![self.primitive], ..Default::default() });
        Ok(())
    }
}
