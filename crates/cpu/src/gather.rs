//! Reads sixteen places of a slice, with one bounds check for all.
//!
//! This is the only unsafe code. Every vector of fragments takes seven gathers or more, and safe indexing adds a
//! comparison and a branch to each lane of each.
#![allow(unsafe_code)]

use crate::lanes::*;

/// The indices, in memory, after checking that each is under `limit`.
#[inline(always)]
fn checked<S: Simd>(index: I<S>, limit: usize, at: &mut [u32; LANES]) {
    let index = index.cast_unsigned();
    assert!(index.simd_lt(u32::try_from(limit).unwrap_or(u32::MAX)).all_true(), "a gather is out of bounds");
    index.store_array(at);
    // Loading them back is cheaper than taking them out of the vector one by one.
    std::hint::black_box(at);
}

/// The values at these indices.
#[inline(always)]
pub fn gather<S: Simd, T: Copy + Default>(values: &[T], index: I<S>) -> [T; LANES] {
    let (mut at, mut found) = ([0; LANES], [T::default(); LANES]);
    checked(index, values.len(), &mut at);
    for (found, &at) in found.iter_mut().zip(&at) {
        // SAFETY: `checked` has seen that it is under the length.
        *found = unsafe { *values.get_unchecked(at as usize) };
    }
    found
}

/// The fields of the records at these indices.
#[inline(always)]
pub fn gather_records<S: Simd>(records: &[[f32; 4]], index: I<S>) -> [F<S>; 4] {
    let mut at = [0; LANES];
    checked(index, records.len(), &mut at);
    // SAFETY: `checked` has seen that each is under the length.
    gather_with(
        index.simd,
        #[inline(always)]
        |lane| unsafe { records.get_unchecked(at[lane] as usize) },
    )
}

/// The four values from each of these indices on.
#[inline(always)]
pub fn gather_fours<S: Simd>(values: &[f32], index: I<S>) -> [F<S>; 4] {
    let mut at = [0; LANES];
    checked(index, values.len().saturating_sub(3), &mut at);
    // SAFETY: `checked` has seen that three more values follow each, and an array is aligned as its items are.
    gather_with(
        index.simd,
        #[inline(always)]
        |lane| unsafe { &*values.as_ptr().add(at[lane] as usize).cast() },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    fn last_of_four_from(index: i32) -> f32 {
        dispatch!(Level::new(), simd => gather_fours(&[1.0, 2.0, 3.0, 4.0, 5.0], I::splat(simd, index))[3][15])
    }

    #[test]
    fn a_gather_reaches_the_end_of_its_slice_and_no_further() {
        assert_eq!(last_of_four_from(1), 5.0);
        assert!([2, -1].into_iter().all(|index| std::panic::catch_unwind(|| last_of_four_from(index)).is_err()));
    }
}
