//! Finds the few repeated values among millions, without sorting them all.

use rayon::prelude::*;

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

/// The hashes that occur more than once in some lists, each with its list and its index there, in order.
pub(super) fn repeats(lists: &[Vec<u32>]) -> Vec<(u32, (u32, u32))> {
    let count = lists.iter().map(Vec::len).sum();
    let (mut seen, mut again) = (BloomFilter::new(count), Vec::new());
    for list in lists {
        again.extend(list.iter().filter(|&&hash| seen.insert(hash)));
    }
    drop(seen);
    if again.is_empty() {
        return Vec::new();
    }
    let mut suspected = BloomFilter::new(count.min(16 * again.len()));
    for hash in again {
        suspected.insert(hash);
    }
    let suspected = &suspected;
    let of_list = |(number, list)| {
        let hashes =
            Vec::par_iter(list).enumerate().with_min_len(1 << 14).filter(|&(_, &hash)| suspected.may_hold(hash));
        hashes.map(move |(index, &hash)| (hash, (number as u32, index as u32)))
    };
    let mut suspects: Vec<_> = lists.par_iter().enumerate().flat_map(of_list).collect();
    suspects.sort_unstable();
    suspects.chunk_by(|a, b| a.0 == b.0).filter(|equal| equal.len() > 1).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_repeat_is_found_and_nothing_else() {
        let hash = |item: u32| if item >= 99_000 { (item - 99_000) * 7 } else { item }.wrapping_mul(0x85eb_ca6b);
        let found = super::repeats(&[0..50_000, 50_000..100_000].map(|items| items.map(hash).collect()));
        let mut items: Vec<u32> = found.into_iter().map(|(_, (list, index))| 50_000 * list + index).collect();
        items.sort_unstable();
        assert!(items.into_iter().eq((0..7000).step_by(7).chain(99_000..100_000)));
    }
}
