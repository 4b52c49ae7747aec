//! Buffer views packed by meshoptimizer. Its decoder trusts the sizes it is given, so they are checked here.

use bytemuck::{cast_slice, cast_slice_mut};

/// `count` elements of `size` bytes; `None` if the stream or its description is damaged.
pub(super) fn unpack(bytes: &[u8], mode: &str, filter: &str, count: usize, size: usize) -> Option<Vec<u8>> {
    let indices = match (mode, size) {
        ("ATTRIBUTES", _) => return attributes(bytes, filter, count, size),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => meshopt::decode_index_buffer::<u32>(bytes, count).ok()?,
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(bytes, count).ok()?,
        _ => return None,
    };
    Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect())
}

/// An element of `N` words. The decoder takes an element's size from its type.
#[derive(Clone)]
#[repr(transparent)]
struct Element<const N: usize>([u32; N]);

impl<const N: usize> Default for Element<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

fn words<const N: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
    let elements = meshopt::decode_vertex_buffer::<Element<N>>(bytes, count).ok()?;
    Some(elements.into_iter().map(|element| element.0).collect::<Vec<_>>().into_flattened())
}

fn attributes(bytes: &[u8], filter: &str, count: usize, size: usize) -> Option<Vec<u8>> {
    macro_rules! by_size {
        ($($words:literal)*) => {
            match size {
                $(_ if size == $words * 4 => words::<$words>(bytes, count)?,)*
                _ => return None,
            }
        };
    }
    let mut words = by_size!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    match (filter, size) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
        _ => return None,
    }
    Some(cast_slice(&words).to_vec())
}
