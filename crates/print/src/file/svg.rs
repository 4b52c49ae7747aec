//! Strokes as SVG at the sheet's true size, with a group for each kind of line. One unit is one of the sheet's pixels.

use super::decimal;
use crate::PageLayout;
use glam::Vec2;
use std::io::{self, BufWriter, Write};

/// A polyline of one width and colour, in the sheet's pixels.
#[derive(Clone, Debug)]
pub struct SvgPath {
    /// Two or more. A closed path ends where it begins.
    pub points: Vec<Vec2>,
    /// Of its stroke.
    pub width: f32,
    /// sRGB.
    pub color: [u8; 3],
    /// The number of its group.
    pub group: usize,
    /// Whether its corners and ends are sharp, and not round.
    pub is_mitred: bool,
}

/// Writes paths. `groups` has a name for each group, of plain letters.
///
/// Inkscape and plotter software take the groups for layers.
pub fn svg(out: &mut dyn Write, layout: &PageLayout, groups: &[&str], paths: &[SvgPath]) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let ([width, height], [wide, high]) = (layout.size, layout.millimetres.map(|side| decimal(side, 3)));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" "#
    )?;
    writeln!(out, r#"width="{wide}mm" height="{high}mm" viewBox="0 0 {width} {height}">"#)?;
    let layer =
        |name: &str| format!(r#"<g id="{name}" inkscape:label="{name}" inkscape:groupmode="layer" fill="none""#);
    // The last kinds are the thinnest, and lie lowest.
    for (kind, name) in groups.iter().enumerate().rev() {
        let mut members = paths.iter().filter(|path| path.group == kind).peekable();
        let Some(usual) = members.peek().map(|path| path.color) else { continue };
        writeln!(out, r#"{} stroke="{}" stroke-linecap="round" stroke-linejoin="round">"#, layer(name), hex(usual))?;
        for &SvgPath { ref points, width, color, is_mitred, .. } in members {
            write!(out, r#"<path stroke-width="{}""#, decimal(width.into(), 2))?;
            if color != usual {
                write!(out, r#" stroke="{}""#, hex(color))?;
            }
            if is_mitred {
                write!(out, r#" stroke-linecap="butt" stroke-linejoin="miter""#)?;
            }
            let closed = points.len() > 3 && points.first() == points.last();
            let places = points[..points.len() - usize::from(closed)]
                .iter()
                .map(|point| point.to_array().map(|along| decimal(along.into(), 1)).join(","));
            writeln!(out, r#" d="M{}{}"/>"#, places.collect::<Vec<_>>().join(" "), if closed { "Z" } else { "" })?;
        }
        writeln!(out, "</g>")?;
    }
    if !layout.marks.is_empty() {
        writeln!(out, r##"{} stroke="#000000">"##, layer("crop-marks"))?;
        for mark in &layout.marks {
            let ([x, y], [wide, high]) = (mark.at.map(f64::from), mark.size.map(f64::from));
            match wide > high {
                true => writeln!(out, r#"<path stroke-width="{high}" d="M{x},{}h{wide}"/>"#, y + high / 2.0),
                false => writeln!(out, r#"<path stroke-width="{wide}" d="M{},{y}v{high}"/>"#, x + wide / 2.0),
            }?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")?;
    out.flush()
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
