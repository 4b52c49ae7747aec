//! three.js: a package of ES modules, their types, and a page that shows a model.

use crate::{
    Error, Export, File, Model, limits,
    models::{self, Baking, Models},
    overrides,
    parameters::{Override, Parameter, Parameters, Setting},
    plain::prefixed,
    readme::readme,
    translate::{Language, translate},
};
use base64::{Engine, engine::general_purpose::STANDARD};
use inkband_look::{Light, LightKind, Look};
use serde_json::{Value, json};

/// The one that the page loads and the checks run.
const VERSION: &str = "0.188.0";

const WGSL_OPENING: &str = "// The look's shader for WebGPU. Written by `inkband export`.\n\n";
const TABLES_OPENING: &str = "// The look's noise and images, as a PNG in base 64. Written by `inkband export`.\n\n";

pub(crate) fn export(look: &Look, models: &[Model]) -> Result<Export, Error> {
    let parameters = Parameters::new(look, true)?;
    let baking = if limits::needing_a_bake(look).is_empty() { Baking::None } else { Baking::Numbered };
    let models = models::write(look, models, baking)?;
    let mut files = Vec::from(wrappers!("three":
        "inkband.js" "inkband.d.ts" "webgpu.js" "webgpu.d.ts" "react.js" "react.d.ts"
        "lib/assets.js" "lib/cache.js" "lib/changes.js" "lib/data.js" "lib/depth.js" "lib/dresser.js" "lib/edges.js"
        "lib/lights.js" "lib/materials.js" "lib/numbers.js" "lib/outfit.js" "lib/pose.js" "lib/settings.js"
        "lib/stage.js" "lib/trace.js" "lib/view.js" "lib/webgl.js" "lib/webgpu.js" "lib/wiring.js"
    ));
    let mut limits = limits::those([
        (
            look.lights.iter().any(|light| light.kind != LightKind::Directional),
            "Point and spot lights fade along three.js's own curves.",
        ),
        (look.shadows.is_some(), limits::SHADOW_MAPS),
        (true, "`background` is used by the page; `restyle` leaves a scene's own."),
        (true, "A mesh without normals is shaded flat."),
        (true, "Environment maps, light maps and area lights give no light."),
        (
            limits::is_lined(look),
            "There are no lines on a mesh with a displacement map or with morph weights for each instance, nor through an `ArrayCamera` of `WebGPURenderer`.",
        ),
    ]);
    limits.extend(
        [limits::of_engine(look, !models.data.is_empty(), false), limits::of_shaders(look), models.limits.clone()]
            .concat(),
    );

    let data = |(id, data): &(String, Value)| File::new(format!("baked/{id}.js"), format!("export default {data};\n"));
    files.extend(models.data.iter().map(data));
    if !models.urls.is_empty() {
        files.extend(wrappers!("three": "viewer.js"));
        files.push(File::new("index.html", include_str!("../engines/three/index.html").replace("VERSION", VERSION)));
    }
    let tables = parameters.tables.file(false)?;
    let body = include_str!("../engines/three/README.md").replace("VERSION", VERSION);
    files.extend([
        File::new("look.js", module(look, &parameters, &models)?),
        File::new("look.d.ts", types(&parameters.base)),
        File::new("wgsl.js", format!("{WGSL_OPENING}{}", shaders(&parameters, Language::Wgsl)?)),
        File::new("tables.js", format!("{TABLES_OPENING}export default \"{}\";\n", STANDARD.encode(tables.bytes))),
        File::new("package.json", include_str!("../engines/three/package.json").replace("VERSION", VERSION)),
        readme("An inkband look for three.js", &body, &limits),
    ]);
    let mut warnings = overrides::needing_a_name(look, "in the option `model` of `restyle`; the page gives none");
    warnings.extend(overrides::beyond(look, &parameters.base, !models.data.is_empty()));
    files.extend(models.files);
    Ok(Export { files, limits, warnings })
}

/// With no more digits than single precision holds.
fn number(value: f32) -> Value {
    json!(value.to_string().parse::<f64>().unwrap_or_default())
}

fn value(parameter: &Parameter) -> Value {
    match parameter.value {
        Setting::Flag(flag) => flag.into(),
        Setting::Number(value) => number(value),
        Setting::Whole(whole) => parameter.words.get(whole as usize).map_or(whole.into(), |&word| word.into()),
        Setting::Color(color) => color.to_string().into(),
        Setting::Pair(pair) => pair.map(number).into(),
        Setting::Box(sides) => sides.map(number).into(),
    }
}

/// Its `type` in `look.js`, and its type in TypeScript.
fn kinds(setting: Setting) -> [&'static str; 2] {
    match setting {
        Setting::Flag(_) => ["flag", "boolean"],
        Setting::Number(_) => ["number", "number"],
        Setting::Whole(_) => ["whole", "number"],
        Setting::Color(_) => ["color", "`#${string}`"],
        Setting::Pair(_) => ["pair", "[number, number]"],
        Setting::Box(_) => ["box", "[number, number, number, number]"],
    }
}

/// JSON that stays one harmless expression even if a bundler writes it into a page.
fn script(value: &Value) -> String {
    let escaped = |letter: char| match letter {
        ' '..='~' if letter != '<' => letter.to_string(),
        _ => letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    value.to_string().chars().map(escaped).collect()
}

/// Their parameters and textures are left for the package to declare.
fn shaders(parameters: &Parameters, language: Language) -> Result<String, Error> {
    let shader = translate(parameters, true, language, &prefixed)?;
    let tag = if language == Language::Wgsl { "wgsl" } else { "glsl" };
    let constant =
        |name: &str, text: &str| format!("export const {name} = /* {tag} */ `\n{}`;\n", text.replace('`', "'"));
    Ok([constant("shader", &[shader.library, shader.look].join("\n")), constant("lineShader", &shader.lines)]
        .join("\n"))
}

fn module(look: &Look, parameters: &Parameters, models: &Models) -> Result<String, Error> {
    let baked = |(id, _): &(String, Value)| format!("  \"{id}\": () => import(\"./baked/{id}.js\"),\n");

    let parameter = |parameter: &Parameter| {
        let allowed = match parameter.value {
            _ if !parameter.words.is_empty() => format!(", words: {}", json!(parameter.words)),
            Setting::Number(_) | Setting::Whole(_) => format!(", range: {}", json!(parameter.range.map(number))),
            _ => String::new(),
        };
        let (key, value, kind, about) =
            (&parameter.key, value(parameter), kinds(parameter.value)[0], json!(parameter.about));
        format!("  \"{key}\": {{ value: {value}, type: \"{kind}\"{allowed}, about: {about} }},\n")
    };
    let over = |over: &Override| {
        let settings = over.parameters.iter().map(|parameter| (parameter.key.clone(), value(parameter))).collect();
        let globs = over.globs.iter().map(|(name, globs)| (name.to_string(), json!(globs)));
        format!(
            "  {},\n",
            script(&Value::Object(globs.chain([("settings".into(), Value::Object(settings))]).collect()))
        )
    };
    let light = |light: &Light| {
        let light = json!({
            "kind": format!("{:?}", light.kind).to_lowercase(),
            "space": format!("{:?}", light.space).to_lowercase(),
            "direction": light.direction.map(number),
            "position": light.position,
            "color": light.color.to_string(),
            "intensity": number(light.intensity),
            "range": number(light.range.unwrap_or(0.0)),
            "cone": light.cone.map(number),
            "shadows": light.shadows,
        });
        format!("  {light},\n")
    };
    Ok(format!(
        "// The look: its values, which may be edited, and its shader. Written by `inkband export`.\n\n\
         export const parameters = {{\n{}}};\n\nexport const overrides = [\n{}];\n\nexport const lights = [\n{}];\n\n\
         export const background = {};\n\nexport const model = {};\n\nexport const baked = {{\n{}}};\n\n{}",
        parameters.base.iter().map(parameter).collect::<String>(),
        parameters.overrides.iter().map(over).collect::<String>(),
        look.lights.iter().map(light).collect::<String>(),
        json!(look.background.map(|color| color.to_string())),
        script(&json!(models.urls)),
        models.data.iter().map(baked).collect::<String>(),
        shaders(parameters, Language::Glsl)?,
    ))
}

fn types(parameters: &[Parameter]) -> String {
    let field = |parameter: &Parameter| {
        let kind = parameters.iter().find(|other| other.key == format!("{}.kind", parameter.key));
        let words =
            kind.map_or(&parameter.words, |kind| &kind.words).iter().filter(|word| kind.is_none() || **word != "color");
        let own = parameter.words.is_empty().then(|| kinds(parameter.value)[1].to_string());
        let choices: Vec<_> = words.map(|word| format!("'{word}'")).chain(own).collect();
        format!("  /** {} */\n  '{}': {};\n", parameter.about, parameter.key, choices.join(" | "))
    };
    let fields: String = parameters.iter().map(field).collect();
    format!(
        "/** The look's keys. -1 leaves a number unset, where its range allows that. */\nexport interface Settings {{\n{fields}}}\n\n{}",
        include_str!("../engines/three/look.d.ts")
    )
}
