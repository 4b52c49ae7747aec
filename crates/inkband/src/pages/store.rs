//! Holds the rows of finished panels until the page is put together. They are run-length coded, and past a few
//! megabytes move to a file with no name, so memory does not grow with the page.

use crate::{Error, Result, blending::Pixel};
use inkband_plan::Region;
use rayon::prelude::*;
use std::io::{self, Read, Seek, SeekFrom, Write};
use tempfile::SpooledTempFile;

const BYTES_IN_MEMORY: usize = 48 << 20;
/// Set in a count of pixels that follow one by one. Any other count is followed by one pixel to repeat.
const LITERAL: u32 = 1 << 31;
/// A shorter run is not worth its count.
const SHORTEST_RUN: usize = 3;

pub(crate) struct RowStore(SpooledTempFile);

/// A part of the page, whose rows are in a [`RowStore`].
pub(crate) struct StoredRows {
    pub region: Region,
    /// The bytes of each row.
    places: Vec<std::ops::Range<u64>>,
}

/// Some of those rows, still coded.
pub(crate) struct FetchedRows {
    pub region: Region,
    words: Vec<Pixel>,
    /// Where each row begins among the words, and where the last one ends.
    starts: Vec<usize>,
}

fn failed(error: io::Error) -> Error {
    Error::writing("the page's panels to the temporary folder", error)
}

impl StoredRows {
    pub fn new(region: Region) -> Self {
        Self { region, places: Vec::new() }
    }
}

impl RowStore {
    pub fn new() -> Self {
        Self(tempfile::spooled_tempfile(BYTES_IN_MEMORY))
    }

    /// Adds the next rows.
    pub fn add(&mut self, rows: &mut StoredRows, pixels: &[Pixel]) -> Result<()> {
        let coded: Vec<Vec<Pixel>> = pixels.par_chunks(rows.region.width as usize).map(encode).collect();
        let mut end = self.0.seek(SeekFrom::End(0)).map_err(failed)?;
        for row in &coded {
            let start = end;
            end += size_of_val(&row[..]) as u64;
            rows.places.push(start..end);
        }
        coded.chunks(64).try_for_each(|rows| self.0.write_all(rows.concat().as_flattened())).map_err(failed)
    }

    /// Those of the rows that a strip of the page crosses; `None` if it crosses none.
    pub fn fetch(&mut self, rows: &StoredRows, strip: Region) -> Result<Option<FetchedRows>> {
        let crossed = crate::regions::overlap(rows.region, strip);
        let Some(Region { y, height, .. }) = crossed else { return Ok(None) };
        let (mut words, mut starts) = (Vec::new(), vec![0]);
        let places = &rows.places[(y - rows.region.y) as usize..][..height as usize];
        for places in places.chunk_by(|a, b| a.end == b.start) {
            let (first, start) = (words.len(), places[0].start);
            starts.extend(places.iter().map(|place| first + (place.end - start) as usize / 4));
            words.resize(starts[starts.len() - 1], [0; 4]);
            self.0.seek(SeekFrom::Start(start)).map_err(failed)?;
            self.0.read_exact(words[first..].as_flattened_mut()).map_err(failed)?;
        }
        Ok(Some(FetchedRows { region: Region { y, height, ..rows.region }, words, starts }))
    }
}

impl FetchedRows {
    /// Makes `pixels` a row of the page, as wide as the region. It is false for a row that lies outside.
    pub fn decode(&self, y: u32, pixels: &mut Vec<Pixel>) -> bool {
        let row = y.wrapping_sub(self.region.y) as usize;
        let Some(&[start, end, ..]) = self.starts.get(row..) else { return false };
        let mut words = &self.words[start..end];
        pixels.clear();
        while let [count, rest @ ..] = words {
            let count = u32::from_le_bytes(*count);
            let (own, rest) = rest.split_at(if count < LITERAL { 1 } else { (count - LITERAL) as usize });
            match count < LITERAL {
                true => pixels.resize(pixels.len() + count as usize, own[0]),
                false => pixels.extend_from_slice(own),
            }
            words = rest;
        }
        true
    }
}

fn encode(row: &[Pixel]) -> Vec<Pixel> {
    let (mut words, mut loose, mut at) = (Vec::new(), 0, 0);
    let literal = |words: &mut Vec<Pixel>, pixels: &[Pixel]| {
        words.extend((!pixels.is_empty()).then(|| (LITERAL + pixels.len() as u32).to_le_bytes()));
        words.extend_from_slice(pixels);
    };
    while at < row.len() {
        let length = run_length(&row[at..]);
        if length >= SHORTEST_RUN {
            literal(&mut words, &row[loose..at]);
            words.extend([(length as u32).to_le_bytes(), row[at]]);
            loose = at + length;
        }
        at += length;
    }
    literal(&mut words, &row[loose..]);
    words
}

/// How many pixels at the start are alike.
fn run_length(pixels: &[Pixel]) -> usize {
    let first = u32::from_ne_bytes(pixels[0]);
    let is_alike =
        |run: &&[Pixel; 16]| run.iter().fold(0, |bits, &pixel| bits | u32::from_ne_bytes(pixel) ^ first) == 0;
    let whole = 16 * pixels.as_chunks().0.iter().take_while(is_alike).count();
    whole + pixels[whole..].iter().take_while(|&&pixel| u32::from_ne_bytes(pixel) == first).count()
}
