//! A look for the `bevy_inkband` plugin, which reads look files itself.

use crate::limits::{HULL, NO_PEN, PEN_KEYS, is_lined, lines_left_out, not_drawn, of_tones, styles, those};
use crate::{Error, Export, File, overrides, readme::readme};
use inkband_codecs::encode_png;
use inkband_look::{LightKind, LineKind, Lines, Look, Mode, ScreenSpace, Style};
use inkband_scene::Pixels;
use std::sync::Arc;

/// The kinds of line that the plugin draws.
const LINES: &[LineKind] = &[LineKind::Silhouette, LineKind::Crease, LineKind::Border, LineKind::Material];

/// The keys of an override that the plugin does not act on, beside the other kinds of line.
const LOST: [&str; 6] = ["model_toon", "flats", "faces", "depth", "lines.model_outlines", "lines.taper"];

const USE: &str = r#"
`look.toml` is the whole look, with all that it extends merged in. Put it, and any images beside it, in your game's
`assets` folder. The plugin is for Bevy 0.19, and is in `engines/bevy` of inkband's source:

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
    let look = assets.load("look.toml");
    commands.spawn((WorldAssetRoot(assets.load("model.glb#Scene0")), Inked(look.clone())));
    commands.spawn((InkedCamera(look), Transform::from_xyz(2.0, 2.0, 5.0).looking_at(Vec3::Y, Vec3::Y)));
}
```

`Inked` restyles all that is below it, under the scene's own lights. `InkedCamera` adds the look's lights and
background; a game with lights of its own can leave it out. With `file_watcher`, saving `look.toml` changes the running
game. `inkband render --look look.toml` reads the same file.
"#;

pub(crate) fn export(look: &Look) -> Result<Export, Error> {
    let mut images: Vec<(String, Arc<Pixels>)> = Vec::new();
    // A path is made of the look's own keys, so no user's text reaches a file's name.
    let text = look.to_toml(|path, pixels| {
        let index = images.iter().position(|(_, known)| known == pixels).unwrap_or_else(|| {
            images.push((format!("look-{}.png", path.replace('.', "-")), pixels.clone()));
            images.len() - 1
        });
        images[index].0.clone()
    });
    let mut limits = [limits(look), of_tones(look)].concat();
    limits.extend(lines_left_out(look, LINES));
    let mut files = vec![File::new("look.toml", text), readme("An inkband look for Bevy", USE, &limits)];
    for (name, pixels) in images {
        let png = encode_png(&pixels.rgba, [pixels.width, pixels.height])
            .map_err(|error| Error(format!("cannot encode {name}: {error}")))?;
        files.push(File::new(name, png));
    }
    let mut warnings = overrides::needing_a_name(look, "as the `Name` of its `Inked` entity");
    let lines = not_drawn(LINES).map(|kind| format!("lines.{}", kind.key()));
    let pen = PEN_KEYS.map(|key| format!("lines.{key}"));
    let lost: Vec<String> = lines.chain(pen).chain(LOST.map(String::from)).collect();
    warnings.extend(overrides::losing(look, |key| lost.iter().any(|lost| key.starts_with(lost))));
    Ok(Export { files, limits, warnings })
}

fn limits(look: &Look) -> Vec<String> {
    let styles = styles(look);
    let any = |test: &dyn Fn(&Style) -> bool| styles.iter().any(test);
    let lined = |test: &dyn Fn(&Lines) -> bool| any(&|style| style.lines.as_ref().is_some_and(test));
    those([
        (true, "Bevy makes no mipmaps for PNG and JPEG textures, so a fine one shimmers from afar."),
        (
            any(&|style| style.model_toon),
            "`model_toon`: MToon settings are not read, and Bevy takes most VRM materials as unlit.",
        ),
        (
            any(&|style| style.shading.mode == Mode::Vertex),
            "`shading.mode = \"vertex\"`: highlights, and the directions of point and spot lights, are worked out for each pixel.",
        ),
        (
            any(&|style| style.normal_maps.is_some()),
            "`[normal_maps]`: Bevy bends normals along the mesh's tangents, and ignores a glTF normal map's own scale.",
        ),
        (
            any(&|style| style.screens.iter().any(|screen| screen.space == ScreenSpace::Surface)),
            "A screen in `surface` space starts at each mesh's origin and not at its centre, so its cells are shifted.",
        ),
        (
            look.lights.iter().any(|light| light.kind != LightKind::Directional),
            "Point and spot lights fall off as Bevy's do: they have their `intensity` at half their `range`, which is 100 if not given.",
        ),
        (
            look.model_lights,
            "`model_lights`: a model's lights shine as Bevy imports them, beside those of `InkedCamera`.",
        ),
        (look.shadows.is_some(), "`[shadows]` are Bevy's shadow maps, with their resolution, bias and reach."),
        (
            look.shadows.is_some_and(|shadows| shadows.indoor_lamp),
            "`shadows.indoor_lamp`: directional lights stay directional, even in a room.",
        ),
        (look.occlusion.is_some(), "`[occlusion]` is left out: corners and folds are not darkened."),
        (look.ground.is_some(), "`[ground]` is left out: give the scene a floor of its own."),
        (look.palette.is_some(), "`[palette]` is left out: it needs a pass over the finished picture."),
        (is_lined(look), HULL),
        (is_lined(look), "A curved, single-sided sheet is solid ink from behind."),
        (
            lined(&|lines| lines.of(LineKind::Border).is_some()),
            "`lines.borders` are drawn even where another mesh carries the surface on.",
        ),
        (is_lined(look), "No line follows the edge of an alpha mask, or goes round a translucent surface."),
        (
            lined(&|lines| lines.of(LineKind::Contour) != lines.of(LineKind::Silhouette)),
            "`lines.contours`: contours and silhouettes are one kind of line, in the silhouettes' width and colour if those are on.",
        ),
        (lined(&|lines| lines.strokes.is_some()), NO_PEN),
        (lined(&|lines| lines.taper > 0.0), "`lines.taper`: lines keep their width at any distance."),
        (
            lined(&|lines| lines.pixels.is_some()),
            "`lines.pixels`: lines are that wide, but are not fitted to the pixels, and are hard only with `samples = 1`.",
        ),
    ])
}
