//! Models from objects in memory, and changes to them.

use crate::{covered, draw, silhouette};
use inkband::objects::{Alpha, Changes, Lamp, Material, Object, Texture};
use inkband::*;
use std::sync::Arc;

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
const FRONT: [[f32; 3]; 4] = [[0.0, 0.0, 1.0]; 4];

fn at(x: f64, y: f64) -> Matrix {
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, y, 0.0, 1.0]]
}

fn square() -> Mesh {
    Mesh::new(SQUARE, [[0, 1, 2], [0, 2, 3]]).uvs(SQUARE.map(|[x, y, _]| [x, 1.0 - y]))
}

fn of(material: Material) -> Arc<Mesh> {
    Arc::new(square().materials([material], [0, 0]))
}

/// Ten pixels to a unit, with the origin at the middle.
fn view() -> View {
    View::new().size(80, 80).eye([0.0, 0.0, 9.0]).target([0.0; 3]).ortho(Some(8.0))
}

fn covers(model: &Model) -> [usize; 4] {
    covered(draw(model, &silhouette(), &view()).rgba(), 80)
}

#[test]
fn each_triangle_has_its_material() {
    let leaf = Texture::new(2, 1, vec![0, 255, 0, 255, 0, 255, 0, 0]).nearest(true);
    let materials =
        [Material::new("red").color([1.0, 0.0, 0.0, 1.0]), Material::new("leaf").texture(leaf).alpha(Alpha::Mask(0.5))];
    let model = Model::from_objects([Object::new("").mesh(&Arc::new(square().materials(materials, [0, 1])))]).unwrap();
    let picture = draw(&model, &Look::parse("shading.unlit = true\nbackground = '#00f'").unwrap(), &view());
    let found = [(48, 38), (41, 33), (47, 30)].map(|(x, y)| picture.pixel(x, y).unwrap());
    assert_eq!(found, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn children_follow_unless_they_are_placed_too() {
    let child = Object::new("child").parent(0).matrix(at(1.0, 1.0)).mesh(&Arc::new(square()));
    let model = Model::from_objects([Object::new("parent").matrix(at(1.0, 0.0)), child]).unwrap();
    assert_eq!(covers(&model), [50, 59, 20, 29]);
    let moved = model.changed(Changes::new().matrix(0, at(-2.0, 0.0))).unwrap();
    assert_eq!(covers(&moved), [20, 29, 20, 29]);
    assert_eq!(covers(&moved.changed(Changes::new().matrix(1, at(0.0, 0.0))).unwrap()), [40, 49, 30, 39]);

    let scene = Scene::new().model(Placed::new(&model).position([0.0, -1.0, 0.0])).build().unwrap();
    assert_eq!(covers(&scene.changed(Changes::new().matrix(1, at(0.0, 0.0))).unwrap()), [40, 49, 40, 49]);
    assert!(Scene::new().model(Placed::new(&moved)).build().is_err());
}

#[test]
fn objects_that_coincide_at_rest_can_part() {
    let model = Model::from_objects(["a", "b"].map(|name| Object::new(name).mesh(&Arc::new(square())))).unwrap();
    let apart = model.changed(Changes::new().matrix(1, at(2.0, 0.0))).unwrap();
    assert_eq!(covers(&apart), [40, 69, 30, 39]);
    assert_eq!(covers(&apart.changed(Changes::new().hidden(0, true)).unwrap()), [60, 69, 30, 39]);
}

#[test]
fn new_vertices_and_joints_bend_a_mesh_that_stays_prepared() {
    let weights = [0, 1, 1, 0].map(|joint| ([joint, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]));
    let mesh = Arc::new(square().materials(["a", "b"].map(Material::new), [1, 0]).weights(weights).deformable(true));
    let bones = [Object::new("root").matrix(at(0.0, 2.0)), Object::new("tip").matrix(at(1.0, 0.0))];
    let model = Model::from_objects([Object::new("skin").mesh(&mesh).joints([1, 2])].into_iter().chain(bones)).unwrap();
    let skinned = model.changed(Changes::new().matrix(2, at(3.0, 0.0))).unwrap();
    let given = model.changed(Changes::new().vertices(0, SQUARE.map(|[x, y, z]| [3.0 * x, y, z]), FRONT)).unwrap();
    let mut renderer = Renderer::new();
    for (model, right, is_first) in
        [(&model, 49, true), (&skinned, 69, false), (&given, 69, false), (&model, 49, false)]
    {
        assert_eq!(covered(renderer.render(model, &silhouette(), &view()).unwrap().rgba(), 80), [40, right, 30, 39]);
        assert_eq!(renderer.last_frame().unwrap().prepared_meshes, is_first);
    }
}

#[test]
fn a_section_cuts_a_mesh_as_it_is_bent() {
    let model = Model::from_objects([Object::new("").mesh(&Arc::new(square().deformable(true)))]).unwrap();
    let wide = model.changed(Changes::new().vertices(0, SQUARE.map(|[x, y, z]| [3.0 * x, y, z]), FRONT)).unwrap();
    let cut = draw(&wide, &silhouette(), &view().section([1.0, 0.0, 0.0, 2.0]));
    assert_eq!(covered(cut.rgba(), 80), [40, 59, 30, 39]);
}

#[test]
fn a_lamp_can_be_changed() {
    let sun = Object::new("sun").lamp(Lamp::sun([5.0, 0.0, 0.0]));
    let model = Model::from_objects([sun, Object::new("").mesh(&Arc::new(square()))]).unwrap();
    let green = model.changed(Changes::new().lamp(0, Lamp::sun([0.0, 2.0, 0.0]))).unwrap();
    let (mut renderer, look) = (Renderer::new(), Look::parse("model_lights = true").unwrap());
    let found = [model, green].map(|model| renderer.render(&model, &look, &view()).unwrap().pixel(45, 35).unwrap());
    assert_eq!(found, [[255, 0, 0, 255], [0, 255, 0, 255]]);
}

#[test]
fn a_texture_that_two_models_share_stays_with_its_material() {
    let flat = |pixel: [u8; 4]| of(Material::new("").texture(Texture::new(1, 1, pixel.into())));
    let (red, green) = (flat([255, 0, 0, 255]), flat([0, 255, 0, 255]));
    let (mut renderer, look) = (Renderer::new(), Look::parse("shading.unlit = true").unwrap());
    for (meshes, first) in [([&red, &green], [255, 0, 0, 255]), ([&green, &red], [0, 255, 0, 255])] {
        let objects = meshes.iter().zip([0.0, 2.0]).map(|(mesh, x)| Object::new("").mesh(mesh).matrix(at(x, 0.0)));
        let picture = renderer.render(&Model::from_objects(objects).unwrap(), &look, &view()).unwrap();
        assert_eq!(picture.pixel(45, 35), Some(first));
    }
}

#[test]
fn a_later_frame_keeps_its_flat_colours_and_adds_new_ones() {
    let model = |colors: &[[f32; 3]]| {
        let object = |(x, &[r, g, b]): (i32, &[f32; 3])| {
            Object::new("").matrix(at(x.into(), 0.0)).mesh(&of(Material::new(x.to_string()).color([r, g, b, 1.0])))
        };
        Model::from_objects((0..).zip(colors).map(object)).unwrap()
    };
    let (grey, paler, red) = ([0.3; 3], [0.36; 3], [0.9, 0.05, 0.05]);
    let (first, next, look) = (model(&[grey]), model(&[grey, paler, red]), Look::default());
    let colors = |renderer: &mut Renderer, model: &Model| {
        let mut flats = renderer.flats(model, &look).unwrap();
        flats.sort_by(|a, b| a.material.cmp(&b.material));
        flats.into_iter().map(|flat| flat.color).collect::<Vec<_>>()
    };
    let mut renderer = Renderer::new();
    let (before, alone) = (colors(&mut renderer, &first), colors(&mut Renderer::new(), &next));
    assert_ne!(alone[0], before[0]);
    assert_eq!(colors(&mut renderer, &next.with_flats_of(&first)), [&*before[0], &before[0], &alone[2]]);
}

#[test]
fn mistakes_are_errors_that_name_their_cause() {
    let alone = |mesh: Mesh| Model::from_objects([Object::new("kite").mesh(&Arc::new(mesh))]);
    let (rigid, soft) = (alone(square()).unwrap(), alone(square().deformable(true)).unwrap());
    let torn = Material::new("paper").texture(Texture::new(2, 2, vec![0; 4]));
    let mistakes = [
        (alone(square().materials([Material::new("")], [0])), "2 triangles, but materials for 1"),
        (alone(square().materials([Material::new("")], [0, 1])), "material 1, of only 1"),
        (alone(square().materials([torn], [0, 0])), "\"paper\": a texture of 2x2"),
        (alone(square().morph("", [[0.0; 3]])), "1 offsets"),
        (Model::from_objects([Object::new("").parent(0)]), "an earlier object"),
        (Model::from_objects([Object::new("").joints([4])]), "joint 4"),
        (Model::from_objects([]), "nothing to draw"),
        (rigid.changed(Changes::new().vertices(0, SQUARE, FRONT)), "\"kite\": it has no deformable mesh"),
        (soft.changed(Changes::new().vertices(0, SQUARE, [])), "0 normals"),
        (soft.changed(Changes::new().vertices(0, [[f32::NAN; 3]; 4], FRONT)), "not a number"),
        (soft.changed(Changes::new().matrix(0, at(f64::NAN, 0.0))), "not a number"),
        (soft.changed(Changes::new().lamp(0, Lamp::point([1.0; 3]).range(0.0))), "out of range"),
        (soft.changed(Changes::new().hidden(1, true)), "no object 1"),
    ];
    for (result, cause) in mistakes {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
