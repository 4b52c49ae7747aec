//! One zlib stream, compressed in batches of rows. Each batch is deflated alone and ends on a byte, so they join.

use crate::BATCH_ROWS;
use rayon::prelude::*;
use std::{io, ops::Range};
use zlib_rs::{Deflate, DeflateFlush, adler32};

const LEVEL: i32 = 2;
const HEADER: [u8; 2] = [0x78, 0x5e];
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];

pub struct Zlib {
    checksum: u32,
    begun: bool,
}

/// Each batch's rows, out of that many.
pub fn batches(rows: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    (0..rows).into_par_iter().step_by(BATCH_ROWS).map(move |top| top..rows.min(top + BATCH_ROWS))
}

impl Zlib {
    pub fn new() -> Self {
        Self { checksum: 1, begun: false }
    }

    /// The stream's next bytes: that many rows, each of which `fill` writes into `bytes` zeros.
    pub fn rows(&mut self, rows: usize, bytes: usize, fill: impl Fn(usize, &mut [u8]) + Sync) -> io::Result<Vec<u8>> {
        let pack = |batch: Range<usize>| {
            let mut plain = vec![0; batch.len() * bytes];
            plain.chunks_mut(bytes).zip(batch).for_each(|(row, y)| fill(y, row));
            Ok((deflate(&plain)?, adler32::adler32(1, &plain), plain.len()))
        };
        let mut out = if std::mem::replace(&mut self.begun, true) { Vec::new() } else { HEADER.into() };
        for (packed, checksum, length) in batches(rows).map(pack).collect::<io::Result<Vec<_>>>()? {
            out.extend(packed);
            self.checksum = adler32::adler32_combine(self.checksum, checksum, length as u64);
        }
        Ok(out)
    }

    /// The stream's last bytes.
    pub fn end(&self) -> Vec<u8> {
        [&LAST_BLOCK[..], &self.checksum.to_be_bytes()].concat()
    }
}

fn deflate(plain: &[u8]) -> io::Result<Vec<u8>> {
    let mut packed = vec![0; zlib_rs::compress_bound(plain.len()) + 16];
    let mut deflate = Deflate::new(LEVEL, false, 15);
    let status = deflate.compress(plain, &mut packed, DeflateFlush::SyncFlush);
    let length = deflate.total_out() as usize;
    if status.is_err() || deflate.total_in() != plain.len() as u64 || length == packed.len() {
        return Err(io::Error::other("the pixels could not be compressed"));
    }
    Ok(packed[..length].into())
}
