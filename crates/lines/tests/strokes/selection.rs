//! What is left out.

use crate::drawing::*;
use crate::props::*;
use glam::{Quat, Vec2, Vec3};
use inkband_plan::LineKind;

#[test]
fn specks_get_no_lines_and_larger_things_do() {
    let balls = |radius: f32| (0..5).map(|index| ball(Vec3::X * (80.0 * index as f32 - 160.0), radius, 8)).collect();
    assert!(drawing(&scene(vec![balls(2.0)]), &[]).is_bare(500.0));
    assert!(drawing(&scene(vec![balls(15.0)]), &[]).covers(Vec2::Y * 15.0));
}

#[test]
fn a_crown_of_leaves_is_outlined_and_not_a_blot() {
    let drawn = drawing(&crown(), &[]);
    let outlined = (0..40)
        .map(|step| Vec2::from_angle(step as f32))
        .filter(|&way| !drawn.runs(way * 160.0, way * 215.0).is_empty());
    assert!(outlined.count() >= 37);
    let inked =
        (0..2500).filter(|&step| drawn.covers(Vec2::new(random(2 * step), random(2 * step + 1)) * 110.0)).count();
    assert!((1..250).contains(&inked), "{inked} of 2500");
}

#[test]
fn crowded_bars_are_lighter_than_one_alone_unless_all_is_asked_for() {
    let bars = |count: i32| {
        (-count..=count).map(|index| turned(tube(500.0, 3.0), Quat::IDENTITY, Vec3::Y * 10.0 * index as f32)).collect()
    };
    let width = |count: i32, amount: &str| drawing(&scene(vec![bars(count)]), &[amount]).across(0.0, 3.0, 1.9)[0].1;
    assert!(width(8, "amount=0.5") < 0.8 * width(0, "amount=0.5"));
    assert_near(width(8, "amount=1"), width(0, "amount=1"), 0.25);
}

#[test]
fn amount_goes_from_a_bare_outline_to_all_there_is() {
    let turn = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(-0.6);
    let block = scene(vec![cube(200.0).into_iter().map(|face| turned(face, turn, Vec3::ZERO)).collect()]);
    let has = |amount: &str, kind: LineKind| drawing(&block, &[amount]).points().any(|point| point.kind == kind);
    assert!(
        has("amount=0", LineKind::Silhouette)
            && !has("amount=0", LineKind::Crease)
            && has("amount=0.5", LineKind::Crease)
    );

    let faint = painting(|at| if at.y.abs() < 1.5 { [200, 200, 200, 255] } else { [220, 220, 220, 255] });
    assert!(drawing(&faint, &["amount=0.4"]).is_bare(100.0) && !drawing(&faint, &["amount=1"]).is_bare(100.0));
}
