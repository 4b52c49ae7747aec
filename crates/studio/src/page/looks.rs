//! The page in the studio's look. A page that names no look keeps its scenes' own, until one is chosen.

use crate::{Studio, files::revision::Revision, notices::Topic};
use inkband::{ComicPage, Look};
use std::sync::Arc;

/// The page as it is drawn, and what that was made from.
pub struct ShownPage {
    loaded: Arc<ComicPage>,
    look: Option<Arc<Look>>,
    pub page: Arc<ComicPage>,
    /// Of each panel.
    pub looks: Vec<Arc<Look>>,
}

impl Studio {
    /// Notes that the look which is open now was not chosen for this file.
    pub(crate) fn set_look_aside(&mut self, file: &Revision) {
        self.page.unused_looks.push((file.clone(), self.look.revision.clone()));
    }

    /// Whether the studio's look draws what is open.
    pub(crate) fn uses_look(&self) -> bool {
        let is_set_aside = |(file, look): &(Revision, Revision)| {
            file.is_version_of(&self.scene.revision) && look.is_version_of(&self.look.revision)
        };
        self.scene.page.is_none()
            || self.scene.named_look().is_some()
            || !self.page.unused_looks.iter().any(is_set_aside)
    }

    pub(super) fn update_shown_page(&mut self) -> Option<&ShownPage> {
        let (loaded, look) = (&self.scene.loaded_page.as_ref()?.page, self.uses_look().then(|| self.look.look.clone()));
        let address = |look: &Option<Arc<Look>>| look.as_ref().map(Arc::as_ptr);
        self.page.shown.take_if(|shown| !Arc::ptr_eq(&shown.loaded, loaded) || address(&shown.look) != address(&look));
        Some(self.page.shown.get_or_insert_with(|| {
            self.notices.clear(Topic::PageLook);
            let in_look = look.as_ref().and_then(|look| {
                loaded.with_page_look(look).inspect_err(|why| self.notices.raise(Topic::PageLook, why.to_string())).ok()
            });
            let page = in_look.map_or_else(|| loaded.clone(), Arc::new);
            let looks = page.panels().iter().map(|panel| Arc::new(panel.look())).collect();
            ShownPage { loaded: loaded.clone(), look, page, looks }
        }))
    }

    /// The open page, as the viewport has it.
    pub(crate) fn shown_page(&self) -> Option<&Arc<ComicPage>> {
        self.scene.loaded_page.as_ref().and(self.page.shown.as_ref()).map(|shown| &shown.page)
    }
}
