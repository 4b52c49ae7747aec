//! Group 4 compression (ITU-T T.6). The codes are the `fax` crate's; its own encoder goes pixel by pixel, and this
//! one finds the changes of colour a word at a time.

use fax::{
    Bits,
    maps::{EOL, black, white},
};

const PASS: Bits = Bits { data: 0b0001, len: 4 };
const HORIZONTAL: Bits = Bits { data: 0b001, len: 3 };
/// For a change that lies from three pixels left of the one above it to three pixels right.
const VERTICAL: [(u16, u8); 7] = [(0b10, 7), (0b10, 6), (0b10, 3), (1, 1), (0b11, 3), (0b11, 6), (0b11, 7)];
const LONGEST_RUN: u32 = 2560;

#[derive(Default)]
struct Group4Encoder {
    bytes: Vec<u8>,
    /// The lowest `waiting` bits are not yet in `bytes`.
    bits: u64,
    waiting: u8,
}

/// Compresses rows of whole words, in which 1 is black and the padding is white.
pub fn compress<'a>(rows: impl Iterator<Item = &'a [u8]>, width: u32) -> Vec<u8> {
    let (mut encoder, mut above, mut changes) = (Group4Encoder::default(), vec![width; 4], Vec::new());
    for row in rows {
        find_changes(row, width, &mut changes);
        encoder.row(&above, &changes, width);
        std::mem::swap(&mut above, &mut changes);
    }
    encoder.put(EOL);
    encoder.put(EOL);
    let rest = ((encoder.bits << (32 - encoder.waiting)) as u32).to_be_bytes();
    encoder.bytes.extend(&rest[..usize::from(encoder.waiting.div_ceil(8))]);
    encoder.bytes
}

/// The changing elements: pixels that differ from the one before, so that even entries turn black; then the width,
/// repeated as sentinels.
fn find_changes(row: &[u8], width: u32, changes: &mut Vec<u32>) {
    changes.clear();
    let mut before = 0;
    for (start, &word) in (0..).step_by(64).zip(row.as_chunks::<8>().0) {
        let word = u64::from_be_bytes(word);
        let mut changed = (word ^ (word >> 1 | before << 63)).reverse_bits();
        while changed != 0 {
            changes.push(start + changed.trailing_zeros());
            changed &= changed - 1;
        }
        before = word;
    }
    changes.extend([width; 4]);
}

impl Group4Encoder {
    /// The names are the standard's: a0 is where coding has come to, a1 and a2 are the next changes, and b1 and b2
    /// are those of the row above.
    fn row(&mut self, above: &[u32], changes: &[u32], width: u32) {
        // b1 must lie at `beyond` or to its right: past a0, which begins just before the row.
        let (mut a0, mut beyond, mut next, mut passed) = (0, 0, 0, 0);
        while a0 < width {
            while above[passed] < beyond {
                passed += 1;
            }
            let opposite = passed + ((passed ^ next) & 1);
            let (a1, b1, b2) = (changes[next], above[opposite], above[opposite + 1]);
            if b2 < a1 {
                self.put(PASS);
                a0 = b2;
            } else if a1.abs_diff(b1) <= 3 {
                let (data, len) = VERTICAL[(a1 + 3 - b1) as usize];
                self.put(Bits { data, len });
                (a0, next) = (a1, next + 1);
            } else {
                let a2 = changes[next + 1];
                self.put(HORIZONTAL);
                self.run(a1 - a0, next & 1 == 1);
                self.run(a2 - a1, next & 1 == 0);
                (a0, next) = (a2, next + 2);
            }
            beyond = a0 + 1;
        }
    }

    fn run(&mut self, mut length: u32, is_black: bool) {
        let codes = if is_black { &black::ENTRIES } else { &white::ENTRIES };
        while length >= 64 {
            let sixty_fours = length.min(LONGEST_RUN) / 64;
            self.put(codes[63 + sixty_fours as usize].1);
            length -= 64 * sixty_fours;
        }
        self.put(codes[length as usize].1);
    }

    #[inline]
    fn put(&mut self, code: Bits) {
        (self.bits, self.waiting) = (self.bits << code.len | u64::from(code.data), self.waiting + code.len);
        if self.waiting >= 32 {
            self.waiting -= 32;
            self.bytes.extend(((self.bits >> self.waiting) as u32).to_be_bytes());
        }
    }
}
