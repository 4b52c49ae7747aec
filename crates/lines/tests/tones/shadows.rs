use crate::props::*;
use crate::sets::*;
use glam::{Quat, Vec3};
use inkband_plan::Lens;

#[test]
fn a_straight_edge_casts_a_straight_shadow_at_any_size() {
    for (side, degrees) in [(200, 7.0_f32), (600, 16.0)] {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let [right, up] = [turn * Vec3::X, turn * Vec3::Y];
        let eaves = scene(vec![vec![
            quad(Vec3::ZERO, 9.0 * right, 9.0 * up),
            quad(3.5 * right + 2.0 * Vec3::Z, 1.5 * right, 9.0 * up),
        ]]);
        let light = format!("[[lights]]\nspace = 'world'\ndirection = [{}, {}, 1]", right.x, right.y);
        let picture = render(
            &eaves,
            &format!("shadows = {{}}\nbands.tones = [{{ color = '#000' }}, {{ from = 0.2 }}]\n{light}"),
            &front(side, 2.0),
        );
        let (side, slope) = (side as usize, degrees.to_radians().tan());
        let edges: Vec<f32> = (side / 4..3 * side / 4)
            .map(|y| (side / 4..3 * side / 4).map(|x| picture.ink(x, y)).sum::<f32>() + slope * y as f32)
            .collect();
        let mean = edges.iter().sum::<f32>() / edges.len() as f32;
        let stray = (edges.iter().map(|edge| (edge - mean).powi(2)).sum::<f32>() / edges.len() as f32).sqrt();
        assert!(stray < 0.12, "{stray} at {side}");
    }
}

#[test]
fn no_light_leaks_under_a_wall_that_stands_on_a_floor() {
    let mut set =
        scene(vec![vec![quad(Vec3::ZERO, 9.0 * Vec3::X, 9.0 * Vec3::NEG_Z), quad(Vec3::Y, 9.0 * Vec3::X, Vec3::Y)]]);
    set.materials[0].double_sided = true;
    let look = "shadows = {}\nbands.tones = [{ color = '#000' }, { from = 0.2 }]\n[[lights]]\nspace = 'world'\ndirection = [0.2, 1, -1]";
    let picture =
        render(&set, look, &view([200; 2], [0.5, 3.0, 4.0], [0.0; 3], Lens::Orthographic { height: Some(1.0) }));
    let lightest = picture.pixels.iter().map(|pixel| pixel[0]).max();
    assert!(lightest < Some(40), "{lightest:?}");
}

#[test]
fn a_room_in_shadow_is_mostly_paper_and_what_is_in_it_keeps_its_form() {
    let (room, view) = room();
    let paper = |picture: &Picture| {
        picture.pixels.iter().filter(|pixel| pixel[0] == 255).count() as f32 / picture.pixels.len() as f32
    };
    assert!(paper(&greys(&room, &named("manga", &["shadows.fill=0"]), &view)) < 0.01);
    let filled = greys(&room, &named("manga", &[]), &view);
    assert!(paper(&filled) > 0.55, "{}", paper(&filled));
    assert!(filled.at(105, 100)[0] == 255 && filled.at(158, 150)[0] < 230);
}

#[test]
fn sun_through_a_window_rubs_out_none_of_the_shadows_in_a_room() {
    let (closed, view) = room();
    let mut open = closed.clone();
    // A skylight at the far end lets the sun fall on the floor behind the ball.
    let roof = open.meshes[0].primitives.iter_mut().find(|face| face.positions.iter().all(|at| at.y > 0.0)).unwrap();
    roof.positions.iter_mut().for_each(|at| at.z = at.z.max(-1.5));
    let shade = |room| {
        let picture = greys(room, &named("manga", &["lines.enabled=false"]), &view);
        picture.pixels[120 * 240..].iter().filter(|pixel| pixel[0] < 240).count() as f32
    };
    assert!(shade(&closed) > 1500.0);
    assert_near(shade(&open) / shade(&closed), 1.0, 0.05);
}
