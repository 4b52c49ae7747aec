//! One zlib stream that is compressed on all cores: each run of bytes is deflated alone and ends on a byte, so they join.

use std::io;
use zlib_rs::{Deflate, DeflateFlush, adler32};

const LEVEL: i32 = 2;
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];

/// The bytes that begin a stream.
pub const HEADER: [u8; 2] = [0x78, 0x5e];

/// Bytes, deflated.
#[derive(Debug)]
pub struct Run {
    packed: Vec<u8>,
    checksum: u32,
    plain_length: usize,
}

/// What a stream must remember of its runs.
#[derive(Debug)]
pub struct Stream {
    checksum: u32,
}

impl Run {
    /// Compresses, on this thread.
    pub fn new(plain: &[u8]) -> io::Result<Self> {
        let mut packed = vec![0; zlib_rs::compress_bound(plain.len()) + 16];
        let mut deflate = Deflate::new(LEVEL, false, 15);
        let status = deflate.compress(plain, &mut packed, DeflateFlush::SyncFlush);
        let length = deflate.total_out() as usize;
        if status.is_err() || deflate.total_in() != plain.len() as u64 || length == packed.len() {
            return Err(io::Error::other("the pixels could not be compressed"));
        }
        Ok(Self { packed: packed[..length].to_vec(), checksum: adler32::adler32(1, plain), plain_length: plain.len() })
    }
}

impl Default for Stream {
    fn default() -> Self {
        Self { checksum: 1 }
    }
}

impl Stream {
    /// The stream's next bytes.
    pub fn add(&mut self, run: Run) -> Vec<u8> {
        self.checksum = adler32::adler32_combine(self.checksum, run.checksum, run.plain_length as u64);
        run.packed
    }

    /// The bytes that end the stream.
    pub fn end(&self) -> Vec<u8> {
        [&LAST_BLOCK[..], &self.checksum.to_be_bytes()].concat()
    }
}
