//! Validation, normals and poses.

use glam::{DAffine3, DVec3, Vec3};
use inkband_scene::{Influence, Joint, Mesh, Morph, Node, Primitive, Scene, Skin, Up, weld};

fn unchecked(primitive: Primitive) -> Scene {
    let meshes = vec![Mesh { primitives: vec![primitive], ..Mesh::default() }];
    Scene { nodes: vec![Node { mesh: Some(0), ..Node::default() }], meshes, ..Scene::default() }
}

fn checked(primitive: Primitive) -> Primitive {
    unchecked(primitive).validate().unwrap().meshes.remove(0).primitives.remove(0)
}

fn triangle() -> Primitive {
    Primitive { positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y], triangles: vec![[0, 1, 2]], ..Primitive::default() }
}

/// A unit square of `side` by `side` quads that faces +Z, raised by `height`.
fn terrain(side: u32, height: impl Fn(u32, u32) -> f32) -> Primitive {
    let places = (0..=side).flat_map(|y| (0..=side).map(move |x| (x, y)));
    let positions = places.map(|(x, y)| Vec3::new(x as f32, y as f32, height(x, y)) / side as f32).collect();
    let quads = (0..side).flat_map(|y| (0..side).map(move |x| y * (side + 1) + x));
    let triangles = quads.flat_map(|a| [[a, a + 1, a + side + 2], [a, a + side + 2, a + side + 1]]).collect();
    Primitive { positions, triangles, ..Primitive::default() }
}

fn fold(side: u32, degrees: f32) -> Primitive {
    terrain(side, |x, _| x.saturating_sub(side / 2) as f32 * degrees.to_radians().tan())
}

#[test]
fn a_fold_is_a_crease_only_past_forty_degrees() {
    assert_eq!(checked(fold(2, 38.0)).positions.len(), 9);
    let creased = checked(fold(2, 42.0));
    assert_eq!(creased.positions.len(), 12);
    for triangle in &creased.triangles {
        let [a, b, c] = triangle.map(|corner| creased.positions[corner as usize]);
        let face = (b - a).cross(c - a).normalize();
        assert!(triangle.iter().all(|&corner| creased.normals[corner as usize].abs_diff_eq(face, 1e-5)));
    }
}

#[test]
fn a_fine_spike_is_noise_but_a_fine_straight_fold_is_a_crease() {
    let spiked = terrain(200, |x, y| if x % 5 == 2 && y % 5 == 2 { 0.8 } else { 0.0 });
    assert_eq!(checked(spiked).positions.len(), 201 * 201);
    assert!(checked(fold(200, 45.0)).positions.len() >= 201 * 201 + 199);
}

#[test]
fn normals_are_the_same_at_any_scale() {
    let expected = checked(fold(4, 30.0)).normals;
    for scale in [1e-15, 1e15] {
        let mut scaled = fold(4, 30.0);
        scaled.positions.iter_mut().for_each(|position| *position *= scale);
        assert!(checked(scaled).normals.iter().zip(&expected).all(|(a, b)| a.abs_diff_eq(*b, 1e-4)));
    }
}

#[test]
fn normals_are_smooth_across_vertices_that_share_only_a_position() {
    let joined = fold(2, 30.0);
    let positions = joined.triangles.iter().flatten().map(|&corner| joined.positions[corner as usize]).collect();
    let triangles = (0..8).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let (joined, apart) = (checked(joined), checked(Primitive { positions, triangles, ..Primitive::default() }));
    for (&a, &b) in joined.triangles.iter().flatten().zip(apart.triangles.iter().flatten()) {
        assert_eq!(joined.normals[a as usize], apart.normals[b as usize]);
    }
}

#[test]
fn bad_normals_are_repaired_and_good_ones_kept() {
    let repaired = checked(Primitive { normals: vec![Vec3::ZERO, Vec3::X * 3.0, Vec3::NAN], ..triangle() });
    assert_eq!(repaired.triangles[0].map(|corner| repaired.normals[corner as usize]), [Vec3::Z, Vec3::X, Vec3::Z]);
}

#[test]
fn a_normal_too_short_to_square_still_gets_unit_length() {
    assert_eq!(checked(Primitive { normals: vec![Vec3::X * 5e-23; 3], ..triangle() }).normals, [Vec3::X; 3]);
}

#[test]
fn a_triangle_without_area_counts_and_has_unit_normals() {
    let scene = unchecked(Primitive { positions: vec![Vec3::ONE; 3], ..triangle() }).validate().unwrap();
    assert_eq!(scene.triangle_count(), 1);
    assert!(scene.meshes[0].primitives[0].normals.iter().all(|normal| normal.is_normalized()));
}

#[test]
fn what_has_no_meaning_is_refused() {
    let fault = |primitive| unchecked(primitive).validate().unwrap_err().to_string();
    assert!(fault(Primitive { triangles: vec![[0, 1, 3]], ..triangle() }).contains("vertex 3"));
    assert!(fault(Primitive { positions: vec![Vec3::NAN; 3], ..triangle() }).contains("not a number"));
    assert!(fault(Primitive { normals: vec![Vec3::Z], ..triangle() }).contains("3 positions but 1 normals"));
    assert!(fault(Primitive { material: 1, ..triangle() }).contains("material 1"));
}

#[test]
fn bounds_leave_out_unused_vertices_and_follow_the_up_axis() {
    let mut scene = unchecked(triangle());
    scene.meshes[0].primitives[0].positions.push(Vec3::splat(100.0));
    scene.transform = Up::Z.transform();
    assert_eq!(scene.validate().unwrap().bounds(), Some([DVec3::NEG_Z, DVec3::X]));
}

#[test]
fn welding_joins_equal_positions_however_far_apart_they_are_listed() {
    let welded = weld(100_000, |i| Vec3::new((i % 40_000) as f32, if i % 3 == 0 { -0.0 } else { 0.0 }, 1.0));
    assert_eq!(welded.points.len(), 40_000);
    assert!(welded.indices.iter().zip(0..).all(|(&index, i)| index == i % 40_000));
}

/// A triangle held equally, by weights that do not sum to 1, by two joints with these transforms.
fn skinned(joints: [DAffine3; 2]) -> Scene {
    let influences = vec![vec![Influence { joints: [0, 1, 0, 0], weights: [3.0, 3.0, 0.0, 0.0] }; 3]];
    let mut scene = unchecked(Primitive { influences, ..triangle() });
    (scene.nodes[0].skin, scene.nodes[0].transform) = (Some(0), DAffine3::from_scale(DVec3::splat(50.0)));
    scene.nodes.extend(joints.map(|transform| Node { transform, ..Node::default() }));
    scene.skins.push(Skin { joints: [1, 2].map(|node| Joint { node, inverse_bind: DAffine3::IDENTITY }).into() });
    scene.validate().unwrap()
}

#[test]
fn a_skin_far_from_the_origin_is_exact_and_ignores_its_node() {
    let far = DVec3::new(1e9, 0.0, 0.0);
    let scene = skinned([far, far + DVec3::Z * 0.5].map(DAffine3::from_translation));
    let low = far + DVec3::Z * 0.25;
    assert_eq!(scene.bounds(), Some([low, low + DVec3::new(1.0, 1.0, 0.0)]));
}

#[test]
fn a_mirrored_skeleton_mirrors_the_placement() {
    let scene = skinned([DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0)); 2]);
    let (turn, posed) = (scene.placements()[0].transform.matrix3, scene.posed(0, &scene.rest()).unwrap());
    assert!(turn.determinant() < 0.0);
    assert_eq!(turn * posed[0].normals[0].as_dvec3(), DVec3::NEG_Z);
}

#[test]
fn a_node_s_morph_weights_outrank_its_mesh_s() {
    let morphs = vec![Morph { positions: vec![Vec3::Z; 3], normals: Vec::new() }];
    let mut scene = unchecked(Primitive { morphs, ..triangle() }).validate().unwrap();
    assert!(scene.posed(0, &scene.rest()).is_none());
    scene.meshes[0].morph_weights = vec![0.5];
    assert_eq!(scene.bounds().unwrap()[0].z, 0.5);
    scene.nodes[0].morph_weights = vec![0.25];
    assert_eq!(scene.bounds().unwrap()[0].z, 0.25);
}
