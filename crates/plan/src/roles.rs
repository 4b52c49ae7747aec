//! How a surface's role changes its shading and its lines.

use crate::dressing::Role;
use crate::style::linear;
use crate::{AlphaMode, CASTING, CLEAR, Fade, Halo, Hatching, Lighting, LineKind, SOLID, ShadedMaterial, ToneClass};
use glam::Vec3;
use inkband_look::{HeadPart, Style};
use inkband_scene::Filter;

/// `has_figure` is whether the scene shows any, and `is_veiled` whether the surface's texture is largely half clear.
pub(crate) fn apply(shaded: &mut ShadedMaterial, role: Role, style: &Style, has_figure: bool, is_veiled: bool) {
    shaded.role = role;
    if let Some(part) = role.head_part {
        head(shaded, part, style);
    }
    if role.is_crown {
        crown(shaded);
    }
    if shaded.flats.as_ref().is_some_and(|flats| flats.is_grey)
        && shaded.cover == AlphaMode::Blend
        && style.flats.is_none_or(|flats| flats.tone.is_none())
    {
        translucent(shaded, is_veiled && role.head_part.is_none());
    }
    shaded.islands = style.flats.and_then(|flats| crate::Islands::new(shaded, flats.islands));
    if shaded.emission.as_ref().is_some_and(|emission| emission.map.is_none()) {
        shaded.flats.iter_mut().for_each(|flats| flats.has_black = false);
    }
    let Some(depth) = style.depth else { return };
    let [start, end] = depth.range;
    shaded.fade = (depth.fade > 0.0).then(|| Fade {
        color: linear(depth.color),
        amount: depth.fade,
        start,
        gain: 1.0 / (end - start),
    });
    shaded.hatching.iter_mut().filter(|_| role.is_figure).for_each(|hatching| hatching.halo = depth.halo);
    let Some(lines) = shaded.lines.as_mut().filter(|lines| lines.pixels.is_none()) else { return };
    if has_figure && !role.is_figure {
        lines.pens.iter_mut().flatten().for_each(|pen| pen.width *= depth.scenery_lines);
    }
    if let Some(drawn) = lines.drawn.as_mut().filter(|_| role.is_figure && depth.halo > 0.0) {
        let [red, green, blue] = depth.color.0;
        drawn.halo = Some(Halo { width: depth.halo, color: i32::from_le_bytes([red, green, blue, 0]) });
    }
}

/// Leaves that are cut out of a texture are blurred and grown until they join, as a brush would paint them.
fn crown(shaded: &mut ShadedMaterial) {
    const COARSEST: u32 = 128;
    (shaded.receives, shaded.normal_map, shaded.specular, shaded.rim) = (false, None, None, None);
    shaded.highlight = shaded.flats.as_ref().map_or(0.0, |flats| if flats.is_grey { 1.0 } else { 0.0 });
    if let Some(map) = &mut shaded.alpha_map {
        map.first_level += map.levels().iter().take_while(|level| level.width.min(level.height) > COARSEST).count();
        map.magnify = Filter::Linear;
        let cutoff = if let AlphaMode::Mask(cutoff) = shaded.cover { cutoff } else { CASTING * shaded.color.w };
        (shaded.cover, shaded.later_queues) = (AlphaMode::Mask(0.35 * cutoff), 0);
    }
}

/// A tone is printed or it is not. So what fades out is cut where it is half gone, and glass has only its lines.
fn translucent(shaded: &mut ShadedMaterial, is_veiled: bool) {
    if shaded.fades && !is_veiled && shaded.later_queues == 0 && shaded.color.w > CASTING {
        shaded.cover = AlphaMode::Mask(CASTING);
    } else if !shaded.fades && shaded.role.head_part.is_none() && shaded.color.w < SOLID {
        shaded.flats.iter_mut().for_each(|flats| {
            (flats.classes, flats.has_black) = (vec![ToneClass { key: Vec3::ZERO, color: Vec3::ONE }], false)
        });
        (shaded.lighting, shaded.screens, shaded.color.w) =
            (Lighting::Unlit, Vec::new(), shaded.color.w.min(1.2 * CLEAR));
    }
}

fn head(shaded: &mut ShadedMaterial, part: HeadPart, style: &Style) {
    use LineKind::{Border, Contour, Crease, Form, Intersection, Material, Painted, Silhouette};
    (shaded.receives, shaded.normal_map, shaded.specular, shaded.rim) = (false, None, None, None);
    shaded.flats.iter_mut().for_each(|flats| flats.sheen = 0.0);
    if let (Some(faces), HeadPart::Face | HeadPart::Blush) = (style.faces, part) {
        shaded.face_light = faces.turn;
        shaded.screens.retain(|_| faces.screened);
        shaded.hatching.take_if(|_| !faces.screened);
    }
    if let Some(Hatching { style, .. }) = &mut shaded.hatching {
        match part {
            // A face is nearly bare.
            HeadPart::Face | HeadPart::Blush => {
                let [solid, bare] = style.range;
                (style.range, style.layers) = ([solid - 1.5 * (bare - solid), bare - 0.15 * (bare - solid)], 1);
            }
            // Strokes run down a lock, not round it.
            HeadPart::Hair => (style.angle, style.cross) = (style.angle + 90.0, 0.35 * style.cross),
            _ => {}
        }
    }
    // Each kind of line that is kept, and its share of its width.
    let is_named = style.faces.is_some_and(|faces| faces.part.is_some());
    let kept: &[(LineKind, f32)] = match part {
        // A face that the look names may be carved, and have no other eyes or mouth.
        HeadPart::Face if is_named => &[
            (Silhouette, 1.0),
            (Contour, 1.0),
            (Border, 1.0),
            (Intersection, 1.0),
            (Material, 1.0),
            (Form, 1.0),
            (Painted, 1.0),
            (Crease, 0.6),
        ],
        HeadPart::Face => &[(Silhouette, 0.9), (Contour, 0.8), (Intersection, 1.0), (Painted, 1.0)],
        HeadPart::Hair => &[(Silhouette, 0.9), (Contour, 0.7), (Border, 0.9), (Intersection, 0.8), (Material, 1.0)],
        HeadPart::Eyes => &[(Silhouette, 0.3), (Contour, 0.35), (Border, 0.55)],
        HeadPart::Brows | HeadPart::Mouth => &[(Silhouette, 0.4), (Contour, 0.45), (Border, 0.75)],
        HeadPart::Blush => &[],
    };
    if let Some(lines) = &mut shaded.lines {
        for pen in &mut lines.pens {
            let share = pen.and_then(|pen| kept.iter().find(|(kind, _)| *kind == pen.kind));
            let is_soft = lines.pixels.is_none();
            *pen = pen
                .zip(share)
                .map(|(pen, (_, share))| crate::Pen { width: pen.width * if is_soft { *share } else { 1.0 }, ..pen });
        }
    }
    match part {
        // Lids and lips are often only faint painted lines.
        HeadPart::Face => shaded
            .lines
            .iter_mut()
            .flat_map(|lines| &mut lines.drawn)
            .for_each(|drawn| drawn.style.amount = (1.4 * drawn.style.amount).min(1.0)),
        HeadPart::Blush => shaded.casts = false,
        HeadPart::Hair => shaded.highlight = style.faces.map_or(0.0, |faces| faces.highlight),
        HeadPart::Eyes | HeadPart::Brows | HeadPart::Mouth => {
            (shaded.lighting, shaded.casts) = (Lighting::Unlit, false);
            shaded.shading.lift *= f32::from(part == HeadPart::Brows);
            shaded.lifts_brows = part == HeadPart::Brows && style.faces.is_some_and(|faces| faces.brows);
            // Only drawn lines can be left off the highlights of an eye.
            shaded.lines = shaded.lines.take().filter(|lines| lines.drawn.is_some());
        }
    }
}
