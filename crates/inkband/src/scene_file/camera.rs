//! A scene file's camera as a view.

use crate::View;
use inkband_panel::{CameraEntry, Ortho, SceneError, Target};

pub(super) fn view(name: &str, shot: &CameraEntry) -> Result<View, SceneError> {
    let both = |key, other| {
        Err(SceneError::at(&["cameras", name, key], format!("`{key}` takes the place of `{other}`; keep one")))
    };
    let mut view = match (shot.fov, shot.ortho) {
        (Some(_), Some(_)) => return both("ortho", "fov"),
        _ if shot.eye.is_some() && shot.orbit.is_some() => return both("orbit", "eye"),
        (Some(fov), _) => View::new().fov(fov),
        (_, Some(Ortho::Height(height))) => View::new().ortho(Some(height)),
        (_, Some(Ortho::Auto)) => View::new().ortho(None),
        (None, None) => View::new(),
    };
    let camera = &mut view.camera;
    (camera.eye, camera.target) =
        (shot.eye.map(Into::into), shot.target.as_ref().and_then(Target::point).map(Into::into));
    (camera.orbit, camera.zoom) = (shot.orbit.unwrap_or(camera.orbit), shot.zoom.unwrap_or(camera.zoom));
    (camera.roll, camera.shift) = (shot.roll.unwrap_or_default(), shot.shift.unwrap_or_default());
    if let Some([width, height]) = shot.size {
        view = view.size(width, height);
    }
    // The keys go on one by one, so that a mistake is shown at its own line.
    let (camera, lens) = (view.camera, if shot.fov.is_some() { "fov" } else { "ortho" });
    let mut so_far = View::new().max_side(u32::MAX);
    for key in ["size", lens, "eye", "target", "orbit", "zoom", "roll", "shift"] {
        match key {
            "size" => so_far.size = view.size,
            "eye" => so_far.camera.eye = camera.eye,
            "target" => so_far.camera.target = camera.target,
            "orbit" => so_far.camera.orbit = camera.orbit,
            "zoom" => so_far.camera.zoom = camera.zoom,
            "roll" => so_far.camera.roll = camera.roll,
            "shift" => so_far.camera.shift = camera.shift,
            _ => so_far.lens = view.lens,
        }
        so_far.check().map_err(|why| SceneError::at(&["cameras", name, key], why))?;
    }
    Ok(view)
}
