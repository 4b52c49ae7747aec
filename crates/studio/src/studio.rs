//! The whole studio: its state, one frame of it, and how the window is divided.

use crate::{
    camera::Camera,
    controls,
    export::Export,
    files::{FileState, Purpose, paths},
    history::History,
    inspector::Inspector,
    look_file::LookFile,
    notices::Notices,
    page::PageView,
    pose_pictures::PosePictures,
    previews::Previews,
    scene::{Playback, SceneFile, Selection},
    theme,
    undo::{UndoState, Viewpoint},
    viewport::{Click, Gesture, LightBall, canvas::ViewportImage, worker::FramePixels},
};
use eframe::{
    egui::{self, CentralPanel, ColorImage, Context, Margin, Panel, ScrollArea, Ui, UiBuilder},
    egui_wgpu::RenderState,
};
use inkband::{Backend, Loader};
use inkband_look::Edit;
use std::{collections::VecDeque, path::PathBuf, time::Duration};

/// What the studio starts with.
#[derive(Clone, Debug)]
pub struct Options {
    /// A model, a scene or a page; without one, the demo.
    pub model: Option<PathBuf>,
    /// A built-in look's name, or a file.
    pub look: Option<PathBuf>,
    /// The folder that models, scenes and looks may read from; without it, a model reads only what is its own.
    pub root: Option<PathBuf>,
    /// Of the picture, in pixels.
    pub size: [u32; 2],
    /// What draws the viewport; without it, a GPU that is not a software one, or else the CPU.
    pub backend: Option<Backend>,
    /// Whether files are chosen in the desktop's dialog. Without it, [`Studio::answer_file_dialog`] chooses them.
    pub desktop_dialogs: bool,
}

/// How much work the studio has done, for tests and benchmarks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counters {
    /// Times that model files were read.
    pub loads: u32,
    /// Times that the viewport prepared a model's meshes.
    pub preparations: u32,
    /// Pictures shown, small ones included.
    pub frames: u32,
    /// What the last took to plan and draw.
    pub last_frame: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Look,
    Part,
    Scene,
}

/// The studio, without its window.
pub struct Studio {
    pub(crate) ctx: Context,
    pub(crate) look: LookFile,
    pub(crate) scene: SceneFile,
    pub(crate) root: Option<PathBuf>,
    pub(crate) history: History<UndoState>,
    /// Whether what was opened at the start is in, so that changes are the user's.
    pub(crate) has_begun: bool,
    pub(crate) file_state: FileState,
    pub(crate) notices: Notices,
    pub(crate) tab: Tab,
    pub(crate) selection: Selection,
    /// The first of the models that were added and are still loading.
    pub(crate) first_added: Option<usize>,
    pub(crate) playback: Option<Playback>,
    pub(crate) camera: Camera,
    /// A camera to look through once the scene that has it is loaded.
    pub(crate) next_camera: Option<String>,
    /// What undo goes back to once the scene that goes with it is loaded.
    pub(crate) next_viewpoint: Option<Viewpoint>,
    /// The window's clock when the viewport was last scrolled, until that has ended.
    pub(crate) scrolled_at: Option<f64>,
    pub(crate) page: PageView,
    /// Of the exported picture, whose shape the viewport has.
    pub(crate) size: [u32; 2],
    pub(crate) canvas: ViewportImage,
    pub(crate) clicks: VecDeque<Click>,
    pub(crate) gesture: Option<Gesture>,
    pub(crate) ball: Option<LightBall>,
    pub(crate) previews: Previews,
    pub(crate) pose_pictures: PosePictures,
    pub(crate) export: Export,
    pub(crate) title: String,
}

impl Default for Options {
    fn default() -> Self {
        Self { model: None, look: None, root: None, size: [1920, 1080], backend: None, desktop_dialogs: false }
    }
}

impl Studio {
    /// The viewport is drawn on `gpu`, or without one by the CPU back end.
    pub fn new(ctx: &Context, gpu: Option<RenderState>, options: &Options) -> Self {
        theme::apply(ctx);
        let root = options.root.as_deref().map(paths::absolute);
        let loader = root.iter().fold(Loader::new(), Loader::root);
        let (look, scene) = (LookFile::new(root.clone()), SceneFile::new(ctx, loader));
        let mut studio = Self {
            ctx: ctx.clone(),
            history: History::new(UndoState {
                look: look.revision.clone(),
                scene: scene.revision.clone(),
                viewpoint: None,
            }),
            look,
            scene,
            root,
            has_begun: false,
            file_state: FileState::new(ctx, options.desktop_dialogs),
            notices: Notices::default(),
            tab: Tab::Look,
            selection: Selection::default(),
            first_added: None,
            playback: None,
            camera: Camera::default(),
            next_camera: None,
            next_viewpoint: None,
            scrolled_at: None,
            page: PageView::default(),
            size: options.size,
            canvas: ViewportImage::new(ctx, gpu),
            clicks: VecDeque::new(),
            gesture: None,
            ball: None,
            previews: Previews::new(ctx),
            pose_pictures: PosePictures::default(),
            export: Export::default(),
            title: String::new(),
        };
        studio.open_at_start(options.model.as_deref(), options.look.as_deref());
        studio
    }

    /// Takes in what the other threads have done. It comes before each [`Studio::show`], and goes on while the window
    /// is hidden.
    pub fn update(&mut self) {
        self.catch_close();
        self.follow_files();
        self.poll_reads();
        self.process_file_queue();
        self.sync_panel_camera();
        self.poll_viewport();
        self.poll_scrolling();
        self.previews.poll(&self.ctx);
        self.poll_export();
        self.advance_playback();
    }

    /// One frame of the interface.
    pub fn show(&mut self, ui: &mut Ui) {
        self.shortcuts();
        Panel::top("menu").frame(theme::bar()).show(ui, |ui| self.menu_bar(ui));
        let low = theme::bar().inner_margin(Margin::symmetric(10, 1));
        Panel::bottom("status").frame(low).show(ui, |ui| self.status_bar(ui));
        let side = theme::bar().inner_margin(Margin { left: 8, right: 0, top: 6, bottom: 0 });
        Panel::right("side")
            .frame(side)
            .default_size(340.0)
            .size_range(320.0..=560.0)
            .show(ui, |ui| self.side_panel(ui));
        Panel::top("camera").frame(theme::bar()).show(ui, |ui| self.toolbar(ui));
        Panel::bottom("looks").frame(theme::bar()).show(ui, |ui| self.gallery(ui));
        if self.has_clips() {
            Panel::bottom("clips").frame(theme::bar()).show(ui, |ui| self.timeline(ui));
        }
        CentralPanel::no_frame().frame(egui::Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
            // Messages lie over the picture, so that they do not change its size, and stop short of the light's ball.
            let room = ui.max_rect().shrink(18.0);
            let over = UiBuilder::new().id_salt("notices").max_rect(room.with_max_x(room.right() - 100.0));
            self.viewport(ui);
            let ui = &mut ui.new_child(over);
            self.conflicts(ui);
            self.notices.show_problems(ui);
        });
        self.export_dialog(ui.ctx());
        self.questions(ui.ctx());
        self.take_drops(ui);
        self.sync_panel_camera();
        self.record();
    }

    /// Whether anything is still being loaded, drawn or exported.
    pub fn is_busy(&self) -> bool {
        let is_drawing = !self.canvas.is_at_rest() || !self.clicks.is_empty() || self.is_scrolling();
        self.is_reading() || is_drawing || self.file_state.is_busy() || self.export.is_running()
    }

    /// The picture on show, if the CPU drew it; of a page, as much as the viewport holds.
    pub fn picture(&self) -> Option<&ColorImage> {
        if self.scene.is_page() {
            return self.canvas.page.image();
        }
        if let FramePixels::Memory(image) = &self.canvas.picture.as_ref()?.image { Some(image) } else { None }
    }

    /// The picture on show, if the GPU drew it.
    pub fn texture(&self) -> Option<&eframe::wgpu::Texture> {
        if let FramePixels::Texture(texture) = &self.canvas.picture.as_ref()?.image { Some(texture) } else { None }
    }

    /// How much work it has done.
    pub fn counters(&self) -> Counters {
        let (preparations, last_frame) =
            self.canvas.picture.as_ref().map(|picture| (picture.preparations, picture.took)).unwrap_or_default();
        Counters { loads: self.scene.loads, preparations, frames: self.canvas.frames, last_frame }
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        let margin = || egui::Frame::new().inner_margin(Margin { left: 0, right: 12, top: 0, bottom: 2 });
        let tabs = [
            (Tab::Look, "Look"),
            (Tab::Part, "Part"),
            (Tab::Scene, if self.scene.is_page() { "Panel" } else { "Scene" }),
        ];
        margin().show(ui, |ui| controls::segments(ui, &mut self.tab, &tabs));
        ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            margin().show(ui, |ui| match self.tab {
                Tab::Look if !self.uses_look() => self.look_note(ui),
                Tab::Look => {
                    self.look_note(ui);
                    let mut inspector = Inspector::new(&self.look, &self.previews);
                    inspector.look(ui);
                    let Inspector { edits, wants_file, .. } = inspector;
                    self.carry_out(&edits, wants_file);
                }
                Tab::Part => self.part_panel(ui),
                Tab::Scene => self.scene_panel(ui),
            })
        });
    }

    /// Does what the inspector asked for.
    pub(crate) fn carry_out(&mut self, edits: &[Edit], wants_file: Option<String>) {
        self.edit_look(edits);
        wants_file.into_iter().for_each(|key| self.browse(Purpose::Key(key)));
    }

    pub(crate) fn edit_look(&mut self, edits: &[Edit]) {
        if !edits.is_empty() && !self.uses_look() {
            self.notices.refuse("Not changed: the page has no look of its own; click one under it".into());
        } else if !edits.is_empty() {
            match self.look.edit(edits) {
                Ok(()) => self.notices.status = None,
                Err(why) => self.notices.refuse(format!("Not changed: {why}")),
            }
            self.ctx.request_repaint();
        }
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.look.is_reading() || self.scene.is_loading() || !self.scene.has_loaded()
    }
}
