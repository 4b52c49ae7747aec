//! Draws one tile: rasterises its visibility buffers, shades them front to back, and traces its lines.

use crate::data_passes;
use crate::fragments::{self, Fragments};
use crate::lines::LineTracer;
use crate::lines::stroke::Strokes;
use crate::occlusion::OcclusionMap;
use crate::raster::bins::DrawCluster;
use crate::raster::{Block, Footprints, SampleLayout, TILE_SIZE, Viewport, VisibilityBuffer};
use crate::resolve::{self, Accumulator};
use crate::shade::DrawShader;
use crate::shade::hit::ProjectedDraw;
use crate::shadow::{PageCache, ShadowMaps};
use crate::simd::*;
use crate::stats::Phase;
use crate::tile_grid::TileOutput;
use glam::IVec2;
use inkband_plan::{self as plan, Frame, LAYERS, QUEUE_LAYERS, RasterPass};

/// What all tiles of a region share.
pub struct TileContext<'a> {
    pub frame: &'a Frame<'a>,
    pub layout: &'a SampleLayout,
    pub footprints: &'a Footprints,
    pub shadow_maps: &'a ShadowMaps<'a>,
    pub occlusion: Option<&'a OcclusionMap>,
    pub shade_map: Option<&'a plan::ShadeMap>,
    /// The background as a finished pixel.
    pub blank: i32,
    /// Whether strokes are kept as they are found, in pixels from the picture's centre, and not for inking.
    pub exact: bool,
}

/// One thread's buffers, reused from tile to tile.
#[derive(Default)]
pub struct TileScratch {
    opaque: VisibilityBuffer,
    layer: VisibilityBuffer,
    peeled: Vec<Block<f32>>,
    fragments: Vec<Fragments>,
    accumulator: Accumulator,
    tracer: LineTracer,
}

/// Returns the tile's strokes. A tile outside the region, with an empty target, is drawn for those alone.
pub fn draw<S: Simd>(
    simd: S,
    context: &TileContext,
    scratch: &mut TileScratch,
    tile: IVec2,
    items: &[DrawCluster],
    target: &mut TileOutput,
) -> Strokes {
    let (frame, mut strokes) = (context.frame, Strokes::default());
    if items.is_empty() {
        Phase::Pixels.time(|| fill(simd, target, context.blank));
        return strokes;
    }
    let (lined, wanted) =
        (frame.line_reach.is_some(), !target.rows.is_empty() && frame.output.pass != plan::Pass::Lines);
    let corner = tile * (2 * TILE_SIZE as i32) - IVec2::from(frame.axis);
    let side = TILE_SIZE + usize::from(lined);
    let viewport = Viewport {
        frame,
        projection: &frame.camera,
        pass: RasterPass::Opaque,
        layout: context.layout,
        corner,
        side,
        peeled: None,
        footprints: Some((context.footprints, 1.0)),
    };
    let TileScratch { opaque, layer, peeled, fragments, accumulator, tracer } = scratch;
    let shadows = PageCache::new(context.shadow_maps);
    let mut shade = |buffer: &VisibilityBuffer, accumulator: &mut Accumulator| {
        fragments::find(simd, buffer, &frame.optics, fragments);
        if fragments[..buffer.draws.len()].iter().all(Fragments::is_empty) {
            return;
        }
        let shown = buffer.draws.iter().enumerate().zip(&mut *fragments).filter(|(_, fragments)| !fragments.is_empty());
        let mut draws = shown.map(|((local_draw, &draw), fragments)| {
            let draw = &frame.draws[draw as usize];
            let (projected, material) = (
                ProjectedDraw::new(frame.geometry, draw, &frame.camera.clip),
                &frame.materials[draw.shaded_material as usize],
            );
            let (filter, &TileContext { occlusion, shade_map, .. }) = (f32::from(frame.samples > 1), context);
            (
                local_draw,
                DrawShader { frame, projected, material, shadows: &shadows, occlusion, shade_map, filter },
                fragments,
            )
        });
        resolve::add(simd, buffer, &mut draws, corner.as_vec2() / 2.0, accumulator);
    };

    Phase::Raster.time(|| opaque.draw(simd, &viewport, items, None));
    if matches!(frame.output.pass, plan::Pass::Depth | plan::Pass::Id) {
        data_passes::write_depth_or_id(frame, opaque, target);
        return strokes;
    }
    accumulator.transmittance.clear();
    // Later render queues lie over earlier ones, so they come first; within a queue, depth decides.
    let queue_of = |item: &DrawCluster| {
        let draw = &frame.draws[item.draw as usize];
        let material = &frame.materials[draw.shaded_material as usize];
        RasterPass::Blended.keeps(draw, material).map(|_| material.later_queues)
    };
    let runs = || items.chunk_by(|a, b| a.draw == b.draw);
    let queues = runs().filter_map(|run| queue_of(&run[0])).fold(0_u64, |queues, queue| queues | 1 << queue);
    for queue in set_bits(if wanted { queues } else { queues & 1 }) {
        let items: Vec<DrawCluster> =
            runs().filter(|run| queue_of(&run[0]) == Some(queue as u8)).flatten().copied().collect();
        let layers = if queue > 0 { QUEUE_LAYERS } else { LAYERS };
        for depth in 0..if wanted { layers } else { 1 } {
            let viewport =
                Viewport { pass: RasterPass::Blended, peeled: (depth > 0).then_some(&peeled[..]), ..viewport };
            Phase::Raster.time(|| layer.draw(simd, &viewport, &items, Some(&opaque.nearness)));
            if !keep_blended(simd, &mut layer.nearness, &opaque.nearness) {
                break;
            }
            if lined && depth == 0 && queue == 0 {
                Phase::Lines.time(|| tracer.trace(simd, &viewport, layer, context.exact, &mut strokes));
            }
            if wanted {
                accumulator.transmittance.resize(TILE_SIZE * TILE_SIZE, [1.0; 4]);
                Phase::Shade.time(|| shade(layer, accumulator));
            }
            peeled.clone_from(&layer.nearness);
        }
    }
    if lined && !opaque.slots.is_empty() {
        Phase::Lines.time(|| tracer.trace(simd, &viewport, opaque, context.exact, &mut strokes));
    }
    if !wanted || opaque.slots.is_empty() && accumulator.transmittance.is_empty() {
        Phase::Pixels.time(|| fill(simd, target, context.blank));
    } else {
        target.rows.iter().for_each(|row| prefetch(row));
        Phase::Shade.time(|| shade(opaque, accumulator));
        Phase::Pixels.time(|| resolve::finish(simd, accumulator, frame, context.blank, target));
    }
    strokes
}

#[simd]
fn fill<S: Simd>(_: S, target: &mut TileOutput, pixel: i32) {
    if std::mem::replace(&mut target.cleared, true) {
        return;
    }
    for row in &mut target.rows {
        match row.first_chunk_mut::<TILE_SIZE>() {
            // A length that is known makes it a few wide stores.
            Some(whole) => *whole = [pixel.to_le_bytes(); TILE_SIZE],
            None => row.fill(pixel.to_le_bytes()),
        }
    }
}

/// Clears the samples of a peeled layer that still hold the opaque depth. Returns whether any is left.
#[simd]
fn keep_blended<S: Simd>(simd: S, layer: &mut [Block<f32>], opaque: &[Block<f32>]) -> bool {
    let mut any = M::splat(simd, false);
    for (layer, opaque) in layer.iter_mut().zip(opaque) {
        let nearness = F::load_array_ref(simd, &layer.0);
        let blended = nearness.simd_gt(F::load_array_ref(simd, &opaque.0));
        nearness.only(blended).store_array(&mut layer.0);
        any |= blended;
    }
    any.any_true()
}
