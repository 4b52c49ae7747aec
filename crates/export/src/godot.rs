//! Godot 4: an add-on whose node styles a scene, and the look as a resource that any export's node can take.

use crate::{
    Error, Export, File, Model, limits, models, overrides,
    parameters::{Override, Parameter, Parameters, Setting},
    readme::readme,
    translate::{Language, Shader, translate},
};
use inkband_look::{Color, Combine, Light, LightKind, LightSpace, Look};

const AUTHORED: &str = "\
// A source_color in linear light. The Compatibility renderer leaves those in sRGB.
vec3 inkband_authored(vec3 color) {
    return OUTPUT_IS_SRGB ? inkband_decoded(color) : color;
}
";

pub(crate) fn export(look: &Look, models: &[Model]) -> Result<Export, Error> {
    let parameters = Parameters::new(look, true)?;
    let read = |parameter: &Parameter| match parameter.value {
        Setting::Color(_) => format!("inkband_authored({})", parameter.name()),
        // There is no room to carry lights that are banded one by one.
        _ if parameter.key == "shading.combine" => "(shading_combine % 2)".into(),
        _ => parameter.name(),
    };
    let shader = translate(&parameters, true, Language::Glsl, &read)?;
    let mut limits = [own_limits(look, &parameters), limits::of_engine(look, !models.is_empty(), false)].concat();
    let models = models::write(look, models, models::Baking::Numbered)?;
    limits.extend(limits::of_shaders(look).into_iter().chain(models.limits.iter().cloned()));

    let mut files = Vec::from(wrappers!("godot":
        "inkband.gd" "plugin.gd" "look.tres" "tables.png.import"
        "scripts/baked.gd" "scripts/data.gd" "scripts/edges.gd" "scripts/lights.gd" "scripts/lines.gd"
        "scripts/materials.gd" "scripts/own_lights.gd" "scripts/pose.gd" "scripts/settings.gd" "scripts/stage.gd"
        "scripts/style.gd" "scripts/styled_mesh.gd" "scripts/styled_tree.gd" "scripts/traced_surface.gd"
        "shaders/compatibility.gdshaderinc" "shaders/depth.gdshaderinc" "shaders/ink.gdshaderinc"
        "shaders/listed_lights.gdshaderinc" "shaders/material.gdshaderinc" "shaders/scene.gdshaderinc"
        "shaders/surface.gdshaderinc"
    ));
    let plugin = include_str!("../engines/godot/plugin.cfg").replace("VERSION", env!("CARGO_PKG_VERSION"));
    files.extend([
        File::new("plugin.cfg", plugin),
        File::new("look.gd", script(look, &parameters, &models)),
        File::new("look.gdshaderinc", shading(&parameters, &shader)),
        File::new("lines.gdshaderinc", shader.lines),
        parameters.tables.file(false)?,
        readme("An inkband look for Godot 4", include_str!("../engines/godot/README.md"), &limits),
    ]);
    let mut warnings = overrides::needing_a_name(look, "in the Inkband node's property `model`");
    warnings.extend(overrides::beyond(look, &parameters.base, !models.data.is_empty()));
    files.extend(models.data_files().chain(models.files.into_iter().map(models::as_glb)));
    Ok(Export { files, limits, warnings })
}

fn own_limits(look: &Look, parameters: &Parameters) -> Vec<String> {
    let styles = limits::styles(look);
    limits::those([
        (
            true,
            "`[[lights]]` are made only for a scene that has none. `background` is left out: the scene's own is used.",
        ),
        (true, "Ambient light, light maps and reflections from the scene are not used; `shading.ambient` is."),
        (
            true,
            "Only a `MeshInstance3D` or `MultiMeshInstance3D` is styled, and keeps its colour, emission and normal map. A `ShaderMaterial`, billboard, added or multiplied material, or soft body is left as it is.",
        ),
        (
            look.lights.iter().any(|light| light.kind != LightKind::Directional),
            "A point or spot light fades towards its `range` and `cone` along Godot's curves.",
        ),
        (look.shadows.is_some(), limits::SHADOW_MAPS),
        (
            look.shadows.is_some(),
            "In Compatibility, one light casts shadows on a pixel: the sun, or else the strongest. In Forward+ and Mobile, those of omni and spot lights fall on faces too, whatever `shadows.receive` says.",
        ),
        (
            styles.iter().any(|style| style.specular.is_some()),
            "In Forward+ and Mobile, where lights overlap, only the last one's highlight is drawn.",
        ),
        (
            styles.iter().any(|style| style.shading.combine == Combine::Each),
            "`shading.combine = \"each\"`: lights are summed instead.",
        ),
        (
            limits::is_lined(look),
            "A mesh with lines is always drawn in full detail. Its lines follow the four heaviest joints of each vertex.",
        ),
        (
            parameters.overrides.iter().flat_map(|over| &over.globs).any(|(kind, _)| *kind == "node"),
            "Godot numbers nodes that share a name, and turns joints into bones, so an override's `node` may miss those.",
        ),
    ])
}

/// As a `source_color`'s default, which is sRGB.
fn authored(color: Color) -> String {
    Language::Glsl.vector(&color.0.map(|byte| f32::from(byte) / 255.0))
}

fn uniform(parameter: &Parameter) -> String {
    let ((kind, mut value), [least, most]) = (Language::Glsl.typed(parameter.value), parameter.range);
    let hint = match parameter.value {
        Setting::Color(color) => {
            value = authored(color);
            " : source_color".into()
        }
        _ if !parameter.words.is_empty() => format!(" : hint_enum(\"{}\")", parameter.words.join("\", \"")),
        Setting::Whole(_) => format!(" : hint_range({least}, {most})"),
        Setting::Number(_) if most <= 10.0 => format!(" : hint_range({least:?}, {most:?})"),
        _ => String::new(),
    };
    format!("// {}\nuniform {kind} {}{hint} = {value};\n", parameter.remark(), parameter.name())
}

fn shading(parameters: &Parameters, Shader { library, look, .. }: &Shader) -> String {
    let uniforms: String = parameters.base.iter().map(uniform).collect();
    let texture = |name| format!("uniform highp sampler2D inkband_{name} : filter_nearest, repeat_disable;\n");
    let textures = ["tables", "baked_data", "pose_data"].map(texture).concat();
    format!(
        "// The look: its values as parameters, and its shading. Written by `inkband export`.\n\n\
         {uniforms}\n{textures}\n{library}\n{AUTHORED}\n{look}"
    )
}

/// A GDScript string.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        ' '..='~' if !matches!(letter, '"' | '\\') => letter.to_string(),
        ..='\u{ffff}' => format!("\\u{:04x}", u32::from(letter)),
        _ => format!("\\U{:06x}", u32::from(letter)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn list<T: AsRef<str>>(texts: &[T]) -> String {
    format!("[{}]", texts.iter().map(|text| quoted(text.as_ref())).collect::<Vec<_>>().join(", "))
}

fn vector(parts: &[f32]) -> String {
    Language::Glsl.vector(parts).replace("vec", "Vector")
}

/// A parameter's value in GDScript.
fn literal(value: Setting) -> String {
    match value {
        Setting::Color(color) => format!("Color(\"{color}\")"),
        Setting::Pair(pair) => vector(&pair),
        Setting::Box(sides) => vector(&sides),
        _ => Language::Glsl.typed(value).1,
    }
}

fn described(parameter: &Parameter) -> String {
    let group = parameter.key.split_once('.').map_or("picture", |parts| parts.0);
    let mut fields = format!("\"group\": \"{group}\", \"value\": {}", literal(parameter.value));
    if matches!(parameter.value, Setting::Number(_) | Setting::Whole(_)) {
        fields += &format!(", \"range\": {:?}", parameter.range);
    }
    if !parameter.words.is_empty() {
        fields += &format!(", \"words\": {}", list(&parameter.words));
    }
    format!("\t\"{}\": {{{fields}}},\n", parameter.name())
}

fn rule(over: &Override) -> String {
    let globs: String = over.globs.iter().map(|(kind, globs)| format!("\t\t\"{kind}\": {},\n", list(globs))).collect();
    let entry = |parameter: &Parameter| format!("\t\t\t\"{}\": {},\n", parameter.name(), literal(parameter.value));
    let settings: String = over.parameters.iter().map(entry).collect();
    format!("\t{{\n{globs}\t\t\"settings\": {{\n{settings}\t\t}},\n\t}},\n")
}

fn light(light: &Light) -> String {
    let kind = match light.kind {
        LightKind::Directional => "DirectionalLight3D",
        LightKind::Point => "OmniLight3D",
        LightKind::Spot => "SpotLight3D",
    };
    let fields = [
        ("type", quoted(kind)),
        ("follows_camera", (light.space == LightSpace::Camera).to_string()),
        ("direction", vector(&light.direction)),
        ("position", vector(&light.position.map(|along| along as f32))),
        ("color", literal(Setting::Color(light.color))),
        ("energy", literal(Setting::Number(light.intensity))),
        ("range", literal(Setting::Number(light.range.unwrap_or(0.0)))),
        ("cone", vector(&light.cone)),
        ("shadows", light.shadows.to_string()),
    ];
    format!("\t{{\n{}\t}},\n", fields.map(|(name, value)| format!("\t\t\"{name}\": {value},\n")).concat())
}

fn script(look: &Look, parameters: &Parameters, models: &models::Models) -> String {
    let baked = |id: &String| format!("\t\"{id}\": preload(\"baked/{id}.json\"),\n");
    format!(
        "@tool\nextends Resource\n## A look, as the Inkband node reads it. Written by `inkband export`.\n\n\
         const SHADING := preload(\"look.gdshaderinc\")\nconst LINES := preload(\"lines.gdshaderinc\")\n\
         const TABLES := preload(\"tables.png\")\n\n\
         ## The data of each baked model, by its id.\nconst BAKED := {{\n{}}}\n\n\
         ## look.gdshaderinc says what each one means.\nconst PARAMETERS := {{\n{}}}\n\n\
         ## Other values for chosen surfaces, applied in order.\nconst OVERRIDES := [\n{}]\n\n\
         ## Directions point towards the light. A range of 0 has no end.\nconst LIGHTS := [\n{}]\n",
        models.data.iter().map(|model| baked(&model.0)).collect::<String>(),
        parameters.base.iter().map(described).collect::<String>(),
        parameters.overrides.iter().map(rule).collect::<String>(),
        look.lights.iter().map(light).collect::<String>(),
    )
}
