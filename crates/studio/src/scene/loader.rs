//! The thread that turns the text of a scene or a page into models. It loads a file once, however often the text changes.

use crate::{
    files::paths,
    flags::Flag,
    page::{PageText, SceneTexts},
};
use eframe::egui::Context;
use inkband::{
    ComicPage, Loader, Model,
    viewer::{CachingLoader, JointInfo, MemberInfo},
};
use inkband_page::PanelCamera;
use inkband_panel::{PANEL_CAMERA, Placed, SceneSpec, SceneText};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, Sender},
    },
};

pub struct LoadRequest {
    pub number: u32,
    pub text: String,
    pub path: PathBuf,
    pub panel: SceneSpec,
    pub page: Option<PageText>,
    /// Whether the scene says no more than flags can say of its one model, which is then drawn as itself.
    pub is_lone: bool,
    /// Whether files may have changed since they were loaded.
    pub is_fresh: bool,
}

pub enum Loaded {
    Scene(LoadedScene),
    Page(LoadedPage),
}

pub struct LoadedPage {
    pub page: Arc<ComicPage>,
    /// `None` for one that is empty.
    pub panels: Vec<Option<LoadedScene>>,
    pub scenes: SceneTexts,
}

/// A scene that can be drawn, and what the controls need to know of it.
#[derive(Clone)]
pub struct LoadedScene {
    pub model: Arc<Model>,
    /// What a lone model's entry says, or a panel's camera and what it hides.
    pub flags: Vec<Flag>,
    pub is_lone: bool,
    /// In the order of the scene file.
    pub members: Vec<Member>,
    /// Each as `--camera` takes it.
    pub cameras: Vec<String>,
    pub triangles: u64,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    /// Each as `--clip` takes it, with its length in seconds.
    pub clips: Vec<(String, f64)>,
    /// The one that poses it.
    pub clip: Option<usize>,
    pub joints: Vec<JointInfo>,
    pub expressions: Vec<String>,
    pub is_humanoid: bool,
}

pub fn run(
    ctx: &Context,
    loader: &Loader,
    requests: &Receiver<LoadRequest>,
    replies: &Sender<(u32, Result<Loaded, String>)>,
) {
    let mut reader = CachingLoader::new(loader.clone());
    while let Ok(first) = requests.recv() {
        let request = requests
            .try_iter()
            .fold(first, |older, newer| LoadRequest { is_fresh: older.is_fresh || newer.is_fresh, ..newer });
        // Until new files prove sound, the old ones stay loaded.
        let mut fresh = request.is_fresh.then(|| CachingLoader::new(loader.clone()));
        let current = fresh.as_mut().unwrap_or(&mut reader);
        let loaded = match &request.page {
            Some(page) => load_page(current, &request, page).map(Loaded::Page),
            None => load(current, &request).map(Loaded::Scene),
        };
        reader = fresh.filter(|_| loaded.is_ok()).unwrap_or(reader);
        _ = replies.send((request.number, loaded.map_err(|error| error.to_string())));
        ctx.request_repaint();
    }
}

fn load(reader: &mut CachingLoader, request: &LoadRequest) -> inkband::Result<LoadedScene> {
    let (model, members, flags) = match &request.panel.models[..] {
        [entry] if request.is_lone => {
            let model = reader.model(&entry.file)?;
            let name = paths::stem(Path::new(&entry.file));
            let member = Member { name, ..member(model.members().remove(0), entry) };
            let pose = member
                .clip
                .map(|clip| [Flag::Clip(member.clips[clip].0.clone()), Flag::Time(entry.time.unwrap_or(0.0))]);
            let flags = entry.hide.iter().cloned().map(Flag::Hide).chain(pose.into_iter().flatten()).collect();
            (model, vec![member], flags)
        }
        entries => {
            let model = reader.scene(&request.text, &request.path)?;
            let members = model.members().into_iter().zip(entries).map(|(info, entry)| member(info, entry)).collect();
            (model, members, Vec::new())
        }
    };
    let (cameras, triangles) = (callable(model.camera_names()), model.triangle_count());
    Ok(LoadedScene { model: Arc::new(model), flags, is_lone: request.is_lone, members, cameras, triangles })
}

fn load_page(reader: &mut CachingLoader, request: &LoadRequest, text: &PageText) -> inkband::Result<LoadedPage> {
    // The library comes first, so no file is read here that it refuses.
    let (page, mut scenes) = (reader.page(&request.text, &request.path)?, SceneTexts::new());
    for file in (0..page.panels().len()).filter_map(|panel| text.scene_file(panel)) {
        let read = || inkband_import::read_text(&inkband_look::path_from(paths::folder(&request.path), file));
        scenes.entry(file.into()).or_insert_with(|| read().unwrap_or_default());
    }
    let source = SceneText::new("", &request.text).ok();
    let panel = |(index, panel): (usize, &inkband::Panel)| {
        let (model, entry) = (panel.model()?, text.spec.panels.get(index)?);
        let scene = text.scene(source.as_ref()?, index, &scenes)?;
        let members = model.members().into_iter().zip(&scene.models).map(|(info, entry)| member(info, entry)).collect();
        let camera = entry.camera.as_ref().map(|camera| match camera {
            PanelCamera::Named(name) => Flag::Camera(name.clone()),
            PanelCamera::Own(_) => Flag::Camera(PANEL_CAMERA.into()),
        });
        let flags = camera.into_iter().chain(entry.hide.iter().cloned().map(Flag::Hide)).collect();
        let (mut cameras, triangles) = (callable(model.camera_names()), model.triangle_count());
        cameras.retain(|name| name != PANEL_CAMERA);
        Some(LoadedScene { model: Arc::new(model.clone()), flags, is_lone: false, members, cameras, triangles })
    };
    let panels = page.panels().iter().enumerate().map(panel).collect();
    Ok(LoadedPage { page: Arc::new(page), panels, scenes })
}

/// Each name, or its number where it is empty or taken.
fn callable<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::from([""]);
    names.enumerate().map(|(number, name)| if taken.insert(name) { name.into() } else { number.to_string() }).collect()
}

fn member(MemberInfo { name, clips, expressions, joints, is_humanoid, .. }: MemberInfo, entry: &Placed) -> Member {
    let is_posed = entry.time.is_some() || entry.anim.is_some();
    let names = || clips.iter().map(|clip| clip.name.as_str());
    let clip = match &entry.clip {
        Some(wanted) => inkband_look::choose("clip", wanted, names()).ok(),
        None => (is_posed && !clips.is_empty()).then_some(0),
    };
    let clips = callable(names()).into_iter().zip(clips.iter().map(|clip| clip.seconds)).collect();
    Member { name, clips, clip, joints, expressions, is_humanoid }
}
