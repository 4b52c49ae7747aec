//! PLY, the format of scanners.

mod table;

use crate::assemble::{Assembler, Corner, from_srgb, localise, lone, two_sided};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::{DVec3, Vec2, Vec3, Vec4};
use inkband_scene::{Material, Scene, TextureRef};
use table::{Body, Element, Row, Scalar};

/// A file's vertices. Each list but `positions` may be empty.
#[derive(Default)]
struct Vertices {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let (header, start) = table::open(&bytes)?;
    let has_faces = |element: &Element| matches!(&*element.name, "face" | "tristrips") && element.count > 0;
    if header.elements.iter().any(|element| element.name == "edge" && element.count > 0) {
        import.warn("it has lines, which are not drawn");
    }
    if !header.elements.iter().any(has_faces) {
        let advice = "it is a point cloud, which has no surface; make a mesh of it first, in MeshLab or CloudCompare";
        return Err(Fault::Empty(advice.into()));
    }
    let place = header.elements.iter().position(|element| element.name == "vertex");
    let (before, from) = header.elements.split_at(place.ok_or_else(|| damaged("it has no vertices"))?);
    let mut body = start.clone();
    before.iter().try_for_each(|element| body.rows(element, |_| Ok(())))?;
    let mut vertices = vertices(&from[0], &mut body)?;

    let (points, transform) = localise(std::mem::take(&mut vertices.positions));
    let mut faces = Faces {
        assembler: Assembler::new(points),
        cutter: Triangulator::default(),
        vertices,
        textures: header.textures.len(),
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
    for reference in &header.textures {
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

fn vertices(element: &Element, body: &mut Body) -> Result<Vertices, Fault> {
    let triple = |[x, y, z]: [&str; 3]| Some([element.column(&[x])?, element.column(&[y])?, element.column(&[z])?]);
    let position = triple(["x", "y", "z"]).ok_or_else(|| damaged("its vertices lack x, y or z"))?;
    let normal = triple(["nx", "ny", "nz"]);
    let uv = element.column(&["s", "u", "texture_u", "texture_s"]).zip(element.column(&[
        "t",
        "v",
        "texture_v",
        "texture_t",
    ]));
    let color = color_reader(element);
    let mut vertices = Vertices::default();
    body.rows(element, |row| {
        let vector = |columns: [usize; 3]| DVec3::from_array(columns.map(|column| row.get(column)));
        vertices.positions.push(vector(position));
        vertices.normals.extend(normal.map(|normal| vector(normal).as_vec3()));
        vertices.uvs.extend(uv.map(|(u, v)| Vec2::new(row.get(u) as f32, row.get(v) as f32)));
        vertices.colors.extend(color(row));
        Ok(())
    })?;
    Ok(vertices)
}

/// Reads an element's sRGB colour, if it has one. Alpha is left out, since scanners fill it with anything.
fn color_reader(element: &Element) -> impl Fn(&Row) -> Option<Vec4> {
    let columns = [["red", "r", "diffuse_red"], ["green", "g", "diffuse_green"], ["blue", "b", "diffuse_blue"]];
    let columns = columns.map(|names| element.column(&names));
    move |row| {
        let [r, g, b] = [columns[0]?, columns[1]?, columns[2]?];
        let color = DVec3::new(row.get(r), row.get(g), row.get(b)).as_vec3();
        let white = match element.properties[r].scalar {
            Scalar::F32 | Scalar::F64 if color.max_element() < 1.5 => 1.0,
            Scalar::U16 => 65535.0,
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
    fn read(&mut self, element: &Element, body: &mut Body, import: &mut Import) -> Result<(), Fault> {
        let indices = element.column(&["vertex_indices", "vertex_index"]);
        let indices = indices.ok_or_else(|| damaged("its faces have no vertex_indices"))?;
        let (uvs, texture, color) =
            (element.column(&["texcoord"]), element.column(&["texnumber"]), color_reader(element));
        let is_strips = element.name == "tristrips";
        import.admit(element.count as u64, 1)?;
        let mut corners = Vec::new();
        body.rows(element, |row| {
            let material = texture.map_or(0, |column| (row.get(column) as usize).min(self.textures.saturating_sub(1)));
            let (uvs, color) = (uvs.map_or(&[][..], |column| row.list(column).as_chunks().0), color(row));
            for run in row.list(indices).split(|&index| is_strips && index == -1.0) {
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
