//! What inkband's own command and studio need. It is no part of the API, and changes without notice.

use crate::{Look, Model};
use std::sync::Arc;

pub fn look(look: &Look) -> &inkband_look::Look {
    &look.0
}

pub fn scene(model: &Model) -> &Arc<inkband_scene::Scene> {
    &model.scene
}
