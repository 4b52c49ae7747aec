//! Draws every clip from every direction.

use super::{
    Plan, Sheet,
    clips::{ClipViews, picked_clips},
    framing::{SweptBounds, margin},
    refused,
};
use crate::{Look, Model, Pass, Renderer, Result, View, Warning};
use inkband_cpu::stats::Phase;
use inkband_sprites::{AtlasBuilder, Facing, Framing, SheetInfo, Sprite, facings};

/// Draws the frames of one view as trimmed sprites.
struct SpriteRenderer<'a> {
    renderer: &'a mut Renderer,
    model: &'a Model,
    look: &'a Look,
    normals: bool,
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
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<Sheet> {
        self.check(view)?;
        // A game draws its own shadows, so a sprite has one only if the user asks.
        let is_unasked = look.0.contact_shadow.is_some() && look.0.is_untouched("contact_shadow");
        let settings =
            ["background=transparent"].into_iter().chain(is_unasked.then_some("contact_shadow.enabled=false"));
        let (view, look) = (&plain(view), &look.with(settings)?);
        let (clips, facings) = (picked_clips(self, model, view)?, facings(self.directions, self.camera.orbit()[0]));
        let mut frames = 0;
        for view in clips.iter().flat_map(|clip| &clip.views) {
            frames += model.frames(view)?.len() as u64 * u64::from(self.directions);
        }
        self.check_frames(frames, view.size)?;
        let swept = Phase::Prepare.time(|| SweptBounds::new(self, model, look, &clips, &facings))?;
        let mut warnings = Vec::new();
        for clip in &clips {
            for warning in renderer.prepare(model, look, &clip.views[0])? {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }

        // A backdrop would fill every frame.
        let bare = &model.without_effects();
        let mut sprite_renderer = SpriteRenderer { renderer, model: bare, look, normals: self.normals };
        let (least, mut spare) = (margin(look, view.size[1]), 0.0);
        // An override's lines, a material's own outline or the shadow of a model's own light can reach further than
        // was foreseen. The margin then grows until all is held, or until there is no room left.
        let (reel, Framing { height, anchor }) = 'framing: loop {
            let framing = swept.extent.fit(view.size, least + spare, self.height).map_err(refused)?;
            let (mut reel, mut done) = (AtlasBuilder::default(), 0);
            for (clip, facing) in clips.iter().flat_map(|clip| facings.iter().map(move |facing| (clip, facing))) {
                let mut sprites = Vec::new();
                for view in &clip.views {
                    let view = swept.aim(view, facing.turn, framing);
                    let Some(drawn) = sprite_renderer.sprites(&view)? else {
                        spare = 1.0 + 1.5 * spare;
                        continue 'framing;
                    };
                    sprites.extend(drawn);
                }
                done += sprites.len();
                progress(done as f64 / frames as f64)?;
                reel.add(name(clip, facing, &facings), clip.looped, sprites);
            }
            break (reel, framing);
        };
        let (pixels_per_unit, frame_rate) = (f64::from(view.size[1]) / height, view.frame_rate());
        let stage = SheetInfo { anchor, pixels_per_unit, frame_rate, facings };
        let inputs = [model.files(), look.files()].concat();
        let atlas = Phase::Write.time(|| reel.lay_out(view.size, self.layout()));
        warnings.extend(atlas.is_blank().then(|| Warning("the sheet is blank: nothing shows in any frame".into())));
        Ok(Sheet { atlas, stage, godot: self.godot, warnings, inputs })
    }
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
