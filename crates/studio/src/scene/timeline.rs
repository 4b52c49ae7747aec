//! Choosing, playing and scrubbing clips.
//!
//! Where a model is in its clip is part of the scene. Playing leaves the scene alone until it stops.

use super::{keys::number, loader::Member};
use crate::{
    Studio, controls,
    flags::{Flag, rounded},
    icons::Icon,
    theme,
};
use eframe::egui::{Slider, SliderClamping, Ui};

/// Poses a second while a clip plays.
const RATE: f64 = 60.0;

pub struct Playback {
    /// The window's clock when the clip was at 0.
    began: f64,
    /// In the clip.
    seconds: f64,
    /// Whether it has stopped, and only waits for the scene to catch up with it.
    pub has_stopped: bool,
}

impl Studio {
    pub(crate) fn member(&self) -> Option<&Member> {
        self.scene.loaded.as_ref()?.members.get(self.selection.member)
    }

    pub(crate) fn has_clips(&self) -> bool {
        // Of any panel, so that the page keeps its size when another is chosen.
        let panels = self.scene.loaded_page.iter().flat_map(|page| page.panels.iter().flatten());
        self.scene.loaded.iter().chain(panels).flat_map(|loaded| &loaded.members).any(|member| !member.clips.is_empty())
    }

    /// What `--clip` plays all that is posed by a clip, and its length.
    pub(crate) fn whole_clip(&self) -> Option<(String, f64)> {
        let loaded = self.scene.loaded.as_ref()?;
        let first = loaded.members.iter().find_map(|member| Some(member.clips[member.clip?].clone()))?;
        let of_scene = || loaded.model.clips().into_iter().next().map(|clip| (clip.name, clip.seconds));
        if loaded.is_lone { Some(first) } else { of_scene() }
    }

    /// The flags of the whole clip, without a time.
    pub(crate) fn clip_flags(&self) -> Option<Vec<Flag>> {
        let hidden = self.scene.loaded.as_ref()?.flags.iter().filter(|flag| matches!(flag, Flag::Hide(_)));
        Some(hidden.cloned().chain([Flag::Clip(self.whole_clip()?.0)]).collect())
    }

    pub(crate) fn played_flags(&self) -> Option<Vec<Flag>> {
        let last = (self.whole_clip()?.1 * RATE).round() - 1.0;
        let frame = (self.playback.as_ref()?.seconds * RATE).min(last) as u32;
        Some([self.clip_flags()?, vec![Flag::Fps(RATE), Flag::Frame(frame)]].concat())
    }

    /// Keeps the framing that holds the whole clip, so that the picture does not jump when it stops.
    pub(crate) fn hold_played_framing(&mut self) {
        let flags = self.canvas.picture.iter().flat_map(|picture| &picture.request.flags);
        if self.playback.is_some() && flags.into_iter().any(|flag| matches!(flag, Flag::Frame(_))) {
            self.unrecorded(Self::hold_framing);
        }
    }

    pub(crate) fn advance_playback(&mut self) {
        let (clip, now) = (self.whole_clip(), self.ctx.input(|input| input.time));
        self.playback.take_if(|playback| !self.scene.is_loading() && (playback.has_stopped || clip.is_none()));
        if let Some((playback, (_, length))) = self.playback.as_mut().filter(|playback| !playback.has_stopped).zip(clip)
        {
            playback.seconds = (now - playback.began) % length.max(1.0 / RATE);
            self.ctx.request_repaint_after_secs(1.0 / RATE as f32);
        }
    }

    /// Where a model is in its clip now, and the clip's length.
    fn time_of(&self, index: usize) -> Option<(f64, f64)> {
        let loaded = self.scene.loaded.as_ref()?;
        let member = loaded.members.get(index)?;
        let (start, length) = (self.scene.panel.models.get(index)?.time.unwrap_or(0.0), member.clips[member.clip?].1);
        let time = match self.playback.as_ref().filter(|playback| !playback.has_stopped) {
            Some(playback) if loaded.is_lone => playback.seconds,
            Some(playback) => (start + playback.seconds) % length.max(1.0 / RATE),
            None => start,
        };
        Some((time.min(length), length))
    }

    pub(crate) fn play_or_pause(&mut self) {
        if self.playback.is_some() {
            return self.pause();
        }
        if self.scene.page.is_some() {
            return;
        }
        if self.whole_clip().is_none() {
            if self.member().is_none_or(|member| member.clips.is_empty()) {
                return;
            }
            self.choose_clip(Some(0));
        }
        // A scene's own clip starts each model from its time; a lone model's starts from 0.
        let is_lone = self.scene.loaded.as_ref().is_some_and(|loaded| loaded.is_lone);
        let seconds = self.time_of(0).filter(|_| is_lone).map_or(0.0, |(time, _)| time);
        self.playback =
            Some(Playback { began: self.ctx.input(|input| input.time) - seconds, seconds, has_stopped: false });
    }

    pub(crate) fn pause(&mut self) {
        if self.playback.as_ref().is_none_or(|playback| playback.has_stopped) {
            return;
        }
        for index in 0..self.scene.panel.models.len() {
            self.time_of(index).into_iter().for_each(|(time, _)| self.set_time(index, time));
        }
        self.playback.iter_mut().for_each(|playback| playback.has_stopped = true);
    }

    fn set_time(&mut self, member: usize, seconds: f64) {
        self.scene.set(member, [(&["time"], Some(number(rounded(seconds, 10.0)).into()))]);
    }

    fn choose_clip(&mut self, clip: Option<usize>) {
        let name = clip.and_then(|clip| Some(self.member()?.clips[clip].0.as_str().into()));
        self.scene.set(self.selection.member, [(&["clip"], name), (&["time"], None)]);
    }

    pub(crate) fn timeline(&mut self, ui: &mut Ui) {
        // While the chosen model loads, the bar keeps its height, and the viewport its size.
        ui.set_min_height(theme::ROW);
        let Some(member) = self.member() else { return };
        let names: Vec<String> =
            ["No clip".into()].into_iter().chain(member.clips.iter().map(|clip| clip.0.clone())).collect();
        let shown = &names[member.clip.map_or(0, |clip| clip + 1)];
        ui.horizontal(|ui| {
            let (icon, name) = if self.playback.is_some() { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            // A page is still, so its clips are only scrubbed.
            if !self.scene.is_page() && icon.button(ui, name).clicked() {
                self.play_or_pause();
            }
            if let Some(index) = controls::choose(ui, "Clip", 190.0, shown, &names) {
                self.choose_clip(index.checked_sub(1));
            }
            let known = self.time_of(self.selection.member);
            let (mut time, length) = known.unwrap_or((0.0, 0.0));
            ui.spacing_mut().slider_width = (ui.available_width() - 96.0).max(40.0);
            let scrubber =
                Slider::new(&mut time, 0.0..=length.max(1e-3)).clamping(SliderClamping::Edits).smart_aim(false);
            if ui.add_enabled(known.is_some(), scrubber.show_value(false)).accessible_name("Time").changed() {
                self.pause();
                self.hold_framing();
                self.set_time(self.selection.member, time);
            }
            ui.colored_label(theme::DIM, format!("{time:.2} / {length:.2} s"));
        });
    }
}
