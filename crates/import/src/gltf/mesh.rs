//! Meshes: triangles in every mode, and their vertices' attributes.

use super::GltfReader;
use super::accessor::Rows;
use super::draco::Draco;
use super::schema::{self, Int, Lenient, attribute, item};
use super::transmission::coverage;
use crate::error::{Fault, damaged};
use glam::{Vec2, Vec3, Vec4};
use inkband_scene::{Influence, Mesh, Morph, Primitive};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// Where one primitive's vertices come from.
struct VertexSource<'a> {
    attributes: &'a schema::Attributes,
    draco: Option<Draco<'a>>,
    rows: Rows,
}

impl<'a> GltfReader<'a, '_> {
    /// The triangles that a mesh claims, without reading them. A false count is left for the reading to report.
    pub(super) fn claimed_triangles(&self, mesh: &schema::Mesh) -> u64 {
        let claimed = |primitive: &schema::Primitive| {
            let corners = primitive.indices.or(attribute(&primitive.attributes, "POSITION"))?;
            let Int(corners) = self.plausible(corners).ok()?.count;
            match primitive.mode.map_or(TRIANGLES, |mode| mode.0) {
                TRIANGLES => Some(corners as u64 / 3),
                STRIP | FAN => (corners as u64).checked_sub(2),
                _ => None,
            }
        };
        mesh.primitives.iter().filter_map(claimed).fold(0, u64::saturating_add)
    }

    pub(super) fn mesh(&mut self, index: Int) -> Result<Mesh, Fault> {
        let mesh = item(&self.document.meshes, "mesh", index)?;
        let name = mesh.name.clone().unwrap_or_default();
        let label = if name.is_empty() { format!("mesh {}", index.0) } else { format!("mesh {name:?}") };
        let mut primitives = Vec::new();
        for primitive in &mesh.primitives {
            match primitive.mode.map_or(TRIANGLES, |mode| mode.0) {
                0 => self.import.warn(format!("{label} has points (a point cloud), which are not drawn")),
                1..TRIANGLES => self.import.warn(format!("{label} has lines, which are not drawn")),
                _ if attribute(&primitive.attributes, "POSITION").is_none() => {
                    self.import.warn(format!("{label} has a part without positions, which is not drawn"));
                }
                mode => primitives.push(self.primitive(primitive, mode, &label).map_err(|fault| fault.at(&label))?),
            }
        }
        Ok(Mesh { name, primitives, morph_weights: mesh.weights.clone(), given_vertices: 0 })
    }

    fn primitive(&mut self, primitive: &'a schema::Primitive, mode: usize, label: &str) -> Result<Primitive, Fault> {
        let draco = &primitive.extensions["KHR_draco_mesh_compression"];
        let draco = draco.is_object().then(|| self.draco(draco)).transpose()?;
        let (triangles, rows) = match &draco {
            Some(draco) => (draco.triangles(), Rows::Span(0..draco.vertex_count())),
            None => {
                let corners = self.corners(primitive)?;
                if mode == TRIANGLES && !corners.len().is_multiple_of(3) {
                    self.import.warn(format!("{label} ends within a triangle, which is not drawn"));
                }
                let mut triangles = triangles(corners, mode)?;
                let rows = Rows::used_by(triangles.as_flattened_mut());
                (triangles, rows)
            }
        };
        let source = VertexSource { attributes: &primitive.attributes, draco, rows };
        let material = self.material(self.chosen_material(primitive))?;
        let second_set = material.second_set.map_or(String::new(), |set| format!("TEXCOORD_{set}"));
        let mut made = Primitive {
            one_sided: false,
            positions: self.attribute(&source, "POSITION", Vec3::from_array)?,
            normals: self.attribute(&source, "NORMAL", Vec3::from_array)?,
            uvs: [
                self.attribute(&source, "TEXCOORD_0", Vec2::from_array)?,
                self.attribute(&source, &second_set, Vec2::from_array)?,
            ],
            // MToon's specification leaves vertex colours out.
            colors: if self.scene.materials[material.index].toon.is_some() {
                Vec::new()
            } else {
                self.colors(&source)?
            },
            triangles,
            twin: None,
            origins: Vec::new(),
            material: material.index,
            influences: self.influences(&source)?,
            morphs: self.morphs(&primitive.targets, source.rows)?,
            ..Primitive::default()
        };
        if let Some(mode) = material.coverage {
            made.colors.iter_mut().for_each(|color| color.w = coverage(mode, color.w));
        }
        if made.normals.is_empty() {
            // The specification asks for flat normals. Each corner of a morph then has an offset for both.
            self.import.unpack(made.triangles.len().saturating_mul(made.morphs.len()), 6 * size_of::<Vec3>())?;
            made.shade_flat()?;
        }
        Ok(made)
    }

    fn chosen_material(&self, primitive: &schema::Primitive) -> Option<Int> {
        let mappings = primitive.extensions["KHR_materials_variants"]["mappings"].list();
        let of_variant = self.variant.and_then(|chosen| {
            mappings.iter().find(|mapping| mapping["variants"].list().iter().any(|v| v.int() == Some(Int(chosen))))
        });
        of_variant.and_then(|mapping| mapping["material"].int()).or_else(|| primitive.material?.int())
    }

    fn corners(&mut self, primitive: &schema::Primitive) -> Result<Vec<u32>, Fault> {
        if let Some(indices) = primitive.indices {
            return self.indices(indices);
        }
        let Int(count) = self.plausible(attribute(&primitive.attributes, "POSITION").unwrap_or_default())?.count;
        self.import.unpack(count, size_of::<u32>())?;
        Ok((0..u32::try_from(count).map_err(|_| damaged("it has 2³² vertices or more"))?).collect())
    }

    /// Empty where the primitive lacks it.
    fn attribute<const N: usize, T>(
        &mut self,
        source: &VertexSource,
        name: &str,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Fault> {
        let Some(index) = attribute(source.attributes, name) else { return Ok(Vec::new()) };
        let compressed = source.draco.as_ref().map_or(Ok(None), |draco| draco.floats(name, self.accessor(index)?))?;
        let values = match compressed {
            Some(values) => self.import.unpack(values.len(), size_of::<[f32; N]>()).map(|()| values)?,
            None => self.floats(index, &source.rows)?,
        };
        Ok(values.into_iter().map(convert).collect())
    }

    fn colors(&mut self, source: &VertexSource) -> Result<Vec<Vec4>, Fault> {
        let accessor = attribute(source.attributes, "COLOR_0").map(|index| self.accessor(index)).transpose()?;
        match accessor.map(|accessor| accessor.shape) {
            Some(schema::Shape::Vec3) => self.attribute(source, "COLOR_0", |rgb| Vec3::from_array(rgb).extend(1.0)),
            _ => self.attribute(source, "COLOR_0", Vec4::from_array),
        }
    }

    fn influences(&mut self, source: &VertexSource) -> Result<Vec<Vec<Influence>>, Fault> {
        let mut sets = Vec::new();
        loop {
            let joints = self.attribute(source, &format!("JOINTS_{}", sets.len()), |four| four.map(|j| j as u16))?;
            let weights = self.attribute(source, &format!("WEIGHTS_{}", sets.len()), |four| four)?;
            if joints.is_empty() || weights.is_empty() {
                return Ok(sets);
            }
            sets.push(joints.into_iter().zip(weights).map(|(joints, weights)| Influence { joints, weights }).collect());
        }
    }

    fn morphs(&mut self, targets: &'a [schema::Attributes], rows: Rows) -> Result<Vec<Morph>, Fault> {
        let sets = targets.iter().flat_map(|target| ["POSITION", "NORMAL"].map(|name| attribute(target, name)));
        let bytes = sets.flatten().count().saturating_mul(rows.len()).saturating_mul(size_of::<Vec3>());
        self.import.check_unpack(bytes as u64)?;
        let mut source = VertexSource { attributes: &schema::Attributes::new(), draco: None, rows };
        let mut morphs = Vec::new();
        for target in targets {
            source.attributes = target;
            let positions = self.attribute(&source, "POSITION", Vec3::from_array)?;
            morphs.push(Morph { positions, normals: self.attribute(&source, "NORMAL", Vec3::from_array)? });
        }
        Ok(morphs)
    }
}

fn triangles(mut corners: Vec<u32>, mode: usize) -> Result<Vec<[u32; 3]>, Fault> {
    let count = corners.len().saturating_sub(2);
    Ok(match mode {
        TRIANGLES => {
            corners.truncate(corners.len() / 3 * 3);
            bytemuck::try_cast_vec(corners).unwrap_or_else(|(_, corners)| corners.as_chunks().0.to_vec())
        }
        STRIP => (0..count).map(|i| [corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]]).collect(),
        FAN => (0..count).map(|i| [corners[i + 1], corners[i + 2], corners[0]]).collect(),
        _ => return Err(damaged(format!("{mode} is not a primitive mode"))),
    })
}
