//! Finds the few repeated values among millions, without sorting them all.

/// A blocked Bloom filter: a hash's three bits lie in one word, so each lookup costs one cache miss.
struct BloomFilter(Vec<u64>);

impl BloomFilter {
    fn new(count: usize) -> Self {
        Self(vec![0; count / 4 + 1])
    }

    #[inline]
    fn place(&self, hash: u32) -> (usize, u64) {
        let bits = hash.wrapping_mul(0x9e37_79b1) >> 14;
        let word = (u64::from(hash) * self.0.len() as u64) >> 32;
        (word as usize, 1 << (bits & 63) | 1 << (bits >> 6 & 63) | 1 << (bits >> 12))
    }

    /// Returns whether it may have been there already.
    #[inline]
    fn insert(&mut self, hash: u32) -> bool {
        let (word, bits) = self.place(hash);
        let before = self.0[word];
        self.0[word] = before | bits;
        before & bits == bits
    }

    #[inline]
    fn may_hold(&self, hash: u32) -> bool {
        let (word, bits) = self.place(hash);
        self.0[word] & bits == bits
    }
}

/// Of `count` items, those that share their hash with another, sorted by hash and then by item.
pub(super) fn repeats<T: Ord + Copy>(count: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Vec<(u32, T)> {
    let (mut seen, mut again) = (BloomFilter::new(count), Vec::new());
    items.clone().filter(|&(hash, _)| seen.insert(hash)).for_each(|(hash, _)| again.push(hash));
    drop(seen);
    if again.is_empty() {
        return Vec::new();
    }
    let (mut suspected, mut suspects) = (BloomFilter::new(count.min(16 * again.len())), Vec::new());
    for hash in again {
        suspected.insert(hash);
    }
    items.filter(|&(hash, _)| suspected.may_hold(hash)).for_each(|item| suspects.push(item));
    suspects.sort_unstable();
    suspects.chunk_by(|a, b| a.0 == b.0).filter(|equal| equal.len() > 1).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_repeat_is_found_and_nothing_else() {
        let hash = |item: u32| if item >= 99_000 { (item - 99_000) * 7 } else { item }.wrapping_mul(0x85eb_ca6b);
        let found = super::repeats(100_000, (0..100_000).map(|item| (hash(item), item)));
        let mut items: Vec<u32> = found.into_iter().map(|(_, item)| item).collect();
        items.sort_unstable();
        assert!(items.into_iter().eq((0..7000).step_by(7).chain(99_000..100_000)));
    }
}
