//! Draws every clip from every direction.

use super::{
    Plan, Sheet,
    cast::SharedFrame,
    clips::{ClipViews, picked_clips},
    framing::SweptBounds,
};
use crate::{Look, Model, Pass, Renderer, Result, View, Warning};
use inkband_cpu::stats::Phase;
use inkband_sprites::{AtlasBuilder, Facing, SheetInfo, Sprite, ViewBounds, facings};

/// Draws the frames of one view as trimmed sprites.
struct SpriteRenderer<'a> {
    renderer: &'a mut Renderer,
    model: &'a Model,
    look: &'a Look,
    normals: bool,
}

/// A model whose clips are picked and measured.
struct Member<'a> {
    /// Among the cast's models.
    index: usize,
    model: &'a Model,
    clips: Vec<ClipViews>,
    frames: u64,
    swept: SweptBounds,
}

impl Plan {
    /// Draws the sheet, and tells `progress` what part of it is done, from 0 to 1. An error from `progress` ends it.
    ///
    /// The view gives the size of a frame, the timing, and the nodes that show; its camera, turntable, frames, region
    /// and pass are not used. The look is drawn as it is, on a transparent background: see [`legible`](super::legible).
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        model: &Model,
        look: &Look,
        view: &View,
        progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<Sheet> {
        self.draw_cast(renderer, std::slice::from_ref(model), |_, _| Ok(look.clone()), view, progress)?.swap_remove(0)
    }

    /// As [`Plan::draw`], a sheet for each of several models, all with one scale, one frame size and one anchor. So the
    /// models must share units. One that cannot be drawn has an error in its place, and the rest go on.
    ///
    /// `look` is asked for the look of the model at an index, in frames of some height, since
    /// [fitted frames](Plan::fit_frames) have none beforehand: `|_, height| legible(&look, height)` suits most uses.
    pub fn draw_cast(
        &self,
        renderer: &mut Renderer,
        models: &[Model],
        look: impl Fn(usize, u32) -> Result<Look>,
        view: &View,
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<Vec<Result<Sheet>>> {
        self.check(view)?;
        let (view, facings) = (&self.least(view), &facings(self.directions, self.camera.orbit()[0]));
        let look = |index, height| without_backdrop(&look(index, height)?);
        let (mut members, mut failures) = (Vec::new(), Vec::new());
        for (index, model) in models.iter().enumerate() {
            match self.member(index, model, &look(index, view.size[1])?, &plain(view), facings) {
                Ok(member) => members.push(member),
                Err(error) => failures.push((index, Err(error))),
            }
        }
        let tallest = members.iter().map(|member| member.swept.height).fold(0.0, f64::max);
        let frames: u64 = members.iter().map(|member| member.frames).sum();
        let (mut sheets, mut spare) = (Vec::new(), 0.0);
        // An override's lines, a material's own outline or the shadow of a model's own light can reach further than
        // was foreseen. The margin then grows until all is held, or until there is no room left.
        'framing: while let Some(bounds) = members.iter().map(|member| member.swept.extent).reduce(ViewBounds::union) {
            let looks = |height| members.iter().map(|member| look(member.index, height)).collect();
            let (shared, mut done) = (self.shared_frame((&bounds, tallest), view, spare, looks)?, 0);
            sheets.clear();
            for (member, look) in members.iter().zip(&shared.looks) {
                let mut is_stopped = false;
                let sheet = self.sheet(renderer, member, look, &shared, facings, |drawn| {
                    done += drawn;
                    progress(done as f64 / frames as f64).inspect_err(|_| is_stopped = true)
                });
                match sheet.transpose() {
                    Some(Err(error)) if is_stopped => return Err(error),
                    Some(mut sheet) => {
                        let speck = speck(member.swept.height, tallest, shared.pixels_per_unit);
                        sheet.iter_mut().for_each(|sheet| sheet.warnings.extend(speck.clone()));
                        sheets.push((member.index, sheet));
                    }
                    None => {
                        spare = 1.0 + 1.5 * spare;
                        continue 'framing;
                    }
                }
            }
            break;
        }
        sheets.extend(failures);
        sheets.sort_by_key(|(index, _)| *index);
        Ok(sheets.into_iter().map(|(_, sheet)| sheet).collect())
    }

    fn member<'a>(
        &self,
        index: usize,
        model: &'a Model,
        look: &Look,
        view: &View,
        facings: &[Facing],
    ) -> Result<Member<'a>> {
        let (clips, mut frames) = (picked_clips(self, model, view)?, 0);
        for view in clips.iter().flat_map(|clip| &clip.views) {
            frames += model.frames(view)?.len() as u64 * u64::from(self.directions);
        }
        self.check_frames(frames, view.size)?;
        let swept = Phase::Prepare.time(|| SweptBounds::new(self, model, look, &clips, facings))?;
        Ok(Member { index, model, clips, frames, swept })
    }

    /// `None` if a frame may have been cut off. `count` is told of the frames as they are drawn.
    fn sheet(
        &self,
        renderer: &mut Renderer,
        Member { model, clips, frames, swept, .. }: &Member,
        look: &Look,
        &SharedFrame { size, framing, pixels_per_unit, .. }: &SharedFrame,
        facings: &[Facing],
        mut count: impl FnMut(usize) -> Result<()>,
    ) -> Result<Option<Sheet>> {
        self.check_frames(*frames, size)?;
        let (sized, mut warnings) = (|view: &View| view.clone().size(size[0], size[1]), Vec::new());
        for clip in clips {
            for warning in renderer.prepare(model, look, &sized(&clip.views[0]))? {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }
        // A backdrop would fill every frame.
        let (bare, mut reel) = (&model.without_effects(), AtlasBuilder::default());
        let mut sprite_renderer = SpriteRenderer { renderer, model: bare, look, normals: self.normals };
        for (clip, facing) in clips.iter().flat_map(|clip| facings.iter().map(move |facing| (clip, facing))) {
            let mut sprites = Vec::new();
            for view in &clip.views {
                let Some(drawn) = sprite_renderer.sprites(&swept.aim(&sized(view), facing.turn, framing))? else {
                    return Ok(None);
                };
                sprites.extend(drawn);
            }
            count(sprites.len())?;
            reel.add(name(clip, facing, facings), clip.looped, sprites);
        }
        let frame_rate = clips[0].views[0].frame_rate();
        let stage = SheetInfo { anchor: framing.anchor, pixels_per_unit, frame_rate, facings: facings.into() };
        let inputs = [model.files(), look.files()].concat();
        let atlas = Phase::Write.time(|| reel.lay_out(size, self.layout()));
        warnings.extend(atlas.is_blank().then(|| Warning("the sheet is blank: nothing shows in any frame".into())));
        Ok(Some(Sheet { atlas, stage, godot: self.godot, warnings, inputs }))
    }
}

/// A warning for a model that its cast's scale leaves a few pixels high, as files in different units do.
fn speck(height: f64, tallest: f64, pixels_per_unit: f64) -> Option<Warning> {
    let (pixels, share) = (height * pixels_per_unit, height / tallest);
    (pixels < 8.0 && share < 0.1).then(|| {
        Warning(format!(
            "at the cast's scale it is {pixels:.1} pixels high, {:.1}% of the tallest model; if the files' units \
             differ, give each its `height` in a scene file, or draw it on its own",
            100.0 * share
        ))
    })
}

/// The look on a transparent background. A game draws its own shadows, so a sprite has one only if the user asks.
fn without_backdrop(look: &Look) -> Result<Look> {
    let is_unasked = look.0.contact_shadow.is_some() && look.0.is_untouched("contact_shadow");
    look.with(["background=transparent"].into_iter().chain(is_unasked.then_some("contact_shadow.enabled=false")))
}

/// Keeps only the view's size, timing and hidden nodes.
fn plain(view: &View) -> View {
    let mut plain = View::new().size(view.size[0], view.size[1]);
    (plain.timing, plain.hide, plain.only) = (view.timing.clone(), view.hide.clone(), view.only.clone());
    plain
}

fn name(clip: &ClipViews, facing: &Facing, all: &[Facing]) -> String {
    if all.len() > 1 { format!("{}_{}", clip.name, facing.name) } else { clip.name.clone() }
}

impl SpriteRenderer<'_> {
    /// `None` if a frame may have been cut off.
    fn sprites(&mut self, view: &View) -> Result<Option<Vec<Sprite>>> {
        let mut cut = Vec::new();
        self.each_frame(view, |rgba| cut.push(Sprite::cut(rgba, view.size)))?;
        let mut sprites: Option<Vec<Sprite>> = cut.into_iter().collect();
        if let Some(sprites) = sprites.as_mut().filter(|_| self.normals) {
            let mut sprites = sprites.iter_mut();
            self.each_frame(&view.clone().pass(Pass::Normal), |rgba| {
                if let Some(sprite) = sprites.next() {
                    sprite.add_normals(rgba, view.size[0]);
                }
            })?;
        }
        Ok(sprites)
    }

    fn each_frame(&mut self, view: &View, mut visit: impl FnMut(&[u8]) + Send) -> Result<()> {
        let mut rgba = Vec::new();
        self.renderer.stream(self.model, self.look, view, |strip| {
            rgba.extend_from_slice(strip.rgba);
            if strip.is_last() {
                visit(&rgba);
                rgba.clear();
            }
            Ok(())
        })
    }
}
