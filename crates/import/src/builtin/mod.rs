//! Models made in code, so that there is something to draw without a file.

mod demo;
mod mannequin;
mod shapes;

use crate::error::Fault;
use glam::{Vec3, Vec4};
use inkband_scene::{Material, Mesh, Primitive, Scene, linear};
use std::f32::consts::TAU;

/// The names that follow `builtin:`.
pub const BUILTINS: [&str; 4] = ["demo", "knot", "mannequin", "sphere"];

pub(crate) fn make(name: &str) -> Result<Scene, Fault> {
    let alone = |primitive: Primitive, color| {
        let mesh = Mesh { name: name.into(), primitives: vec![primitive], ..Mesh::default() };
        Ok(Scene::from_mesh(mesh, vec![paint(name, color)])?)
    };
    match name {
        "demo" => demo::scene(),
        "knot" => alone(shapes::tube(trefoil, 0.42, [384, 48]), 0x2fa8a0),
        "mannequin" => Ok(mannequin::scene()),
        "sphere" => alone(shapes::sphere(128), 0xf0654a),
        _ => Err(Fault::NoSuchName(format!("there is no such built-in model; there are {}", BUILTINS.join(", ")))),
    }
}

/// The (2, 3) torus knot, for `along` from 0 to 1.
fn trefoil(along: f32) -> Vec3 {
    let (round, through) = (2.0 * TAU * along, 3.0 * TAU * along);
    let radius = 1.5 + 0.7 * through.cos();
    Vec3::new(radius * round.sin(), radius * round.cos(), 0.8 * through.sin())
}

/// A plain material, from sRGB as 0xRRGGBB.
fn paint(name: &str, color: u32) -> Material {
    let [_, red, green, blue] = color.to_be_bytes().map(|value| linear(f32::from(value) / 255.0));
    Material { name: name.into(), color: Vec4::new(red, green, blue, 1.0), ..Material::default() }
}
