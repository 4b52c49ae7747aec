//! Meshes with doubled, back-to-back or wrongly wound faces, and with outline shells, draw as tidy ones do.

use glam::Vec3;
use inkband::*;
use std::{f32::consts::TAU, fs};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BLACK: [u8; 3] = [0; 3];

/// Faces of three corners or more.
#[derive(Clone)]
struct Shape {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    faces: Vec<Vec<u32>>,
}

impl Shape {
    /// Of quads, round +Y.
    fn torus(thickness: f32) -> Self {
        let (around, across) = (40, 20);
        let point = |index: u32| {
            let (u, v) = (TAU * (index / across) as f32 / around as f32, TAU * (index % across) as f32 / across as f32);
            let middle = Vec3::new(u.sin(), 0.0, u.cos());
            let normal = middle * v.cos() + Vec3::Y * v.sin();
            (middle + thickness * normal, normal)
        };
        let (positions, normals) = (0..around * across).map(point).unzip();
        let corner = |index: u32, [u, v]: [u32; 2]| (index / across + u) % around * across + (index + v) % across;
        let quad = |index: u32| [[0, 0], [1, 0], [1, 1], [0, 1]].map(|step| corner(index, step)).to_vec();
        Self { positions, normals, faces: (0..around * across).map(quad).collect() }
    }

    /// A square that faces +Z.
    fn card() -> Self {
        let positions = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| Vec3::new(x, y, 0.0)).into();
        Self { positions, normals: vec![Vec3::Z; 4], faces: vec![vec![0, 1, 2, 3]] }
    }

    fn in_triangles(self) -> Self {
        Self { faces: self.triangles().map(Vec::from).collect(), ..self }
    }

    fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces.iter().flat_map(|face| (2..face.len()).map(|corner| [face[0], face[corner - 1], face[corner]]))
    }

    /// A third of its faces, each from another corner.
    fn some(mut self) -> Self {
        self.faces = self.faces.into_iter().enumerate().filter(|face| is_picked(face.0)).map(|face| face.1).collect();
        self.faces.iter_mut().for_each(|face| face.rotate_left(1));
        self
    }

    fn some_turned(mut self) -> Self {
        self.faces.iter_mut().enumerate().filter(|face| is_picked(face.0)).for_each(|face| face.1.reverse());
        self
    }

    fn turned(mut self) -> Self {
        self.faces.iter_mut().for_each(|face| face.reverse());
        self
    }

    fn inside_out(mut self) -> Self {
        self.normals.iter_mut().for_each(|normal| *normal = -*normal);
        self.turned()
    }

    fn and(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.faces.extend(other.faces.iter().map(|face| face.iter().map(|corner| corner + first).collect()));
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self
    }

    fn without_normals(self) -> Self {
        Self { normals: Vec::new(), ..self }
    }

    fn mesh(&self, color: [u8; 3]) -> Mesh {
        let mesh = Mesh::new(self.positions.iter().map(Vec3::to_array), self.triangles());
        mesh.normals(self.normals.iter().map(Vec3::to_array)).color(color)
    }
}

fn is_picked(index: usize) -> bool {
    (index as u32).wrapping_mul(0x9e37_79b1) < u32::MAX / 3
}

/// Each part is the name of its object, its shape and its colour.
fn obj(parts: &[(&str, Shape, [u8; 3])]) -> Model {
    let (mut text, mut materials, mut first) = (String::from("mtllib a.mtl\n"), String::new(), 1);
    for (index, (name, shape, color)) in parts.iter().enumerate() {
        let [red, green, blue] = color.map(|value| f32::from(value) / 255.0);
        materials += &format!("newmtl m{index}\nKd {red} {green} {blue}\n");
        text.extend(shape.positions.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)));
        text.extend(shape.normals.iter().map(|to| format!("vn {} {} {}\n", to.x, to.y, to.z)));
        if index == 0 || parts[index - 1].0 != *name {
            text += &format!("g {name}\n");
        }
        text += &format!("usemtl m{index}\n");
        let corner = |corner: &u32| match corner + first {
            number if shape.normals.is_empty() => format!(" {number}"),
            number => format!(" {number}//{number}"),
        };
        text.extend(shape.faces.iter().map(|face| format!("f{}\n", face.iter().map(corner).collect::<String>())));
        first += shape.positions.len() as u32;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.mtl"), materials).unwrap();
    fs::write(folder.path().join("a.obj"), text).unwrap();
    Model::load(folder.path().join("a.obj")).unwrap()
}

fn lone(shape: Shape) -> Model {
    obj(&[("a", shape, RED)])
}

fn given(meshes: impl IntoIterator<Item = Mesh>) -> Model {
    Model::from_meshes(meshes).unwrap()
}

fn from(eye: [f64; 3]) -> View {
    View::new().size(360, 360).eye(eye).target([0.0; 3]).ortho(Some(3.6))
}

fn askew() -> View {
    from([3.0, 4.0, 8.0])
}

fn inked(model: &Model, view: &View) -> Picture {
    Renderer::new().render(model, &Look::named("comic").unwrap(), view).unwrap()
}

/// The pixels that have a colour, without light or lines.
fn showing(model: &Model, view: &View, [red, green, blue]: [u8; 3]) -> usize {
    let picture = Renderer::new().render(model, &Look::parse("shading.unlit = true").unwrap(), view).unwrap();
    picture.rgba().chunks(4).filter(|pixel| *pixel == [red, green, blue, 255]).count()
}

#[track_caller]
fn assert_alike(got: &Picture, clean: &Picture) {
    assert_within(8, got, clean);
}

#[track_caller]
fn assert_within(tolerance: u8, got: &Picture, clean: &Picture) {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance);
    let wrong = got.rgba().chunks(4).zip(clean.rgba().chunks(4)).filter(differs).count();
    assert!(wrong <= 30, "{wrong} pixels differ");
}

#[track_caller]
fn assert_draws_as(untidy: &Model, clean: &Model) {
    // A stroke's points depend on the order of the edges, which moves its rim by a little.
    for (pen, tolerance) in [("lines.pen=plain", 8), ("lines.pen=g-pen", 32)] {
        let look = Look::default().with([pen]).unwrap();
        let [got, clean] = [untidy, clean].map(|model| Renderer::new().render(model, &look, &askew()).unwrap());
        assert_within(tolerance, &got, &clean);
    }
}

#[test]
fn doubled_faces_draw_as_single_ones_and_still_count() {
    let torus = Shape::torus(0.4);
    for shape in [torus.clone(), torus.clone().in_triangles(), torus.clone().in_triangles().without_normals()] {
        assert_draws_as(&lone(shape.clone().and(shape.clone().some())), &lone(shape.clone()));
        assert_draws_as(&obj(&[("a", shape.clone(), RED), ("a", shape.clone().some(), BLUE)]), &lone(shape));
    }
    let twice = given([torus.clone().and(torus.clone()).mesh(RED)]);
    assert_draws_as(&twice, &given([torus.mesh(RED)]));
    assert_eq!(twice.info().triangles, 3200);
}

#[test]
fn faces_that_another_object_has_too_show_when_that_is_hidden() {
    let torus = Shape::torus(0.4).in_triangles();
    let both = obj(&[("a", torus.clone(), RED), ("b", torus.clone().some(), BLUE)]);
    assert_draws_as(&both, &lone(torus));
    assert_eq!(showing(&both, &askew(), BLUE), 0);
    assert!(showing(&both, &askew().hide("a"), BLUE) > 5000);
}

#[test]
fn faces_stored_for_both_sides_draw_as_one_surface() {
    let torus = Shape::torus(0.4);
    let backs = [torus.clone().inside_out(), torus.clone().turned(), torus.clone().inside_out().some()];
    for back in backs {
        assert_draws_as(&lone(torus.clone().and(back.clone())), &lone(torus.clone()));
        assert_draws_as(&obj(&[("a", torus.clone(), RED), ("a", back, BLUE)]), &lone(torus.clone()));
    }
    let torus = torus.in_triangles();
    assert_draws_as(&lone(torus.clone().inside_out().and(torus.clone())), &lone(torus.clone()));
    assert_draws_as(&given([torus.clone().inside_out().and(torus.clone()).mesh(RED)]), &given([torus.mesh(RED)]));
}

#[test]
fn each_side_of_a_sign_has_its_own_colour_and_light() {
    let (front, behind) = (from([0.0, 0.0, 9.0]), from([0.0, 0.0, -9.0]));
    for (name, back) in [("a", Shape::card().inside_out()), ("b", Shape::card().turned())] {
        let sign = obj(&[("a", Shape::card(), RED), (name, back, BLUE)]);
        assert_alike(&inked(&sign, &front), &inked(&lone(Shape::card()), &front));
        assert_alike(&inked(&sign, &behind), &inked(&obj(&[("a", Shape::card().inside_out(), BLUE)]), &behind));
    }
    let sides = [(Shape::card(), RED), (Shape::card().in_triangles().inside_out(), BLUE)];
    let sign = given(sides.map(|(side, color)| side.mesh(color).name(format!("{}", color[0])).double_sided(true)));
    assert_eq!([showing(&sign, &front, RED), showing(&sign, &behind, BLUE)], [200 * 200; 2]);
    assert_eq!(showing(&sign, &behind.hide("0"), RED), 200 * 200);
}

#[test]
fn normals_outrank_winding_where_both_sides_are_drawn() {
    let torus = Shape::torus(0.4).in_triangles();
    let mixed = torus.clone().some_turned();
    assert_draws_as(&lone(mixed.clone()), &lone(torus.clone()));
    assert_draws_as(&given([mixed.mesh(RED).double_sided(true)]), &given([torus.mesh(RED).double_sided(true)]));
    assert_eq!(showing(&given([Shape::card().turned().mesh(RED)]), &from([0.0, 0.0, 9.0]), RED), 0);
}

#[test]
fn a_mesh_without_normals_is_smooth_however_it_is_wound() {
    let torus = Shape::torus(0.4).in_triangles().without_normals();
    assert_draws_as(&lone(torus.clone().some_turned()), &lone(torus.clone()));
    assert_draws_as(&lone(torus.clone().and(torus.clone().turned().some())), &lone(torus));
}

#[test]
fn an_inside_out_shell_is_an_outline() {
    let (body, shell) = (Shape::torus(0.4), Shape::torus(0.45).inside_out());
    let culled = given([body.mesh(RED), shell.mesh(BLACK)]);
    let colors = [RED, BLACK].into_iter().flat_map(|color| [color; 800]);
    let models = [
        obj(&[("body", body.clone(), RED), ("shell", shell.clone(), BLACK)]),
        obj(&[("a", Shape::torus(0.45).turned(), BLACK), ("a", body.clone(), RED)]),
        given([body.clone().and(shell.clone()).mesh([255; 3]).vertex_colors(colors).double_sided(true)]),
    ];
    let expected = [RED, BLACK].map(|color| showing(&culled, &askew(), color));
    assert!(expected[0] > 20_000 && expected[1] > 2000, "{expected:?}");
    for model in models {
        let got = [RED, BLACK].map(|color| showing(&model, &askew(), color));
        assert!(got.iter().zip(expected).all(|(got, expected)| got.abs_diff(expected) < 200), "{got:?}");
    }
    assert!(showing(&obj(&[("body", body, RED), ("shell", shell, BLUE)]), &askew(), RED) > 20_000);
}

#[test]
fn a_room_that_is_inside_out_is_no_shell() {
    let room = obj(&[("rail", Shape::torus(0.05), RED), ("room", Shape::torus(0.6).inside_out(), BLACK)]);
    assert_eq!(showing(&room, &askew(), RED), 0);
}

#[test]
fn a_shell_of_separate_flat_faces_is_an_outline() {
    let cube = |out: f32| {
        let face = |index: usize| {
            let sign = if index < 3 { 1.0 } else { -1.0 };
            let [normal, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(index + turn) % 3]);
            let corners =
                Shape::card().positions.into_iter().map(|at| sign * (out * normal + at.x * right) + at.y * up);
            Shape { positions: corners.collect(), normals: vec![sign * normal; 4], ..Shape::card() }
        };
        (1..6).map(face).fold(face(0), Shape::and)
    };
    let model = obj(&[("body", cube(1.0), RED), ("shell", cube(1.04).inside_out(), BLACK)]);
    assert!(showing(&model, &askew(), RED).abs_diff(showing(&lone(cube(1.0)), &askew(), RED)) < 200);
}
