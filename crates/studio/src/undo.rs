//! What a step of undo holds, and when one ends.

use crate::{Studio, camera::Camera, files::revision::Revision, history::History, notices::Topic};

/// Scrolling that pauses for this long has ended, in seconds.
const SCROLL_PAUSE: f64 = 0.4;

/// A camera, and the size of its picture.
pub type Viewpoint = (Camera, [u32; 2]);

/// All that undo brings back.
#[derive(Clone, PartialEq)]
pub struct UndoState {
    pub look: Revision,
    pub scene: Revision,
    /// A page has none, since its cameras are in its text.
    pub viewpoint: Option<Viewpoint>,
}

impl Studio {
    pub(crate) fn work(&self) -> UndoState {
        let viewpoint = self.next_viewpoint.clone().unwrap_or_else(|| (self.camera.clone(), self.size));
        UndoState {
            look: self.look.revision.clone(),
            scene: self.scene.revision.clone(),
            viewpoint: self.scene.page.is_none().then_some(viewpoint),
        }
    }

    pub(crate) fn note_scrolling(&mut self) {
        self.scrolled_at = Some(self.ctx.input(|input| input.time));
    }

    pub(crate) fn is_scrolling(&self) -> bool {
        self.scrolled_at.is_some()
    }

    pub(crate) fn is_gesturing(&self) -> bool {
        self.is_scrolling() || self.ctx.input(|input| input.pointer.any_down())
    }

    /// Notices that scrolling has ended, which no event says.
    pub(crate) fn poll_scrolling(&mut self) {
        let now = self.ctx.input(|input| input.time);
        self.scrolled_at.take_if(|then| now - *then >= SCROLL_PAUSE);
        if let Some(then) = self.scrolled_at {
            self.ctx.request_repaint_after_secs((then + SCROLL_PAUSE - now) as f32);
        }
    }

    /// A whole drag, a run of scrolling, or all that is typed into a field, is one step of undo.
    pub(crate) fn record(&mut self) {
        if self.is_reading() || self.file_state.is_busy() {
            return;
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            self.history.amend(self.work());
        } else if !self.is_gesturing() && !self.ctx.text_edit_focused() {
            self.history.record(self.work());
        }
    }

    /// Makes a change that the user did not ask for, and that is no step of its own.
    pub(crate) fn unrecorded(&mut self, change: impl FnOnce(&mut Self)) {
        let is_recorded = self.history.is_at(&self.work());
        change(self);
        is_recorded.then(|| self.history.amend(self.work()));
    }

    /// Takes a step back, or forwards.
    pub(crate) fn step_history(&mut self, step: fn(&mut History<UndoState>) -> Option<UndoState>) {
        if !self.has_begun {
            return;
        }
        self.history.record(self.work());
        let Some(state) = step(&mut self.history) else { return };
        (self.notices.status, self.next_camera) = (None, None);
        if let Err(why) = self.look.restore(state.look.clone()) {
            self.notices.raise(Topic::Look, why);
            self.history.amend(UndoState { look: self.look.revision.clone(), ..state.clone() });
        }
        if state.scene != self.scene.revision {
            self.playback = None;
            self.scene.restore(state.scene);
        }
        // A saved camera may come back with its scene, and must wait for it.
        self.next_viewpoint = state.viewpoint;
        if !self.scene.is_loading() {
            self.take_next_viewpoint();
        }
    }

    pub(crate) fn take_next_viewpoint(&mut self) {
        if let Some(viewpoint) = self.next_viewpoint.take() {
            (self.camera, self.size, self.next_camera) = (viewpoint.0, viewpoint.1, None);
        }
    }
}
