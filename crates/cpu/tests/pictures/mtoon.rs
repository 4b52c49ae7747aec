use crate::props::*;
use glam::Vec3;
use inkband_plan::{Lens, View};
use inkband_scene::{Outline, OutlineWidth, Primitive, Scene, TextureRef, Toon};

/// `toon` gets a texture that is `left` on its left half and `right` on the other.
fn card(n_dot_l: f32, [left, right]: [[u8; 4]; 2], toon: impl Fn(Option<TextureRef>) -> Toon) -> Scene {
    let mut scene = one(Primitive { normals: wall(n_dot_l).normals, ..quad(Vec3::ZERO, Vec3::X, Vec3::Y) });
    scene.materials[0].toon = Some(toon(texture(&mut scene, pixels(32, |x, _| if x < 16 { left } else { right }))));
    scene
}

fn outlined(width: OutlineWidth, color: Vec3) -> Toon {
    Toon { shift: 1.0, toony: 1.0, outline: Some(Outline { width, color }), ..Toon::default() }
}

#[test]
fn the_shift_textures_red_is_scaled_and_added_to_n_dot_l() {
    let toon = |shift_texture| Toon { shift: -0.5, shift_texture, shift_scale: 0.5, ..Toon::default() };
    let picture = render(&card(0.5, [[0, 255, 255, 255], [102, 0, 0, 255]], toon), HEADLIGHT, &front(64, 2.0));
    // With toony 0, the light is (N·L + shift + 1) / 2.
    assert_eq!((picture.at(10, 32)[0], picture.at(54, 32)[0]), (code(0.5), code(0.6)));
}

#[test]
fn the_rim_texture_multiplies_the_rim() {
    let toon = |rim_texture| Toon {
        shift: -1.0,
        toony: 1.0,
        rim_color: Vec3::ONE,
        rim_power: 1.0,
        rim_texture,
        ..Toon::default()
    };
    let picture = render(&card(0.6, [[0, 0, 0, 255], [255, 128, 0, 255]], toon), HEADLIGHT, &front(64, 2.0));
    assert_eq!(
        (picture.at(10, 32), picture.at(54, 32)),
        ([0, 0, 0, 255], [code(0.4), code(0.4 * linear(128)), 0, 255])
    );
}

#[test]
fn the_width_textures_green_multiplies_the_outline() {
    let toon = |outline_texture| Toon { outline_texture, ..outlined(OutlineWidth::Screen(0.02), Vec3::ZERO) };
    let scene = card(1.0, [[255, 0, 255, 255], [0, 153, 0, 255]], toon);
    let picture = render(&scene, &format!("{HEADLIGHT}[lines]\nswell = 1"), &front(200, 4.0));
    assert_eq!(picture.ink_in(0..90, 0..200), 0.0);
    assert_near(picture.ink_in(100..200, 100..101), 0.6 * 4.0, 0.05);
}

#[test]
fn an_outline_in_metres_keeps_to_them_at_any_distance() {
    let scene = card(1.0, [[0; 4]; 2], |_| outlined(OutlineWidth::World(0.04), Vec3::ZERO));
    let width = |view: &View| render(&scene, &format!("{HEADLIGHT}[lines]"), view).ink_in(0..100, 100..101);
    let away = |distance| view([200; 2], [0.0, 0.0, distance], [0.0; 3], Lens::Perspective { fov: 90.0 });
    assert_near(width(&front(200, 4.0)), 2.0, 0.05);
    assert_near(width(&away(1.25)), 3.2, 0.05);
    assert_near(width(&away(2.5)), 1.6, 0.05);
}

#[test]
fn the_lighting_mix_multiplies_the_outline_by_the_surface() {
    let toon = |_| Toon { outline_mix: 0.75, ..outlined(OutlineWidth::Screen(0.02), Vec3::splat(0.8)) };
    let mut scene = card(1.0, [[0; 4]; 2], toon);
    scene.materials[0].color = [1.0, 0.2, 0.0, 1.0].into();
    let picture = render(&scene, &format!("{HEADLIGHT}[lines]"), &front(200, 4.0));
    assert_eq!(picture.at(49, 100), [code(0.8), code(0.8 * 0.4), code(0.8 * 0.25), 255]);
}

#[test]
fn an_expression_colours_a_material_for_as_long_as_it_is_set() {
    use inkband_scene::{BindTarget, BoundColor, MaterialBind, Member, Node, Staging, Stance};
    let mut scene = one(wall(1.0));
    let target = BindTarget::Color(BoundColor::Base, glam::Vec4::new(1.0, 0.0, 0.0, 1.0));
    scene.materials[0].binds.push(MaterialBind { expression: "angry".into(), target });
    // Two nodes place a member, and its own follow.
    scene.nodes.splice(..0, [Node::default(), Node::default()]);
    scene.body.expressions.insert("angry".into(), Default::default());
    scene.members.push(Member { name: String::new(), entry: 0, nodes: 0..3, body: scene.body.clone() });
    let mut prepared = staged(&scene);
    for (weight, green) in [(0.0, 1.0), (0.5, 0.5), (1.0, 0.0), (0.0, 1.0)] {
        let stance = Stance { expressions: [("angry".into(), weight)].into(), ..Stance::default() };
        let staging = Staging { stances: vec![stance], ..Staging::default() }.into();
        let action = Some(inkband_plan::Action { staging, start: None, step: 1.0, poses: 1 });
        let view = inkband_plan::View { action, ..front(8, 1.0) };
        assert_eq!(developed(&prepared.plan(&look(HEADLIGHT), &view)).0.centre(), [255, code(green), code(green), 255]);
    }
}
