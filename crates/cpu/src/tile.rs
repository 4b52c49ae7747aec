//! Draws one tile: rasterises its visibility buffers, shades them front to back, and traces its lines.

use crate::data;
use crate::fragments::{self, Fragments};
use crate::lanes::*;
use crate::lines::Tracer;
use crate::lines::stroke::Strokes;
use crate::occlusion::OcclusionMap;
use crate::raster::bins::Item;
use crate::raster::{Block, Canvas, Layout, SIDE, Window};
use crate::resolve::{self, Sums};
use crate::shade::Shader;
use crate::shade::hit::Seen;
use crate::shadow::{Atlas, Shadows};
use crate::stats::Phase;
use crate::tiles::Target;
use glam::IVec2;
use inkband_plan::{self as plan, Frame, LAYERS, QUEUE_LAYERS, RasterPass};

/// What all tiles of a region share.
pub struct Job<'a> {
    pub frame: &'a Frame<'a>,
    pub layout: &'a Layout,
    pub atlas: &'a Atlas<'a>,
    pub occlusion: Option<&'a OcclusionMap>,
    /// The background as a finished pixel.
    pub blank: i32,
    /// Whether strokes are kept as they are found, in pixels from the picture's centre, and not for inking.
    pub exact: bool,
}

/// One thread's buffers, reused from tile to tile.
#[derive(Default)]
pub struct Desk {
    opaque: Canvas,
    layer: Canvas,
    ceiling: Vec<Block<f32>>,
    fragments: Vec<Fragments>,
    sums: Sums,
    tracer: Tracer,
}

/// Returns the tile's strokes. A tile outside the region, with an empty target, is drawn for those alone.
pub fn draw<S: Simd>(simd: S, job: &Job, desk: &mut Desk, tile: IVec2, items: &[Item], target: &mut Target) -> Strokes {
    let (frame, mut strokes) = (job.frame, Strokes::default());
    if items.is_empty() {
        Phase::Pixels.time(|| fill(simd, target, job.blank));
        return strokes;
    }
    let (lined, wanted) =
        (frame.line_reach.is_some(), !target.rows.is_empty() && frame.finish.pass != plan::Pass::Lines);
    let corner = tile * (2 * SIDE as i32) - IVec2::from(frame.axis);
    let side = SIDE + usize::from(lined);
    let window = Window {
        frame,
        projection: &frame.camera,
        pass: RasterPass::Opaque,
        layout: job.layout,
        corner,
        side,
        ceiling: None,
    };
    let Desk { opaque, layer, ceiling, fragments, sums, tracer } = desk;
    let shadows = Shadows::new(job.atlas);
    let mut shade = |canvas: &Canvas, sums: &mut Sums| {
        fragments::find(simd, canvas, &frame.optics, fragments);
        let shown = canvas.draws.iter().zip(&*fragments).filter(|(_, fragments)| !fragments.is_empty());
        let mut draws = shown.map(|(&draw, fragments)| {
            let draw = &frame.draws[draw as usize];
            let (seen, paint) =
                (Seen::new(frame.geometry, draw, &frame.camera.clip), &frame.paints[draw.paint as usize]);
            let filter = f32::from(frame.samples > 1);
            (Shader { frame, seen, paint, shadows: &shadows, occlusion: job.occlusion, filter }, fragments)
        });
        if fragments[..canvas.draws.len()].iter().any(|fragments| !fragments.is_empty()) {
            resolve::add(simd, &mut draws, corner.as_vec2() / 2.0, sums);
        }
    };

    Phase::Raster.time(|| opaque.draw(simd, &window, items, None));
    if matches!(frame.finish.pass, plan::Pass::Depth | plan::Pass::Id) {
        data::label(frame, opaque, target);
        return strokes;
    }
    sums.through.clear();
    // Later render queues lie over earlier ones, so they come first; within a queue, depth decides.
    let queue_of = |item: &Item| {
        let draw = &frame.draws[item.draw as usize];
        let paint = &frame.paints[draw.paint as usize];
        RasterPass::Blended.keeps(draw, paint).map(|_| paint.later_queues)
    };
    let runs = || items.chunk_by(|a, b| a.draw == b.draw);
    let queues = runs().filter_map(|run| queue_of(&run[0])).fold(0_u64, |queues, queue| queues | 1 << queue);
    for queue in set_bits(if wanted { queues } else { queues & 1 }) {
        let items: Vec<Item> = runs().filter(|run| queue_of(&run[0]) == Some(queue as u8)).flatten().copied().collect();
        let layers = if queue > 0 { QUEUE_LAYERS } else { LAYERS };
        for depth in 0..if wanted { layers } else { 1 } {
            let window = Window { pass: RasterPass::Blended, ceiling: (depth > 0).then_some(&ceiling[..]), ..window };
            Phase::Raster.time(|| layer.draw(simd, &window, &items, Some(&opaque.nearness)));
            if !keep_blended(simd, &mut layer.nearness, &opaque.nearness) {
                break;
            }
            if lined && depth == 0 && queue == 0 {
                Phase::Lines.time(|| tracer.trace(simd, &window, layer, job.exact, &mut strokes));
            }
            if wanted {
                sums.through.resize(SIDE * SIDE, [1.0; 4]);
                Phase::Shade.time(|| shade(layer, sums));
            }
            ceiling.clone_from(&layer.nearness);
        }
    }
    if lined && !opaque.slots.is_empty() {
        Phase::Lines.time(|| tracer.trace(simd, &window, opaque, job.exact, &mut strokes));
    }
    if !wanted || opaque.slots.is_empty() && sums.through.is_empty() {
        Phase::Pixels.time(|| fill(simd, target, job.blank));
    } else {
        target.rows.iter().for_each(|row| prefetch(simd, row));
        Phase::Shade.time(|| shade(opaque, sums));
        Phase::Pixels.time(|| resolve::finish(simd, sums, frame, job.blank, target));
    }
    strokes
}

#[simd]
fn fill<S: Simd>(_: S, target: &mut Target, pixel: i32) {
    if std::mem::replace(&mut target.bare, true) {
        return;
    }
    for row in &mut target.rows {
        match row.first_chunk_mut::<SIDE>() {
            // A length that is known makes it a few wide stores.
            Some(whole) => *whole = [pixel.to_le_bytes(); SIDE],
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
