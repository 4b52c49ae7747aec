//! Photoshop's layered format: 8-bit RGB, run-length coded, which every drawing program reads.
//!
//! The file holds one whole channel after another, each after its length, so rows wait in a spool.

use super::spool;
use crate::layers::{Blend, Layer, Pixel, on_white};
use rayon::prelude::*;
use std::{
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};
use tempfile::SpooledTempFile;

/// Red, green, blue and transparency.
const CHANNEL_IDS: [i16; 4] = [0, 1, 2, -1];
const RUN_LENGTH_CODED: [u8; 2] = [0, 1];
const RGB_MODE: u16 = 3;
const RESOLUTION_INFO: u16 = 1005;
/// The dividers that come after a group's layers, which shows it closed, and before them.
const GROUP_TOP: u32 = 2;
const GROUP_BOTTOM: u32 = 3;
const MOST_BYTES: u64 = i32::MAX as u64;

/// A PSD writer that takes rows as they come.
pub struct Psd {
    size: [u32; 2],
    dpi: u32,
    /// From the bottom up.
    layers: Vec<(Layer, LayerRows)>,
    merged: LayerRows,
    opaque: bool,
    spool: SpooledTempFile,
}

/// The rows of a layer, from the first that shows anything to the last.
#[derive(Default)]
struct LayerRows {
    columns: Range<u32>,
    rows: Range<u32>,
    channels: [ChannelRows; 4],
    /// If it has no pixels but bounds a group: the format's code for that.
    divider: Option<u32>,
}

#[derive(Default)]
struct ChannelRows {
    /// Two bytes for each row.
    lengths: Vec<u8>,
    /// Byte ranges of the spool.
    pieces: Vec<Range<u64>>,
}

type PackedRow = [Vec<u8>; 4];

impl Psd {
    /// The format's limit, in pixels.
    pub const MOST_SIDE: u32 = 30_000;
    /// Photoshop's limit.
    pub const MOST_LAYERS: usize = 8000;

    /// With these layers from the bottom up. If it is `opaque`, so is all that the visible ones make together.
    pub fn new(size: [u32; 2], dpi: u32, layers: impl IntoIterator<Item = Layer>, opaque: bool) -> Self {
        let image = || LayerRows { columns: 0..size[0], ..LayerRows::default() };
        let layers = layers.into_iter().map(|layer| (layer, image())).collect();
        Self { size, dpi, layers, merged: LayerRows::default(), opaque, spool: spool() }
    }

    /// Adds a layer at the top, and returns its number.
    pub fn push(&mut self, layer: Layer) -> usize {
        self.layers.push((layer, LayerRows { columns: 0..self.size[0], ..LayerRows::default() }));
        self.layers.len() - 1
    }

    /// Begins a group of the layers that are added next. It takes a number, as a layer does.
    pub fn begin_group(&mut self) -> usize {
        self.push_divider("</Layer group>", GROUP_BOTTOM)
    }

    /// Ends that group, and takes a number too.
    pub fn end_group(&mut self, name: &str) -> usize {
        self.push_divider(name, GROUP_TOP)
    }

    fn push_divider(&mut self, name: &str, code: u32) -> usize {
        let index = self.push(Layer { name: name.into(), blend: Blend::Normal, visible: true });
        self.layers[index].1.divider = Some(code);
        index
    }

    /// Keeps the layers of these numbers, in this order from the bottom up.
    pub fn arrange(&mut self, order: &[usize]) {
        let mut layers: Vec<_> = std::mem::take(&mut self.layers).into_iter().map(Some).collect();
        self.layers = order.iter().filter_map(|&index| layers[index].take()).collect();
    }

    /// Confines a layer that has no rows yet to these columns, of which there is at least one.
    pub fn narrow(&mut self, index: usize, columns: Range<u32>) {
        self.layers[index].1.columns = columns;
    }

    /// Adds rows to a layer, each as wide as it is, from the row `top`. Each layer's rows come from the top down.
    pub fn layer(&mut self, index: usize, top: u32, pixels: &[Pixel]) -> io::Result<()> {
        let width = self.layers[index].1.columns.len();
        let shows = |row: &[Pixel]| row.iter().any(|pixel| pixel[3] > 0);
        let Some(first) = pixels.chunks(width).position(shows) else { return Ok(()) };
        let last = pixels.chunks(width).rposition(shows).unwrap_or(first);
        let (image, top) = (&mut self.layers[index].1, top + first as u32);
        if image.rows.is_empty() {
            image.rows = top..top;
        }
        let mut rows = vec![pack_row(&vec![[0; 4]; width], |pixel| pixel); (top - image.rows.end) as usize];
        rows.par_extend(
            pixels[first * width..(last + 1) * width].par_chunks(width).map(|row| pack_row(row, |pixel| pixel)),
        );
        image.add(&rows, &mut self.spool)
    }

    /// Adds the next rows of what the visible layers make together, which programs without layers show.
    pub fn merged(&mut self, pixels: &[Pixel]) -> io::Result<()> {
        let rows = pixels.par_chunks(self.size[0] as usize).map(|row| pack_row(row, on_white));
        self.merged.add(&rows.collect::<Vec<_>>(), &mut self.spool)
    }

    /// Writes the file.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        let merged = &self.merged.channels[..if self.opaque { 3 } else { 4 }];
        let records: Vec<u8> = self.layers.iter().flat_map(|(layer, image)| record(layer, image)).collect();
        let channels = || self.layers.iter().flat_map(|(_, image)| &image.channels);
        let layer_bytes = 2 + records.len() as u64 + channels().map(ChannelRows::bytes).sum::<u64>();
        let padded = layer_bytes.next_multiple_of(4);
        // A negative count says that the fourth channel of the merged picture is its transparency.
        let count = self.layers.len() as i16 * if self.opaque { 1 } else { -1 };
        let resolution = [(self.dpi << 16).to_be_bytes(), [0, 1, 0, 2]].concat().repeat(2);
        let head = [
            &b"8BPS\0\x01\0\0\0\0\0\0"[..],
            &(merged.len() as u16).to_be_bytes(),
            &self.size[1].to_be_bytes(),
            &self.size[0].to_be_bytes(),
            &8_u16.to_be_bytes(),
            &RGB_MODE.to_be_bytes(),
            &counted(&[]),
            &counted(&[&b"8BIM"[..], &RESOLUTION_INFO.to_be_bytes(), &[0, 0], &counted(&resolution)].concat()),
            &(padded as u32 + 8).to_be_bytes(),
            &(padded as u32).to_be_bytes(),
            &count.to_be_bytes(),
            &records,
        ];
        out.write_all(&head.concat())?;
        for channel in channels() {
            let coding = if channel.lengths.is_empty() { [0, 0] } else { RUN_LENGTH_CODED };
            out.write_all(&[&coding[..], &channel.lengths].concat())?;
            channel.copy(&mut self.spool, out)?;
        }
        // The padding, then the length of a global mask that is not there.
        out.write_all(&[&vec![0; (padded - layer_bytes) as usize + 4][..], &RUN_LENGTH_CODED].concat())?;
        merged.iter().try_for_each(|channel| out.write_all(&channel.lengths))?;
        merged.iter().try_for_each(|channel| channel.copy(&mut self.spool, out))
    }
}

impl LayerRows {
    fn add(&mut self, rows: &[PackedRow], spool: &mut SpooledTempFile) -> io::Result<()> {
        self.rows.end += rows.len() as u32;
        for (index, channel) in self.channels.iter_mut().enumerate() {
            let (rows, start): (Vec<&[u8]>, _) =
                (rows.iter().map(|row| &row[index][..]).collect(), spool.stream_position()?);
            channel.lengths.extend(rows.iter().flat_map(|row| (row.len() as u16).to_be_bytes()));
            spool.write_all(&rows.concat())?;
            channel.pieces.push(start..spool.stream_position()?);
        }
        if spool.stream_position()? > MOST_BYTES {
            return Err(io::Error::other("a PSD holds at most 2 GB; lower the resolution"));
        }
        Ok(())
    }
}

impl ChannelRows {
    /// As a layer's channel, with its coding and the lengths of its rows.
    fn bytes(&self) -> u64 {
        2 + self.lengths.len() as u64 + self.pieces.iter().map(|piece| piece.end - piece.start).sum::<u64>()
    }

    fn copy(&self, spool: &mut SpooledTempFile, out: &mut dyn Write) -> io::Result<()> {
        for piece in &self.pieces {
            spool.seek(SeekFrom::Start(piece.start))?;
            io::copy(
                &mut io::BufReader::with_capacity(1 << 18, Read::take(&mut *spool, piece.end - piece.start)),
                out,
            )?;
        }
        Ok(())
    }
}

fn counted(data: &[u8]) -> Vec<u8> {
    [&(data.len() as u32).to_be_bytes(), data].concat()
}

fn record(layer: &Layer, image: &LayerRows) -> Vec<u8> {
    let LayerRows { rows, columns, .. } = image;
    let bounds = if rows.is_empty() { [0; 4] } else { [rows.start, columns.start, rows.end, columns.end] };
    let mut record = [bounds.map(u32::to_be_bytes).as_flattened(), &[0, 4]].concat();
    for (id, channel) in CHANNEL_IDS.into_iter().zip(&image.channels) {
        record.extend([&id.to_be_bytes()[..], &(channel.bytes() as u32).to_be_bytes()].concat());
    }
    record.extend(match layer.blend {
        Blend::Normal => b"8BIMnorm",
        Blend::Multiply => b"8BIMmul ",
        Blend::Screen => b"8BIMscrn",
    });
    // Opacity, clipping, flags and a filler.
    let (hidden, without_pixels) = (if layer.visible { 0 } else { 2 }, if image.divider.is_some() { 24 } else { 0 });
    record.extend([255, 0, hidden | without_pixels, 0]);

    // The name, first for old readers and then in Unicode. Photoshop allows 255 units.
    let letters = || layer.name.chars().take(127).map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut plain = vec![letters().count() as u8];
    plain.extend(letters().map(|letter| if letter.is_ascii() { letter as u8 } else { b'?' }));
    plain.resize(plain.len().next_multiple_of(4), 0);
    let units: Vec<u8> = letters().collect::<String>().encode_utf16().flat_map(u16::to_be_bytes).collect();
    let mut unicode = [&(units.len() as u32 / 2).to_be_bytes(), &units[..]].concat();
    unicode.resize(unicode.len().next_multiple_of(4), 0);
    let divider = image
        .divider
        .map(|code| [&b"8BIMlsct"[..], &counted(&[&code.to_be_bytes()[..], b"8BIMnorm"].concat())].concat());
    // A mask and blending ranges would come first.
    record.extend(counted(
        &[&[0; 8][..], &plain, b"8BIMluni", &counted(&unicode), &divider.unwrap_or_default()].concat(),
    ));
    record
}

fn pack_row(row: &[Pixel], convert: impl Fn(Pixel) -> Pixel) -> PackedRow {
    let mut packers: [PackBits; 4] = Default::default();
    for run in row.chunk_by(|a, b| a == b) {
        packers.iter_mut().zip(convert(run[0])).for_each(|(packer, value)| packer.add(value, run.len()));
    }
    packers.map(|mut packer| {
        packer.flush();
        packer.bytes
    })
}

/// PackBits: a byte n under 128 is followed by n + 1 values, and one over 128 by a value to repeat 257 − n times.
#[derive(Default)]
struct PackBits {
    bytes: Vec<u8>,
    /// The value and the length of the run that is not yet written.
    run: (u8, usize),
    /// The position of the last literal run's count, while that run can still grow.
    open: Option<usize>,
}

impl PackBits {
    #[inline]
    fn add(&mut self, value: u8, count: usize) {
        if value != self.run.0 {
            self.flush();
        }
        self.run = (value, self.run.1 + count);
    }

    fn flush(&mut self) {
        let (value, mut count) = std::mem::take(&mut self.run);
        while count >= 3 {
            let length = count.min(128);
            self.bytes.extend([(257 - length) as u8, value]);
            (count, self.open) = (count - length, None);
        }
        for _ in 0..count {
            match self.open.filter(|&at| self.bytes[at] < 127) {
                Some(at) => self.bytes[at] += 1,
                None => {
                    self.open = Some(self.bytes.len());
                    self.bytes.push(0);
                }
            }
            self.bytes.push(value);
        }
    }
}
