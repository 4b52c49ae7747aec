//! Rows of plates as one zlib stream, compressed in batches.

use crate::BATCH_ROWS;
use inkband_output::zlib::{HEADER, Run, Stream};
use rayon::prelude::*;
use std::{io, ops::Range};

#[derive(Default)]
pub struct Zlib {
    stream: Stream,
    begun: bool,
}

/// Each batch's rows, out of that many.
pub fn batches(rows: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    (0..rows).into_par_iter().step_by(BATCH_ROWS).map(move |top| top..rows.min(top + BATCH_ROWS))
}

impl Zlib {
    /// The stream's next bytes: that many rows, each of which `fill` writes into `bytes` zeros.
    pub fn rows(&mut self, rows: usize, bytes: usize, fill: impl Fn(usize, &mut [u8]) + Sync) -> io::Result<Vec<u8>> {
        let pack = |batch: Range<usize>| {
            let mut plain = vec![0; batch.len() * bytes];
            plain.chunks_mut(bytes).zip(batch).for_each(|(row, y)| fill(y, row));
            Run::new(&plain)
        };
        let mut out = if std::mem::replace(&mut self.begun, true) { Vec::new() } else { HEADER.into() };
        for run in batches(rows).map(pack).collect::<io::Result<Vec<_>>>()? {
            out.extend(self.stream.add(run));
        }
        Ok(out)
    }

    /// The stream's last bytes.
    pub fn end(&self) -> Vec<u8> {
        self.stream.end()
    }
}
