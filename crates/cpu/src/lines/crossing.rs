//! Decides what line, if any, passes between two neighbouring samples.

use super::walk::{EdgeCut, Endpoint, Side, StopReason};
use crate::shade::texture::alpha_at;
use crate::simd::*;
use glam::{Vec2, Vec3};
use inkband_plan::tolerances::{COPLANAR, FULL_GAP, HARD_GAP, ROUNDING, THINNEST, TOUCHING};
use inkband_plan::{Frame, ISLAND, Ink, LampShape, LineKind, Lines, Link, Pen, RasterPass, alpha_varies};
use std::ops::ControlFlow::{self, Break, Continue};

/// A point on a line. Positions are pixels from the picture's centre.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub at: Vec2,
    pub radius: f32,
    /// Of the surface that the line belongs to, in eye space.
    pub depth: f32,
    /// For a hard (pixel art) line, the centre of the dot that is inked.
    pub dot_centre: Option<Vec2>,
    pub ink: Ink,
    pub kind: LineKind,
    /// Whether its surface changes its width or a fixed ink.
    pub mapped: bool,
    /// The ink as sRGB, once it is known.
    pub color: i32,
    /// The surface that the line belongs to, and a place where it shows.
    pub local_draw: u32,
    pub triangle: u32,
    pub sample: Vec2,
}

pub struct EdgeClassifier<'a> {
    pub frame: &'a Frame<'a>,
    pub pass: RasterPass,
    /// Where a pixel's first sample lies within it.
    pub first: Vec2,
}

fn fades(end: &Endpoint) -> bool {
    end.material.fades && alpha_varies(end.projected.draw, end.material)
}

/// One of a material's pens, and the width that it draws at a place.
#[derive(Clone, Copy)]
struct Nib {
    kind: LineKind,
    width: f32,
}

/// The line that passes between two samples.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    /// The surface that it belongs to, whose pen it has.
    owner: &'a Endpoint<'a>,
    nib: Nib,
    /// It lies this far along that walk.
    side: &'a Side<'a>,
    along: f32,
    is_outline: bool,
}

fn pen(end: &Endpoint, kind: LineKind) -> Option<Nib> {
    Some(Nib { kind, width: end.material.lines.as_ref()?.plain_pens()[kind as usize].as_ref()?.width })
}

fn scaled(nib: Nib, factor: f32) -> Nib {
    Nib { width: nib.width * factor, ..nib }
}

/// The first, if they are equal.
fn wider(a: Nib, b: Nib) -> Nib {
    if b.width > a.width { b } else { a }
}

impl EdgeClassifier<'_> {
    /// Classifies the edge from the near side's walk, unless the far side has to be walked too.
    #[inline(always)]
    pub fn by_near_side<'a, S: Simd>(
        &self,
        simd: S,
        near: &'a Side,
        b: Option<&'a Endpoint>,
    ) -> ControlFlow<Option<Mark<'a>>> {
        let Some(b) = b else {
            return Break(match (near.stops(), self.pass) {
                // Soft decals such as blush and painted shadows have no outline.
                (_, RasterPass::Blended) if fades(&near.end) => None,
                (false, RasterPass::Blended) => None,
                _ => self.outline(simd, near, None, f32::MAX),
            });
        };
        if near.walk.stop == StopReason::Joined {
            return Break(self.seam(near, b));
        }
        let optics = &self.frame.optics;
        // An edge that stands well clear of the other sample is an outline whatever that surface does.
        let depth = optics.depth(near.walk.nearness);
        let clear = (optics.depth(b.nearness) - depth) / optics.pixel_at(depth);
        if near.stops() && self.pass == RasterPass::Opaque && clear > 8.0 + 2.0 * FULL_GAP * self.frame.size[1] as f32 {
            return Break(self.outline(simd, near, Some(b), clear));
        }
        Continue(())
    }

    pub fn by_both_sides<'a, S: Simd>(&self, simd: S, near: &'a Side, far: &'a Side) -> Option<Mark<'a>> {
        let (a, b, optics) = (&near.end, &far.end, &self.frame.optics);
        if far.walk.stop == StopReason::Joined {
            return self.seam(far, a);
        }
        if self.pass == RasterPass::Blended && (fades(a) || fades(b)) {
            return None;
        }

        // How many pixels each side's last point stands in front of the other side's surface.
        let gap = |side: &Side, other: &Side| {
            let depth = optics.depth(side.walk.nearness);
            (optics.depth(other.nearness(1.0 - side.walk.last.along)) - depth) / optics.pixel_at(depth)
        };
        let (near_gap, far_gap) = (gap(near, far), gap(far, near));
        let abut = (near.walk.last.along + far.walk.last.along - 1.0).abs() < 0.05 && near_gap.abs() < TOUCHING;
        if abut && near.walk.stop == StopReason::Open && far.walk.stop == StopReason::Open {
            return self.butt_joint(near, b);
        }
        if self.flush(a, b) {
            return None;
        }
        // A walk that crosses a crease and ends on the other sample has met a duplicate of its triangle.
        for (side, gap, other) in [(near, near_gap, b), (far, far_gap, a)] {
            if side.walk.stop == StopReason::Passed && side.walk.crease.is_some() && gap.abs() < 0.1 * TOUCHING {
                return self.seam(side, other);
            }
        }
        // Where three faces share an edge, one is left with a border, and its line is preferred.
        let standing =
            |side: &Side, gap: f32| gap + if side.walk.stop == StopReason::Open { 2.0 * TOUCHING } else { 0.0 };
        let ends = |side: &Side, gap: f32| {
            if side.stops() {
                gap > -TOUCHING
            } else {
                gap > TOUCHING && alpha_varies(side.end.projected.draw, side.end.material)
            }
        };
        match (ends(near, near_gap), ends(far, far_gap)) {
            (true, false) => self.outline(simd, near, Some(b), near_gap),
            (true, true) if standing(near, near_gap) >= standing(far, far_gap) => {
                self.outline(simd, near, Some(b), near_gap)
            }
            (_, true) => self.outline(simd, far, Some(a), far_gap),
            (false, false) => {
                let crosses = -(near_gap + far_gap) > 0.1 && a.face().dot(b.face()).abs() < COPLANAR;
                let along = near.walk.last.along.min(1.0);
                let start = 1.0 - far.walk.last.along.min(1.0);
                let at = start + (along - start) * far_gap / (near_gap + far_gap);
                crosses.then(|| self.shared(near, b, LineKind::Intersection, at, 1.0)).flatten()
            }
        }
    }

    /// Whether two faces of one draw are coplanar, so that no line belongs between them however they are joined.
    fn flush(&self, a: &Endpoint, b: &Endpoint) -> bool {
        let (optics, geometry) = (&self.frame.optics, a.projected.geometry);
        let corner = |end: &Endpoint| {
            Vec3::from_slice(&geometry.positions[geometry.triangles[end.triangle as usize][0] as usize])
        };
        a.local_draw == b.local_draw && {
            let (face, apart) = (a.face(), a.projected.draw.to_eye.transform_vector3(corner(b) - corner(a)));
            face.dot(b.face()).abs() > 0.9999
                && face.dot(apart).abs() < TOUCHING * optics.pixel_at(optics.depth(a.nearness))
        }
    }

    /// The line where a surface ends, `gap` pixels in front of `behind`.
    #[inline(always)]
    fn outline<'a, S: Simd>(&self, simd: S, side: &'a Side, behind: Option<&Endpoint>, gap: f32) -> Option<Mark<'a>> {
        let (end, cut) = (&side.end, side.walk.last);
        let lines = end.material.lines.as_ref()?;
        let inner = behind.is_some_and(|behind| behind.projected.draw.node == end.projected.draw.node);
        let outline = pen(end, if inner { LineKind::Contour } else { LineKind::Silhouette });
        let mut along = cut.along.clamp(0.0, 1.0);
        let cut_out = alpha_varies(end.projected.draw, end.material) && self.cut_out(simd, side, &mut along);
        let mark = |nib: Nib| Mark { owner: end, nib, side, along, is_outline: true };
        let border = pen(end, LineKind::Border).filter(|_| side.walk.stop == StopReason::Open && !cut_out);
        let swell =
            if lines.swell > 0.0 && side.stops() { 1.0 + lines.swell * self.shade_side(end, &cut) } else { 1.0 };
        let full = border.or(outline).map(|pen| scaled(pen, swell));
        let Some(behind) = behind.filter(|_| !cut_out) else { return full.map(mark) };

        // Where the gap closes, the edge goes on as a crease or an intersection. It thins to that line's width
        // first, so that nothing jumps.
        let island =
            |end: &Endpoint| (end.local_draw, end.projected.geometry.triangles[end.triangle as usize][3] & ISLAND);
        let contact = match pen(end, LineKind::Intersection) {
            Some(pen) if island(end) != island(behind) => Some(pen),
            _ => outline.filter(|_| !inner),
        };
        let crease = pen(end, LineKind::Crease).map(|pen| scaled(pen, self.crease_share(side, lines, &cut)));
        let least = border.or([contact, crease].into_iter().flatten().reduce(wider));
        let full_gap = (FULL_GAP * self.frame.size[1] as f32).max(HARD_GAP * lines.pixels.unwrap_or(0) as f32);
        let full = full.map(|pen| scaled(pen, (gap / full_gap).clamp(0.0, 1.0)));
        let pen = match (full, least) {
            (Some(full), Some(least)) if !inner => Nib { width: wider(full, least).width, ..full },
            (full, least) => full.into_iter().chain(least).reduce(wider)?,
        };
        Some(mark(pen))
    }

    /// Moves `along` back to where the alpha test first fails, and returns whether it does.
    fn cut_out<S: Simd>(&self, simd: S, side: &Side, along: &mut f32) -> bool {
        let end = &side.end;
        let Some(alphas) = self.pass.keeps(end.projected.draw, end.material) else { return false };
        let kept = kept_steps(simd, end, side.step * *along, alphas.start);
        *along *= kept as f32 / LANES as f32;
        kept < LANES as u32
    }

    /// From 0 where the outline faces the first lamp to 1 where it faces away.
    fn shade_side(&self, end: &Endpoint, cut: &EdgeCut) -> f32 {
        let [a, b] = cut.vertices.map(|vertex| Vec3::from_slice(&end.projected.geometry.normals[vertex as usize]));
        let normal = (end.projected.draw.normal_to_eye * a.lerp(b, cut.share)).normalize_or_zero();
        let towards = match self.frame.lamps[0].shape {
            LampShape::Distant(towards) => towards,
            LampShape::Near { position, .. } => position + Vec3::Z * self.frame.optics.focus,
        };
        (0.5 - 0.7 * normal.truncate().dot(towards.truncate().normalize_or_zero())).clamp(0.0, 1.0)
    }

    /// The factor for a crease's width: 0 for chains shorter than the look's detail, and 1 from twice that.
    fn crease_share(&self, side: &Side, lines: &Lines, cut: &EdgeCut) -> f32 {
        if cut.crease == 0 {
            return 0.0;
        }
        let optics = &self.frame.optics;
        let span = Link::crease_span(cut.crease) * side.end.projected.draw.scale;
        let height = optics.pixel_at(optics.depth(side.end.nearness)) * self.frame.size[1] as f32;
        (span / (height * lines.detail).max(1e-20) - 1.0).clamp(0.0, 1.0)
    }

    /// The line on a surface that runs unbroken from one sample to the other.
    #[inline(always)]
    fn seam<'a>(&self, side: &'a Side, other: &'a Endpoint) -> Option<Mark<'a>> {
        let material = side.walk.left.filter(|_| side.end.projected.draw.material != other.projected.draw.material);
        material.and_then(|along| self.shared(side, other, LineKind::Material, along, 1.0)).or_else(|| {
            let cut = side.walk.crease?;
            self.shared(
                side,
                other,
                LineKind::Crease,
                cut.along,
                self.crease_share(side, side.end.material.lines.as_ref()?, &cut),
            )
        })
    }

    /// Two border edges that coincide count as joined.
    fn butt_joint<'a>(&self, side: &'a Side, other: &'a Endpoint) -> Option<Mark<'a>> {
        let (end, along) = (&side.end, side.walk.last.along);
        let differs = end.projected.draw.material != other.projected.draw.material;
        differs.then(|| self.shared(side, other, LineKind::Material, along, 1.0)).flatten().or_else(|| {
            let bent = end.face().dot(other.face()).abs() < end.material.lines.as_ref()?.crease_cosine;
            bent.then(|| self.shared(side, other, LineKind::Crease, along, 1.0)).flatten()
        })
    }

    /// A line between two surfaces is drawn only if both have that kind, and always with the same one's pen.
    #[inline(always)]
    fn shared<'a>(
        &self,
        side: &'a Side,
        other: &'a Endpoint,
        kind: LineKind,
        along: f32,
        share: f32,
    ) -> Option<Mark<'a>> {
        let rank = |end: &Endpoint| (end.local_draw, end.projected.geometry.triangles[end.triangle as usize][3]);
        let (owner, second) = if rank(&side.end) <= rank(other) { (&side.end, other) } else { (other, &side.end) };
        let pen = pen(second, kind).and(pen(owner, kind))?;
        Some(Mark { owner, nib: scaled(pen, share), side, along: along.clamp(0.0, 1.0), is_outline: false })
    }

    /// Where a mark lies, unless it is too thin to draw.
    #[inline(always)]
    pub fn crossing(&self, Mark { owner, nib, side, along, is_outline }: Mark) -> Option<Crossing> {
        let (lines, (at, nearness)) = (owner.material.lines.as_ref()?, side.point(along));
        let radius = lines.radius(self.frame, nib.width, self.frame.optics.depth(owner.nearness));
        let depth = self.frame.optics.depth(nearness);
        let Endpoint { local_draw, triangle, at: sample, .. } = *owner;
        // One dot for each crossing, always on the same side of an outline and else on the nearest pixel, makes a
        // line whose pixels touch at their corners where it steps.
        let dot_centre = lines.pixels.map(|_| {
            let (corner, at) = (sample - self.first, if is_outline { sample + side.step * (0.5 + radius) } else { at });
            corner + (at - corner - radius + ROUNDING).floor() + radius
        });
        let (Pen { ink, kind, .. }, mapped) =
            (lines.pens[nib.kind as usize]?, lines.width_map.is_some() || lines.surface_mix > 0.0);
        let crossing =
            Crossing { at, radius, depth, dot_centre, ink, kind, mapped, color: 0, local_draw, triangle, sample };
        (radius > THINNEST && at.is_finite()).then_some(crossing)
    }
}

/// How many of sixteen points along `way` pass the alpha test before the first that fails.
#[simd]
fn kept_steps<S: Simd>(simd: S, end: &Endpoint, way: Vec2, cutoff: f32) -> u32 {
    let shares = (float(lane_indices(simd)) + 1.0) * (1.0 / LANES as f32);
    let (x, y) = (shares * way.x + end.at.x, shares * way.y + end.at.y);
    alpha_at(simd, end.projected, end.material, I::splat(simd, end.triangle as i32), x, y)
        .simd_ge(cutoff)
        .to_bitmask()
        .trailing_ones()
}
