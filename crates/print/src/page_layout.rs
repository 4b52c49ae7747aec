//! Where the page, its bleed and its crop marks lie, in pixels.

const MM_PER_INCH: f64 = 25.4;
/// In millimetres. Marks keep this far from the trim, or the bleed if that is more, so that none is left on the page.
const MARK_GAP: f64 = 3.0;
const MARK_LENGTH: f64 = 5.0;
const MARK_WIDTH: f64 = 0.1;
const BEYOND_MARKS: f64 = 2.0;

/// Upright, in millimetres. The B sizes are Japan's (JIS P 0138), on which manga is drawn and printed.
const PAGES: [(&str, [f64; 2]); 16] = [
    ("a0", [841.0, 1189.0]),
    ("a1", [594.0, 841.0]),
    ("a2", [420.0, 594.0]),
    ("a3", [297.0, 420.0]),
    ("a4", [210.0, 297.0]),
    ("a5", [148.0, 210.0]),
    ("a6", [105.0, 148.0]),
    ("b3", [364.0, 515.0]),
    ("b4", [257.0, 364.0]),
    ("b5", [182.0, 257.0]),
    ("b6", [128.0, 182.0]),
    ("letter", [215.9, 279.4]),
    ("legal", [215.9, 355.6]),
    ("tabloid", [279.4, 431.8]),
    ("us-comic", [168.275, 260.35]),
    ("postcard", [100.0, 148.0]),
];

/// Each with its millimetres.
const UNITS: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("in", MM_PER_INCH), ("pt", MM_PER_INCH / 72.0)];

/// The names that [`parse_page`] knows.
pub fn page_names() -> impl Iterator<Item = &'static str> {
    PAGES.into_iter().map(|(name, _)| name)
}

/// A page's width and height in millimetres, from its name or from a size such as `120x80mm`. Letter case does not
/// matter.
pub fn parse_page(text: &str) -> Result<[f64; 2], String> {
    let sized = || {
        let (width, height) = text.split_once(['x', 'X', '×'])?;
        let ((width, own_unit), (height, unit)) = (parse_length(width)?, parse_length(height)?);
        Some([width * own_unit.or(unit)?, height * unit?])
    };
    let name = text.trim();
    let named = || PAGES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, size)| size);
    sized().or_else(named).ok_or_else(|| {
        let names = page_names().collect::<Vec<_>>().join(", ");
        format!("there is no page `{name}`; give a size with its unit, as in 120x80mm, or one of {names}")
    })
}

/// A number, and the millimetres of its unit if it has one.
pub fn parse_length(text: &str) -> Option<(f64, Option<f64>)> {
    let text = text.trim().to_ascii_lowercase();
    let unit = UNITS.into_iter().find_map(|(name, size)| Some((text.strip_suffix(name)?, Some(size))));
    let (number, unit) = unit.unwrap_or((&text, None));
    Some((number.trim().parse().ok()?, unit))
}

/// A rectangle, in pixels from the file's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left column and the top row.
    pub at: [u32; 2],
    /// Columns and rows.
    pub size: [u32; 2],
}

/// The layout of a print file: the trimmed page, the bleed round it, and a margin for crop marks round that.
#[derive(Clone, Debug, PartialEq)]
pub struct PageLayout {
    /// Pixels an inch.
    pub dpi: u32,
    /// Of the whole.
    pub size: [u32; 2],
    /// The same in millimetres, with the page as it was asked for instead of in whole pixels.
    pub millimetres: [f64; 2],
    /// The page with its bleed, which the picture fills. Its left is a multiple of 8, so it starts on a byte.
    pub art: Rect,
    /// The page as it is cut.
    pub trim: Rect,
    /// The crop marks, solid on every plate.
    pub marks: Vec<Rect>,
}

impl PageLayout {
    /// Lengths are millimetres. Sizes too large for any file saturate.
    pub fn new(page: [f64; 2], bleed: f64, crop_marks: bool, dpi: u32) -> Self {
        let pixels = |mm: f64| ((mm * f64::from(dpi) / MM_PER_INCH).round() as u32).min(1 << 28);
        let (asked, page, bleed) = (page, page.map(pixels), pixels(bleed));
        let (gap, length, width) = (pixels(MARK_GAP).max(bleed), pixels(MARK_LENGTH), pixels(MARK_WIDTH).max(1));
        let margin = if crop_marks { (gap + length + pixels(BEYOND_MARKS) - bleed).next_multiple_of(8) } else { 0 };
        let trim = Rect { at: [margin + bleed; 2], size: page };
        let mut marks = Vec::new();
        for (along, across) in [(0, 1), (1, 0)].into_iter().filter(|_| crop_marks) {
            for start in [trim.at[along] - gap - length, trim.at[along] + page[along] + gap] {
                for edge in [trim.at[across], trim.at[across] + page[across]] {
                    let mut mark = Rect { at: [edge - width / 2; 2], size: [width; 2] };
                    (mark.at[along], mark.size[along]) = (start, length);
                    marks.push(mark);
                }
            }
        }
        let art = Rect { at: [margin; 2], size: page.map(|side| side + 2 * bleed) };
        let millimetres = asked.map(|side| side + f64::from(2 * trim.at[0]) * MM_PER_INCH / f64::from(dpi));
        Self { dpi, size: art.size.map(|side| side + 2 * margin), millimetres, art, trim, marks }
    }

    /// The columns that the marks cover in a row.
    pub fn marked(&self, y: u32) -> impl Iterator<Item = usize> {
        let crossed = self.marks.iter().filter(move |mark| (mark.at[1]..mark.at[1] + mark.size[1]).contains(&y));
        crossed.flat_map(|mark| mark.at[0] as usize..(mark.at[0] + mark.size[0]) as usize)
    }
}
