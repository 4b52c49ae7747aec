//! Models for the tests of tone, and ways to draw them.
#![allow(dead_code, reason = "each test target uses some")]

use super::props::*;
use glam::{DAffine3, DVec3, Vec3};
use inkband_lines::Inker;
use inkband_look::Look;
use inkband_plan::{Frame, Lens, PreparedScene, View};
use inkband_scene::{Bind, Expression, Material, Morph, Node, Primitive, Scene};

pub const SKIN: [f32; 4] = [0.8, 0.55, 0.42, 1.0];
pub const DARK: [f32; 4] = [0.01, 0.01, 0.015, 1.0];

/// A built-in look with settings.
pub fn named(name: &str, settings: &[&str]) -> Look {
    Look::named(name).unwrap().with(settings, &|_| Err("no files".into())).unwrap()
}

/// With its strokes.
pub fn planned<'a>(stage: &'a mut PreparedScene, look: &Look, view: &View) -> Frame<'a> {
    let frame = stage.plan(look, view);
    Frame { capsules: Inker::default().capsules(&frame), ..frame }
}

/// The picture with its screens as flat tones, as a press has them.
pub fn greys(scene: &Scene, look: &Look, view: &View) -> Picture {
    let mut stage = staged(scene);
    let frame = planned(&mut stage, look, view);
    let mut materials = frame.materials.to_vec();
    materials.iter_mut().flat_map(|material| &mut material.screens).for_each(|screen| screen.mean = !screen.is_own);
    developed(&Frame { materials: materials.into(), ..frame }).0
}

/// The value at a point of a view from [`front`] that is `height` high.
pub fn value(picture: &Picture, height: f32, [x, y]: [f32; 2]) -> u8 {
    let pixel = |along: f32| ((0.5 + along / height) * picture.height as f32) as usize;
    picture.at(pixel(x), pixel(-y))[1]
}

/// Squares side by side from x = -1 to 1, each of its own material.
pub fn swatches(colors: &[[f32; 4]]) -> Scene {
    let half = 1.0 / colors.len() as f32;
    let square =
        |index: usize| made_of(index, quad(Vec3::X * ((2 * index + 1) as f32 * half - 1.0), half * Vec3::X, Vec3::Y));
    let materials = colors.iter().enumerate().map(|(index, &color)| colored(&format!("m{index}"), color)).collect();
    Scene { materials, ..scene(vec![(0..colors.len()).map(square).collect()]) }
}

/// A square from -1 to 1 whose left half is light and whose right is deep red, under painted shade and noise.
pub fn poster() -> Scene {
    let mut scene = one(quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    let texel = |x: u32, y: u32| {
        let noise = (x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35) >> 29;
        let [r, g, b] = if x < 128 { [240, 240, 235] } else { [170, 40, 40] }
            .map(|value: u32| (value * (1280 - y) / 1280 + noise) as u8);
        [r, g, b, 255]
    };
    scene.materials[0].color_texture = texture(&mut scene, pixels(256, texel));
    scene
}

/// A head of radius 1 about the origin, with dark hair whose fringe covers the brows, on a body that ends at y = -4.
/// Its parts have no telling names.
pub fn avatar() -> Scene {
    let on_face = |x: f32, y: f32| Vec3::new(x, y, (1.0 - x * x - y * y).sqrt() + 0.03);
    let card = |material, [x, y]: [f32; 2], [width, height]: [f32; 2], blink: f32| {
        let card = grid(4, 2, |u, v| (on_face(x + width * (2.0 * u - 1.0), y + height * (2.0 * v - 1.0)), Vec3::Z));
        let morphs = vec![Morph { positions: vec![Vec3::NEG_Y * blink; card.positions.len()], normals: Vec::new() }];
        Primitive { morphs, ..made_of(material, card) }
    };
    let mut skin = ball(Vec3::ZERO, 1.0, 48);
    for (position, normal) in skin.positions.iter_mut().zip(&mut skin.normals) {
        let from_tip = *position - Vec3::new(0.0, -0.35, 0.94);
        let bump = 0.2 * (-from_tip.length_squared() / 0.012).exp();
        (*position, *normal) = (*position + Vec3::Z * bump, (*normal + from_tip * (bump / 0.006)).normalize());
    }
    let mut head = vec![skin];
    for side in [-0.4, 0.4] {
        head.extend([
            card(1, [side, 0.0], [0.15, 0.08], 0.1),
            card(3, [side, 0.33], [0.18, 0.04], 0.0),
            card(2, [1.3 * side, -0.42], [0.1, 0.05], 0.0),
        ]);
    }
    let hair = grid(64, 16, |u, v| {
        let ((sin, cos), height) = ((std::f32::consts::TAU * u).sin_cos(), 0.2 + 0.8 * v);
        let normal = Vec3::new(sin, 0.0, cos) * (1.0 - height * height).max(0.0).sqrt() + Vec3::Y * height;
        (1.12 * normal, normal)
    });
    let mut scene = scene(vec![head, vec![made_of(1, hair)], vec![made_of(4, ball(Vec3::NEG_Y * 2.5, 1.5, 24))]]);
    let colors = [SKIN, DARK, [0.9, 0.45, 0.4, 1.0], [0.03, 0.01, 0.0, 1.0], [0.9; 4].map(|_| 1.0)];
    scene.materials = colors.iter().enumerate().map(|(index, &color)| colored(&format!("m{index}"), color)).collect();
    scene.nodes[1].parent = Some(0);
    scene.nodes.push(Node { transform: DAffine3::from_translation(DVec3::NEG_Y * 3.0), ..Node::default() });
    scene.body.humanoid =
        [("head", 0), ("hips", 2), ("leftUpperLeg", 3)].map(|(bone, node)| (bone.to_owned(), node)).into();
    scene.body.expressions.insert(
        "blink".into(),
        Expression { binds: vec![Bind { node: 0, morph: 0, weight: 1.0 }], ..Expression::default() },
    );
    scene
}

/// A ball before a toned wall, which is named "wall" and has a dark bar across it.
pub fn ball_before_wall() -> Scene {
    let wall = made_of(1, quad(Vec3::NEG_Z * 3.0, 4.0 * Vec3::X, 4.0 * Vec3::Y));
    let bar = made_of(1, quad(Vec3::NEG_Z * 2.8, 4.0 * Vec3::X, 0.3 * Vec3::Y));
    let materials = vec![colored("ball", [1.0; 4]), colored("wall", [0.15, 0.15, 0.3, 1.0])];
    Scene { materials, ..scene(vec![vec![ball(Vec3::ZERO, 1.0, 32)], vec![wall], vec![bar]]) }
}

/// A ball of 3000 leaves that face every way.
pub fn bush() -> Scene {
    let random = |number: u32| {
        let hash = number.wrapping_mul(0x9e37_79b1);
        ((hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    let way = |number: u32| Vec3::from([0, 1, 2].map(|axis| random(3 * number + axis + 1))).normalize();
    let mut all = Primitive::default();
    for leaf in 0..3000 {
        let (right, up) = way(2 * leaf + 1).any_orthonormal_pair();
        let (own, first) =
            (quad(way(2 * leaf) * (0.9 + 0.1 * random(leaf)), 0.06 * right, 0.06 * up), all.positions.len() as u32);
        all.triangles.extend(own.triangles.iter().map(|corners| corners.map(|vertex| vertex + first)));
        all.positions.extend(own.positions);
        all.normals.extend(own.normals);
    }
    Scene { materials: vec![Material { double_sided: true, ..colored("leaf", [0.1, 0.3, 0.05, 1.0]) }], ..one(all) }
}

/// A ball in a closed room, and the view from inside it.
pub fn room() -> (Scene, View) {
    let view = view([240; 2], [0.0, 0.0, 3.5], [0.0, -1.0, 0.0], Lens::Perspective { fov: 60.0 });
    let view = View { key_light: Some(DVec3::new(-0.3, 1.0, 0.05)), ..view };
    let mut room = scene(vec![cube(-4.0), vec![ball(Vec3::NEG_Y, 1.0, 24)]]);
    room.materials[0].double_sided = true;
    (room, view)
}

/// A ball of radius 1 with a bead before it, out of sight from the front, whose shadow falls on its middle under a light
/// from [`BEAD_LIGHT`].
pub fn ball_under_bead(radius: f32) -> Scene {
    scene(vec![vec![ball(Vec3::ZERO, 1.0, 48)], vec![ball(Vec3::new(-2.0, 0.0, 3.0), radius, 12)]])
}

pub const BEAD_LIGHT: &str = "lights.0.direction=[-1, 0, 1]";
