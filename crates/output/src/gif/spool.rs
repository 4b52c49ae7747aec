//! Frames that wait, compressed, in an anonymous temporary file, which vanishes however the run ends.

use rayon::prelude::*;
use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, Write},
    path::Path,
};
use zlib_rs::{DeflateConfig, InflateConfig, ReturnCode};

/// Pixels that are compressed as one.
const PIECE: usize = 64 << 10;

pub struct Spool(File);

pub struct SpoolReader(BufReader<File>);

fn damaged() -> io::Error {
    io::Error::other("the frames could not be kept in a temporary file")
}

impl Spool {
    pub fn new(folder: &Path) -> io::Result<Self> {
        tempfile::tempfile_in(folder).map(Self)
    }

    pub fn push(&mut self, frame: &[[u8; 4]]) -> io::Result<()> {
        let pieces = frame.par_chunks(PIECE).map(|piece| {
            let mut room = vec![0; zlib_rs::compress_bound(4 * piece.len())];
            let (packed, status) = zlib_rs::compress_slice(&mut room, piece.as_flattened(), DeflateConfig::new(1));
            (status == ReturnCode::Ok).then(|| [&(packed.len() as u32).to_le_bytes(), &*packed].concat())
        });
        self.0.write_all(&pieces.collect::<Option<Vec<_>>>().ok_or_else(damaged)?.concat())
    }

    pub fn replay(mut self) -> io::Result<SpoolReader> {
        self.0.rewind()?;
        Ok(SpoolReader(BufReader::new(self.0)))
    }
}

impl SpoolReader {
    /// The next frame, which has `pixels` pixels, with each turned into a byte.
    pub fn next(&mut self, pixels: usize, index: impl Fn([u8; 4]) -> u8 + Sync) -> io::Result<Vec<u8>> {
        let pieces = (0..pixels.div_ceil(PIECE)).map(|_| self.piece()).collect::<io::Result<Vec<_>>>()?;
        let mut indices = vec![0; pixels];
        indices.par_chunks_mut(PIECE).zip(pieces).try_for_each(|(indices, packed)| {
            let mut room = vec![0; 4 * indices.len()];
            let (plain, status) = zlib_rs::decompress_slice(&mut room, &packed, InflateConfig::default());
            indices.iter_mut().zip(plain.as_chunks().0).for_each(|(entry, pixel)| *entry = index(*pixel));
            if status == ReturnCode::Ok { Ok(()) } else { Err(damaged()) }
        })?;
        Ok(indices)
    }

    fn piece(&mut self) -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length)?;
        let mut packed = vec![0; u32::from_le_bytes(length) as usize];
        self.0.read_exact(&mut packed)?;
        Ok(packed)
    }
}
