//! Primitives compressed with Draco.

use super::GltfReader;
use super::accessor::Component;
use super::schema::{Accessor, Lenient};
use crate::error::{Fault, damaged};
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use serde_json::Value;

/// The bytes that the decoder takes for a point or a face, roughly.
const BYTES_EACH: usize = 32;

/// A decoded primitive.
pub(super) struct Draco<'a> {
    mesh: Mesh,
    /// The stream's number for each attribute that it holds.
    attributes: &'a Value,
}

impl<'a> GltfReader<'a, '_> {
    pub(super) fn draco(&mut self, extension: &'a Value) -> Result<Draco<'a>, Fault> {
        let view = extension["bufferView"].int().ok_or_else(|| damaged("its Draco data has no buffer view"))?;
        let (bytes, _) = self.view(view)?;
        let limit = self.import.unpack_limit();
        let mut limits = DecodeLimits::default();
        (limits.max_points, limits.max_faces) = (limit / BYTES_EACH as u64, limit / BYTES_EACH as u64);
        limits.max_decoded_bytes = limit;
        let mut mesh = Mesh::new();
        (MeshDecoder::new().decode(&mut DecoderBuffer::new(&bytes).with_limits(limits), &mut mesh))
            .map_err(|error| damaged(format!("its Draco data cannot be decoded: {error}")))?;
        self.import.unpack(mesh.num_points().max(mesh.num_faces()), BYTES_EACH)?;
        Ok(Draco { mesh, attributes: &extension["attributes"] })
    }
}

impl Draco<'_> {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// The first `N` components of an attribute; `None` if the stream does not hold it.
    pub fn floats<const N: usize>(&self, name: &str, accessor: &Accessor) -> Result<Option<Vec<[f32; N]>>, Fault> {
        let Some(id) = self.attributes[name].int() else { return Ok(None) };
        let attribute = u32::try_from(id.0).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| damaged(format!("its Draco data lacks {name}")))?;
        let mut values = attribute.read_f32s(self.vertex_count(), N);
        if accessor.normalized && attribute.data_type() != draco_core::DataType::Float32 {
            Component::from_code(accessor.component_type)?.normalize(&mut values);
        }
        Ok(Some(values.as_chunks().0.to_vec()))
    }
}
