//! The thread that turns a scene's text into a model. It loads a file once, however often the text changes.

use crate::{files::paths, flags::Flag};
use eframe::egui::Context;
use inkband::{
    Loader, Model,
    viewer::{CachingLoader, JointInfo, MemberInfo},
};
use inkband_panel::{Placed, SceneSpec};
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
    /// Whether the scene says no more than flags can say of its one model, which is then drawn as itself.
    pub is_lone: bool,
    /// Whether files may have changed since they were loaded.
    pub is_fresh: bool,
}

/// A scene that can be drawn, and what the panels need to know of it.
pub struct LoadedScene {
    pub model: Arc<Model>,
    /// What a lone model's entry says.
    pub flags: Vec<Flag>,
    pub is_lone: bool,
    /// In the order of the scene file.
    pub members: Vec<Member>,
    /// Each as `--camera` takes it.
    pub cameras: Vec<String>,
    pub triangles: u64,
}

pub struct Member {
    pub name: String,
    /// Each as `--clip` takes it, with its length in seconds.
    pub clips: Vec<(String, f64)>,
    /// The one that poses it.
    pub clip: Option<usize>,
    pub joints: Vec<JointInfo>,
    pub expressions: Vec<String>,
}

pub fn run(
    ctx: &Context,
    loader: &Loader,
    requests: &Receiver<LoadRequest>,
    replies: &Sender<(u32, Result<LoadedScene, String>)>,
) {
    let mut reader = CachingLoader::new(loader.clone());
    while let Ok(first) = requests.recv() {
        let request = requests
            .try_iter()
            .fold(first, |older, newer| LoadRequest { is_fresh: older.is_fresh || newer.is_fresh, ..newer });
        // Until new files prove sound, the old ones stay loaded.
        let mut fresh = request.is_fresh.then(|| CachingLoader::new(loader.clone()));
        let loaded = load(fresh.as_mut().unwrap_or(&mut reader), &request);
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

/// Each name, or its number where it is empty or taken.
fn callable<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::from([""]);
    names.enumerate().map(|(number, name)| if taken.insert(name) { name.into() } else { number.to_string() }).collect()
}

fn member(MemberInfo { name, clips, expressions, joints, .. }: MemberInfo, entry: &Placed) -> Member {
    let is_posed = entry.time.is_some() || entry.anim.is_some();
    let names = || clips.iter().map(|clip| clip.name.as_str());
    let clip = match &entry.clip {
        Some(wanted) => inkband_look::choose("clip", wanted, names()).ok(),
        None => (is_posed && !clips.is_empty()).then_some(0),
    };
    let clips = callable(names()).into_iter().zip(clips.iter().map(|clip| clip.seconds)).collect();
    Member { name, clips, clip, joints, expressions }
}
