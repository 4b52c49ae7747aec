//! The thread that turns a scene's text into a model. It loads a file once, however often the text changes.

use crate::{files::paths, flags::Flag};
use eframe::egui::Context;
use glam::DQuat;
use inkband::{
    Loader, Model,
    internal::{self, SceneReader},
};
use inkband_panel::{Placed, SceneSpec};
use inkband_scene::{Rig, Scene, Trs};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, Sender},
    },
};

pub struct Order {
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
pub struct Loaded {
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
    /// The node that places it; a lone model has none.
    pub place: Option<usize>,
    /// Each as `--clip` takes it, with its length in seconds.
    pub clips: Vec<(String, f64)>,
    /// The one that poses it.
    pub clip: Option<usize>,
    pub joints: Vec<Joint>,
    pub expressions: Vec<String>,
}

pub struct Joint {
    pub name: String,
    pub node: usize,
    /// The node above, if that is a joint too.
    pub parent: Option<usize>,
    /// In the model's own space.
    pub at_rest: DQuat,
}

pub fn run(ctx: &Context, loader: &Loader, orders: &Receiver<Order>, replies: &Sender<(u32, Result<Loaded, String>)>) {
    let mut reader = SceneReader::new(loader.clone());
    while let Ok(first) = orders.recv() {
        let order =
            orders.try_iter().fold(first, |older, newer| Order { is_fresh: older.is_fresh || newer.is_fresh, ..newer });
        // Until new files prove sound, the old ones stay loaded.
        let mut fresh = order.is_fresh.then(|| SceneReader::new(loader.clone()));
        let loaded = load(fresh.as_mut().unwrap_or(&mut reader), &order);
        reader = fresh.filter(|_| loaded.is_ok()).unwrap_or(reader);
        _ = replies.send((order.number, loaded.map_err(|error| error.to_string())));
        ctx.request_repaint();
    }
}

fn load(reader: &mut SceneReader, order: &Order) -> inkband::Result<Loaded> {
    let (model, members, flags) = match &order.panel.models[..] {
        [entry] if order.is_lone => {
            let model = reader.lone(&entry.file)?;
            let scene = internal::scene(&model);
            let member = member(paths::stem(Path::new(&entry.file)), None, entry, &model, scene, &scene.rigs()[0]);
            let pose = member
                .clip
                .map(|clip| [Flag::Clip(member.clips[clip].0.clone()), Flag::Time(entry.time.unwrap_or(0.0))]);
            let flags = entry.hide.iter().cloned().map(Flag::Hide).chain(pose.into_iter().flatten()).collect();
            (model, vec![member], flags)
        }
        entries => {
            let model = reader.read(&order.text, &order.path)?;
            let scene = internal::scene(&model);
            let mut rigs: Vec<_> = scene.members.iter().zip(scene.rigs()).collect();
            rigs.sort_by_key(|(member, _)| member.entry);
            let members = rigs.iter().zip(entries).zip(reader.models_read());
            let members = members.map(|(((placed, rig), entry), own)| {
                member(placed.name.clone(), Some(placed.nodes.start), entry, own, scene, rig)
            });
            let members = members.collect();
            (model, members, Vec::new())
        }
    };
    let (cameras, triangles) = (callable(internal::camera_names(&model)), internal::scene(&model).triangle_count());
    Ok(Loaded { model: Arc::new(model), flags, is_lone: order.is_lone, members, cameras, triangles })
}

/// Each name, or its number where it is empty or taken.
fn callable<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::from([""]);
    names.enumerate().map(|(number, name)| if taken.insert(name) { name.into() } else { number.to_string() }).collect()
}

fn member(name: String, place: Option<usize>, entry: &Placed, own: &Model, scene: &Scene, rig: &Rig) -> Member {
    let (clips, is_posed) = (internal::clips(own), entry.time.is_some() || entry.anim.is_some());
    let names = || clips.iter().map(|clip| clip.name.as_str());
    let clip = match &entry.clip {
        Some(wanted) => inkband_look::choose("clip", wanted, names()).ok(),
        None => (is_posed && !clips.is_empty()).then_some(0),
    };
    let clips = callable(names()).into_iter().zip(clips.iter().map(|clip| clip.duration)).collect();
    let expressions = rig.body.expressions.keys().cloned().collect();
    Member { name, place, clips, clip, joints: joints(entry, scene, rig), expressions }
}

/// The bones of a model's skins, or without any, its nodes. Only those that a name can pick are of use.
fn joints(entry: &Placed, scene: &Scene, rig: &Rig) -> Vec<Joint> {
    let skins: HashSet<usize> = rig.nodes.iter().filter_map(|node| node.skin).collect();
    let bones: HashSet<usize> =
        skins.iter().flat_map(|&skin| &scene.skins[skin].joints).map(|joint| joint.node).collect();
    let is_joint = |node: &usize| skins.is_empty() || bones.contains(node);
    let aliases: HashMap<usize, &String> =
        entry.joints.keys().filter_map(|name| Some((rig.bone(name)?, name))).collect();
    let (rest, mut taken) = (rig.world_at_rest(), HashSet::from([""]));
    let named =
        rig.nodes.iter().enumerate().filter(|(own, node)| taken.insert(&node.name) && is_joint(&(rig.first + own)));
    let joints = named.map(|(own, node)| Joint {
        name: aliases.get(&own).map_or(&node.name, |alias| alias).clone(),
        node: rig.first + own,
        parent: rig.parent(own).map(|parent| rig.first + parent).filter(is_joint),
        at_rest: Trs::of(&rest[own]).rotation,
    });
    joints.collect()
}
