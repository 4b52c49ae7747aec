//! The clips that a plan picks, as views.

use super::{Plan, refused};
use crate::{Model, Result, View};
use inkband_look::{choose, glob_matches};
use inkband_sprites::distinct;

/// Godot plays the animation of this name unless told otherwise.
const WITHOUT_A_CLIP: &str = "default";

/// The views that make one animation, before a direction is chosen.
pub(super) struct ClipViews {
    pub name: String,
    pub looped: bool,
    /// Their frames follow each other.
    pub views: Vec<View>,
}

/// The clips that loop come first. One that is picked both ways plays once.
pub(super) fn picked_clips(plan: &Plan, model: &Model, view: &View) -> Result<Vec<ClipViews>> {
    let clips = &model.staging.clips;
    let implied = view.timing.clip.clone().or_else(|| view.timing.time.map(|_| "0".into()));
    let implied = implied.filter(|_| plan.clips.is_empty() && plan.once.is_empty() && !clips.is_empty());
    let mut picked: Vec<(usize, bool)> = Vec::new();
    let looped = plan.clips.iter().chain(&implied).map(|name| (name, true));
    for (name, looped) in looped.chain(plan.once.iter().map(|name| (name, false))) {
        for index in pick(model, name)? {
            match picked.iter_mut().find(|(earlier, _)| *earlier == index) {
                Some(earlier) => earlier.1 = looped,
                None => picked.push((index, looped)),
            }
        }
    }
    if picked.is_empty() {
        return Ok(vec![ClipViews { name: WITHOUT_A_CLIP.into(), looped: true, views: vec![view.clone()] }]);
    }
    let names = distinct(picked.iter().map(|&(index, _)| &*clips[index].name));
    let views_of = |((index, looped), name): ((usize, bool), String)| {
        let (view, seconds) = (view.clone().clip(number(model, index)), clips[index].duration);
        let end = (!looped && view.timing.time.is_none() && seconds > 0.0).then(|| view.clone().time(seconds));
        ClipViews { name, looped, views: [view].into_iter().chain(end).collect() }
    };
    Ok(picked.into_iter().zip(names).map(views_of).collect())
}

fn pick(model: &Model, wanted: &str) -> Result<Vec<usize>> {
    let names = || model.staging.clips.iter().map(|clip| &*clip.name);
    choose("clip", wanted, names()).map(|index| vec![index]).or_else(|why| {
        let matching: Vec<usize> =
            (0..).zip(names()).filter(|(_, name)| glob_matches(wanted, name)).map(|(index, _)| index).collect();
        if matching.is_empty() { Err(refused(why)) } else { Ok(matching) }
    })
}

/// A clip's number, with as many zeros in front as keep it from being another clip's name.
fn number(model: &Model, index: usize) -> String {
    let mut number = index.to_string();
    while model.staging.clips.iter().any(|clip| *clip.name == *number) {
        number.insert(0, '0');
    }
    number
}
