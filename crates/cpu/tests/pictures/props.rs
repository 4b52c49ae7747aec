//! Shapes, views and measurements for the tests.

use glam::{DVec3, Vec2, Vec3, Vec4};
use inkband_cpu::Renderer;
use inkband_look::Look;
use inkband_plan::{Camera, Frame, Lens, PassDecoder, PreparedScene, View};
use inkband_scene::{Alpha, Filter, Image, Material, Mesh, Node, Pixels, Primitive, Scene, TextureRef, Wrap};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

/// White on white, so that only ink shows.
pub const PAPER: &str = "[shading]\ndiffuse = 0\nambient = '#ffffff'\n";
/// Light along the view.
pub const HEADLIGHT: &str = "[[lights]]\ndirection = [0, 0, 1]\n";

pub fn grid(columns: u32, rows: u32, vertex: impl Fn(f32, f32) -> (Vec3, Vec3)) -> Primitive {
    let mut grid = Primitive::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
        let (position, normal) = vertex(u, v);
        grid.positions.push(position);
        grid.normals.push(normal);
        grid.uvs[0].push(Vec2::new(u, 1.0 - v));
        let (here, above) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
        if row < rows && column < columns {
            grid.triangles.extend([[here, here + 1, above], [here + 1, above + 1, above]]);
        }
    }
    grid
}

pub fn ball(centre: Vec3, radius: f32, rows: u32) -> Primitive {
    grid(2 * rows, rows, |u, v| {
        let ring = (PI * v).sin();
        let normal = Vec3::new(ring * (TAU * u).sin(), -(PI * v).cos(), ring * (TAU * u).cos());
        (centre + radius * normal, normal)
    })
}

pub fn quad(centre: Vec3, right: Vec3, up: Vec3) -> Primitive {
    grid(1, 1, |u, v| (centre + right * (2.0 * u - 1.0) + up * (2.0 * v - 1.0), right.cross(up).normalize()))
}

/// Faces +Z and fills any view, with this N·L under the headlight.
pub fn wall(n_dot_l: f32) -> Primitive {
    let normal = Vec3::new((1.0 - n_dot_l * n_dot_l).sqrt(), 0.0, n_dot_l);
    Primitive { normals: vec![normal; 4], ..quad(Vec3::ZERO, 50.0 * Vec3::X, 50.0 * Vec3::Y) }
}

/// Six faces that share no vertex; a negative size turns them inwards.
pub fn cube(half: f32) -> Vec<Primitive> {
    let face = |axis: usize, sign: f32| {
        quad(
            Vec3::AXES[axis] * sign * half,
            Vec3::AXES[(axis + 1) % 3] * sign * half,
            Vec3::AXES[(axis + 2) % 3] * half,
        )
    };
    (0..3).flat_map(|axis| [face(axis, 1.0), face(axis, -1.0)]).collect()
}

pub fn made_of(material: usize, primitive: Primitive) -> Primitive {
    Primitive { material, ..primitive }
}

pub fn colored(name: &str, color: [f32; 4]) -> Material {
    let alpha = if color[3] < 1.0 { Alpha::Blend } else { Alpha::Opaque };
    Material { name: name.into(), color: Vec4::from(color), alpha, ..Material::default() }
}

/// One node for each list of primitives, and one white material.
pub fn scene(nodes: Vec<Vec<Primitive>>) -> Scene {
    let mut scene = Scene { materials: vec![Material::default()], ..Scene::default() };
    for (index, primitives) in nodes.into_iter().enumerate() {
        scene.meshes.push(Mesh { primitives, ..Mesh::default() });
        scene.nodes.push(Node { mesh: Some(index), ..Node::default() });
    }
    scene
}

pub fn one(primitive: Primitive) -> Scene {
    scene(vec![vec![primitive]])
}

pub fn pixels(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Pixels {
    Pixels { width: side, height: side, rgba: (0..side * side).flat_map(|at| texel(at % side, at / side)).collect() }
}

pub fn texture(scene: &mut Scene, pixels: Pixels) -> Option<TextureRef> {
    let size = [pixels.width, pixels.height];
    scene.images.push(Image { name: String::new(), size, decode: Arc::new(move || Ok(pixels.clone())) });
    let (image, transform) = (scene.images.len() - 1, glam::Affine2::IDENTITY);
    Some(TextureRef { image, uv_set: 0, transform, wrap: [Wrap::Clamp; 2], magnify: Filter::Linear })
}

/// A material that keeps a disc of half the texture's width.
pub fn leaf(scene: &mut Scene) -> usize {
    let alpha = |x: u32, y: u32| (128.0 + 40.0 * (16.0 - (x as f32 - 31.5).hypot(y as f32 - 31.5))) as u8;
    let color_texture = texture(scene, pixels(64, |x, y| [255, 255, 255, alpha(x, y)]));
    scene.materials.push(Material { color_texture, alpha: Alpha::Mask(0.5), ..Material::default() });
    scene.materials.len() - 1
}

pub fn view(size: [u32; 2], eye: [f64; 3], target: [f64; 3], lens: Lens) -> View {
    let camera = Camera { eye: Some(eye.into()), target: Some(target.into()), lens, ..Camera::default() };
    View { size, camera, ..View::default() }
}

/// A square picture from +Z, `height` units high.
pub fn front(side: u32, height: f64) -> View {
    view([side; 2], (DVec3::Z * 9.0).into(), [0.0; 3], Lens::Orthographic { height: Some(height) })
}

pub fn look(text: &str) -> Look {
    Look::parse(&format!("version = 1\n{text}")).unwrap()
}

pub fn render(scene: &Scene, text: &str, view: &View) -> Picture {
    render_look(scene, &look(text), view)
}

pub fn render_look(scene: &Scene, look: &Look, view: &View) -> Picture {
    developed(&staged(scene).plan(look, view)).0
}

pub fn staged(scene: &Scene) -> PreparedScene {
    PreparedScene::new(Arc::new(scene.clone()))
}

/// With its pixels in sixteen bits, if it has them.
pub fn developed(frame: &Frame) -> (Picture, Vec<[u16; 4]>) {
    let [width, height] = frame.size.map(|side| side as usize);
    let (mut drawn, mut decoder) = (vec![7; 4 * width * height], PassDecoder::default());
    Renderer::new().draw(frame, frame.whole(), &mut drawn);
    let (rgba, deep) = decoder.decode(&frame.output, &drawn);
    (Picture { width, height, pixels: rgba.as_chunks().0.to_vec() }, deep.unwrap_or_default().as_chunks().0.to_vec())
}

pub fn linear(code: u8) -> f32 {
    let value = f32::from(code) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn code(linear: f32) -> u8 {
    (255.0 * if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }).round() as u8
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[derive(PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    pub fn centre(&self) -> [u8; 4] {
        self.at(self.width / 2, self.height / 2)
    }

    pub fn ink(&self, x: usize, y: usize) -> f32 {
        1.0 - linear(self.at(x, y)[1])
    }

    /// In pixels.
    pub fn ink_in(&self, x: std::ops::Range<usize>, y: std::ops::Range<usize>) -> f32 {
        y.map(|y| x.clone().map(|x| self.ink(x, y)).sum::<f32>()).sum()
    }

    pub fn total_ink(&self) -> f32 {
        self.ink_in(0..self.width, 0..self.height)
    }

    pub fn mean_ink(&self) -> f32 {
        self.total_ink() / self.pixels.len() as f32
    }

    /// The greens that fill at least a hundredth of the picture.
    pub fn tones(&self) -> Vec<u8> {
        let share =
            |green: &u8| self.pixels.iter().filter(|pixel| pixel[1] == *green).count() * 100 >= self.pixels.len();
        (0..=255).filter(share).collect()
    }

    /// The pixels of each connected patch in which `inked` is as given.
    pub fn patches(&self, inked: bool) -> Vec<Vec<(usize, usize)>> {
        let mut left: Vec<bool> = self.pixels.iter().map(|pixel| (linear(pixel[1]) < 0.5) == inked).collect();
        let mut patches = Vec::new();
        for start in 0..left.len() {
            let (mut open, mut patch) = (vec![(start % self.width, start / self.width)], Vec::new());
            while let Some((x, y)) = open.pop() {
                if x < self.width && y < self.height && std::mem::take(&mut left[y * self.width + x]) {
                    patch.push((x, y));
                    open.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
                }
            }
            patches.extend((!patch.is_empty()).then_some(patch));
        }
        patches
    }

    /// How many pixels differ by more than `tolerance` in a channel.
    pub fn differences(&self, other: &Self, tolerance: u8) -> usize {
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance);
        self.pixels.iter().zip(&other.pixels).filter(differs).count()
    }
}

/// A look in which every file is this image.
pub fn look_with_image(text: &str, image: &Pixels) -> Look {
    let mut png = std::io::Cursor::new(Vec::new());
    let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::write_buffer_with_format(&mut png, &image.rgba, image.width, image.height, color, format).unwrap();
    let open =
        |path: &std::path::Path| Ok(inkband_look::OpenedFile { identity: path.into(), bytes: png.get_ref().clone() });
    Look::parse_in(&format!("version = 1\n{text}"), "".as_ref(), &open).unwrap()
}
