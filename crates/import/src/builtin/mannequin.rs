//! An artist's jointed mannequin, 1.75 m tall and seven and a half heads high, in a T-pose.
//!
//! Each part is a rigid mesh on a node with a humanoid bone's name. Lengths are in millimetres, from the part's joint.

use super::paint;
use super::shapes::{bent, loft, sphere};
use glam::{DAffine3, Quat, Vec3};
use inkband_scene::{Mesh, Node, Primitive, Scene};
use std::f32::consts::FRAC_PI_2;

const WOOD: usize = 0;
const JOINT: usize = 1;
const INK: usize = 2;

/// The sections of a [`loft`].
type Shape = &'static [[f32; 4]];

#[rustfmt::skip]
mod parts {
    use super::Shape;

    pub const PELVIS: Shape = &[
        [72., 0., 0., 0.], [70., 85., -60., 58.], [56., 128., -86., 80.], [15., 148., -108., 88.], [-30., 146., -120., 84.],
        [-70., 96., -106., 70.], [-108., 40., -60., 46.], [-120., 0., -5., -5.],
    ];
    pub const WAIST: Shape = &[
        [215., 0., 5., 5.], [195., 80., -55., 75.], [135., 119., -78., 96.], [70., 113., -72., 90.], [5., 112., -72., 78.],
        [-40., 80., -55., 55.], [-55., 0., 0., 0.],
    ];
    pub const CHEST: Shape = &[
        [326., 0., -20., -20.], [320., 52., -58., 18.], [296., 120., -86., 48.], [262., 158., -104., 84.],
        [195., 160., -114., 118.], [125., 150., -106., 122.], [55., 134., -90., 110.], [8., 122., -82., 100.],
        [0., 80., -55., 60.], [-2., 0., 0., 0.],
    ];
    pub const NECK: Shape = &[
        [125., 0., 10., 10.], [112., 32., -24., 44.], [70., 42., -36., 50.], [20., 45., -46., 46.], [-20., 48., -50., 44.],
        [-45., 0., 0., 0.],
    ];
    pub const HEAD: Shape = &[
        [190., 0., 0., 0.], [182., 36., -45., 46.], [155., 67., -82., 82.], [112., 79., -97., 97.], [68., 77., -88., 98.],
        [25., 68., -58., 98.], [-8., 52., -18., 95.], [-30., 27., 38., 90.], [-39., 0., 70., 70.],
    ];
    pub const UPPER_ARM: Shape = &[
        [-8., 0., 0., 0.], [-11., 34., -36., 36.], [-32., 47., -50., 50.], [-70., 48., -52., 52.], [-125., 43., -48., 49.],
        [-180., 40., -44., 46.], [-245., 33., -35., 35.], [-268., 26., -27., 27.], [-272., 0., 0., 0.],
    ];
    pub const FOREARM: Shape = &[
        [-14., 0., 0., 0.], [-18., 26., -28., 28.], [-40., 35., -38., 38.], [-80., 38., -42., 42.], [-150., 28., -34., 34.],
        [-215., 20., -26., 26.], [-235., 16., -21., 21.], [-238., 0., 0., 0.],
    ];
    pub const PALM: Shape = &[
        [-8., 0., 0., 0.], [-12., 12., -20., 20.], [-32., 17., -35., 36.], [-65., 15., -43., 43.], [-90., 12., -43., 43.],
        [-100., 8., -32., 34.], [-102., 0., 0., 0.],
    ];
    pub const THIGH: Shape = &[
        [22., 0., 0., 0.], [12., 45., -48., 48.], [-25., 72., -76., 76.], [-100., 80., -84., 88.], [-200., 73., -74., 84.],
        [-310., 57., -56., 64.], [-372., 48., -46., 52.], [-392., 38., -36., 40.], [-396., 0., 0., 0.],
    ];
    pub const SHIN: Shape = &[
        [-20., 0., 0., 0.], [-24., 36., -36., 38.], [-48., 47., -52., 46.], [-125., 55., -74., 44.], [-210., 46., -58., 37.],
        [-310., 31., -36., 30.], [-382., 28., -30., 30.], [-400., 23., -24., 24.], [-404., 0., 0., 0.],
    ];
    // These two lie along +Z: a distance ahead, half a width, and the depths of the top and of the sole.
    pub const FOOT: Shape = &[
        [132., 0., 60., 60.], [128., 36., 46., 78.], [110., 46., 38., 84.], [60., 41., 18., 86.], [15., 35., 2., 86.],
        [-30., 33., 14., 86.], [-54., 25., 36., 82.], [-62., 0., 60., 60.],
    ];
    pub const TOES: Shape = &[
        [72., 0., 10., 10.], [66., 22., 0., 22.], [42., 40., -9., 27.], [10., 46., -17., 27.], [-8., 38., -14., 24.],
        [-14., 0., 5., 5.],
    ];
}

/// Each finger's name, its knuckle on a left hand, and the lengths of its bones.
const FINGERS: [(&str, [f32; 3], [f32; 3]); 4] = [
    ("Index", [96.0, 0.0, 31.0], [41.0, 25.0, 19.0]),
    ("Middle", [99.0, 0.0, 10.5], [45.0, 28.0, 20.0]),
    ("Ring", [97.0, 0.0, -10.5], [42.0, 26.0, 19.0]),
    ("Little", [92.0, 0.0, -31.0], [33.0, 20.0, 17.0]),
];

pub(super) fn scene() -> Scene {
    let materials = vec![paint("wood", 0xf7dfb8), paint("joints", 0xc08a55), paint("face", 0x2a1c14)];
    let mut figure = Figure { scene: Scene { materials, ..Scene::default() }, side: "" };
    let hips = figure.bone("hips", None, [0.0, 960.0, 0.0], vec![wood(parts::PELVIS)]);
    let spine = figure.bone("spine", Some(hips), [0.0, 70.0, 0.0], vec![painted(JOINT, wood(parts::WAIST))]);
    let chest = figure.bone("chest", Some(spine), [0.0, 125.0, 0.0], vec![ribcage()]);
    let neck = figure.bone("neck", Some(chest), [0.0, 315.0, -20.0], vec![painted(JOINT, wood(parts::NECK))]);
    figure.bone("head", Some(neck), [0.0, 90.0, 12.0], head());
    for side in ["left", "right"] {
        figure.side = side;
        figure.arm(chest);
        figure.leg(hips);
    }
    figure.scene
}

fn wood(shape: Shape) -> Primitive {
    painted(WOOD, loft(shape, [32, 5]))
}

fn painted(material: usize, shape: Primitive) -> Primitive {
    Primitive { material, ..shape }
}

fn ball(radius: f32) -> Primitive {
    painted(JOINT, bent(sphere(24), |point| point * radius))
}

/// A shape that hangs down, turned to lie along +X.
fn outwards(shape: Shape) -> Primitive {
    bent(wood(shape), |point| Vec3::new(-point.y, point.x, point.z))
}

/// An upright shape, turned to lie along +Z, with a sole that is cut flat.
fn forwards(shape: Shape, sole: f32) -> Primitive {
    bent(wood(shape), |point| Vec3::new(point.x, (-point.z).max(sole), point.y))
}

/// A rod with round ends, from the origin.
fn digit(radius: f32, to: Vec3) -> Primitive {
    let turn = Quat::from_rotation_arc(Vec3::Y, to.normalize());
    bent(sphere(14), |point| if point.y > 0.0 { turn * point * radius * 0.9 + to } else { turn * point * radius })
}

/// A bell curve of height 1.
fn bell(offset: f32, width: f32) -> f32 {
    (-(offset / width).powi(2)).exp()
}

/// The chest, with its lower edge arched in front as ribs are.
fn ribcage() -> Primitive {
    bent(wood(parts::CHEST), |point| {
        let (front, low) = ((point.z / 60.0).clamp(0.0, 1.0), (1.0 - point.y / 150.0).max(0.0));
        point + Vec3::Y * 58.0 * bell(point.x, 62.0) * front * low
    })
}

/// The nose is drawn out of the skull, so that no line goes round it.
fn skull() -> Primitive {
    bent(painted(WOOD, loft(parts::HEAD, [112, 12])), |point| {
        let profile = bell(point.y - 33.0, if point.y > 33.0 { 30.0 } else { 7.0 });
        point + Vec3::Z * 21.0 * profile * bell(point.x, 10.0) * f32::from(point.z > 50.0)
    })
}

/// Its features show which way it faces, from any side.
fn head() -> Vec<Primitive> {
    let mut shapes = vec![skull()];
    for side in [1.0, -1.0] {
        let oval = |material, [x, y, z]: [f32; 3], radii: [f32; 3], yaw: f32, roll: f32| {
            let turn = Quat::from_rotation_y(side * yaw) * Quat::from_rotation_z(side * roll);
            painted(material, bent(sphere(16), |point| turn * (point * Vec3::from(radii)) + Vec3::new(side * x, y, z)))
        };
        shapes.push(oval(INK, [31.0, 68.0, 88.5], [7.0, 10.5, 4.0], 0.48, 0.0));
        shapes.push(oval(INK, [33.0, 90.0, 88.0], [17.0, 3.0, 4.0], 0.52, 0.03));
        shapes.push(oval(INK, [5.5, 4.0, 95.2], [11.5, 1.7, 2.2], 0.16, 0.1));
        shapes.push(oval(WOOD, [76.0, 58.0, 0.0], [15.0, 26.0, 8.0], FRAC_PI_2 - 0.4, -0.2));
    }
    shapes
}

/// The figure as it is put together. Limbs are written for the left side.
struct Figure {
    scene: Scene,
    side: &'static str,
}

impl Figure {
    fn bone(&mut self, name: &str, parent: Option<usize>, joint: [f32; 3], shapes: Vec<Primitive>) -> usize {
        let is_mirrored = self.side == "right";
        let (name, metres) =
            (format!("{}{name}", self.side), Vec3::new(if is_mirrored { -1e-3 } else { 1e-3 }, 1e-3, 1e-3));
        let finish = |shape| {
            let mut shape = bent(shape, |point| point * metres);
            shape.triangles.iter_mut().filter(|_| is_mirrored).for_each(|corners| corners.reverse());
            shape
        };
        let primitives: Vec<_> = shapes.into_iter().map(finish).collect();
        let mesh = (!primitives.is_empty()).then_some(self.scene.meshes.len());
        self.scene.meshes.extend(mesh.map(|_| Mesh { name: name.clone(), primitives, ..Mesh::default() }));
        let transform = DAffine3::from_translation((Vec3::from(joint) * metres).as_dvec3());
        self.scene.nodes.push(Node { name, parent, transform, mesh, ..Node::default() });
        self.scene.nodes.len() - 1
    }

    fn arm(&mut self, chest: usize) {
        let collar = self.bone("Shoulder", Some(chest), [30.0, 248.0, -12.0], Vec::new());
        let upper =
            self.bone("UpperArm", Some(collar), [152.0, 0.0, 0.0], vec![outwards(parts::UPPER_ARM), ball(50.0)]);
        let lower = self.bone("LowerArm", Some(upper), [290.0, 0.0, 0.0], vec![outwards(parts::FOREARM), ball(33.0)]);
        let hand = self.bone("Hand", Some(lower), [250.0, 0.0, 0.0], vec![outwards(parts::PALM), ball(20.0)]);
        for (finger, knuckle, lengths) in FINGERS {
            let bones = ["Proximal", "Intermediate", "Distal"].map(|joint| format!("{finger}{joint}"));
            self.finger(hand, bones, knuckle, lengths.map(|length| Vec3::X * length), [10.5, 9.5, 8.5]);
        }
        let (bones, along) = (["Metacarpal", "Proximal", "Distal"], Vec3::new(1.0, -0.35, 0.8).normalize());
        let spans = [44.0, 32.0, 23.0].map(|length| along * length);
        self.finger(hand, bones.map(|joint| format!("Thumb{joint}")), [28.0, -7.0, 22.0], spans, [15.0, 11.5, 10.0]);
    }

    fn finger(&mut self, hand: usize, bones: [String; 3], knuckle: [f32; 3], spans: [Vec3; 3], radii: [f32; 3]) {
        let (mut parent, mut joint) = (hand, knuckle);
        for ((name, span), radius) in bones.iter().zip(spans).zip(radii) {
            (parent, joint) = (self.bone(name, Some(parent), joint, vec![digit(radius, span)]), span.to_array());
        }
    }

    fn leg(&mut self, hips: usize) {
        let upper = self.bone("UpperLeg", Some(hips), [88.0, -45.0, 0.0], vec![wood(parts::THIGH), ball(62.0)]);
        let lower = self.bone("LowerLeg", Some(upper), [0.0, -415.0, 0.0], vec![wood(parts::SHIN), ball(46.0)]);
        let foot = self.bone("Foot", Some(lower), [0.0, -420.0, 0.0], vec![forwards(parts::FOOT, -80.0), ball(29.0)]);
        self.bone("Toes", Some(foot), [0.0, -58.0, 122.0], vec![forwards(parts::TOES, -22.0)]);
    }
}
