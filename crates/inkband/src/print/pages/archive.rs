//! Pages as a CBZ: a ZIP of numbered PNG files, with the `ComicInfo.xml` from which readers take the reading order.

use super::{super::setup::create, Progress};
use crate::{Draft, Encoder, Error, Format, Renderer, Result, Strip, View, Warning, pages::pixels::PixelPage};
use inkband_output::AtomicFile;
use inkband_page::Reading;
use std::{
    io::{self, Write},
    path::Path,
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub(super) struct Archive<'a> {
    path: &'a Path,
    zip: ZipWriter<AtomicFile>,
    /// For each picture, whether it is a spread.
    pictures: Vec<bool>,
    /// That of the first page.
    reading: Option<Reading>,
}

impl<'a> Archive<'a> {
    pub fn new(path: &'a Path) -> Result<Self> {
        Ok(Self { path, zip: ZipWriter::new(create(path)?), pictures: Vec::new(), reading: None })
    }

    pub fn add(&mut self, renderer: &mut Renderer, pixels: &PixelPage, progress: Progress) -> Result<Vec<Warning>> {
        let (page, table) = (pixels.page, &pixels.page.spec().page);
        let view = View::new().size(pixels.whole.width, pixels.whole.height).max_side(u32::MAX);
        self.reading.get_or_insert(table.reading);
        let (png, mut encoder) = (SharedBytes::default(), None);
        let take = |strip: &Strip| {
            encoder.get_or_insert_with(|| Encoder::writer(Format::Png, &png)).write(strip)?;
            if strip.is_last() {
                self.pictures.push(table.spread);
                self.store(&format!("{:05}.png", self.pictures.len()), &png.take())?;
            }
            Ok(())
        };
        let warnings = match page.is_strip() {
            true => renderer.stream_slices(page, &view, take),
            false => renderer.stream_page(page, &view, take),
        }?;
        progress(1.0).map(|()| warnings)
    }

    pub fn close(mut self) -> Result<Draft> {
        let manga = if self.reading == Some(Reading::RightToLeft) { "YesAndRightToLeft" } else { "Unknown" };
        let page = |(index, is_spread)| format!("    <Page Image=\"{index}\" DoublePage=\"{is_spread}\"/>\n");
        let (count, pages) = (self.pictures.len(), self.pictures.iter().enumerate().map(page).collect::<String>());
        let info = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ComicInfo>\n  <PageCount>{count}</PageCount>\n  \
             <Manga>{manga}</Manga>\n  <Pages>\n{pages}  </Pages>\n</ComicInfo>\n"
        );
        self.store("ComicInfo.xml", info.as_bytes())?;
        let file = self.zip.finish().map_err(io::Error::from);
        file.and_then(AtomicFile::close).map_err(|error| Error::writing(self.path.display(), error))
    }

    fn store(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let begun = self.zip.start_file(name, options).map_err(io::Error::from);
        begun.and_then(|()| self.zip.write_all(bytes)).map_err(|error| Error::writing(self.path.display(), error))
    }
}

/// Bytes that an encoder writes, and that are taken from it after each picture.
#[derive(Default)]
struct SharedBytes(std::sync::Mutex<Vec<u8>>);

impl SharedBytes {
    fn take(&self) -> Vec<u8> {
        self.0.lock().map(|mut bytes| std::mem::take(&mut *bytes)).unwrap_or_default()
    }
}

impl Write for &SharedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().map_err(|_| io::Error::other("a writer failed"))?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
