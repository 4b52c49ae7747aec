//! Drawing: frames are planned, cut into strips, and kept in flight on a back end.

#[cfg(feature = "gpu")]
use crate::backend::lookahead::{self, GeometryCopies};
use crate::{
    Backend, Camera, Error, ErrorKind, Look, Model, Picture, Result, View, Warning,
    backend::{ActiveBackend, StripPipeline, strips},
    background::Background,
    effects::{EffectArea, PlacedEffects, shows_effects},
    painter::Planned,
    prepared::PreparedModel,
    resolved_view::ResolvedView,
    stats::count_drawing,
};
use inkband_cpu::stats::Phase;
use inkband_lines::Inker;
use inkband_plan::{Frame, OutputSettings, Pass, PassDecoder, Region};
use std::{fmt, ops::Range};

/// About the pixels in a strip: 64 MiB, which holds a 4K frame whole.
pub(crate) const STRIP_PIXELS: u32 = 16 << 20;
/// Each strip goes over the model again, so thinner ones cost more than they save.
pub(crate) const FEWEST_STRIP_ROWS: u32 = 512;

/// Draws models. Keep it between pictures: it holds on to what it prepared for the last model, and to its buffers.
pub struct Renderer {
    backend: ActiveBackend,
    pub(crate) prepared: PreparedModel,
    /// The other scenes of a page that is drawn again and again, each with a model that shares its meshes.
    parked: Vec<(Model, PreparedModel)>,
    pub(crate) inker: Inker,
}

/// Whole rows of one frame. A frame's strips come in order from the top; up to 4K, a frame is one strip.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Strip<'a> {
    /// The frame's number in the whole run.
    pub frame: u32,
    /// The width and height of the frame, or of the view's region.
    pub size: [u32; 2],
    /// How many rows lie above it.
    pub top: u32,
    /// How many rows it has.
    pub rows: u32,
    /// Whether it is the picture itself on a background, so that every alpha is 255.
    pub opaque: bool,
    /// Four bytes a pixel: sRGB with straight alpha, top row first.
    pub rgba: &'a [u8],
    /// For [`Pass::Normal`](crate::Pass::Normal) and [`Pass::Depth`](crate::Pass::Depth), which are data and not sRGB:
    /// the same pixels in sixteen bits a channel.
    pub rgba16: Option<&'a [u16]>,
    /// Its frame's camera; `None` for a page.
    pub camera: Option<&'a Camera>,
    pub(crate) pass: Pass,
    pub(crate) background: Background,
}

impl Strip<'_> {
    /// Whether it completes its frame.
    pub fn is_last(&self) -> bool {
        self.top.saturating_add(self.rows) == self.size[1]
    }

    /// Whether it shows nothing but the background.
    pub fn is_blank(&self) -> bool {
        self.background.fills(self.rgba)
    }
}

impl Renderer {
    /// A renderer on the CPU back end.
    pub fn new() -> Self {
        Self::with_inker(ActiveBackend::cpu(), Inker::default())
    }

    /// A renderer on this back end. [`Backend::Gpu`] fails without an adapter, or without the feature `gpu`.
    pub fn with_backend(backend: Backend) -> Result<Self> {
        Phase::Start.time(|| ActiveBackend::open(backend)).and_then(Self::on)
    }

    pub(crate) fn on(backend: ActiveBackend) -> Result<Self> {
        backend.inker().map(|inker| Self::with_inker(backend, inker))
    }

    fn with_inker(backend: ActiveBackend, inker: Inker) -> Self {
        Self { backend, prepared: PreparedModel::default(), parked: Vec::new(), inker }
    }

    /// From now on, keeps what is prepared for each of these models as [`Renderer::recall`] goes between them.
    pub(crate) fn keep_prepared<'a>(&mut self, models: impl IntoIterator<Item = &'a Model>) {
        let mut earlier = std::mem::take(&mut self.parked);
        for model in models {
            if self.parked.iter().all(|(kept, _)| !kept.shares_meshes(model)) {
                let own = earlier.iter_mut().find(|(_, prepared)| prepared.is_of(model));
                self.parked.push((model.clone(), own.map(|(_, own)| std::mem::take(own)).unwrap_or_default()));
            }
        }
    }

    /// Takes up what is kept for a model, if anything is.
    pub(crate) fn recall(&mut self, model: &Model) {
        if let Some((_, place)) = self.parked.iter_mut().find(|(kept, _)| self.prepared.is_of(kept)) {
            *place = std::mem::take(&mut self.prepared);
        }
        if let Some((_, own)) = self.parked.iter_mut().find(|(_, prepared)| prepared.is_of(model)) {
            self.prepared = std::mem::take(own);
        }
    }

    /// Does the work that comes before pixels, and returns all that a picture will lack: the model's own warnings,
    /// textures that cannot be decoded, and names that match no node. Drawing does not need this to be called.
    pub fn prepare(&mut self, model: &Model, look: &Look, view: &View) -> Result<Vec<Warning>> {
        let mut resolved = ResolvedView::new(model, view)?;
        let first = resolved.frames.start;
        self.recall(model);
        Phase::Prepare.time(|| _ = self.prepared.plan(model, look, &mut resolved, first));
        Ok(self.last_frame().map(|frame| frame.warnings).unwrap_or_default())
    }

    /// The distances from the camera along its view that white and black stand for in
    /// [`Pass::Depth`](crate::Pass::Depth), in the model's units. They are the same for all of a view's frames and
    /// regions, unless its camera is animated.
    pub fn depth_range(&mut self, model: &Model, look: &Look, view: &View) -> Result<[f64; 2]> {
        let (Frame { output: finish, .. }, ..) = self.planned(model, look, view)?;
        Ok(finish.depths.map(|depth| finish.distance(depth)))
    }

    /// The view's first frame, what makes its strokes, and the back end to draw it on.
    pub(crate) fn planned(
        &mut self,
        model: &Model,
        look: &Look,
        view: &View,
    ) -> Result<(Frame<'_>, &mut Inker, &mut ActiveBackend)> {
        let mut resolved = ResolvedView::new(model, view)?;
        self.recall(model);
        let (first, prepared) = (resolved.frames.start, &mut self.prepared);
        Ok((
            Phase::Plan.time(move || prepared.plan(model, look, &mut resolved, first)),
            &mut self.inker,
            &mut self.backend,
        ))
    }

    /// One of a view's frames, with the scene's effects. Without an `area`, it is shown as it is.
    pub(crate) fn planned_with_effects(
        &mut self,
        model: &Model,
        look: &Look,
        (resolved, number): (&mut ResolvedView, u32),
        area: Option<EffectArea>,
    ) -> Planned<'_> {
        self.recall(model);
        resolved.show_picture();
        let Self { prepared, inker, backend, .. } = self;
        Phase::Plan.time(move || {
            let mut frame = prepared.plan(model, look, resolved, number);
            let area = area.unwrap_or(EffectArea { look_height: frame.size[1] as f32, bleed: 0.0, seed: 0 });
            let effects = PlacedEffects::new(&mut frame, model, look, area, || resolved.pose(number));
            Planned { frame, effects, inker, backend }
        })
    }

    /// Draws the view's first frame into memory.
    pub fn render(&mut self, model: &Model, look: &Look, view: &View) -> Result<Picture> {
        let mut resolved = ResolvedView::new(model, view)?;
        resolved.frames.end = resolved.frames.start + 1;
        let Region { width, height, .. } = resolved.area;
        let mut rgba = Vec::new();
        let bytes = usize::try_from(4 * u64::from(width) * u64::from(height)).unwrap_or(usize::MAX);
        rgba.try_reserve_exact(bytes).map_err(|_| {
            Error::new(ErrorKind::View, format!("a {width}x{height} picture does not fit in memory; stream it"))
        })?;
        self.stream_resolved(model, look, resolved, view.pass, |strip| {
            rgba.extend_from_slice(strip.rgba);
            Ok(())
        })?;
        Ok(Picture { width, height, rgba, pass: view.pass })
    }

    /// Draws each of the view's frames, and lends `take` one strip at a time. An error from `take` ends the run.
    ///
    /// The next strip is drawn while `take` is at work. Memory grows neither with the number of frames nor with the
    /// picture's height.
    ///
    /// ```
    /// use inkband::{Encoder, Format, Look, Model, Renderer, View};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # std::env::set_current_dir(&folder)?;
    /// let (model, view) = (Model::load("builtin:knot")?, View::new().size(160, 90).turntable(8));
    /// let mut encoder = Encoder::files(Format::Png, |frame| format!("knot-{frame}.png").into());
    /// Renderer::new().stream(&model, &Look::default(), &view, |strip| encoder.write(strip))?;
    /// encoder.finish()?;
    /// assert!(std::fs::exists("knot-7.png")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stream(
        &mut self,
        model: &Model,
        look: &Look,
        view: &View,
        take: impl FnMut(&Strip) -> Result<()> + Send,
    ) -> Result<()> {
        self.stream_resolved(model, look, ResolvedView::new(model, view)?, view.pass, take)
    }

    fn stream_resolved(
        &mut self,
        model: &Model,
        look: &Look,
        mut resolved: ResolvedView,
        pass: Pass,
        mut take: impl FnMut(&Strip) -> Result<()> + Send,
    ) -> Result<()> {
        self.recall(model);
        let (area, opaque) = (resolved.area, look.0.background.is_some() && pass == Pass::Picture);
        let (background, mut decoder) = (Background::of(look, pass), PassDecoder::default());
        let mut deliver = |StripTag { frames, region, finish, camera }: StripTag, drawn: &[u8]| {
            let (size, top, rows) = ([area.width, area.height], region.y - area.y, region.height);
            let (rgba, rgba16) = decoder.decode(&finish, drawn);
            let camera = Some(&camera);
            let strip = |frame| Strip { frame, size, top, rows, opaque, rgba, rgba16, camera, pass, background };
            frames.into_iter().try_for_each(|frame| take(&strip(frame)))
        };
        // A cap's hatching goes by the lines, which only the picture itself has.
        let has_hatching = pass == Pass::Tone && resolved.asked.section.is_some();
        if has_hatching || model.has_effects() && shows_effects(pass) {
            return rayon::scope(|_| {
                resolved.frames.clone().try_for_each(|number| {
                    let mut painter = self.planned_with_effects(model, look, (&mut resolved, number), None).inked();
                    let frame = painter.frame.clone().showing(pass);
                    let camera = Camera::new(model, &frame, area);
                    strips(area, STRIP_PIXELS / 2, FEWEST_STRIP_ROWS).try_for_each(|region| {
                        let tag = StripTag { frames: number..number + 1, region, finish: frame.output.clone(), camera };
                        painter.draw(&frame, region, |rgba| deliver(tag, rgba))
                    })
                })
            });
        }
        let is_one_strip = strips(area, STRIP_PIXELS, FEWEST_STRIP_ROWS).count() == 1;
        // On a thread of the pool, each parallel step starts at once instead of waking a sleeper and waiting for it.
        rayon::scope(|_| {
            let mut rest = resolved.frames.clone();
            #[cfg(feature = "gpu")]
            if is_one_strip && lookahead::pays(&self.backend, rest.len(), model.triangle_count()) {
                let plan = |copies: &mut GeometryCopies| {
                    let frames = next_drawing(&mut rest, &resolved, true)?;
                    let frame = Phase::Plan.time(|| self.prepared.plan(model, look, &mut resolved, frames.start));
                    count_drawing();
                    let camera = Camera::new(model, &frame, area);
                    let tag = StripTag { frames, region: area, finish: frame.output.clone(), camera };
                    Some((Phase::Plan.time(|| copies.keep(frame)), tag))
                };
                let mut pipeline = StripPipeline::new(&mut self.backend);
                lookahead::run(&mut self.inker, area, plan, |ready, tag| {
                    pipeline.draw_ready(ready, tag, &mut deliver)
                })?;
                return pipeline.drain(&mut deliver);
            }
            let mut pipeline = StripPipeline::new(&mut self.backend);
            while let Some(frames) = next_drawing(&mut rest, &resolved, is_one_strip) {
                let frame = Phase::Plan.time(|| self.prepared.plan(model, look, &mut resolved, frames.start));
                let (inker, mut made) = (&mut self.inker, None);
                let mut capsules = || made.get_or_insert_with(|| inker.capsules(&frame)).clone();
                count_drawing();
                let camera = Camera::new(model, &frame, area);
                for region in strips(area, STRIP_PIXELS, FEWEST_STRIP_ROWS) {
                    let tag = StripTag { frames: frames.clone(), region, finish: frame.output.clone(), camera };
                    pipeline.draw(&frame, region, &mut capsules, tag, &mut deliver)?;
                }
            }
            pipeline.drain(&mut deliver)
        })
    }
}

/// Takes the frames that show the next drawing. One that is held is made once, if it `may_hold`.
fn next_drawing(rest: &mut Range<u32>, resolved: &ResolvedView, may_hold: bool) -> Option<Range<u32>> {
    let (first, timeline) = (rest.next()?, &resolved.timeline);
    let is_held = |number: &u32| may_hold && timeline.drawing(*number) == timeline.drawing(first);
    rest.start += rest.clone().take_while(is_held).count() as u32;
    Some(first..rest.start)
}

/// Goes with a strip through the pipeline: its region, and the frames that show it.
struct StripTag {
    frames: Range<u32>,
    region: Region,
    finish: OutputSettings,
    camera: Camera,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}

impl fmt::Debug for Strip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, size, top, rows, .. } = self;
        write!(f, "Strip {{ frame: {frame}, size: {size:?}, top: {top}, rows: {rows}, .. }}")
    }
}
