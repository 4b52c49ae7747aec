//! What a look uses that exported shaders cannot do.

use crate::overrides::is_within;
use inkband_look::{LightKind, LineKind, Lines, Look, Mode, Pattern, ScreenSpace, Style};

/// The kinds of line that engines draw. Silhouettes stand for contours too. Libraries know the first three.
pub(crate) const ENGINE_LINES: &[LineKind] = &[
    LineKind::Silhouette,
    LineKind::Crease,
    LineKind::Border,
    LineKind::Material,
    LineKind::Intersection,
    LineKind::Form,
    LineKind::Painted,
];

/// The keys of `[lines]` that shape whole strokes, which a shader cannot see.
pub(crate) const PEN_KEYS: [&str; 9] =
    ["amount", "pressure", "ends", "pooling", "curves", "gaps", "overshoot", "wobble", "dry"];

/// The keys of a screen that grade it across the picture.
pub(crate) const GRADE_KEYS: [&str; 3] = ["grade", "grade_angle", "grade_span"];

/// Whether an engine that reads the look file itself acts on a dotted key.
pub(crate) fn is_carried(key: &str) -> bool {
    let lines = LineKind::ALL.into_iter().filter(|kind| !ENGINE_LINES.contains(kind)).map(LineKind::key);
    let mut lost = lines.chain(PEN_KEYS).chain(["model_outlines"]).map(|name| format!("lines.{name}"));
    key != "model_toon" && !lost.any(|lost| is_within(key, &lost))
}

/// The look's own style, and that of each override.
pub(crate) fn styles(look: &Look) -> Vec<Style> {
    std::iter::once(look.style(&[])).chain((0..look.override_count()).map(|index| look.style(&[index]))).collect()
}

/// The sentences whose conditions hold.
pub(crate) fn those<const N: usize>(limits: [(bool, &str); N]) -> Vec<String> {
    limits.into_iter().filter(|limit| limit.0).map(|limit| limit.1.into()).collect()
}

const SEAMS: &str = "`lines.materials`";

/// The names of those of a look's settings that act only through a baked model.
pub(crate) fn needing_a_bake(look: &Look) -> Vec<String> {
    let styles = styles(look);
    let any = |test: &dyn Fn(&Style) -> bool| styles.iter().any(test);
    let has = |kind: LineKind| any(&|style| style.lines.is_some_and(|lines| lines.of(kind).is_some()));
    those([
        (any(&|style| style.flats.is_some()), "`[flats]`"),
        (any(&|style| !style.colors.is_empty()), "overrides with a `color`"),
        (any(&|style| style.faces.is_some()), "`[faces]`"),
        (any(&|style| style.depth.is_some_and(|depth| depth.crowns)), "`depth.crowns`"),
        (any(&|style| style.depth.is_some_and(|depth| depth.figure.is_none())), "`depth.role = \"auto\"`"),
        (any(&|style| style.hatching.is_some()), "the way that `[hatching]` follows a form"),
        (has(LineKind::Material), SEAMS),
        (has(LineKind::Form), "`lines.forms`"),
        (has(LineKind::Painted), "`lines.painted`"),
    ])
}

/// Those of every target.
fn of_all(look: &Look) -> Vec<String> {
    let styles = styles(look);
    let any = |test: &dyn Fn(&Style) -> bool| styles.iter().any(test);
    let screened = |test: &dyn Fn(&inkband_look::Screen) -> bool| any(&|style| style.screens.iter().any(test));
    let shadows = look.shadows.as_ref();
    those([
        (
            any(&|style| style.model_toon),
            "`model_toon`: MToon settings are not read, so VRM materials take the look like any other. Unless the model is baked, an engine may take them as unlit.",
        ),
        (
            any(&|style| style.flats.is_some_and(|flats| flats.islands > 0.0)),
            "`flats.islands` is left out: scraps of shade stay.",
        ),
        (
            shadows.is_some_and(|shadows| shadows.fill > 0.0),
            "`shadows.fill` is left out: no light is added to a view that lies in shadow.",
        ),
        (
            shadows.is_some_and(|shadows| shadows.indoor_lamp),
            "`shadows.indoor_lamp` is left out: lights stay where the scene puts them, even in a room.",
        ),
        (look.contact_shadow.is_some(), "`[contact_shadow]` is left out: give the scene a floor of its own."),
        (look.ground.is_some(), "`[ground]` is left out: give the scene a floor of its own."),
        (look.occlusion.is_some(), "`[occlusion]` is left out: corners and folds are not darkened."),
        (look.finish.is_some(), "`[finish]` is left out: it needs a pass over the finished picture."),
        (look.palette.is_some(), "`[palette]` is left out: it needs a pass over the finished picture."),
        (screened(&|screen| screen.grade.is_some()), "A screen's `grade` is left out."),
        (screened(&|screen| screen.pattern == Pattern::Sand), "The pattern `sand` may be drawn as `noise`."),
        (
            screened(&|screen| screen.space == ScreenSpace::Surface),
            "A screen in `surface` space starts at each mesh's origin and not at its centre, so its cells are shifted.",
        ),
        (
            any(&|style| style.hatching.is_some()),
            "`[hatching]` has inkband's way and tone, but not the very same strokes.",
        ),
    ])
}

/// Those of every engine. `is_baked` is whether the export has a baked model, and `finds_seams` whether the engine
/// finds the lines between materials without one.
pub(crate) fn of_engine(look: &Look, is_baked: bool, finds_seams: bool) -> Vec<String> {
    let styles = styles(look);
    let any = |test: &dyn Fn(&Style) -> bool| styles.iter().any(test);
    let lined = |test: &dyn Fn(&Lines) -> bool| any(&|style| style.lines.as_ref().is_some_and(test));
    let has = |kind: LineKind| lined(&|lines| lines.of(kind).is_some());
    let mut baked = needing_a_bake(look);
    baked.retain(|name| !finds_seams || name != SEAMS);
    let whose = if is_baked { "Only the baked models have" } else { "No model is baked, so these are left out" };
    let mut limits = those([
        (!baked.is_empty(), &format!("{whose}: {}.", baked.join(", "))),
        (
            lined(&|lines| lines.strokes.is_some()),
            "`lines.pen`: lines follow the mesh's edges, with none of a pen's curves, tapered ends or pressure, and are not thinned where they crowd.",
        ),
        (
            lined(&|lines| lines.of(LineKind::Contour) != lines.of(LineKind::Silhouette)),
            "`lines.contours`: contours take the width and colour of silhouettes, which a pen thins where they hide little.",
        ),
        (
            is_baked && (has(LineKind::Form) || has(LineKind::Painted)),
            "`lines.forms` and `lines.painted` are found once, from outside, with the whole model in view. A closer view shows no more of them.",
        ),
        (lined(&|_| true), "No line follows the edge of an alpha mask, or goes round a crown of leaves."),
        (
            lined(&|lines| lines.pixels.is_some()),
            "`lines.pixels`: lines are hard and that wide, but may fall on other pixels.",
        ),
        (
            any(&|style| style.colors.iter().any(|color| color.screens.is_some())),
            "An override with a `color` sets its tone, but not its screens.",
        ),
    ]);
    limits.extend(lines_left_out(look, ENGINE_LINES).into_iter().chain(of_all(look)));
    limits
}

/// Those of the libraries of functions.
pub(crate) fn of_library(look: &Look) -> Vec<String> {
    let styles = styles(look);
    let lined = |test: &dyn Fn(&Lines) -> bool| styles.iter().any(|style| style.lines.as_ref().is_some_and(test));
    let baked = needing_a_bake(look);
    let mut limits = those([
        (!baked.is_empty(), &format!("These need a survey of the model, and are left out: {}.", baked.join(", "))),
        (styles.iter().any(|style| style.depth.is_some()), "`[depth]` is left out: there is no halo or fading."),
        (lined(&|lines| lines.strokes.is_some()), "`lines.pen` is left out."),
        (lined(&|lines| lines.taper > 0.0), "`lines.taper` is left out."),
    ]);
    limits.extend(lines_left_out(look, &ENGINE_LINES[..3]).into_iter().chain(of_all(look)));
    limits
}

/// Those of every target that is given shaders.
pub(crate) fn of_shaders(look: &Look) -> Vec<String> {
    let styles = styles(look);
    let image = |style: &Style| style.screens.iter().any(|screen| matches!(screen.pattern, Pattern::Image(_)));
    those([
        (
            look.samples > 1,
            "`samples`: bands, screens and lines are filtered, but the edges of shapes are smooth only with the engine's MSAA.",
        ),
        (
            styles.iter().any(|style| style.shading.mode == Mode::Vertex),
            "`shading.mode = \"vertex\"`: light is worked out for each pixel.",
        ),
        (
            styles.iter().any(image),
            "An image pattern that is much shrunk is sampled at 16 points a pixel, so it is grainier.",
        ),
        (
            look.model_lights,
            "`model_lights`: a model's lights are used as the engine imports them, not scaled to full strength.",
        ),
    ])
}

/// A sentence for the kinds of line that the look uses and a target lacks, if any. Its outlines stand in for contours.
fn lines_left_out(look: &Look, drawn: &[LineKind]) -> Option<String> {
    let styles = styles(look);
    let is_missed = |kind: &LineKind| {
        let is_used = styles.iter().any(|style| style.lines.is_some_and(|lines| lines.of(*kind).is_some()));
        is_used && *kind != LineKind::Contour && !drawn.contains(kind)
    };
    let missing: Vec<_> =
        LineKind::ALL.into_iter().filter(is_missed).map(|kind| format!("`lines.{}`", kind.key())).collect();
    (!missing.is_empty()).then(|| format!("These lines are not drawn: {}.", missing.join(", ")))
}

/// Whether any surface has lines.
pub(crate) fn is_lined(look: &Look) -> bool {
    styles(look).iter().any(|style| style.lines.is_some())
}

/// For a target that makes no lights: what the look's are, so that a scene can be given the same.
pub(crate) fn lights(look: &Look) -> String {
    let row = |light: &inkband_look::Light| {
        let ([x, y, z], [px, py, pz]) = (light.direction, light.position);
        let kind = format!("{:?} | {:?}", light.kind, light.space).to_lowercase();
        let unless = |unused: bool, text: String| if unused { String::new() } else { text };
        let is_far = light.kind == LightKind::Directional;
        let cells = [
            unless(light.kind == LightKind::Point, format!("{x:.3}, {y:.3}, {z:.3}")),
            unless(is_far, format!("{px}, {py}, {pz}")),
            format!("`{}`", light.color),
            light.intensity.to_string(),
            unless(is_far, light.range.map_or("no falloff".into(), |range| range.to_string())),
            unless(light.kind != LightKind::Spot, format!("{}° to {}°", light.cone[0], light.cone[1])),
            if light.shadows && look.shadows.is_some() { "yes" } else { "no" }.into(),
        ];
        format!("| {kind} | {} |\n", cells.join(" | "))
    };
    let background = look.background.map_or("transparent".into(), |color| format!("`{color}`"));
    format!(
        "## The look's lights\n\nThe scene's own lights and background are used. For the same picture, give it these \
         lights, no tone mapping, and the background {background}. Directions point towards the light, with x right, y \
         up and z towards the viewer. A cone is measured from its axis.\n\n\
         | Kind | Fixed to | Direction | Position | Colour | Intensity | Range | Cone | Shadows |\n\
         | --- | --- | --- | --- | --- | --- | --- | --- | --- |\n{}",
        look.lights.iter().map(row).collect::<String>()
    )
}

/// Said by each target that makes no lights.
pub(crate) const OWN_LIGHTS: &str =
    "`[[lights]]` and `background`: the scene's own are used. README.md lists the look's, to set it up alike.";

/// Said by each target that takes an engine's shadows.
pub(crate) const SHADOW_MAPS: &str = "`[shadows]` are the engine's shadow maps, with their resolution, bias and reach.";
