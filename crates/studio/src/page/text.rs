//! What a page file's text says, without loading any model.

use inkband_look::{Error, VERSION};
use inkband_page::{Layout, PageSpec};
use inkband_panel::{PanelBase, SceneSpec, SceneText};
use std::collections::HashMap;

/// The texts of scene files, by their paths as the page writes them.
pub type SceneTexts = HashMap<String, String>;

#[derive(Clone)]
pub struct PageText {
    pub spec: PageSpec,
    pub layout: Layout,
}

impl PageText {
    /// `None` if it is no page.
    pub fn read(source: &SceneText) -> Result<Option<Self>, Error> {
        if !source.is_page() {
            return Ok(None);
        }
        let spec = PageSpec::read(source)?;
        let layout = Layout::new(&spec).map_err(|fault| source.error(fault))?;
        Ok(Some(Self { spec, layout }))
    }

    /// The scene file that a panel names.
    pub fn scene_file(&self, panel: usize) -> Option<&str> {
        let named = self.spec.panels.get(panel)?.scene.as_deref()?;
        crate::files::paths::has_extension(named.as_ref(), &["toml"]).then_some(named)
    }

    /// A panel's scene, with the panel's own keys laid over it. `None` if it is empty, or cannot be read.
    pub fn scene(&self, source: &SceneText, panel: usize, scenes: &SceneTexts) -> Option<SceneSpec> {
        let base = match self.scene_file(panel) {
            Some(file) => PanelBase::Scene(SceneText::new(file, scenes.get(file)?).ok()?),
            None => PanelBase::Model(self.spec.version.unwrap_or(VERSION)),
        };
        let (scene, is_empty) = source.of_panel(panel, base, &str::to_owned).ok()?;
        scene.panel().ok().filter(|_| !is_empty)
    }
}
