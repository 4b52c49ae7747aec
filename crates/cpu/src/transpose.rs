//! SIMD transposes between records of four values (array of structures) and one vector for each field (structure of
//! arrays).

use crate::simd::*;
use fearless_simd::f32x4;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use fearless_simd::{f32x8, f32x16, kernel, prelude::*};
    use std::arch::x86_64::*;

    macro_rules! transposition {
        ($name:ident, $level:ident, $vector:ident, $lanes:literal, $low:ident, $high:ident, $shuffle:ident) => {
            kernel!(
                #[inline(always)]
                pub fn $name(simd: $level, vectors: [[f32; $lanes]; 4]) -> [[f32; $lanes]; 4] {
                    let a = $vector::load_array(simd, vectors[0]).into();
                    let b = $vector::load_array(simd, vectors[1]).into();
                    let c = $vector::load_array(simd, vectors[2]).into();
                    let d = $vector::load_array(simd, vectors[3]).into();
                    let (low, high) = ([$low(a, b), $low(c, d)], [$high(a, b), $high(c, d)]);
                    [
                        $vector::simd_from(simd, $shuffle::<0x44>(low[0], low[1])).to_array(),
                        $vector::simd_from(simd, $shuffle::<0xee>(low[0], low[1])).to_array(),
                        $vector::simd_from(simd, $shuffle::<0x44>(high[0], high[1])).to_array(),
                        $vector::simd_from(simd, $shuffle::<0xee>(high[0], high[1])).to_array(),
                    ]
                }
            );
        };
    }
    transposition!(eights, Avx2, f32x8, 8, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps);
    transposition!(sixteens, Avx512, f32x16, 16, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps);
}

/// Swaps rows and columns within each quarter: lane 4p + k of result s is lane 4p + s of vector k. So of vectors
/// that hold four records each it makes fields, and of fields records. No value leaves its 128 bits, which on x86 is
/// several times faster than a shuffle that keeps the records in order.
#[inline(always)]
pub fn transposed<S: Simd>([a, b, c, d]: [F<S>; 4]) -> [F<S>; 4] {
    let simd = a.simd;
    let (rows, mut columns) = ([a.to_array(), b.to_array(), c.to_array(), d.to_array()], [[0.0; LANES]; 4]);
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx512(simd) => columns = x86::sixteens(simd, rows),
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(simd) => {
            let [a, b, c, d]: [[[f32; 8]; 2]; 4] = bytemuck::cast(rows);
            let (low, high) =
                (x86::eights(simd, [a[0], b[0], c[0], d[0]]), x86::eights(simd, [a[1], b[1], c[1], d[1]]));
            columns = bytemuck::cast([low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]]);
        }
        _ => {
            let [a, b, c, d]: [[[f32; 4]; 4]; 4] = bytemuck::cast(rows);
            for quarter in 0..4 {
                let records: [f32; LANES] = bytemuck::cast([a[quarter], b[quarter], c[quarter], d[quarter]]);
                for (column, field) in columns.iter_mut().zip(f32x4::load_four_interleaved(simd, &records)) {
                    field.store_slice(&mut column[4 * quarter..][..4]);
                }
            }
        }
    }
    load_four(simd, &columns)
}

#[inline(always)]
fn load_four<S: Simd>(simd: S, [a, b, c, d]: &[[f32; LANES]; 4]) -> [F<S>; 4] {
    [F::load_array_ref(simd, a), F::load_array_ref(simd, b), F::load_array_ref(simd, c), F::load_array_ref(simd, d)]
}

/// Each lane's [`transposed_index`].
#[inline(always)]
pub fn transposed_indices<S: Simd>(simd: S) -> I<S> {
    I::load_array(simd, std::array::from_fn(|lane| transposed_index(lane) as i32))
}

/// Which of sixteen records in a row a lane holds after [`transposed`]; and the other way round.
#[inline(always)]
pub const fn transposed_index(index: usize) -> usize {
    index % 4 * 4 + index / 4
}

/// Runs `work` on the first sixteen records, with zeros past the end.
#[inline(always)]
fn padded<T>(records: &[[f32; 4]], work: impl FnOnce(&[[f32; 4]; LANES]) -> T) -> T {
    let mut copy;
    work(match records.first_chunk() {
        Some(records) => records,
        None => {
            copy = [[0.0; 4]; LANES];
            copy[..records.len()].copy_from_slice(records);
            &copy
        }
    })
}

/// The fields of the first sixteen records, in the order of [`transposed_index`]; zero past the end.
#[inline(always)]
pub fn load_transposed<S: Simd>(simd: S, records: &[[f32; 4]]) -> [F<S>; 4] {
    padded(
        records,
        #[inline(always)]
        |records| transposed(load_four(simd, bytemuck::cast_ref(records))),
    )
}

/// The inverse of [`load_transposed`].
#[inline(always)]
pub fn store_transposed<S: Simd>(fields: [F<S>; 4], records: &mut [[f32; 4]]) {
    let ([a, b, c, d], out) = (transposed(fields), records[..LANES].as_flattened_mut());
    a.store_slice(&mut out[..16]);
    b.store_slice(&mut out[16..32]);
    c.store_slice(&mut out[32..48]);
    d.store_slice(&mut out[48..]);
}

/// The inverse of [`load_records`].
#[inline(always)]
pub fn store_records<S: Simd>([x, y, z, w]: [F<S>; 4], records: &mut [[f32; 4]; LANES]) {
    let ((low_xz, high_xz), (low_yw, high_yw)) = (x.interleave(z), y.interleave(w));
    let ((a, b), (c, d)) = (low_xz.interleave(low_yw), high_xz.interleave(high_yw));
    *records = bytemuck::cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
}

/// The fields of the first sixteen records, in order; zero past the end.
#[inline(always)]
pub fn load_records<S: Simd>(simd: S, records: &[[f32; 4]]) -> [F<S>; 4] {
    padded(
        records,
        #[inline(always)]
        |records| {
            #[cfg(target_arch = "x86_64")]
            if simd.level().as_avx512().is_some() {
                let [a, b, c, d] = load_four(simd, bytemuck::cast_ref(records));
                let ((even_ab, odd_ab), (even_cd, odd_cd)) = (a.deinterleave(b), c.deinterleave(d));
                let ((x, z), (y, w)) = (even_ab.deinterleave(even_cd), odd_ab.deinterleave(odd_cd));
                return [x, y, z, w];
            }
            gather_with(
                simd,
                #[inline(always)]
                |lane| &records[lane],
            )
        },
    )
}

/// The fields of one record for each lane.
#[inline(always)]
pub fn gather_with<'a, S: Simd>(simd: S, record: impl Fn(usize) -> &'a [f32; 4]) -> [F<S>; 4] {
    macro_rules! joined {
        ($a:literal $b:literal) => {
            f32x4::load_array_ref(simd, record($a)).combine(f32x4::load_array_ref(simd, record($b)))
        };
    }
    let (a, b) = (joined!(0 4).combine(joined!(8 12)), joined!(1 5).combine(joined!(9 13)));
    transposed([a, b, joined!(2 6).combine(joined!(10 14)), joined!(3 7).combine(joined!(11 15))])
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::dispatch;

    #[test]
    fn every_instruction_set_puts_each_field_of_each_record_in_its_lane() {
        let records: [[f32; 4]; LANES] = std::array::from_fn(|at| [0, 1, 2, 3].map(|field| (4 * at + field) as f32));
        for (name, level) in crate::levels() {
            let (mut stored, mut in_order) = ([[0.0; 4]; LANES], [[0.0; 4]; LANES]);
            let (ordered, turned) = dispatch!(level, simd => {
                store_transposed(load_transposed(simd, &records), &mut stored);
                store_records(load_records(simd, &records), &mut in_order);
                (load_records(simd, &records)[2].to_array(), load_transposed(simd, &records[..15])[1].to_array())
            });
            assert_eq!((ordered, stored, in_order), (records.map(|record| record[2]), records, records), "{name}");
            assert_eq!((turned[..5].to_vec(), turned[15]), (vec![1.0, 17.0, 33.0, 49.0, 5.0], 0.0), "{name}");
        }
    }
}
