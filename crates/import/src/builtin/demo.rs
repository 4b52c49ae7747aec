//! The demo: a rocket has landed on a very small moon.

use super::paint;
use super::shapes::{bent, faceted, lathe, ring, slab, sphere};
use crate::error::Fault;
use glam::{DAffine3, DVec3, Vec2, Vec3};
use inkband_scene::{Material, Mesh, Node, Primitive, Scene};
use std::f32::consts::{PI, TAU};

type NamedColor = (&'static str, u32);

const CREAM: NamedColor = ("cream", 0xfff4dc);
const RED: NamedColor = ("red", 0xf0452f);
const STEEL: NamedColor = ("steel", 0x6f7fa8);
const GOLD: NamedColor = ("gold", 0xffc933);
const STARLIGHT: NamedColor = ("starlight", 0xffd93d);
const GLASS: NamedColor = ("glass", 0x55d2f5);
const DUST: NamedColor = ("dust", 0xffd98e);
const CRATER: NamedColor = ("crater", 0xf5ac62);
const ROCK: NamedColor = ("rock", 0xa37be0);
const CRYSTAL: NamedColor = ("crystal", 0x3fe0c0);
const PINK: NamedColor = ("pink", 0xff7fb0);
const BLUE: NamedColor = ("blue", 0x4b9bf5);

pub(super) fn scene() -> Result<Scene, Fault> {
    let mut set = SceneBuilder::default();
    set.moon();
    set.rocket(at(-0.3, 0.0, -0.5) * turn(20.0))?;
    set.astronaut(at(1.15, 0.0, 2.0) * turn(20.0))?;
    set.crystals(at(2.35, 0.0, -1.35), 1.0);
    set.crystals(at(-1.2, 0.0, 2.35), 0.5);
    set.toadstool(at(-2.35, 0.0, 0.7) * lean(8.0));
    set.toadstool(at(-2.0, 0.0, 1.55) * lean(-12.0) * size(0.55));
    set.sky()?;
    Ok(set.scene)
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

/// About +Y, in degrees.
fn turn(angle: f64) -> DAffine3 {
    DAffine3::from_rotation_y(angle.to_radians())
}

/// About +Z, in degrees.
fn lean(angle: f64) -> DAffine3 {
    DAffine3::from_rotation_z(angle.to_radians())
}

/// About +X, in degrees.
fn tip(angle: f64) -> DAffine3 {
    DAffine3::from_rotation_x(angle.to_radians())
}

fn size(factor: f64) -> DAffine3 {
    stretch(factor, factor, factor)
}

fn stretch(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::new(x, y, z))
}

/// From -1 to 1, and the same for the same point.
fn scatter(point: Vec3) -> f32 {
    (point.dot(Vec3::new(12.9, 7.8, 5.3)).sin() * 9.0).sin()
}

/// A rod with round ends, hanging down from the origin.
fn limb(radius: f32, length: f32) -> Primitive {
    bent(sphere(26), |point| point * radius - Vec3::Y * if point.y < 0.0 { length } else { 0.0 })
}

fn rod(radius: f32, height: f32) -> Primitive {
    lathe(&[[0.0, height], [radius, height], [radius, 0.0], [0.0, 0.0]], 24)
}

/// The hull's radius at a height.
fn hull(height: f32) -> f32 {
    let from_widest = (height - 2.0) / if height > 2.0 { 2.6 } else { 2.0 };
    (0.85 * (1.0 - from_widest * from_widest)).max(0.0)
}

/// The hull between two heights.
fn hull_section(top: f32, bottom: f32) -> Primitive {
    let heights = (0..=24).map(|step| if step == 24 { bottom } else { top + (bottom - top) * step as f32 / 24.0 });
    lathe(&heights.map(|height| [hull(height), height]).collect::<Vec<_>>(), 64)
}

/// The scene as it is put together. Parts go into the group that was opened last.
#[derive(Default)]
struct SceneBuilder {
    scene: Scene,
    group: Option<usize>,
}

impl SceneBuilder {
    fn group(&mut self, name: &str, transform: DAffine3) {
        self.group = Some(self.scene.nodes.len());
        self.scene.nodes.push(Node { name: name.into(), transform, ..Node::default() });
    }

    fn part(&mut self, name: &str, shape: Primitive, color: NamedColor, places: impl IntoIterator<Item = DAffine3>) {
        let materials = &mut self.scene.materials;
        let material = materials.iter().position(|known| known.name == color.0).unwrap_or_else(|| {
            materials.push(Material { unlit: color == STARLIGHT, ..paint(color.0, color.1) });
            materials.len() - 1
        });
        let node =
            Node { name: name.into(), parent: self.group, mesh: Some(self.scene.meshes.len()), ..Node::default() };
        self.scene.nodes.extend(places.into_iter().map(|transform| Node { transform, ..node.clone() }));
        let primitives = vec![Primitive { material, ..shape }];
        self.scene.meshes.push(Mesh { name: name.into(), primitives, ..Mesh::default() });
    }

    fn moon(&mut self) {
        self.group("moon", DAffine3::IDENTITY);
        let edge = (0..=8).map(|step| PI * step as f32 / 8.0).map(|a| [3.1 + 0.18 * a.sin(), 0.18 * a.cos() - 0.18]);
        let profile: Vec<[f32; 2]> = [[0.0, 0.0], [3.0, 0.0]].into_iter().chain(edge).chain([[0.0, -0.36]]).collect();
        let ground = bent(lathe(&profile, 128), |point| {
            let angle = point.x.atan2(point.z);
            let swell = 1.0 + 0.035 * (5.0 * angle).sin() + 0.025 * (3.0 * angle + 1.0).sin();
            point * Vec3::new(swell, 1.0, swell)
        });
        self.part("ground", ground, DUST, [size(1.0)]);
        let roots = lathe(&[[0.0, -0.2], [2.7, -0.2], [2.7, -1.15], [2.1, -1.9], [1.1, -2.5], [0.0, -2.8]], 13);
        let roots = bent(roots, |point| point + (point * 0.07 + Vec3::Y * point.y * 0.08) * scatter(point));
        self.part("bedrock", faceted(&roots), ROCK, [size(1.0)]);

        let crater = [[0.0, 0.02], [0.6, 0.02], [0.72, 0.1], [0.8, 0.24], [0.9, 0.26], [1.0, 0.1], [1.2, -0.02]];
        let craters = [(-0.05, 2.3, 0.42), (2.35, 0.55, 0.5), (-1.6, -2.0, 0.55), (0.9, -2.4, 0.3)];
        self.part("crater", lathe(&crater, 40), CRATER, craters.map(|(x, z, radius)| at(x, 0.0, z) * size(radius)));
        let stone = faceted(&bent(sphere(6), |point| point * (1.0 + 0.2 * scatter(point))));
        let stones =
            [(0.55, 0.05, 2.75, 0.13), (-2.55, 0.1, -0.7, 0.3), (1.6, 0.05, -1.9, 0.2), (-3.3, -1.3, 1.8, 0.3)];
        self.part("stone", stone, ROCK, stones.map(|(x, y, z, radius)| at(x, y, z) * turn(x * 90.0) * size(radius)));
    }

    fn rocket(&mut self, place: DAffine3) -> Result<(), Fault> {
        self.group("rocket", place);
        self.part("nose", hull_section(4.6, 3.55), RED, [size(1.0)]);
        self.part("hull", hull_section(3.55, 1.5), CREAM, [size(1.0)]);
        self.part("stripe", hull_section(1.5, 1.2), RED, [size(1.0)]);
        self.part("tail", hull_section(1.2, 0.75), CREAM, [size(1.0)]);
        let nozzle = [[0.0, 0.78], [0.55, 0.78], [0.55, 0.66], [0.3, 0.62], [0.38, 0.42], [0.5, 0.26], [0.0, 0.26]];
        self.part("nozzle", lathe(&nozzle, 48), STEEL, [size(1.0)]);
        self.part("collar", ring(0.08), GOLD, [at(0.0, 3.55, 0.0) * tip(90.0) * size(hull(3.55).into())]);
        self.part("aerial", rod(0.025, 0.45), STEEL, [at(0.0, 4.5, 0.0)]);
        self.part("beacon", sphere(24), GOLD, [at(0.0, 4.98, 0.0) * size(0.09)]);

        let arc = |width: f32, height: f32, step: u8| {
            let Vec2 { x, y } = Vec2::from_angle(PI / 2.0 * f32::from(step) / 14.0);
            [0.5 + width * x, 0.2 + height * y]
        };
        let fin = (0..=14).map(|step| arc(1.15, 1.85, step)).chain((0..=14).rev().map(|step| arc(0.95, 0.75, step)));
        let legs = [30.0, 150.0, 270.0].map(|angle| turn(angle - 180.0));
        self.part("fin", slab(&fin.collect::<Vec<_>>(), 0.13)?, RED, legs);
        let foot = lathe(&[[0.0, 0.3], [0.12, 0.28], [0.2, 0.21], [0.26, 0.11], [0.28, 0.0], [0.0, 0.0]], 32);
        self.part("foot", foot, STEEL, legs.map(|leg| leg * at(1.55, 0.0, 0.0)));

        for (height, radius, slope) in [(2.75, 0.33, -10.0), (1.98, 0.19, 0.0)] {
            let port = at(0.0, height.into(), f64::from(hull(height)) - 0.03) * tip(slope) * size(radius);
            self.part("porthole", ring(0.22), GOLD, [port]);
            self.part("window", sphere(32), GLASS, [port * stretch(1.0, 1.0, 0.4)]);
        }
        Ok(())
    }

    fn astronaut(&mut self, place: DAffine3) -> Result<(), Fault> {
        self.group("astronaut", place);
        let sides = [-1.0, 1.0];
        self.part("leg", limb(0.1, 0.28), CREAM, sides.map(|side| at(0.11 * side, 0.42, 0.0) * lean(6.0 * side)));
        self.part("boot", sphere(24), RED, sides.map(|side| at(0.15 * side, 0.07, 0.05) * stretch(0.13, 0.11, 0.18)));
        self.part("suit", limb(0.23, 0.18), CREAM, [at(0.0, 0.72, 0.0)]);
        self.part("badge", sphere(24), RED, [at(0.0, 0.64, 0.21) * stretch(0.08, 0.08, 0.04)]);
        self.part("tank", limb(0.11, 0.28), STEEL, sides.map(|side| at(0.11 * side, 0.82, -0.27)));
        let arms = [at(-0.2, 0.78, 0.0) * lean(-125.0), at(0.2, 0.76, 0.0) * lean(70.0)];
        self.part("arm", limb(0.08, 0.28), CREAM, arms);
        self.part("glove", sphere(24), RED, arms.map(|arm| arm * at(0.0, -0.36, 0.0) * size(0.1)));
        self.part("helmet", sphere(40), CREAM, [at(0.0, 1.14, 0.0) * size(0.31)]);
        self.part("visor", sphere(40), BLUE, [at(0.0, 1.16, 0.15) * stretch(0.24, 0.19, 0.21)]);
        self.part("pole", rod(0.025, 1.85), STEEL, [at(0.56, 0.0, 0.0)]);
        self.part("pennant", slab(&[[0.0, -0.26], [0.85, 0.0], [0.0, 0.26]], 0.03)?, PINK, [at(0.57, 1.55, 0.0)]);
        Ok(())
    }

    fn crystals(&mut self, place: DAffine3, scale: f64) {
        self.group("crystals", place * size(scale));
        let crystal = faceted(&lathe(&[[0.0, 1.3], [0.23, 0.98], [0.16, -0.1], [0.0, -0.1]], 5));
        let shards = [(0.0, 4.0, 1.0), (30.0, 32.0, 0.7), (150.0, 30.0, 0.75), (260.0, 42.0, 0.5)];
        self.part(
            "crystal",
            crystal,
            CRYSTAL,
            shards.map(|(way, slant, length)| turn(way) * lean(slant) * size(length)),
        );
    }

    fn toadstool(&mut self, place: DAffine3) {
        self.group("toadstool", place);
        let stalk = [[0.11, 1.0], [0.11, 0.6], [0.14, 0.25], [0.2, 0.0], [0.2, -0.1]];
        self.part("stalk", lathe(&stalk, 24), CREAM, [size(1.0)]);
        let cap = bent(sphere(48), |point| point * Vec3::new(1.0, if point.y < 0.0 { 0.15 } else { 1.0 }, 1.0));
        let crown = at(0.0, 0.95, 0.0) * stretch(0.6, 0.48, 0.6);
        self.part("cap", cap, PINK, [crown]);
        let spot = |i: u8| turn(137.5 * f64::from(i)) * lean(20.0 + 6.0 * f64::from(i)) * at(0.0, 0.96, 0.0);
        self.part("spot", sphere(20), CREAM, (0..10).map(|i| crown * spot(i) * stretch(0.19, 0.08, 0.19)));
    }

    fn sky(&mut self) -> Result<(), Fault> {
        self.group("sky", turn(35.0));
        let planet = at(3.6, 3.2, -1.2) * lean(20.0) * tip(8.0);
        self.part("planet", sphere(64), BLUE, [planet * size(0.72)]);
        let rings = lathe(&[[0.95, 0.02], [1.35, 0.02], [1.35, -0.02], [0.95, -0.02], [0.95, 0.02]], 96);
        self.part("rings", rings, GOLD, [planet]);
        self.part("moonlet", sphere(40), CRYSTAL, [at(-4.0, 2.0, -1.0) * size(0.34)]);
        let corner = |i: u8| {
            Vec2::from_angle(TAU * f32::from(i) / 10.0 + PI / 2.0) * if i.is_multiple_of(2) { 1.0 } else { 0.48 }
        };
        let star = slab(&(0..10).map(|i| corner(i).to_array()).collect::<Vec<_>>(), 0.3)?;
        let stars = [(-2.7, 3.5, 0.38), (-1.6, 4.4, 0.2), (1.6, 4.3, 0.26), (4.6, 1.1, 0.24), (-4.6, 0.3, 0.2)];
        self.part("star", star, STARLIGHT, stars.map(|(x, y, radius)| at(x, y, -1.0) * lean(x * 9.0) * size(radius)));
        Ok(())
    }
}
