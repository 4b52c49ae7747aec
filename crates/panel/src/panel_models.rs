//! What a panel's keys do to a model of its scene, beyond replacing the same keys.

use crate::overrides::{Value, wrapped};
use crate::reach_keys::AIM_KEYS;
use crate::{CameraEntry, Placed, SceneError, SceneText};
use inkband_look::Error;
use toml::de::{DeTable, DeValue};

fn table<'t, 'a>(parent: &'t mut DeTable<'a>, key: &str) -> Option<&'t mut DeTable<'a>> {
    match parent.get_mut(key)?.get_mut() {
        DeValue::Table(table) => Some(table),
        _ => None,
    }
}

/// Readies a scene's `model` and a panel's `change` of it to be merged key by key.
pub(crate) fn reconcile<'a>(model: &mut DeTable<'a>, change: &mut DeTable<'a>) {
    if ["pose", "clip"].into_iter().any(|key| change.get(key).is_some_and(|value| value.get_ref().is_str())) {
        model.remove("mirror");
    }
    if let Some((earlier, limbs)) = table(model, "reach").zip(table(change, "reach")) {
        for (limb, reach) in limbs.iter() {
            earlier.get_mut(limb.get_ref().as_ref()).into_iter().for_each(|earlier| respell(earlier, reach));
        }
    }
}

/// Writes the scene's reach as the panel's is written: as a target alone, or with the target in `at`.
fn respell(earlier: &mut Value, reach: &Value) {
    let part = |value: &Value, key: &str| value.get_ref().as_table().is_some_and(|keys| keys.get(key).is_some());
    let is_aimed = AIM_KEYS.into_iter().any(|key| part(reach, key));
    match earlier.get_ref().as_table().and_then(|keys| keys.get("at")).cloned() {
        Some(target) if !is_aimed => *earlier = target,
        None if is_aimed => *earlier = wrapped("at", earlier.clone()),
        _ => {}
    }
}

impl SceneText<'_> {
    /// The mistake of a model's or a camera's key that is written directly in a panel, whose own keys `panel` has.
    pub fn stray_panel_key(&self, panel: &schemars::Schema) -> Option<Error> {
        self.check_version().ok()?;
        let has =
            |schema: &schemars::Schema, key: &str| schema.get("properties").and_then(|all| all.get(key)).is_some();
        let (model, camera) = (schemars::schema_for!(Placed), schemars::schema_for!(CameraEntry));
        let panels = self.document.get_ref().get("panels")?.get_ref().as_array()?;
        panels.iter().enumerate().find_map(|(index, keys)| {
            keys.get_ref().as_table()?.iter().find_map(|(key, _)| {
                let key: &str = key.get_ref();
                let (owner, path) = match key {
                    _ if has(panel, key) => return None,
                    _ if has(&model, key) => ("model", "models.NAME"),
                    _ if has(&camera, key) && key != "size" => ("camera", "camera"),
                    _ => return None,
                };
                let why = format!("a panel has no key `{key}`; for a {owner}'s, write {path}.{key}");
                Some(self.error(SceneError::at(&["panels", &index.to_string(), key], why)))
            })
        })
    }
}
