use super::*;

fn whole(mesh: &Mesh) -> Part<'_> {
    let floats = |attribute| mesh.attribute(attribute).unwrap().as_float3().unwrap();
    let indices: Vec<u32> = mesh.indices().unwrap().iter().map(|index| index as u32).collect();
    Part {
        positions: floats(Mesh::ATTRIBUTE_POSITION),
        normals: floats(Mesh::ATTRIBUTE_NORMAL),
        triangles: indices.as_chunks().0.to_vec(),
    }
}

#[test]
fn a_ball_has_a_whole_hull_and_no_edge_along_its_texture_seam() {
    let ball = Sphere::new(1.0).mesh().uv(24, 12);
    let part = whole(&ball);
    let tracing = &trace(std::slice::from_ref(&part), 40.0)[0];
    assert!(tracing.edges.is_empty());
    assert_eq!(tracing.hull.len(), 24 * (2 * 12 - 2));
    for corner in tracing.hull.as_flattened() {
        assert!(corner.normal.dot(part.positions[corner.vertex as usize].into()) > 0.999);
    }
}

#[test]
fn a_cylinder_has_a_bevelled_hull_on_its_side_and_a_crease_round_each_end() {
    let cylinder = Cylinder::new(1.0, 5.0).mesh().resolution(16).build();
    let tracing = &trace(&[whole(&cylinder)], 40.0)[0];
    assert_eq!(tracing.hull.len(), 3 * 2 * 16);
    assert!(tracing.hull[..2 * 16].as_flattened().iter().all(|corner| corner.normal.y.abs() < 1e-5));
    assert_eq!(tracing.edges.len(), 2 * 16);
    assert!(tracing.edges.iter().all(|edge| edge.hard && (edge.span - 8f32.sqrt()).abs() < 1e-4));
}

#[test]
fn a_hard_edge_stays_hard_where_it_is_no_crease() {
    let tracing = &trace(&[whole(&Cuboid::default().into())], 120.0)[0];
    assert_eq!(tracing.edges.len(), 12);
    assert!(tracing.edges.iter().all(|edge| edge.hard && edge.span == 0.0));
}

#[test]
fn parts_meet_in_seams_and_not_in_borders() {
    let square = Mesh::from(Rectangle::default());
    let half = |number: usize| Part { triangles: vec![whole(&square).triangles[number]], ..whole(&square) };
    for tracing in trace(&[half(0), half(1)], 40.0) {
        let mut kinds: Vec<_> = tracing.edges.iter().map(|edge| (edge.other_wing.is_none(), edge.seam)).collect();
        kinds.sort_unstable();
        assert_eq!(kinds, [(false, true), (true, false), (true, false)]);
    }
}

#[test]
fn a_sheet_that_is_doubled_back_to_back_has_only_its_rim() {
    let square = Mesh::from(Rectangle::default());
    let mut part = whole(&square);
    part.triangles.extend(whole(&square).triangles.iter().map(|&[a, b, c]| [a, c, b]));
    let tracing = &trace(&[part], 40.0)[0];
    assert_eq!((tracing.edges.len(), tracing.hull.len()), (4, 0));
}

#[test]
fn broken_triangles_are_left_out() {
    let positions = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [f32::NAN; 3], [f32::INFINITY; 3]];
    let triangles = vec![[0, 1, 2], [0, 0, 1], [0, 1, 3], [0, 1, 4], [0, 1, 9]];
    let tracings = trace(&[Part { positions: &positions, normals: &[], triangles }, Part::default()], 40.0);
    assert_eq!([tracings[0].edges.len(), tracings[1].edges.len()], [3, 0]);
}
