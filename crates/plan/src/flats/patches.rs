//! Cuts a surface into patches of one colour each.
//!
//! A piece of mesh on which nothing is painted, as those that read a palette of gradients are, is one patch. A painted
//! piece takes the regions of its texture, and one with vertex colours those of its vertices.

use super::canvas::Canvas;
use super::color::{differences, opponent, root_of_linear};
use super::regions;
use super::survey::Surface;
use crate::Geometry;
use glam::{Vec2, Vec3, Vec3A, Vec4};
use inkband_scene::{DisjointSets, position_hash};
use std::collections::HashMap;

/// A textured surface of more triangles than this is taken to be painted throughout.
const DENSE: usize = 60_000;
/// About the most points that are read of a surface's texture, beside one for each triangle.
const POINTS: f32 = 30_000.0;

/// As the square root of linear light.
const DARKEST_FLOOR: f32 = 0.3;

/// In place of a vertex's patch: it takes its texture's.
pub const PAINTED: u32 = u32::MAX;

#[derive(Default)]
pub struct Patches {
    /// Each one's colour times its area, and its area.
    pub sums: Vec<Vec4>,
    /// The patch of each vertex; empty if all have the first or, without any patch, the texture's.
    pub of_vertex: Vec<u32>,
    /// Cells of the texture that are painted on the surface, the area of each, and whether that is floor.
    pub cells: Vec<(u32, f32, bool)>,
    /// Whether the patches have no places, so that each pixel has to find its own swatch.
    pub is_loose: bool,
    /// Whether vertex colours run from patch to patch over much of the surface.
    pub is_gradient: bool,
}

/// A patch's sum, given how much of its area is floor. A floor is never black, since shadows have to show on it.
pub fn off_black(sum: Vec4, floor: f32) -> Vec4 {
    if floor > 0.3 * sum.w { sum.with_x(sum.x.max(DARKEST_FLOOR * sum.w)) } else { sum }
}

/// The barycentrics of points that fill a triangle evenly, by the R2 sequence. The first is its centroid.
#[inline]
pub fn point_in_triangle(index: u32) -> Vec3 {
    let along = |step: u32| (index.wrapping_mul(step).wrapping_add(u32::MAX / 3) >> 8) as f32 / (1 << 24) as f32;
    let (a, b) = (along(0xc13f_a9a9), along(0x91e1_0da5));
    if a + b > 1.0 { Vec3::new(a + b - 1.0, 1.0 - a, 1.0 - b) } else { Vec3::new(1.0 - a - b, a, b) }
}

impl Surface<'_> {
    /// Each vertex's own colour, as its square root.
    fn vertex_roots<'a>(&self, geometry: &'a Geometry) -> Option<impl Iterator<Item = Vec3A> + use<'a>> {
        let offset = self.part.colors?;
        let root = move |vertex: u32| {
            root_of_linear(Vec3::from_slice(&geometry.colors[vertex.wrapping_add(offset) as usize]).min(Vec3::ONE))
        };
        Some(self.part.vertices(geometry).map(root))
    }

    /// The square root of the colour that multiplies its texture, taken as one for all its vertices.
    pub fn factor(&self, geometry: &Geometry) -> Vec3A {
        let count = self.part.vertices(geometry).len().max(1) as f64;
        let mean = |roots| (Iterator::map(roots, Vec3A::as_dvec3).sum::<glam::DVec3>() / count).as_vec3a();
        // In steps, so that surfaces that are nearly alike share a canvas.
        self.color * self.vertex_roots(geometry).map_or(Vec3A::ONE, |roots| (mean(roots) * 64.0).round() / 64.0)
    }

    pub fn patches(&self, geometry: &Geometry, canvas: Option<&Canvas>) -> Patches {
        let own: Vec<Vec3A> = self.vertex_roots(geometry).into_iter().flatten().collect();
        let tinted = || own.iter().map(|&root| opponent(root * self.color));
        match canvas {
            Some(canvas) if has_hues(tinted()) => self.by_both(geometry, canvas, &own),
            Some(canvas) => self.by_texture(geometry, canvas),
            None if !own.is_empty() => self.by_vertices(geometry, &tinted().collect::<Vec<_>>()),
            None => {
                let area = self.whole_area(geometry);
                let floor = self
                    .triangles(geometry)
                    .filter(|&corners| self.color.max_element() < DARKEST_FLOOR && self.is_floor(geometry, corners));
                let floor = floor.map(|corners| self.area(geometry, corners)).sum();
                Patches { sums: vec![off_black(opponent(self.color).extend(1.0) * area, floor)], ..Patches::default() }
            }
        }
    }

    /// Where a texture and vertex colours both matter, neither can hold the patches. Each point that is read is one.
    fn by_both(&self, geometry: &Geometry, canvas: &Canvas, roots: &[Vec3A]) -> Patches {
        let (first, step) = (self.part.vertices(geometry).start, self.part.triangles.len() / 4096 + 1);
        let count = (4096 / self.part.triangles.len().max(1)).max(1) as u32;
        let points = self.triangles(geometry).step_by(step).flat_map(|corners| {
            let area = self.area(geometry, corners) * step as f32 / count as f32;
            (0..count).map(point_in_triangle).map(move |weights| {
                let mixed = |value: &dyn Fn(u32) -> Vec3A| {
                    glam::Mat3A::from_cols(value(corners[0]), value(corners[1]), value(corners[2]))
                        * Vec3A::from(weights)
                };
                let place = mixed(&|vertex| canvas.place(self.uv(geometry, vertex)).extend(0.0).into()).truncate();
                let color =
                    canvas.texel(canvas.cell(place)) * self.color * mixed(&|vertex| roots[(vertex - first) as usize]);
                opponent(color).extend(1.0) * area
            })
        });
        Patches { sums: points.collect(), is_loose: true, ..Patches::default() }
    }

    /// Pairs of vertices, counted from the first, that share a triangle or a position.
    fn neighbours<'a>(&'a self, geometry: &'a Geometry) -> impl Iterator<Item = ([u32; 2], bool)> + 'a {
        let (vertices, mut seen) = (self.part.vertices(geometry), HashMap::new());
        let first = vertices.start;
        let twins = vertices.filter_map(move |vertex| {
            Some(([seen.insert(position_hash(self.part.at_rest(geometry, vertex)), vertex)?, vertex], true))
        });
        let edges = self.triangles(geometry).flat_map(|[a, b, c]| [([a, b], false), ([b, c], false)]);
        edges.chain(twins).map(move |(pair, are_twins)| (pair.map(|vertex| vertex - first), are_twins))
    }

    fn by_vertices(&self, geometry: &Geometry, colors: &[Vec3A]) -> Patches {
        let pairs = self.neighbours(geometry).map(|(pair, _)| pair);
        let mut of_vertex = regions::merge(colors, pairs, (colors.len() as f32 / 4096.0).min(24.0));
        let mut sums = vec![Vec4::ZERO; renumber(&mut of_vertex)];
        let first = self.part.vertices(geometry).start;
        for corners in self.triangles(geometry) {
            let area = self.area(geometry, corners) / 3.0;
            for vertex in corners.map(|vertex| (vertex - first) as usize) {
                sums[of_vertex[vertex] as usize] += colors[vertex].extend(1.0) * area;
            }
        }
        let is_between = |corners: &[u32; 3]| {
            corners
                .iter()
                .any(|vertex| of_vertex[(vertex - first) as usize] != of_vertex[(corners[0] - first) as usize])
        };
        let between: f32 =
            self.triangles(geometry).filter(is_between).map(|corners| self.area(geometry, corners)).sum();
        let is_gradient = between > 0.15 * sums.iter().map(|sum| sum.w).sum::<f32>();
        Patches { sums, of_vertex, is_gradient, ..Patches::default() }
    }

    fn by_texture(&self, geometry: &Geometry, canvas: &Canvas) -> Patches {
        let vertices = self.part.vertices(geometry);
        let first = vertices.start;
        let places: Vec<Vec2> = vertices.map(|vertex| canvas.place(self.uv(geometry, vertex))).collect();
        let (mut sets, is_painted) = (DisjointSets::new(places.len()), self.part.triangles.len() > DENSE || self.moves);
        for (pair, are_twins) in (!is_painted).then(|| self.neighbours(geometry)).into_iter().flatten() {
            let color = |end: usize| canvas.colors[canvas.cell(places[pair[end] as usize])];
            if !are_twins || color(0).distance(color(1)) < 0.04 {
                sets.join(pair[0], pair[1]);
            }
        }
        let mut of_vertex = if is_painted { vec![0; places.len()] } else { sets.into_roots() };
        let mut pieces = vec![Piece::default(); renumber(&mut of_vertex)];

        let places_of = |corners: [u32; 3]| corners.map(|vertex| places[(vertex - first) as usize]);
        let cells_in = |[a, b, c]: [Vec2; 3]| {
            (0.5 * (b - a).perp_dot(c - a).abs() + 0.25 * (a.distance(b) + a.distance(c))).min(POINTS)
        };
        let density =
            (POINTS / self.triangles(geometry).map(|corners| cells_in(places_of(corners))).sum::<f32>()).min(1.0);
        let mut points = Vec::new();
        for corners in self.triangles(geometry).step_by(self.part.triangles.len() / (2 * DENSE) + 1) {
            let ([a, b, c], piece) = (places_of(corners), of_vertex[(corners[0] - first) as usize]);
            let count = (cells_in([a, b, c]) * density) as u32 + 1;
            let area =
                self.area(geometry, corners) * (self.part.triangles.len() / (2 * DENSE) + 1) as f32 / count as f32;
            let is_floor = self.is_floor(geometry, corners);
            for weights in (0..count).map(point_in_triangle) {
                let cell = canvas.cell(a * weights.x + b * weights.y + c * weights.z);
                if canvas.is_opaque(cell) {
                    pieces[piece as usize].add(canvas, cell, area);
                    pieces[piece as usize].floor += area * f32::from(is_floor);
                    points.push((piece, (cell as u32, area, is_floor)));
                }
            }
        }
        let is_plain: Vec<bool> = pieces.iter().map(|piece| !is_painted && piece.is_plain(canvas.is_fine)).collect();
        let cells = points.into_iter().filter(|point| !is_plain[point.0 as usize]).map(|(_, cell)| cell).collect();
        if !is_plain.contains(&true) {
            return Patches { cells, ..Patches::default() };
        }
        of_vertex.iter_mut().filter(|piece| !is_plain[**piece as usize]).for_each(|piece| *piece = PAINTED);
        let sums = pieces
            .iter()
            .zip(is_plain)
            .map(|(piece, is_plain)| off_black(piece.sum, piece.floor) * f32::from(is_plain))
            .collect();
        Patches { sums, of_vertex, cells, ..Patches::default() }
    }
}

/// What has been read of one connected piece's texture.
#[derive(Clone, Default)]
struct Piece {
    sum: Vec4,
    floor: f32,
    points: u32,
    marked: u32,
    /// The first colour, and the most that any other differs from it in lightness and in tinge.
    first: Option<Vec3A>,
    range: Vec2,
}

impl Piece {
    #[inline]
    fn add(&mut self, canvas: &Canvas, cell: usize, area: f32) {
        let color = canvas.colors[cell];
        self.sum += color.extend(1.0) * area.max(1e-20);
        (self.points, self.marked) = (self.points + 1, self.marked + u32::from(canvas.is_marked(cell)));
        self.range = self.range.max(differences(*self.first.get_or_insert(color), color).into());
    }

    fn is_plain(&self, is_fine: bool) -> bool {
        let is_even = self.range.cmplt(Vec2::new(0.06, 0.02)).all();
        let is_graded = self.marked * 500 <= self.points
            && self.range.cmplt(Vec2::new(if is_fine { 0.2 } else { 0.5 }, 0.16)).all();
        self.points > 0 && (is_even || is_graded)
    }
}

/// Numbers the sets from 0, given the first member of each member's set. Returns how many there are.
fn renumber(roots: &mut [u32]) -> usize {
    let mut count = 0;
    for member in 0..roots.len() {
        let root = roots[member] as usize;
        roots[member] = if root == member { count } else { roots[root] };
        count += u32::from(root == member);
    }
    count as usize
}

/// Whether some colours differ by more than shade would make them.
fn has_hues(colors: impl Iterator<Item = Vec3A> + Clone) -> bool {
    let (sum, count) =
        colors.clone().fold((glam::DVec3::ZERO, 0.0), |(sum, count), color| (sum + color.as_dvec3(), count + 1.0));
    let apart = colors.map(|color| differences(color, (sum / count).as_vec3a()));
    apart.filter(|&(light, hue)| light > 0.45 || hue > 0.06).count() as f64 > 0.02 * count
}
