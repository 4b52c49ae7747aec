//! Parses a pose file, and finds a built-in pose.

use crate::{SceneError, SceneText};
use inkband_look::{Error, suggestion};
use inkband_pose::{BUILT_IN, PoseSpec, VERSION};

/// Reads a pose file's text. `name` is for messages.
pub fn parse_pose(name: &str, text: &str) -> Result<PoseSpec, Error> {
    let source = SceneText::new(name, text)?;
    let has = |key: &str| !source.span(&[key]).is_empty();
    if let Some(key) = ["models", "page", "extends"].into_iter().find(|key| has(key)) {
        let why =
            format!("with `{key}` this is no pose file; `inkband poses SCENE --save FILE` makes one from a scene");
        return Err(source.error(SceneError::at(&[key], why)));
    }
    // A newer file should be told so, and not that its keys are unknown.
    if text.trim_start_matches('\u{feff}').get(source.span(&["version"])) != Some(&VERSION.to_string()) {
        let why = format!("a pose file needs `version = {VERSION}`; a later one needs a newer inkband");
        return Err(source.error(SceneError::at(&["version"], why)));
    }
    let pose: PoseSpec = source.deserialized()?;
    pose.check().map_err(|(keys, message)| source.error(SceneError { keys, message }))?;
    Ok(pose)
}

/// The pose of this name.
pub fn built_in_pose(name: &str) -> Result<PoseSpec, Error> {
    let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
        let nearest = suggestion(name, BUILT_IN.iter().map(|(known, _)| *known));
        let help = "`inkband poses` lists them, and a pose file's path has a dot or a slash";
        return Err(Error::new(format!("there is no built-in pose `{name}`{nearest} ({help})")));
    };
    parse_pose(name, text)
}
