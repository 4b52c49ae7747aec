//! Fresh memory for large arrays.

use rayon::prelude::*;
use std::mem::MaybeUninit;

const PAGE_BYTES: usize = 4096;
/// The fewest pages that are worth a thread of their own.
const SHARED_PAGES: usize = 64;

/// Touches a vector's spare capacity on all threads. The page faults of fresh memory take several times as long as a
/// copy into it, so this shares out most of a fill that only one thread can do.
pub fn fault_in<T: Send>(mut items: Vec<T>) -> Vec<T> {
    let (spare, page) = (items.spare_capacity_mut(), PAGE_BYTES.div_ceil(size_of::<T>()));
    // Reading a file outside a pool must not start the global one, which a forked process would lack the threads of.
    if spare.len() >= 2 * SHARED_PAGES * page && rayon::current_thread_index().is_some() {
        spare.par_chunks_mut(page).with_min_len(SHARED_PAGES).for_each(|page| page[0] = MaybeUninit::zeroed());
    }
    items
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_vector_keeps_its_items_and_its_room() {
        let mut items = Vec::with_capacity(1 << 20);
        items.extend([7, 8, 9]);
        let items = rayon::scope(|_| super::fault_in(items));
        assert_eq!((&items[..], items.capacity()), (&[7, 8, 9][..], 1 << 20));
    }
}
