//! STL, binary and ASCII. Its normals are one a face, and often wrong, so they are made again.
//!
//! stl_io reads the binary kind. Its reader of text rounds to single precision, which crumples a part that lies far
//! from the origin, and stops without a word at the end of the first solid; so text is read here.

use crate::assemble::{MeshBuilder, PolygonCorner, from_srgb, recenter, single_mesh_scene, two_sided};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use crate::text::{Words, without_bom};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use inkband_scene::{Primitive, Scene, Welded, weld};
use std::io::Cursor;

const HEADER: usize = 84;
const FACET: usize = 50;

fn claimed(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER - 4..)?.first_chunk()?).into())
}

/// Whether the file is just as long as a binary header says.
pub(crate) fn is_exactly_binary(bytes: &[u8]) -> bool {
    claimed(bytes).is_some_and(|count| count > 0 && HEADER as u64 + count * FACET as u64 == bytes.len() as u64)
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    // Many binary files begin with "solid" too, but text has no NUL before its end.
    let start = without_bom(&bytes).trim_ascii_start();
    let before_padding = start.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let is_text = start.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid"))
        && !start[..before_padding.min(HEADER + 4 * FACET)].contains(&0);
    if is_text && !is_exactly_binary(&bytes) { ascii(without_bom(&bytes), import) } else { binary(bytes, import) }
}

fn binary(mut bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let claimed = claimed(&bytes).ok_or_else(|| damaged("it is cut short, or not STL"))?;
    let (header, facets) = (&bytes[..HEADER - 4], bytes[HEADER..].as_chunks::<FACET>().0);
    // Exporters that stream leave the count at 0.
    let count = if claimed == 0 { facets.len() } else { claimed as usize };
    let facets = (facets.get(..count))
        .ok_or_else(|| damaged(format!("it is cut short: it claims {claimed} triangles and holds {}", facets.len())))?;
    import.check_size(count as u64, 1)?;
    if count * 3 >= u32::MAX as usize {
        return Err(Fault::Unsupported("it has 2³² corners or more; split it".into()));
    }

    // stl_io passes over colours.
    let (convention, overall) = (ColorConvention::of(header), overall_color(header));
    let attributes: Vec<u16> = facets.iter().map(|facet| u16::from_le_bytes([facet[48], facet[49]])).collect();
    let color = |bits: u16| convention.color(bits).or(overall);

    // It would take a header that begins with "solid" for text, and a count of 0 at its word.
    bytes[0] = b'\n';
    bytes[HEADER - 4..HEADER].copy_from_slice(&(count as u32).to_le_bytes());
    let mut corners = Vec::with_capacity(count * 3);
    for facet in stl_io::create_stl_reader(&mut Cursor::new(bytes)).map_err(damaged)? {
        corners.extend(facet.map_err(damaged)?.vertices.map(|vertex| Vec3::from_array(vertex.0)));
    }
    let welded = weld(corners.len(), |corner| corners[corner]);
    drop(corners);

    let mut material = two_sided(String::new());
    let primitives = if attributes.windows(2).all(|pair| pair[0] == pair[1]) {
        material.color = attributes.first().copied().and_then(color).unwrap_or(Vec4::ONE);
        vec![plain(welded)]
    } else {
        let (mut builder, mut triangulator) = (MeshBuilder::new(welded.points), Triangulator::default());
        for (color, points) in attributes.into_iter().map(color).zip(welded.indices.as_chunks::<3>().0) {
            builder.polygon(
                &points.map(|point| PolygonCorner { point, color, ..PolygonCorner::default() }),
                0,
                &mut triangulator,
            )?;
        }
        builder.finish()?
    };
    Ok(single_mesh_scene(primitives, DAffine3::IDENTITY, vec![material]))
}

/// How a facet's last 16 bits hold a colour, at five bits a channel. Zero is what those without colours write.
#[derive(Clone, Copy, PartialEq)]
enum ColorConvention {
    /// The top bit is clear, and red is lowest.
    Materialise,
    /// The top bit is set, and red is lowest.
    MeshLab,
    /// The top bit is set, and blue is lowest.
    VisCam,
}

impl ColorConvention {
    fn of(header: &[u8]) -> Self {
        if header.starts_with(b"COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f ") {
            Self::MeshLab
        } else if header.windows(9).any(|window| window.starts_with(b"COLOR=")) {
            Self::Materialise
        } else {
            Self::VisCam
        }
    }

    fn color(self, bits: u16) -> Option<Vec4> {
        let shifts = if self == Self::VisCam { [10, 5, 0] } else { [0, 5, 10] };
        let color = || Vec3::from_array(shifts.map(|shift| f32::from(bits >> shift & 31) / 31.0));
        (bits != 0 && (bits >> 15 == 0) == (self == Self::Materialise)).then(|| from_srgb(color().extend(1.0)))
    }
}

/// Of the facets that have none. MeshLab writes the same grey into every file, and means nothing by it.
fn overall_color(header: &[u8]) -> Option<Vec4> {
    let rgb = header.windows(9).find_map(|window| window.strip_prefix(b"COLOR="))?;
    let color = Vec3::new(rgb[0].into(), rgb[1].into(), rgb[2].into()) / 255.0;
    (ColorConvention::of(header) == ColorConvention::Materialise).then(|| from_srgb(color.extend(1.0)))
}

fn plain(Welded { points, indices }: Welded) -> Primitive {
    let triangles = bytemuck::try_cast_vec(indices).unwrap_or_else(|(_, indices)| indices.as_chunks().0.to_vec());
    Primitive { positions: points, triangles, ..Primitive::default() }
}

fn ascii(text: &[u8], import: &mut Import) -> Result<Scene, Fault> {
    let (mut words, mut corners, mut ends) = (Words(text), Vec::new(), Vec::new());
    let (mut in_facet, mut closed) = (false, false);
    while let Some(word) = words.next() {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        // A solid's name may hold any word, so keywords count only in their place.
        if in_facet && is("vertex") {
            let mut position = || Ok(DVec3::new(words.number()?, words.number()?, words.number()?));
            let position: Result<DVec3, Fault> = position();
            corners.push(position.map_err(|fault| fault.at(format_args!("line {}", words.line_in(text))))?);
        } else if is("loop") && words.clone().next().is_some_and(|next| next.eq_ignore_ascii_case(b"vertex")) {
            (in_facet, closed) = (true, false);
        } else if in_facet && (is("endloop") || is("endfacet")) {
            if corners.len() < ends.last().unwrap_or(&0) + 3 {
                return Err(damaged(format!("line {}: a facet has fewer than 3 vertices", words.line_in(text))));
            }
            ends.push(corners.len());
            in_facet = false;
        } else if is("endsolid") || is("end") {
            closed = true;
        }
    }
    if in_facet {
        return Err(damaged("it is cut short in the middle of a facet"));
    }
    if !closed {
        import.warn("it has no closing `endsolid`, so it may be cut short");
    }
    let (corners, transform) = recenter(corners);
    let Welded { points, indices } = weld(corners.len(), |corner| corners[corner]);
    let (mut triangles, mut triangulator, mut start) = (Vec::new(), Triangulator::default(), 0);
    for end in ends {
        let emit = |triangle: [usize; 3]| triangles.push(triangle.map(|corner| indices[start + corner]));
        triangulator.cut(end - start, |corner| corners[start + corner], emit)?;
        start = end;
    }
    let primitive = Primitive { positions: points, triangles, ..Primitive::default() };
    Ok(single_mesh_scene(vec![primitive], transform, vec![two_sided(String::new())]))
}
