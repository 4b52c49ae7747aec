//! Plates as PDF pages at their true size.
//!
//! A page is a single image whose colour space names the inks. So a press separates it exactly, and a viewer
//! shows the inks mixed, with no need for overprint or transparency.

use super::{PlateWriter, decimal, zlib::Zlib};
use crate::{
    BitDepth, PageLayout, PlateInk, Plates, Rect,
    plates::{palette, solids},
};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The numbers of the objects that come first; those of each page follow.
const CATALOG: usize = 1;
const PAGES: usize = 2;
const INFO: usize = 3;

/// A streaming PDF writer. Each page's image is written as its rows arrive, and all other objects at the end.
#[derive(Default)]
pub struct Pdf {
    /// Each object's text, from number 1; an image's is only what comes before its data.
    objects: Vec<String>,
    /// Where each image that has been begun lies in the file, by its number.
    images: BTreeMap<usize, usize>,
    /// A reference to each page.
    pages: Vec<String>,
    /// The number of the last page's image. That of its length comes before it.
    image: usize,
    /// The plate that it holds alone, if it does not hold all.
    only: Option<usize>,
    is_right_to_left: bool,
    zlib: Zlib,
    /// The bytes so far.
    written: usize,
}

impl Pdf {
    /// The longest side that PDF readers open.
    pub const MOST_INCHES: u32 = 200;
    const HEADER: &[u8] = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n";

    /// For plates of these inks.
    pub fn new(layout: &PageLayout, depth: BitDepth, inks: &[PlateInk]) -> Self {
        let mut pdf = Self { objects: vec![String::new(); INFO], ..Self::default() };
        pdf.add_page(layout, depth, inks);
        pdf
    }

    /// One ink's plate, in black, as a risograph's driver takes it.
    pub fn plate(layout: &PageLayout, depth: BitDepth, ink: usize) -> Self {
        Self { only: Some(ink), ..Self::new(layout, depth, &PlateInk::process()[3..]) }
    }

    /// Whether a reader is to turn its pages as a manga's are turned.
    #[must_use]
    pub fn right_to_left(self, is_right_to_left: bool) -> Self {
        Self { is_right_to_left, ..self }
    }

    fn add_page(&mut self, layout: &PageLayout, depth: BitDepth, inks: &[PlateInk]) {
        // Sizes follow from the pixels, so that each falls on one pixel of a press of that resolution.
        let points = |pixels: u32| decimal(f64::from(pixels) * 72.0 / f64::from(layout.dpi), 6);
        let bounds = |Rect { at, size }: Rect| [at[0], at[1], at[0] + size[0], at[1] + size[1]].map(points).join(" ");
        let (media, bleed, trim) =
            (bounds(Rect { at: [0; 2], size: layout.size }), bounds(layout.art), bounds(layout.trim));
        let [width, height] = layout.size;
        let (space, bits) = match (self.color_space(inks), inks.len(), depth) {
            (space, count @ 2.., BitDepth::Screened) => {
                (format!("[/Indexed {space} {} <{}>]", (1 << count) - 1, hex(solids(count).flatten())), 8)
            }
            (space, ..) => (space, depth.bits()),
        };
        let contents = format!("q {} 0 0 {} 0 0 cm /Plates Do Q", points(width), points(height));
        let contents = self.add(format!("<< /Length {} >>\nstream\n{contents}\nendstream", contents.len()));
        let length = self.add(String::new());
        self.image = self.objects.len() + 1;
        let image = self.add(format!(
            "{} 0 obj\n<< /Type /XObject /Subtype /Image /Width {width} /Height {height} /ColorSpace {space} \
             /BitsPerComponent {bits} /Interpolate false /Filter /FlateDecode /Length {length} >>\nstream\n",
            self.image
        ));
        let page = self.add(format!(
            "<< /Type /Page /Parent {PAGES} 0 R /MediaBox [{media}] /BleedBox [{bleed}] /TrimBox [{trim}] \
             /Resources << /XObject << /Plates {image} >> >> /Contents {contents} >>"
        ));
        self.pages.push(page);
    }

    /// Writes data of the last page's image, after what comes before it.
    fn write_image(&mut self, out: &mut dyn Write, data: &[u8]) -> io::Result<()> {
        let header = if self.written == 0 { Self::HEADER } else { &[] };
        let is_begun = self.images.contains_key(&self.image);
        let start = if is_begun { &[] } else { self.objects[self.image - 1].as_bytes() };
        self.images.entry(self.image).or_insert(self.written + header.len());
        self.written += header.len() + start.len() + data.len();
        [header, start, data].into_iter().try_for_each(|bytes| out.write_all(bytes))
    }

    fn end_image(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let end = std::mem::take(&mut self.zlib).end();
        self.write_image(out, &end)?;
        let length = self.written - self.images[&self.image] - self.objects[self.image - 1].len();
        self.objects[self.image - 2] = length.to_string();
        self.write_image(out, b"\nendstream\nendobj\n")
    }

    /// Adds an object, and returns a reference to it.
    fn add(&mut self, object: String) -> String {
        self.objects.push(object);
        format!("{} 0 R", self.objects.len())
    }

    /// A Separation for one ink, and for several a DeviceN that lists the Separation of each.
    fn color_space(&mut self, inks: &[PlateInk]) -> String {
        let fallback = self.fallback(inks);
        if let [ink] = inks {
            return self.add(format!("[/Separation {} {fallback}]", name(ink)));
        }
        let names: Vec<String> = inks.iter().map(name).collect();
        let entry = |ink: &PlateInk| format!("{} {}", name(ink), self.color_space(std::slice::from_ref(ink)));
        let colorants = inks.iter().map(entry).collect::<Vec<_>>().join(" ");
        self.add(format!("[/DeviceN [{}] {fallback} << /Colorants << {colorants} >> >>]", names.join(" ")))
    }

    /// The alternate colour space and tint transform, by which a device without these inks shows them.
    ///
    /// The function is sampled at the solids only. Interpolating between them is the colour model.
    fn fallback(&mut self, inks: &[PlateInk]) -> String {
        let (space, channels, samples) = match inks.iter().map(PlateInk::process_index).collect::<Option<Vec<_>>>() {
            Some(channels) => {
                let cmyk = solids(inks.len()).flat_map(|levels| {
                    let mut cmyk = [0; 4];
                    levels.zip(&channels).for_each(|(level, &channel)| cmyk[channel] = level);
                    cmyk
                });
                ("/DeviceCMYK", 4, hex(cmyk))
            }
            None => ("/DeviceRGB", 3, hex(palette([255; 3], inks).into_flattened())),
        };
        let function = self.add(format!(
            "<< /FunctionType 0 /Domain [{}] /Range [{}] /Size [{}] /BitsPerSample 8 /Filter /ASCIIHexDecode \
             /Length {} >>\nstream\n{samples}>\nendstream",
            "0 1 ".repeat(inks.len()),
            "0 1 ".repeat(channels),
            "2 ".repeat(inks.len()),
            samples.len() + 1,
        ));
        format!("{space} {function}")
    }
}

impl PlateWriter for Pdf {
    fn rows(&mut self, out: &mut dyn Write, plates: &Plates) -> io::Result<()> {
        let (rows, width, inks) = (plates.rows(), plates.width as usize, plates.inks);
        let data = match plates.depth {
            depth if inks == 1 || self.only.is_some() => self.zlib.rows(rows, depth.bytes(plates.width), |y, row| {
                row.copy_from_slice(&plates.row(y, self.only.unwrap_or(0))[..row.len()]);
            }),
            BitDepth::Screened => self.zlib.rows(rows, width, |y, row| plates.combinations(y, row)),
            BitDepth::Grey => self.zlib.rows(rows, width * inks, |y, row| {
                for ink in 0..inks {
                    row[ink..].iter_mut().step_by(inks).zip(plates.row(y, ink)).for_each(|(out, level)| *out = *level);
                }
            }),
        }?;
        self.write_image(out, &data)
    }

    fn next_page(
        &mut self,
        out: &mut dyn Write,
        layout: &PageLayout,
        depth: BitDepth,
        inks: &[PlateInk],
    ) -> io::Result<()> {
        self.end_image(out)?;
        let process = PlateInk::process();
        self.add_page(layout, depth, if self.only.is_some() { &process[3..] } else { inks });
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.end_image(out)?;
        let direction = if self.is_right_to_left { " /ViewerPreferences << /Direction /R2L >>" } else { "" };
        self.objects[CATALOG - 1] = format!("<< /Type /Catalog /Pages {PAGES} 0 R{direction} >>");
        self.objects[PAGES - 1] =
            format!("<< /Type /Pages /Kids [{}] /Count {} >>", self.pages.join(" "), self.pages.len());
        self.objects[INFO - 1] = "<< /Producer (inkband) /Trapped /False >>".into();
        let (start, count) = (self.written, self.objects.len() + 1);
        let (mut text, mut table) = (String::new(), String::new());
        for (number, object) in (1..).zip(&self.objects) {
            let image = self.images.get(&number).copied();
            table += &format!("{:010} 00000 n \n", image.unwrap_or(start + text.len()));
            if image.is_none() {
                text += &format!("{number} 0 obj\n{object}\nendobj\n");
            }
        }
        let table_at = start + text.len();
        text += &format!(
            "xref\n0 {count}\n0000000000 65535 f \n{table}trailer\n\
             << /Size {count} /Root {CATALOG} 0 R /Info {INFO} 0 R >>\nstartxref\n{table_at}\n%%EOF\n"
        );
        out.write_all(text.as_bytes())
    }
}

/// An ink's name as a PDF name, in which anything but letters and digits is escaped.
fn name(ink: &PlateInk) -> String {
    let text = ink.separation();
    let escape = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("#{byte:02X}") };
    ["/".into()].into_iter().chain(text.bytes().map(escape)).collect()
}

fn hex(bytes: impl IntoIterator<Item = u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02x}")).collect()
}
