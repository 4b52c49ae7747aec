//! The reference picture: the frame at the one resolution where its lines are found, with a margin, and what each of
//! its pixels shows. Positions are pixels from its top left corner.

use crate::line::Site;
use crate::resized::Resized;
use glam::{IVec2, Vec2, Vec3A};
use inkband_cpu::gbuffer::{GBuffer, NORMAL_UNIT, SIDE, Tile, TileStore};
use inkband_plan::*;

pub struct Reference<'a> {
    /// The frame that is drawn.
    pub output: &'a Frame<'a>,
    /// The same at this resolution, with the materials that the buffer shows.
    pub frame: Frame<'a>,
    pub buffer: GBuffer<'a>,
    pub cpu: &'a inkband_cpu::Renderer,
    /// Where the camera's axis is.
    pub centre: Vec2,
    /// Its pixels for each of the output's.
    pub scale: f32,
    /// Its pixels for each unit of a stroke style's lengths.
    pub unit: f32,
}

/// A pixel that shows a surface.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    tile: &'a Tile<'a>,
    index: usize,
}

impl<'a> Sample<'a> {
    /// `None` for the background.
    #[inline]
    pub fn of(tile: &'a Tile<'a>, index: usize) -> Option<Self> {
        (tile.nearness[index] > 0.0).then_some(Self { tile, index })
    }

    #[inline]
    pub fn nearness(self) -> f32 {
        self.tile.nearness[self.index]
    }

    /// Its draw and its triangle.
    #[inline]
    pub fn triangle(self) -> [u32; 2] {
        self.tile.triangles[usize::from(self.tile.slots[self.index])]
    }

    #[inline]
    pub fn normal(self) -> Vec3A {
        let field = |axis: usize| normal_field(self.tile.normals[self.index], axis) as f32;
        Vec3A::new(field(0), field(1), field(2)) * (1.0 / NORMAL_UNIT)
    }

    /// The square root of the base colour.
    #[inline]
    pub fn color(self) -> Vec3A {
        let field = |channel: usize| color_field(self.tile.colors[self.index], channel) as f32;
        Vec3A::new(field(0), field(1), field(2)) * (1.0 / 255.0)
    }

    /// From 0 to 1, how near it is to a sharp edge of its surface's alpha.
    #[inline]
    pub fn cut(self) -> f32 {
        color_field(self.tile.colors[self.index], 3) as f32 * (1.0 / 255.0)
    }
}

/// One component of a packed normal, in [`NORMAL_UNIT`]s.
#[inline(always)]
pub fn normal_field(packed: i32, axis: usize) -> i32 {
    packed << (22 - 10 * axis) >> 22
}

/// One byte of [`Tile::colors`].
#[inline(always)]
pub fn color_field(packed: i32, channel: usize) -> i32 {
    packed >> (8 * channel) & 255
}

/// Where a pixel's ray meets the plane of a triangle.
#[derive(Clone, Copy)]
pub struct PlaneHit {
    pub depth: f32,
    pub site: Site,
}

impl PlaneHit {
    #[inline]
    pub fn is_inside(&self) -> bool {
        self.site.weights.min_element() > 0.0 && self.site.weights.element_sum() < 1.0
    }
}

impl<'a> Reference<'a> {
    /// `buffer` shows the resized frame.
    pub fn new(
        output: &'a Frame<'a>,
        resized: Resized<'a>,
        cpu: &'a inkband_cpu::Renderer,
        buffer: GBuffer<'a>,
    ) -> Self {
        let Resized { frame, scale, unit } = resized;
        Self { output, centre: IVec2::from(frame.axis).as_vec2() / 2.0, frame, buffer, cpu, scale, unit }
    }

    /// Draws it on the CPU.
    pub fn drawn(
        output: &'a Frame<'a>,
        resized: Resized<'a>,
        cpu: &'a inkband_cpu::Renderer,
        store: &'a mut TileStore,
    ) -> Self {
        let buffer = cpu.gbuffer(&resized.frame, store);
        Self::new(output, resized, cpu, buffer)
    }

    #[inline]
    pub fn draw(&self, draw: u32) -> &Draw {
        &self.frame.draws[draw as usize]
    }

    #[inline]
    pub fn material(&self, draw: u32) -> &ShadedMaterial {
        &self.frame.materials[self.draw(draw).shaded_material as usize]
    }

    /// A draw's lines, if they are drawn ones.
    #[inline]
    pub fn lines(&self, draw: u32) -> Option<(&Lines, &StrokeStyle)> {
        let lines = self.material(draw).lines.as_ref()?;
        Some((lines, &lines.drawn.as_ref()?.style))
    }

    /// The radius of a kind of line on a draw, at a depth; 0 if it has none.
    #[inline]
    pub fn radius(&self, draw: u32, kind: LineKind, depth: f32) -> f32 {
        let Some((lines, _)) = self.lines(draw) else { return 0.0 };
        lines.pens[kind as usize].map_or(0.0, |pen| lines.radius(self.output, pen.width, depth) * self.scale)
    }

    /// Whether a draw's alpha may cut it.
    #[inline]
    pub fn is_cut_out(&self, draw: u32) -> bool {
        let material = self.material(draw);
        material.cover != AlphaMode::Blend && alpha_varies(self.draw(draw), material)
    }

    /// Equal for triangles that share their vertices, which a hard edge or a seam of the texture parts.
    #[inline]
    pub fn island(&self, sample: Sample) -> [u32; 2] {
        let [draw, triangle] = sample.triangle();
        [draw, self.frame.geometry.triangles[triangle as usize][3] & ISLAND]
    }

    /// Equal for the triangles of one connected part of one node.
    #[inline]
    pub fn part(&self, [draw, triangle]: [u32; 2]) -> [u32; 2] {
        [self.draw(draw).node, self.frame.geometry.component_of[triangle as usize]]
    }

    /// The component that a triangle is in, and its size in pixels at a depth.
    #[inline]
    pub fn component(&self, [draw, triangle]: [u32; 2], depth: f32) -> (Component, f32) {
        let geometry = self.frame.geometry;
        let component = geometry.components[geometry.component_of[triangle as usize] as usize];
        (component, component.size * self.draw(draw).scale / self.pixel(depth))
    }

    /// The side of a pixel at a depth.
    #[inline]
    pub fn pixel(&self, depth: f32) -> f32 {
        self.frame.optics.pixel_at(depth)
    }

    #[inline]
    pub fn depth(&self, sample: Sample) -> f32 {
        self.frame.optics.depth(sample.nearness())
    }

    #[inline]
    pub fn tile(&self, place: IVec2) -> Option<&Tile<'a>> {
        let count = self.buffer.count;
        let is_within = place.as_uvec2().cmplt(count.as_uvec2()).all();
        is_within.then(|| self.buffer.tiles[(place.y * count.x + place.x) as usize].as_ref()).flatten()
    }

    #[inline]
    fn locate(&self, pixel: IVec2) -> Option<Sample<'_>> {
        let within = (pixel & (SIDE as i32 - 1)).as_uvec2();
        Some(Sample { tile: self.tile(pixel >> SIDE.ilog2())?, index: within.y as usize * SIDE + within.x as usize })
    }

    /// `None` for the background.
    #[inline]
    pub fn sample(&self, pixel: IVec2) -> Option<Sample<'_>> {
        self.locate(pixel).filter(|sample| sample.nearness() > 0.0)
    }

    /// Of the pixel that a point lies in.
    #[inline]
    pub fn sample_at(&self, at: Vec2) -> Option<Sample<'_>> {
        self.sample(floor(at))
    }

    /// The four pixels whose centres lie round a point.
    #[inline(always)]
    pub fn samples_round(&self, at: Vec2) -> [Option<Sample<'_>>; 4] {
        let first = floor(at - 0.5);
        if (first & (SIDE as i32 - 1)).max_element() < SIDE as i32 - 1 {
            let Some(Sample { tile, index }) = self.locate(first) else { return [None; 4] };
            let sample = |offset: usize| Sample::of(tile, index + offset);
            return [sample(0), sample(1), sample(SIDE), sample(SIDE + 1)];
        }
        [self.sample(first), self.sample(first + IVec2::X), self.sample(first + IVec2::Y), self.sample(first + 1)]
    }

    /// The depth and the alpha of the nearest blended surface at a point.
    #[inline]
    pub fn glass(&self, at: Vec2) -> Option<(f32, f32)> {
        let Sample { tile, index } = self.locate(floor(at))?;
        let &[nearness, alpha] = tile.glass.get(index)?;
        (nearness > 0.0).then(|| (self.frame.optics.depth(nearness), alpha))
    }

    /// A triangle's corners in eye space.
    #[inline]
    pub fn corners(&self, [draw, triangle]: [u32; 2]) -> [Vec3A; 3] {
        let (geometry, to_eye) = (self.frame.geometry, &self.draw(draw).to_eye);
        let [a, b, c, _] = geometry.triangles[triangle as usize];
        let corner = |vertex: u32| to_eye.transform_point3a(geometry.position(vertex));
        [corner(a), corner(b), corner(c)]
    }

    /// A triangle's unit normal in eye space, by its winding.
    #[inline]
    pub fn face(&self, triangle: [u32; 2]) -> Vec3A {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// Möller and Trumbore's intersection, with the ray through a point of the picture.
    #[inline]
    pub fn cast(&self, [draw, triangle]: [u32; 2], at: Vec2) -> PlaneHit {
        let ([a, b, c], optics) = (self.corners([draw, triangle]), &self.frame.optics);
        let across = Vec3A::new(at.x - self.centre.x, self.centre.y - at.y, 0.0) * optics.pixel;
        let (origin, way) = if optics.perspective { (-a, across - Vec3A::Z) } else { (across - a, Vec3A::NEG_Z) };
        let (p, q) = (way.cross(c - a), origin.cross(b - a));
        let inverse = 1.0 / (b - a).dot(p);
        let weights = Vec2::new(origin.dot(p), way.dot(q)) * inverse;
        PlaneHit { depth: (c - a).dot(q) * inverse, site: Site { draw, triangle, weights } }
    }

    /// The site that a sample shows, near a point.
    pub fn site(&self, sample: Sample, at: Vec2) -> Site {
        let site = self.cast(sample.triangle(), at).site;
        let weights = if site.weights.is_finite() { site.weights.max(Vec2::ZERO) } else { Vec2::ZERO };
        Site { weights: weights / weights.element_sum().max(1.0), ..site }
    }
}

/// For coordinates of a picture. `f32::floor` is a call to the C library on the baseline of x86-64.
#[inline]
pub fn floor(at: Vec2) -> IVec2 {
    // Adding this leaves the number, rounded, in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let whole = |along: f32| (along - 0.499_99 + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32;
    IVec2::new(whole(at.x), whole(at.y))
}
