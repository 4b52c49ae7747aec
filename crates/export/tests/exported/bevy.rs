//! The plugin reads the look itself, so the export is a look file. `.ci/bevy` draws it.

use super::*;

#[test]
fn a_hatched_look_reaches_bevy_as_it_is() {
    let written = text(&look("version = 2\n[hatching]\nwidth = 1.5"), Target::Bevy, "look.toml");
    let style = Look::parse(&written).unwrap().style(&[]);
    assert_eq!(style.hatching.map(|hatching| hatching.width), Some(1.5));
    assert!(style.screens.is_empty());
}

#[test]
fn bevy_is_told_what_needs_a_baked_model() {
    let export = export(&look("version = 2\n[flats]\n[lines.materials]"), Target::Bevy, &[]).unwrap();
    assert!(export.limits.iter().any(|limit| limit.contains("No model is baked") && limit.contains("`[flats]`")));
    // The plugin finds these on any mesh.
    assert!(export.limits.iter().all(|limit| !limit.contains("`lines.materials`")));
    assert!(file(&export, "README.md").contains("InkedFocus"));
}
