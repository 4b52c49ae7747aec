//! A parallel sort for millions of keys.

/// An unstable sort on all threads. The standard library's is over twice as fast as rayon's, so it sorts the parts.
pub fn parallel_sort_by_key<T: Send>(items: &mut [T], key: impl Fn(&T) -> u64 + Copy + Send + Sync) {
    sort_in_parts(items, key, rayon::current_num_threads());
}

fn sort_in_parts<T: Send>(items: &mut [T], key: impl Fn(&T) -> u64 + Copy + Send + Sync, parts: usize) {
    if parts < 2 || items.len() < 1 << 14 {
        return items.sort_unstable_by_key(key);
    }
    let (low, _, high) = items.select_nth_unstable_by_key(items.len() / parts * (parts / 2), key);
    rayon::join(|| sort_in_parts(low, key, parts / 2), || sort_in_parts(high, key, parts - parts / 2));
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_of_parts_gives_one_order() {
        for parts in [1, 2, 3, 16] {
            let mut keys: Vec<u64> = (0..100_000).map(|index| index * 7919 % 100_000).collect();
            super::sort_in_parts(&mut keys, |&key| key, parts);
            assert!(keys.into_iter().eq(0..100_000), "{parts}");
        }
    }
}
