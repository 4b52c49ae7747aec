//! Despeckling. Lone pixels are left where an edge cuts a dot, and a press prints them as dirt or not at all.

/// Copies the middle one of three rows of bits, and inverts each pixel that differs from all eight neighbours.
///
/// Rows are whole words of 8 bytes. The first and last of the `width` pixels stay, as their neighbours are unknown.
pub fn remove_specks(rows: [&[u8]; 3], width: u32, out: &mut [u8]) {
    let words = rows.map(|row| row.as_chunks::<8>().0);
    let read = |index: usize| words.map(|row| row.get(index).map_or(0, |&word| u64::from_be_bytes(word)));
    let (mut before, mut here) = ([0; 3], read(0));
    for (index, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let after = read(index + 1);
        let (mut any, mut all) = (here[0] | here[2], here[0] & here[2]);
        for row in 0..3 {
            let (left, right) = (here[row] >> 1 | before[row] << 63, here[row] << 1 | after[row] >> 63);
            (any, all) = (any | left | right, all & left & right);
        }
        *out = (here[1] & any | all).to_be_bytes();
        (before, here) = (here, after);
    }
    for x in [0, width as usize - 1] {
        out[x / 8] |= rows[1][x / 8] & 0x80 >> (x % 8);
    }
}
