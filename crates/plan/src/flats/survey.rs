//! Surveys a model at rest: which flat colours it has, where each lies, and which of them touch. No view, pose or look
//! changes the result, so no tone can jump.

use super::canvas::Canvas;
use super::patches::{PAINTED, Patches, off_black, point_in_triangle};
use super::swatches::{self, Kind, Swatch};
use crate::geometry::Submesh;
use crate::{Geometry, Role, TextureMap};
use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};
use inkband_look::HeadPart;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// How many points are spread over a model to find which swatches touch, and the cells along its longest side.
const CONTACT_POINTS: f32 = 12_000.0;
const CONTACT_CELLS: f32 = 40.0;

/// A submesh, placed once in its model.
pub struct Surface<'a> {
    pub part: &'a Submesh,
    pub role: Role,
    /// What faces up and lies under this height in the model is a floor.
    pub floor: f32,
    /// Whether it is a shell that gives the model an outline. That is black, and counts for nothing.
    pub is_outline: bool,
    pub to_model: Affine3A,
    /// How much it counts: more if it is placed many times, and less if it is translucent.
    pub weight: f32,
    /// The square root of its material's colour.
    pub color: Vec3A,
    /// Its colour texture, with that image's size, and its alpha.
    pub texture: Option<(TextureMap, [u32; 2], Option<TextureMap>)>,
    /// Whether expressions move that texture.
    pub moves: bool,
}

impl Surface<'_> {
    fn kind(&self) -> Kind {
        if self.is_outline { Kind::Strokes } else { Kind::of(self.role) }
    }

    pub(super) fn triangles<'a>(&self, geometry: &'a Geometry) -> impl Iterator<Item = [u32; 3]> + use<'a> {
        let all = &geometry.triangles[self.part.triangles.start as usize..self.part.triangles.end as usize];
        all.iter().map(|&[a, b, c, _]| [a, b, c])
    }

    #[inline]
    pub(super) fn area(&self, geometry: &Geometry, corners: [u32; 3]) -> f32 {
        let [a, b, c] = corners.map(|vertex| self.part.at_rest(geometry, vertex));
        let [first, second] = [b - a, c - a].map(|side| self.to_model.transform_vector3a(side.into()));
        first.cross(second).length() * self.weight * if self.is_outline { 1e-3 } else { 1.0 }
    }

    pub(super) fn whole_area(&self, geometry: &Geometry) -> f32 {
        let all = &geometry.triangles[self.part.triangles.start as usize..self.part.triangles.end as usize];
        let of_some = |some: &[[u32; 4]]| some.iter().map(|&[a, b, c, _]| self.area(geometry, [a, b, c])).sum::<f32>();
        // Summed in order, so that threads do not change the rounding.
        all.par_chunks(1 << 16).map(of_some).collect::<Vec<_>>().into_iter().sum()
    }

    pub(super) fn is_floor(&self, geometry: &Geometry, corners: [u32; 3]) -> bool {
        let [a, b, c] = corners.map(|vertex| self.to_model.transform_point3(self.part.at_rest(geometry, vertex)));
        a.y <= self.floor && (b - a).cross(c - a).normalize_or_zero().y > 0.95
    }

    #[inline]
    pub(super) fn uv(&self, geometry: &Geometry, vertex: u32) -> Vec2 {
        self.part.uv(geometry, vertex, self.texture.as_ref().is_some_and(|(map, ..)| map.second_uvs))
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    pub swatches: Vec<Swatch>,
    /// For each two swatches, how much they touch.
    pub contacts: Vec<Vec<f32>>,
    /// By each submesh's first triangle.
    pub parts: BTreeMap<u32, PartSurvey>,
    /// Each with the swatch of each of its cells; none if nothing is painted on any surface that reads it.
    pub canvases: Vec<(Canvas, Vec<u8>)>,
}

/// Where the swatches lie on a submesh.
#[derive(Debug)]
pub struct PartSurvey {
    /// The swatch of each vertex, which is [`PartSurvey::PAINTED`] where the canvas has it; or one for all vertices.
    pub of_vertex: Vec<u8>,
    /// If any vertex is painted.
    pub canvas: Option<usize>,
    /// The share of the model's area that each swatch has here.
    pub shares: BTreeMap<u8, f32>,
    /// Whether no vertex or cell holds a swatch, so that each pixel takes the nearest to its colour.
    pub is_loose: bool,
    /// Whether its colours are gradients that flat colours would only tear.
    pub is_gradient: bool,
}

impl PartSurvey {
    pub const PAINTED: u8 = u8::MAX;
}

impl Survey {
    /// The swatches of an `earlier` survey are kept, with their shares and contacts.
    pub fn new(geometry: &Geometry, surfaces: &[Surface], earlier: Option<&Self>) -> Self {
        let (canvases, canvas_of) = canvases(geometry, surfaces);
        let patches_of = |(surface, canvas): (&Surface, &Option<usize>)| {
            surface.patches(geometry, canvas.map(|index| &canvases[index].0))
        };
        let patches: Vec<Patches> = surfaces.par_iter().zip(&canvas_of).map(patches_of).collect();
        let painted_on = |index: usize| {
            patches.iter().zip(&canvas_of).filter(move |(_, own)| **own == Some(index)).map(|(patches, _)| patches)
        };
        let regions: Vec<_> = canvases
            .par_iter()
            .enumerate()
            .map(|(index, (canvas, _))| Regions::new(canvas, painted_on(index)))
            .collect();

        let of_surfaces = surfaces
            .iter()
            .zip(&patches)
            .flat_map(|(surface, patches)| patches.sums.iter().map(|&sum| (surface.kind(), sum)));
        let of_canvases =
            canvases.iter().zip(&regions).flat_map(|((_, kind), regions)| regions.sums.iter().map(|&sum| (*kind, sum)));
        let mut swatches = swatches::gather(of_surfaces.chain(of_canvases));
        if let Some(earlier) = earlier {
            swatches = swatches::extended(&earlier.swatches, swatches);
        }
        if swatches.is_empty() {
            return Self::default();
        }
        let of_cells = |((canvas, kind), regions): ((Canvas, Kind), Regions)| {
            // Many regions have nearly one colour.
            let (mut known, steps) = (vec![None; 1 << 17], Vec3A::new(31.0, 63.0, 63.0));
            let nearest = |color: Vec3A| {
                let step = ((color + Vec3A::new(0.0, 0.5, 0.5)) * steps + 0.5).as_ivec3();
                let slot = &mut known[(step.x << 12 | step.y << 6 | step.z) as usize % (1 << 17)];
                *slot.get_or_insert_with(|| swatches::nearest(&swatches, kind, color))
            };
            let cells = regions.swatches(&canvas, nearest);
            (canvas, cells)
        };
        let canvases: Vec<(Canvas, Vec<u8>)> = canvases.into_par_iter().zip(regions).map(of_cells).collect();

        let mut parts = BTreeMap::new();
        for ((surface, patches), canvas) in surfaces.iter().zip(&patches).zip(canvas_of) {
            let cells = canvas.map_or(&[][..], |index| &canvases[index].1);
            parts.insert(
                surface.part.triangles.start,
                part_survey(surface, patches, &swatches, canvas.filter(|_| !cells.is_empty()), cells),
            );
        }
        let gradients: Vec<bool> = canvases.iter().map(|(canvas, cells)| canvas.is_gradient(cells)).collect();
        parts.values_mut().for_each(|part| part.is_gradient |= part.canvas.is_some_and(|canvas| gradients[canvas]));
        let total: f32 = parts.values().flat_map(|part| part.shares.values()).sum();
        parts.values_mut().flat_map(|part| part.shares.values_mut()).for_each(|share| *share /= total);
        for surface in surfaces.iter().filter(|surface| surface.role.head_part == Some(HeadPart::Face)) {
            let shares = &parts[&surface.part.triangles.start].shares;
            let mut on_face: Vec<usize> = shares.keys().map(|&swatch| swatch.into()).collect();
            on_face.sort_by(|&a, &b| shares[&(b as u8)].total_cmp(&shares[&(a as u8)]));
            swatches::unite_skin(&mut swatches, &on_face);
        }
        let mut survey = Self { swatches, contacts: Vec::new(), parts, canvases };
        let count = survey.swatches.len();
        survey.contacts = match earlier {
            None => contacts(&survey.points(geometry, surfaces, total), count),
            Some(earlier) => {
                let contact = |a: usize, b: usize| earlier.contacts.get(a).and_then(|row| row.get(b)).copied();
                (0..count).map(|a| (0..count).map(|b| contact(a, b).unwrap_or(0.0)).collect()).collect()
            }
        };
        survey
    }

    /// The swatch at a point of a submesh's triangle, given by its barycentrics.
    pub fn swatch_at(&self, geometry: &Geometry, part: &Submesh, corners: [u32; 3], weights: Vec3) -> Option<u8> {
        let own = self.parts.get(&part.triangles.start)?;
        let vertex = corners[weights.max_position()] - part.vertices(geometry).start;
        let swatch = *own.of_vertex.get(vertex as usize).or(own.of_vertex.first())?;
        if swatch != PartSurvey::PAINTED {
            return Some(swatch);
        }
        let (canvas, cells) = &self.canvases[own.canvas?];
        let [a, b, c] = corners.map(|vertex| part.uv(geometry, vertex, canvas.reads_second_uvs()));
        Some(cells[canvas.cell(canvas.place(a * weights.x + b * weights.y + c * weights.z))])
    }

    /// Points that are spread evenly over surfaces of that area.
    fn points(&self, geometry: &Geometry, surfaces: &[Surface], area: f32) -> Vec<SurfacePoint> {
        let mut points = Vec::new();
        for surface in surfaces.iter().filter(|_| self.swatches.len() > 1) {
            let mut due = 0.5;
            for corners in surface.triangles(geometry) {
                due += surface.area(geometry, corners) / area * CONTACT_POINTS;
                let here = due.min(CONTACT_POINTS) as u32;
                due -= here as f32;
                for weights in (0..here).map(point_in_triangle) {
                    let [a, b, c] =
                        corners.map(|vertex| surface.to_model.transform_point3(surface.part.at_rest(geometry, vertex)));
                    let at = a * weights.x + b * weights.y + c * weights.z;
                    let swatch = self.swatch_at(geometry, surface.part, corners, weights);
                    points.extend(swatch.map(|swatch| SurfacePoint { at, swatch }));
                }
            }
        }
        points
    }
}

struct SurfacePoint {
    at: Vec3,
    swatch: u8,
}

/// Counts the cells of a grid that each two of so many swatches share.
fn contacts(points: &[SurfacePoint], count: usize) -> Vec<Vec<f32>> {
    let (low, high) = crate::cluster::bounds(points.iter().map(|point| point.at));
    let (scale, mut cells) = (CONTACT_CELLS / (high - low).max_element(), HashMap::<[i32; 3], u64>::new());
    for (index, point) in points.iter().enumerate() {
        // Every other point is in a second grid, half a cell off, so that no border can fall between the cells of both.
        let offset = (index % 2) as f32 * (CONTACT_CELLS + 2.5);
        *cells.entry(((point.at - low) * scale + offset).as_ivec3().to_array()).or_default() |= 1 << point.swatch;
    }
    let mut contacts = vec![vec![0.0; count]; count];
    for bits in cells.into_values().filter(|bits| bits.count_ones() > 1) {
        let present = || (0..count).filter(move |swatch| bits >> swatch & 1 == 1);
        present()
            .flat_map(|a| present().map(move |b| (a, b)))
            .filter(|(a, b)| a != b)
            .for_each(|(a, b)| contacts[a][b] += 1.0);
    }
    contacts
}

/// One canvas for each texture, factor and kind of swatch, and the index of each surface's.
fn canvases(geometry: &Geometry, surfaces: &[Surface]) -> (Vec<(Canvas, Kind)>, Vec<Option<usize>>) {
    let (mut wanted, mut known) = (Vec::new(), HashMap::new());
    let mut index_of = |surface: &Surface| {
        let ((map, size, alpha), factor) = (surface.texture.clone()?, surface.factor(geometry));
        let kind = surface.kind();
        let numbers = [factor.to_array().as_slice(), &map.transform.to_cols_array()].concat();
        let bits: Vec<u32> = numbers.into_iter().map(f32::to_bits).collect();
        let key = (
            Arc::as_ptr(&map.texture),
            bits,
            map.wrap.map(|wrap| wrap as u8),
            map.second_uvs,
            alpha.is_some(),
            kind as u8,
        );
        Some(*known.entry(key).or_insert_with(|| {
            wanted.push((map, size, alpha, factor, kind));
            wanted.len() - 1
        }))
    };
    let canvas_of = surfaces.iter().map(&mut index_of).collect();
    let canvas = |(map, size, alpha, factor, kind): (TextureMap, _, Option<TextureMap>, _, Kind)| {
        (Canvas::new(&map, alpha.as_ref(), size, factor, kind >= Kind::Eyes), kind)
    };
    (wanted.into_par_iter().map(canvas).collect(), canvas_of)
}

/// The regions of a canvas.
#[derive(Default)]
struct Regions {
    /// For each cell, the first of its region.
    firsts: Vec<u32>,
    /// At each region's first cell, its colour times its area on the model, and that area.
    sums: Vec<Vec4>,
}

impl Regions {
    fn new<'a>(canvas: &Canvas, patches: impl Iterator<Item = &'a Patches> + Clone) -> Self {
        let mut cells = patches.flat_map(|patches| &patches.cells).peekable();
        if cells.peek().is_none() {
            return Self::default();
        }
        let (firsts, mut sums) = (canvas.regions(), vec![Vec4::ZERO; canvas.colors.len()]);
        let mut floors = BTreeMap::<u32, f32>::new();
        for &(cell, area, is_floor) in cells {
            if is_floor {
                *floors.entry(firsts[cell as usize]).or_default() += area;
            }
            sums[firsts[cell as usize] as usize] += canvas.colors[cell as usize].extend(1.0) * area;
        }
        floors.into_iter().for_each(|(first, floor)| sums[first as usize] = off_black(sums[first as usize], floor));
        Self { firsts, sums }
    }

    /// The swatch of each cell. A region that no point fell on goes by the mean of its cells.
    fn swatches(mut self, canvas: &Canvas, mut nearest: impl FnMut(Vec3A) -> u8) -> Vec<u8> {
        let is_unmet: Vec<bool> = self.sums.iter().map(|sum| sum.w <= 0.0).collect();
        for (&first, color) in self.firsts.iter().zip(&canvas.colors).filter(|(first, _)| is_unmet[**first as usize]) {
            self.sums[first as usize] += color.extend(1.0);
        }
        let mut swatches: Vec<u8> = Vec::with_capacity(self.firsts.len());
        for (cell, &first) in self.firsts.iter().enumerate() {
            let sum = self.sums[cell];
            swatches.push(if first as usize == cell {
                nearest(Vec3A::from_vec4(sum / sum.w))
            } else {
                swatches[first as usize]
            });
        }
        swatches
    }
}

fn part_survey(
    surface: &Surface,
    patches: &Patches,
    swatches: &[Swatch],
    canvas: Option<usize>,
    cells: &[u8],
) -> PartSurvey {
    let of_patch = |sum: &Vec4| swatches::nearest(swatches, surface.kind(), Vec3A::from_vec4(sum / sum.w));
    let of_patch: Vec<u8> = patches.sums.iter().map(of_patch).collect();
    let (mut shares, painted) =
        (BTreeMap::new(), patches.cells.iter().map(|&(cell, area, _)| (cells[cell as usize], area)));
    for (swatch, area) in of_patch
        .iter()
        .zip(&patches.sums)
        .map(|(&swatch, sum)| (swatch, sum.w))
        .chain(painted)
        .filter(|own| own.1 > 0.0)
    {
        *shares.entry(swatch).or_default() += area;
    }
    // Without a canvas, a painted piece is wholly cut away by its alpha.
    let otherwise = if canvas.is_some() { PartSurvey::PAINTED } else { 0 };
    let swatch = |&patch: &u32| if patch == PAINTED { otherwise } else { of_patch[patch as usize] };
    let mut of_vertex: Vec<u8> = patches.of_vertex.iter().map(swatch).collect();
    if of_vertex.windows(2).all(|pair| pair[0] == pair[1]) {
        of_vertex = vec![*of_vertex.first().or(of_patch.first()).unwrap_or(&otherwise)];
    }
    // Leaves that are mostly of one colour are all of it.
    let whole: f32 = shares.values().sum();
    if let Some((&main, _)) = shares.iter().find(|&(_, &area)| surface.role.is_crown && area > 0.7 * whole) {
        (of_vertex, shares) = (vec![main], BTreeMap::from([(main, whole)]));
    }
    let canvas = canvas.filter(|_| of_vertex.contains(&PartSurvey::PAINTED));
    PartSurvey { of_vertex, canvas, shares, is_loose: patches.is_loose, is_gradient: patches.is_gradient }
}
