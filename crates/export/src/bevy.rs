//! A look for the `bevy_inkband` plugin, which reads look files itself.

use crate::limits::{SHADOW_MAPS, is_carried, of_engine, styles, those};
use crate::{Error, Export, File, Model, models, overrides, readme::readme};
use inkband_codecs::encode_png;
use inkband_look::{LightKind, Look, Mode, Style};
use inkband_scene::Pixels;
use std::sync::Arc;

const USE: &str = r#"
`look.toml` is the whole look, with all that it extends merged in. Put this folder in your game as `assets/ink`. Each
`--model` is in `model`, and what the look has worked out for it is in `baked`, which must stay beside `look.toml`. The
plugin is for Bevy 0.19, and is in `engines/bevy` of inkband's source:

```toml
[dependencies]
bevy = { version = "0.19", features = ["file_watcher"] }
bevy_inkband = { path = "../inkband/engines/bevy" }
```

```rust
use bevy::prelude::*;
use bevy_inkband::{InkbandPlugin, Inked, InkedCamera};

fn main() {
    App::new().add_plugins((DefaultPlugins, InkbandPlugin)).add_systems(Startup, set_up).run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    let look = assets.load("ink/look.toml");
    commands.spawn((WorldAssetRoot(assets.load("ink/model/knight.glb#Scene0")), Inked(look.clone())));
    commands.spawn((InkedCamera(look), Transform::from_xyz(2.0, 2.0, 5.0).looking_at(Vec3::Y, Vec3::Y)));
}
```

`Inked` restyles all that is below it, under the scene's own lights. `InkedCamera` adds the look's lights and
background; a game with lights of its own can leave it out. Lines have their stated width at the depth of an entity with
`InkedFocus`, or else of the figures. With `file_watcher`, saving `look.toml` changes the running game, but what is baked
changes only with another export. `inkband render --look look.toml` reads the same file.
"#;

pub(crate) fn export(look: &Look, models: &[Model]) -> Result<Export, Error> {
    let mut images: Vec<(String, Arc<Pixels>)> = Vec::new();
    // A path is made of the look's own keys, so no user's text reaches a file's name.
    let text = look.to_toml(|path, pixels| {
        let index = images.iter().position(|(_, known)| known == pixels).unwrap_or_else(|| {
            images.push((format!("look-{}.png", path.replace('.', "-")), pixels.clone()));
            images.len() - 1
        });
        images[index].0.clone()
    });
    let mut limits = [limits(look), of_engine(look, !models.is_empty(), true)].concat();
    let models = models::write(look, models, models::Baking::Plain)?;
    limits.extend(models.limits.clone());
    let mut files = vec![File::new("look.toml", text), readme("An inkband look for Bevy", USE, &limits)];
    files.extend(models.data_files().chain(models.files.into_iter().map(models::as_glb)));
    for (name, pixels) in images {
        let png = encode_png(&pixels.rgba, [pixels.width, pixels.height])
            .map_err(|error| Error(format!("cannot encode {name}: {error}")))?;
        files.push(File::new(name, png));
    }
    let mut warnings = overrides::needing_a_name(look, "as the `Name` of its `Inked` entity");
    warnings.extend(overrides::losing(look, |key| !is_carried(key), !models.data.is_empty()));
    Ok(Export { files, limits, warnings })
}

fn limits(look: &Look) -> Vec<String> {
    let styles = styles(look);
    let any = |test: &dyn Fn(&Style) -> bool| styles.iter().any(test);
    those([
        (true, "Bevy makes no mipmaps for PNG and JPEG textures, so a fine one shimmers from afar."),
        (
            any(&|style| style.shading.mode == Mode::Vertex),
            "`shading.mode = \"vertex\"`: highlights, and the directions of point and spot lights, are worked out for each pixel.",
        ),
        (
            any(&|style| style.normal_maps.is_some()),
            "`[normal_maps]`: Bevy bends normals along the mesh's tangents, and ignores a glTF normal map's own scale.",
        ),
        (
            look.lights.iter().any(|light| light.kind != LightKind::Directional),
            "Point and spot lights fall off as Bevy's do: they have their `intensity` at half their `range`, which is 100 if not given.",
        ),
        (
            look.model_lights,
            "`model_lights`: a model's lights shine as Bevy imports them, beside those of `InkedCamera`.",
        ),
        (look.shadows.is_some(), SHADOW_MAPS),
    ])
}
