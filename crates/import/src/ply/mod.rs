//! PLY, the format of scanners.

mod table;

use crate::assemble::{Assembler, Corner, from_srgb, localise, lone, two_sided};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::{DVec3, Vec2, Vec3, Vec4};
use inkband_scene::{Material, Scene, TextureRef};
use ply_rs_bw::ply::{ElementDef, PropertyType, ScalarType};
use table::{Body, Row};

/// A file's vertices. Each list but `positions` may be empty.
#[derive(Default)]
struct Vertices {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let (header, textures, start) = table::open(&bytes)?;
    let elements: Vec<ElementDef> = header.elements.into_values().collect();
    let has_faces = |element: &ElementDef| matches!(&*element.name, "face" | "tristrips") && element.count > 0;
    if elements.iter().any(|element| element.name == "edge" && element.count > 0) {
        import.warn("it has lines, which are not drawn");
    }
    if !elements.iter().any(has_faces) {
        let advice = "it is a point cloud, which has no surface; make a mesh of it first, in MeshLab or CloudCompare";
        return Err(Fault::Empty(advice.into()));
    }
    let place = elements.iter().position(|element| element.name == "vertex");
    let (before, from) = elements.split_at(place.ok_or_else(|| damaged("it has no vertices"))?);
    let mut body = start.clone();
    before.iter().try_for_each(|element| body.rows(element, |_| Ok(())))?;
    let mut vertices = vertices(&from[0], &mut body)?;

    let (points, transform) = localise(std::mem::take(&mut vertices.positions));
    let mut faces = Faces {
        assembler: Assembler::new(points),
        cutter: Triangulator::default(),
        vertices,
        textures: textures.len(),
    };
    for (elements, mut body) in [(before, start), (&from[1..], body)] {
        for element in &elements[..elements.iter().rposition(has_faces).map_or(0, |last| last + 1)] {
            match has_faces(element) {
                true => faces.read(element, &mut body, import)?,
                false => body.rows(element, |_| Ok(()))?,
            }
        }
    }
    let Faces { mut assembler, .. } = faces;
    drop(bytes);

    let mut materials = Vec::new();
    for reference in &textures {
        let image = import.image_file(import.folder(), reference);
        materials.push(Material {
            color_texture: import.optional(image)?.map(TextureRef::new),
            ..two_sided(reference.clone())
        });
    }
    if materials.iter().any(|material| material.color_texture.is_some()) && !assembler.primitive.uvs[0].is_empty() {
        // A scan that has both has the same colours in both.
        assembler.primitive.colors.clear();
    }
    materials.resize(materials.len().max(1), two_sided(String::new()));
    Ok(lone(assembler.finish()?, transform, materials))
}

fn vertices(element: &ElementDef, body: &mut Body) -> Result<Vertices, Fault> {
    if !has(element, &["x", "y", "z"]) {
        return Err(damaged("its vertices lack x, y or z"));
    }
    let (has_normals, has_uvs) = (has(element, &["nx", "ny", "nz"]), has(element, &["u", "v"]));
    let color = color_reader(element);
    let mut vertices = Vertices::default();
    body.rows(element, |row| {
        vertices.positions.push(row.position);
        vertices.normals.extend(has_normals.then(|| row.normal.as_vec3()));
        vertices.uvs.extend(has_uvs.then(|| Vec2::from_array(row.uv.map(|number| number as f32))));
        vertices.colors.extend(color(row));
        Ok(())
    })?;
    Ok(vertices)
}

fn has(element: &ElementDef, properties: &[&str]) -> bool {
    properties.iter().all(|&property| element.properties.contains_key(property))
}

/// Reads an element's sRGB colour, if it has one. Alpha is left out, since scanners fill it with anything.
fn color_reader(element: &ElementDef) -> impl Fn(&Row) -> Option<Vec4> {
    let red = element.properties.get("r").filter(|_| has(element, &["g", "b"]));
    move |row| {
        let color = row.color.as_vec3();
        let white = match red?.data_type {
            PropertyType::Scalar(ScalarType::Float | ScalarType::Double) if color.max_element() < 1.5 => 1.0,
            PropertyType::Scalar(ScalarType::UShort) => 65535.0,
            _ => 255.0,
        };
        Some(from_srgb((color / white).extend(1.0)))
    }
}

struct Faces {
    assembler: Assembler,
    cutter: Triangulator,
    vertices: Vertices,
    textures: usize,
}

impl Faces {
    fn read(&mut self, element: &ElementDef, body: &mut Body, import: &mut Import) -> Result<(), Fault> {
        if !has(element, &["vertex_indices"]) {
            return Err(damaged("its faces have no vertex_indices"));
        }
        let (color, is_strips) = (color_reader(element), element.name == "tristrips");
        import.admit(element.count as u64, 1)?;
        let (mut indices, mut uvs, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        body.rows(element, |row| {
            row.lists(&mut indices, &mut uvs);
            let material = (row.texture as usize).min(self.textures.saturating_sub(1));
            let (uvs, color) = (uvs.as_chunks().0, color(row));
            for run in indices.split(|&index| is_strips && index == -1.0) {
                corners.clear();
                for (i, &index) in run.iter().enumerate() {
                    let uv = uvs.get(i).map(|&[u, v]| Vec2::new(u as f32, v as f32));
                    corners.push(self.corner(index, uv, color)?);
                }
                if is_strips {
                    for (i, &[a, b, c]) in corners.array_windows().enumerate() {
                        let triangle = if i % 2 == 0 { [a, b, c] } else { [b, a, c] };
                        self.assembler.polygon(&triangle, material as u32, &mut self.cutter)?;
                    }
                } else if corners.len() < 3 {
                    import.warn("it has faces of fewer than 3 corners, which are not drawn");
                } else {
                    self.assembler.polygon(&corners, material as u32, &mut self.cutter)?;
                }
            }
            Ok(())
        })
    }

    /// What a face gives outranks what its vertex does.
    fn corner(&self, index: f64, uv: Option<Vec2>, color: Option<Vec4>) -> Result<Corner, Fault> {
        let point = index as u32;
        if f64::from(point) != index {
            return Err(damaged(format!("{index} is not a vertex's index")));
        }
        let Vertices { normals, uvs, colors, .. } = &self.vertices;
        Ok(Corner {
            point,
            normal: normals.get(point as usize).copied(),
            uvs: [uv.or(uvs.get(point as usize).copied()), None],
            color: color.or(colors.get(point as usize).copied()),
        })
    }
}
