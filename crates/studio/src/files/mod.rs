//! Opening, saving and reloading, in such a way that no work is lost unasked.

mod chooser;
mod opening;
pub mod paths;
mod questions;
mod reloading;
pub mod revision;
mod saving;
mod watch;

use crate::{Studio, notices::Topic};
use chooser::Chooser;
use eframe::egui::Context;
use revision::{Contents, Revision};
use std::{
    collections::{BTreeMap, VecDeque},
    path::PathBuf,
};
use watch::Watcher;

/// The two files that the studio writes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Document {
    Look,
    /// Or the page that is open in its place.
    Scene,
}

/// Something that the user asked for, and that may have to wait for a question to be answered.
#[derive(Clone)]
pub enum Intent {
    Model(PathBuf),
    /// A scene or a page, with whether its own look is opened too.
    Scene(PathBuf, bool),
    Look(PathBuf),
    BuiltIn(&'static str, u32),
    /// Another built-in look, with the light and the overrides of this one.
    Restyle(&'static str),
    AddModel(PathBuf),
    /// For the chosen model.
    Clips(PathBuf),
    Pose(PathBuf),
    /// A scene or a model, for the chosen panel to show.
    PanelScene(PathBuf),
    Pattern(PathBuf),
    Close,
}

/// What a file is being chosen for.
pub enum Purpose {
    Open,
    AddModel,
    Clips,
    Pose,
    SavePose,
    PanelScene,
    /// The look's key at this path.
    Key(String),
    Save(Document),
    Export,
}

/// What the user is being asked.
#[derive(Clone, Copy, PartialEq)]
enum Asking {
    /// Whether to save before the first intent is carried out.
    ToSave,
    ToReplace(Document),
}

/// The opens and saves that are queued, the question that holds them up, and the watcher.
pub struct FileState {
    chooser: Chooser<Purpose>,
    watcher: Watcher,
    intents: VecDeque<Intent>,
    /// These go before the intents, each with whether it is to have a new name.
    saves: VecDeque<(Document, bool)>,
    asking: Option<Asking>,
    /// What was written elsewhere while there were changes here.
    conflicts: BTreeMap<Document, Contents>,
    /// What is being opened, or could not be. It is tried again when its files change.
    opening: BTreeMap<Document, (PathBuf, Intent)>,
    /// The `look` of the scene or the page, as it was last loaded.
    named_look: Option<String>,
    /// Where the last file was chosen.
    folder: Option<PathBuf>,
    may_close: bool,
}

impl FileState {
    pub fn new(ctx: &Context, use_desktop_dialogs: bool) -> Self {
        Self {
            chooser: Chooser::new(use_desktop_dialogs),
            watcher: Watcher::new(ctx),
            intents: VecDeque::new(),
            saves: VecDeque::new(),
            asking: None,
            conflicts: BTreeMap::new(),
            opening: BTreeMap::new(),
            named_look: None,
            folder: None,
            may_close: false,
        }
    }

    /// Whether a question is in front of the window.
    pub fn is_asking(&self) -> bool {
        self.chooser.is_open() || self.asking.is_some()
    }

    pub fn is_busy(&self) -> bool {
        !(self.is_asking() || self.intents.is_empty() && self.saves.is_empty())
    }

    fn give_up(&mut self) {
        self.intents.clear();
        self.saves.clear();
        self.asking = None;
    }
}

impl Document {
    fn topic(self) -> Topic {
        match self {
            Self::Look => Topic::Look,
            Self::Scene => Topic::Scene,
        }
    }
}

impl Studio {
    pub(crate) fn noun(&self, document: Document) -> &'static str {
        match document {
            Document::Look => "look",
            Document::Scene if self.scene.page.is_some() => "page",
            Document::Scene => "scene",
        }
    }

    fn revision(&self, document: Document) -> &Revision {
        match document {
            Document::Look => &self.look.revision,
            Document::Scene => &self.scene.revision,
        }
    }

    pub(crate) fn is_changed(&self, document: Document) -> bool {
        match document {
            Document::Look => self.look.revision.is_changed(),
            Document::Scene => self.scene.is_changed(),
        }
    }

    pub(crate) fn intend(&mut self, intent: Intent) {
        self.file_state.intents.push_back(intent);
        self.ctx.request_repaint();
    }

    /// Goes through the saves and then the intents, until one of them has a question.
    pub(crate) fn process_file_queue(&mut self) {
        while !self.file_state.is_asking() && !self.look.is_reading() {
            if let Some((document, is_renamed)) = self.file_state.saves.pop_front() {
                self.begin_save(document, is_renamed);
            } else if let Some(intent) = self.file_state.intents.front() {
                let is_for_panel =
                    matches!(intent, Intent::AddModel(_) | Intent::Clips(_) | Intent::Pose(_) | Intent::PanelScene(_));
                if is_for_panel && self.scene.page.is_some() && self.scene.is_loading() {
                    return;
                } else if !self.unsaved_lost_by(intent).is_empty()
                    || matches!(intent, Intent::Close) && self.export.is_running()
                {
                    self.file_state.asking = Some(Asking::ToSave);
                } else {
                    self.carry_out_next_intent();
                }
            } else {
                return;
            }
        }
    }

    /// The documents whose unsaved changes an intent would discard.
    fn unsaved_lost_by(&self, intent: &Intent) -> Vec<Document> {
        let replaced: &[Document] = match intent {
            Intent::Restyle(_) if self.look.survives_restyling() => &[],
            Intent::Look(_) | Intent::BuiltIn(..) | Intent::Restyle(_) => &[Document::Look],
            Intent::Model(_) | Intent::Scene(_, false) => &[Document::Scene],
            Intent::Scene(_, true) | Intent::Close => &[Document::Look, Document::Scene],
            Intent::AddModel(_) | Intent::Clips(_) | Intent::Pose(_) | Intent::PanelScene(_) | Intent::Pattern(_) => {
                &[]
            }
        };
        replaced.iter().copied().filter(|&document| self.is_changed(document)).collect()
    }
}
