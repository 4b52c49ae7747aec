//! Draws the G-buffer that drawn lines are found in.

mod packing;
mod tiles;

pub use tiles::{CELL, ClusterInView, GBuffer, NORMAL_UNIT, SIDE, Tile};

use crate::grouping::{Grouping, set_of};
use crate::raster::bins::{Bins, DrawCluster, ScreenBounds};
use crate::raster::{Block, Footprints, SLOT_SHIFT, STRIDE, SampleLayout, Viewport, VisibilityBuffer};
use crate::shade::BATCH;
use crate::shade::hit::{Hit, ProjectedDraw};
use crate::shade::triangle_set::{TriangleSet, set_up};
use crate::simd::*;
use crate::stats::Phase;
use arrayvec::ArrayVec;
use fearless_simd::i32x4;
use glam::IVec2;
use inkband_plan::{Frame, RasterPass, alpha_varies};
use packing::{colors, normals};
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

/// The tiles of the CPU's G-buffer, which are kept from frame to frame.
#[derive(Default)]
pub struct TileStore {
    tiles: Vec<Option<Box<StoredTile>>>,
    spare: Vec<Box<StoredTile>>,
}

/// See [`Tile`].
struct StoredTile {
    nearness: [f32; SIDE * SIDE],
    slots: [u16; SIDE * SIDE],
    normals: [i32; SIDE * SIDE],
    colors: [i32; SIDE * SIDE],
    farthest: [[f32; SIDE / CELL]; SIDE / CELL],
    triangles: Vec<[u32; 2]>,
    glass: Vec<[f32; 2]>,
}

impl StoredTile {
    // Inlined, its tile would lie on the stack at every level of a parallel loop.
    #[inline(never)]
    fn blank() -> Box<Self> {
        const PIXELS: usize = SIDE * SIDE;
        let (nearness, slots, normals, colors) = ([0.0; PIXELS], [0; PIXELS], [0; PIXELS], [0; PIXELS]);
        let (farthest, triangles, glass) = Default::default();
        Box::new(Self { nearness, slots, normals, colors, farthest, triangles, glass })
    }

    fn view(&self) -> Tile<'_> {
        let Self { nearness, slots, normals, colors, farthest, triangles, glass } = self;
        Tile { nearness, slots, normals, colors, farthest, triangles, glass }
    }
}

pub(crate) fn fill<'a, S: Simd>(simd: S, frame: &Frame, store: &'a mut TileStore) -> GBuffer<'a> {
    thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
    let (TileStore { tiles, spare }, buffer) = (store, GBuffer::new(frame, Vec::new()));
    let (count, item) = (buffer.count, |&ClusterInView { draw, cluster, bounds: [low, high] }: &_| {
        (DrawCluster { draw, cluster, footprint: None }, ScreenBounds { low, high })
    });
    let mut items: Vec<_> = buffer.clusters.iter().map(item).collect();
    let footprints = Footprints::new(&frame.camera, 1.0, &mut items);
    let bins = Bins::new(IVec2::from(frame.axis).as_vec2() / -2.0, SIDE as f32, count, items.iter().copied());

    spare.extend(tiles.drain(..).flatten());
    tiles.resize_with(count.element_product() as usize, || None);
    let (due, spare) = (tiles.par_iter_mut().enumerate().with_max_len(2), Mutex::new(spare));
    due.filter(|&(index, _)| !bins.get(index).is_empty()).for_each(|(index, tile)| {
        let place = IVec2::new(index as i32 % count.x, index as i32 / count.x);
        let viewport = Viewport {
            frame,
            projection: &frame.camera,
            pass: RasterPass::Opaque,
            layout: SampleLayout::depth(),
            corner: place * (2 * SIDE as i32) - IVec2::from(frame.axis),
            side: SIDE,
            peeled: None,
            footprints: Some((&footprints, 1.0)),
        };
        let fresh = || {
            let spare = spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
            spare.unwrap_or_else(StoredTile::blank)
        };
        let items = bins.get(index);
        *tile =
            Phase::Lines.time(|| SCRATCH.with_borrow_mut(|scratch| draw_tile(simd, viewport, items, scratch, fresh)));
    });
    GBuffer { tiles: tiles.iter().map(|tile| tile.as_deref().map(StoredTile::view)).collect(), ..buffer }
}

/// `None` if it shows nothing. `fresh` gives a tile to draw over.
fn draw_tile<S: Simd>(
    simd: S,
    viewport: Viewport,
    items: &[DrawCluster],
    scratch: &mut Scratch,
    fresh: impl FnOnce() -> Box<StoredTile>,
) -> Option<Box<StoredTile>> {
    let frame = viewport.frame;
    let material_of = |draw: u32| &frame.materials[frame.draws[draw as usize].shaded_material as usize];
    let opaque = &mut scratch.opaque;
    opaque.draw(simd, &viewport, items, None);
    let is_blended = |draw: u32| RasterPass::Blended.keeps(&frame.draws[draw as usize], material_of(draw)).is_some();
    let has_glass = items.chunk_by(|a, b| a.draw == b.draw).any(|run| is_blended(run[0].draw));
    if opaque.slots.is_empty() && !has_glass {
        return None;
    }
    let mut stored = fresh();
    let tile = &mut *stored;
    tile.triangles.clear();
    tile.triangles.extend(opaque.slots.iter().map(|slot| [opaque.draws[slot.local_draw as usize], slot.triangle]));
    (tile.normals, tile.colors) = ([0; _], [0; _]);
    if opaque.slots.is_empty() {
        (tile.nearness, tile.farthest) = ([0.0; _], Default::default());
    } else {
        resolve(simd, opaque, &mut scratch.packets, tile);
        shade(simd, &viewport, scratch, tile);
    }

    let Scratch { opaque, layer, .. } = scratch;
    tile.glass.clear();
    if has_glass {
        layer.draw(simd, &Viewport { pass: RasterPass::Blended, ..viewport }, items, Some(&opaque.nearness));
        tile.glass.extend((0..SIDE * SIDE).map(|pixel| {
            let (x, y) = (pixel % SIDE, pixel / SIDE);
            let (block, lane) = (y / 4 * STRIDE + x / 4, y % 4 * 4 + x % 4);
            match layer.nearness[block].0[lane] {
                nearness if nearness > tile.nearness[pixel] => {
                    let draw = layer.draws[layer.slot(layer.ids[block].0[lane]).local_draw as usize];
                    let varies = alpha_varies(&frame.draws[draw as usize], material_of(draw));
                    [nearness, material_of(draw).color.w * if varies { 0.5 } else { 1.0 }]
                }
                _ => [0.0; 2],
            }
        }));
    }
    Some(stored)
}

/// The pixels of one draw in a block of four by four.
struct Packet {
    /// Their slots, and then their places in the [`Grouping`]. Other lanes repeat one.
    triangles: Block<i32>,
    corner: [u8; 2],
    lanes: u16,
}

/// One thread's buffers.
#[derive(Default)]
struct Scratch {
    opaque: VisibilityBuffer,
    layer: VisibilityBuffer,
    /// For each draw in the visibility buffer.
    packets: Vec<Vec<Packet>>,
    grouping: Grouping,
}

/// Writes the tile's nearness and slots, and lists each draw's packets.
#[simd]
fn resolve<S: Simd>(simd: S, buffer: &VisibilityBuffer, packets: &mut Vec<Vec<Packet>>, tile: &mut StoredTile) {
    packets.resize_with(packets.len().max(buffer.draws.len()), Vec::new);
    for block in 0..SIDE * SIDE / LANES {
        let (x, y) = (block % (SIDE / 4) * 4, block / (SIDE / 4) * 4);
        let nearness = &buffer.nearness[y / 4 * STRIDE + x / 4].0;
        let mut left = F::load_array_ref(simd, nearness).simd_gt(0.0);
        let ids = I::load_array_ref(simd, &buffer.ids[y / 4 * STRIDE + x / 4].0);
        let slots = left.select(ids >> SLOT_SHIFT & 0xffff, I::splat(simd, 0));
        while left.any_true() {
            let lead = slots[left.to_bitmask().trailing_zeros() as usize % LANES];
            let local_draw = buffer.slots[lead as usize].local_draw as usize;
            let own = buffer.slots_of(local_draw);
            let lanes = left & slots.simd_ge(own.start as i32) & slots.simd_lt(own.end as i32);
            let triangles = Block(lanes.select(slots, I::splat(simd, lead)).to_array());
            packets[local_draw].push(Packet {
                triangles,
                corner: [x as u8, y as u8],
                lanes: lanes.to_bitmask() as u16,
            });
            left &= !lanes;
        }
        store(&mut tile.nearness, x, y, nearness);
        store(&mut tile.slots, x, y, &slots.to_array().map(|slot| slot as u16));
    }
    for (y, row) in tile.farthest.iter_mut().enumerate() {
        for (x, farthest) in row.iter_mut().enumerate() {
            let mut least = splat(simd, f32::MAX);
            for index in 0..CELL * CELL / LANES {
                let block = (y * CELL / 4 + index / (CELL / 4)) * STRIDE + x * CELL / 4 + index % (CELL / 4);
                least = least.min(F::load_array_ref(simd, &buffer.nearness[block].0));
            }
            *farthest = least.reduce_min();
        }
    }
}

/// Writes the normals and colours of each draw's packets, and clears the lists.
#[simd]
fn shade<S: Simd>(simd: S, viewport: &Viewport, scratch: &mut Scratch, tile: &mut StoredTile) {
    const HALF: f32 = (SIDE / 2) as f32;
    let (Scratch { opaque, packets, grouping, .. }, frame) = (scratch, viewport.frame);
    let (origin, mut sets) = (viewport.corner.as_vec2() / 2.0 + HALF, [TriangleSet::blank(simd); BATCH]);
    let offsets = [float(lane_indices(simd) & 3) + (0.5 - HALF), float(lane_indices(simd) >> 2u32) + (0.5 - HALF)];
    let shown = opaque.draws.iter().enumerate().zip(packets).filter(|(_, packets)| !packets.is_empty());
    for ((local_draw, &draw), packets) in shown {
        let projected = &ProjectedDraw::new(frame.geometry, &frame.draws[draw as usize], &frame.camera.clip);
        let (material, mut last_set) = (&frame.materials[projected.draw.shaded_material as usize], None);
        grouping.begin(opaque, local_draw, packets.len());
        for packet in packets.iter_mut() {
            grouping.place(simd, opaque, &mut packet.triangles);
        }
        for packets in packets.chunks(BATCH) {
            let (mut hits, mut points) = (ArrayVec::<_, BATCH>::new(), [offsets; BATCH]);
            for packet in packets {
                // Sets come in order, so those of a batch do not replace one another.
                let number = set_of(I::load_array_ref(simd, &packet.triangles.0));
                if last_set.replace(number) != Some(number) {
                    set_up(simd, projected, &grouping.sets[number].0, origin, false, &mut sets[number % BATCH]);
                }
            }
            for (packet, point) in packets.iter().zip(&mut points) {
                let places = I::load_array_ref(simd, &packet.triangles.0);
                let at = [offsets[0] + f32::from(packet.corner[0]), offsets[1] + f32::from(packet.corner[1])];
                hits.push(Hit::new(projected, &sets[set_of(places) % BATCH], places, at));
                *point = [at[0] + origin.x, at[1] + origin.y];
            }
            let (normals, colors) =
                (normals(simd, frame, projected, material, (&hits, &points)), colors(simd, projected, material, &hits));
            for ((packet, &normal), &color) in packets.iter().zip(&normals).zip(&colors) {
                add(&mut tile.normals, packet, normal);
                add(&mut tile.colors, packet, color);
            }
        }
        packets.clear();
    }
}

/// Writes a packet's lanes into pixels that are still 0.
#[inline(always)]
fn add<S: Simd>(pixels: &mut [i32; SIDE * SIDE], packet: &Packet, values: I<S>) {
    let (simd, [x, y]) = (values.simd, packet.corner.map(|at| usize::from(at) % SIDE / 4 * 4));
    let values = M::from_bitmask(simd, packet.lanes.into()).select(values, I::splat(simd, 0)).to_array();
    for (row, four) in values.as_chunks::<4>().0.iter().enumerate() {
        let pixels = &mut pixels[(y + row) * SIDE + x..][..4];
        (i32x4::from_slice(simd, pixels) | i32x4::load_array_ref(simd, four)).store_slice(pixels);
    }
}

#[inline(always)]
fn store<T: Copy>(pixels: &mut [T; SIDE * SIDE], x: usize, y: usize, block: &[T; LANES]) {
    for (row, four) in block.as_chunks::<4>().0.iter().enumerate() {
        pixels[(y + row) * SIDE + x..][..4].copy_from_slice(four);
    }
}
