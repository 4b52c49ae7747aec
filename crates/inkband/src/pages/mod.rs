//! Comic pages: several panels, each with its own scene and camera, in one picture.
//!
//! Panels are drawn one at a time, so that those of one scene share what is prepared for it. Their rows wait in a
//! [`store`], from which the page is then put together strip by strip.

pub(crate) mod compose;
pub(crate) mod overrides;
pub(crate) mod pixels;
pub(crate) mod planning;
mod read;
mod render;
mod settings;
pub(crate) mod store;
mod sun;
mod views;

pub(crate) use read::read;

use crate::resolved_view::ResolvedView;
use crate::{Error, ErrorKind, Loader, Look, Model, Result, View, Warning, matte::Selection, scene_file::is_scene};
use glam::DMat3;
use inkband_look::Color;
use inkband_page::{Layout, PageSpec, Side};
use inkband_panel::SceneText;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// A page file, with all that its panels show loaded. A clone shares the models.
///
/// [`Renderer::render_page`](crate::Renderer::render_page) draws it for a screen, and
/// [`Job::write_pages`](crate::print::Job::write_pages) for a press or a drawing program.
///
/// ```
/// use inkband::{ComicPage, Renderer, View};
///
/// # let folder = tempfile::tempdir()?;
/// # std::env::set_current_dir(&folder)?;
/// let text = "[page]\nsize = 'a5'\nrows = [2, 1]\n[[panels]]\nscene = 'builtin:knot'\n[[panels]]\nscene = 'builtin:demo'";
/// std::fs::write("page.toml", text)?;
/// let page = ComicPage::load("page.toml")?;
/// let picture = Renderer::new().render_page(&page, &View::new().size(600, 420))?;
/// assert_eq!((page.panels().len(), picture.width(), picture.height()), (2, 296, 420));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ComicPage {
    spec: PageSpec,
    pub(crate) layout: Layout,
    panels: Vec<Panel>,
    look: Look,
    background: Option<Color>,
    border_color: Option<Color>,
    /// Where the paths in its settings start, and the folder that they must stay in.
    folder: PathBuf,
    root: Option<PathBuf>,
    pub(crate) files: Vec<PathBuf>,
    warnings: Vec<Warning>,
    /// If all its panels are at one scale: how many of their model's units the page is high.
    model_height: Option<f64>,
}

/// One panel of a [`ComicPage`].
#[derive(Clone, Debug)]
pub struct Panel {
    /// For an empty panel, one that is never drawn.
    model: Model,
    is_empty: bool,
    look: Look,
    view: View,
    /// The axes of the camera that the look's first light is fixed by.
    sun: DMat3,
    breaking_out: Selection,
    corners: Vec<[f64; 2]>,
    bounds: [[f64; 2]; 2],
}

impl ComicPage {
    /// Reads a page file. [`Loader::page`] has the options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().page(path)
    }

    /// Whether a path names a page file: a `.toml` file that can be read, and has a `[page]` table.
    pub fn is_page_file(path: impl AsRef<Path>) -> bool {
        let text = is_scene(path.as_ref()).then(|| inkband_import::read_text(path.as_ref()).ok()).flatten();
        // A mistake in its TOML does not make it another kind of file.
        let has_header = |text: &str| text.lines().any(|line| line.trim_start().starts_with("[page]"));
        let text = text.filter(|text| text.len() <= read::MOST_BYTES || has_header(text));
        text.is_some_and(|text| has_header(&text) || SceneText::new("", &text).is_ok_and(|text| text.is_page()))
    }

    /// Its width and height in millimetres, or for a strip in pixels. A spread is as wide as two pages.
    pub fn size(&self) -> [f64; 2] {
        self.layout.size().into()
    }

    /// Whether it is a strip that is scrolled, whose size is in pixels.
    pub fn is_strip(&self) -> bool {
        self.layout.is_strip()
    }

    /// Those that its file lists, and then an empty one for each cell that is left over.
    pub fn panels(&self) -> &[Panel] {
        &self.panels
    }

    /// The look that it names, or else that of its first panel. It gives the paper and the print's screens.
    pub fn look(&self) -> &Look {
        &self.look
    }

    /// Every file that was read for it.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What was left out as it was read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The same page with its look and each panel's changed, as by `|look| look.with(["lines.width=2"])`.
    pub fn with_looks(&self, mut change: impl FnMut(&Look) -> Result<Look>) -> Result<Self> {
        let mut page = Self { look: change(&self.look)?, ..self.clone() };
        for panel in &mut page.panels {
            panel.look = if panel.look == self.look { page.look.clone() } else { change(&panel.look)? };
        }
        let looks = page.panels.iter().map(|panel| &panel.look).chain([&page.look]);
        let new: std::collections::BTreeSet<_> =
            looks.flat_map(Look::files).filter(|file| !self.files.contains(file)).collect();
        page.files.extend(new.into_iter().cloned());
        Ok(page)
    }

    /// The same page as if its file named this look. Panels that name their own keep it, and the file's `set`s hold.
    #[doc(hidden)]
    pub fn with_page_look(&self, look: &Look) -> Result<Self> {
        let change = |look: &Look, settings: &[String]| {
            settings::changed(look, settings, &self.folder, self.root.as_deref()).map_err(|(index, why)| {
                Error::new(ErrorKind::Look, format!("the page sets `{}`: {why}", settings[index]))
            })
        };
        let mut page = Self { look: change(look, &self.spec.set)?, ..self.clone() };
        for (index, panel) in page.panels.iter_mut().enumerate() {
            let entry = self.spec.panels.get(index);
            if entry.is_none_or(|entry| entry.look.is_none()) {
                panel.look = change(&page.look, entry.map_or(&[], |entry| &entry.set))?;
            }
        }
        Ok(page)
    }

    /// Makes pages follow each other as in a book: each that does not say its `side` faces the one before it.
    pub fn bind(pages: &mut [Self]) -> Result<()> {
        let mut next = None;
        for page in pages {
            let first = page.spec.page.reading.first_side();
            let side = if page.spec.page.spread { first } else { page.spec.page.side.or(next).unwrap_or(first) };
            next = Some(if side == Side::Left { Side::Right } else { Side::Left });
            let mut spec = page.spec.clone();
            spec.page.side = Some(side);
            let refuse = |fault: inkband_panel::SceneError| Error::new(ErrorKind::Model, fault.message);
            page.layout = Layout::new(&spec).map_err(refuse)?;
            page.place_panels();
        }
        Ok(())
    }

    /// The JSON Schema of a page file, for editors.
    pub fn schema() -> String {
        inkband_page::schema()
    }

    /// Of the margins and gutters, if the file gives one.
    pub(crate) fn background(&self) -> Option<Color> {
        self.background
    }

    pub(crate) fn spec(&self) -> &PageSpec {
        &self.spec
    }

    fn place_panels(&mut self) {
        for (panel, shape) in self.panels.iter_mut().zip(&self.layout.panels) {
            let shown = shape.outline.within([glam::DVec2::ZERO, self.layout.size()]);
            (panel.corners, panel.bounds) = (
                shown.0.into_iter().map(|corner| corner.clamp(shape.bounds[0], shape.bounds[1]).into()).collect(),
                shape.bounds.map(Into::into),
            );
        }
    }
}

impl Panel {
    /// Its scene, with the panel's own keys; `None` if it is empty.
    pub fn model(&self) -> Option<&Model> {
        (!self.is_empty).then_some(&self.model)
    }

    /// The names of its scene's models, but for those that it hides altogether.
    #[doc(hidden)]
    pub fn shown_models(&self) -> Vec<&str> {
        let Some(Ok(view)) = self.model().map(|model| ResolvedView::new(model, &self.view)) else { return Vec::new() };
        let scene = &self.model.scene;
        let members =
            view.shown().filter(|&node| scene.nodes[node].mesh.is_some()).filter_map(|node| scene.member_of(node));
        let names: std::collections::BTreeMap<_, _> = members.map(|member| (member.entry, &*member.name)).collect();
        names.into_values().collect()
    }

    /// Its look, with a first light that would follow the camera fixed in the world.
    pub fn look(&self) -> Look {
        sun::fixed(&self.look, &self.sun)
    }

    /// Towards the first light of [`Panel::look`] in the world, if that is a directional one.
    #[doc(hidden)]
    pub fn sun(&self) -> Option<[f64; 3]> {
        let look = self.look();
        let key = look.0.lights.first().filter(|key| key.kind == inkband_look::LightKind::Directional)?;
        Some(key.direction.map(f64::from))
    }

    /// Its camera, and what it hides. Given a size in the shape of [`Panel::bounds`], it shows what the panel does.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Of its frame's outside as far as that lies on the page, from the top left and in the unit of the page's size.
    pub fn corners(&self) -> &[[f64; 2]] {
        &self.corners
    }

    /// The top left and the bottom right of the box round those, which its camera fills.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        self.bounds
    }
}

impl fmt::Debug for ComicPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ComicPage({} panels)", self.panels.len())
    }
}
