//! Unity's Universal Render Pipeline: a shader, a component that draws lines, and functions for Shader Graph.

use crate::{
    Error, Export, File, limits, overrides,
    parameters::{Parameter, Parameters, Setting},
    readme::readme,
    translate::{Language, translate},
};
use inkband_look::Look;

/// The most names that ShaderLab's `[Enum]` takes.
const MOST_NAMES: usize = 7;

/// The kinds of line that only a baked model has.
const BAKED_LINES: [&str; 3] = ["lines.materials", "lines.forms", "lines.painted"];

/// The properties that a material has for any look. Their names are those of URP's Lit, so that its textures stay.
const MATERIAL_PROPERTIES: &str = r#"        [MainTexture] _BaseMap ("Base map", 2D) = "white" {}
        [MainColor] _BaseColor ("Base colour", Color) = (1, 1, 1, 1)
        [ToggleUI] _VertexColors ("Vertex colours", Float) = 0
        [Normal] [NoScaleOffset] _BumpMap ("Normal map", 2D) = "bump" {}
        _BumpScale ("Normal scale", Float) = 1
        [NoScaleOffset] _EmissionMap ("Emission map", 2D) = "white" {}
        [HDR] _EmissionColor ("Emission colour", Color) = (0, 0, 0, 1)
        [Toggle(_ALPHATEST_ON)] _AlphaClip ("Alpha clipping", Float) = 0
        _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend ("Source blend", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend ("Destination blend", Float) = 0
        [ToggleUI] _ZWrite ("Write depth", Float) = 1
        [NoScaleOffset] _InkbandTables ("tables.png", 2D) = "gray" {}
"#;

/// Those of them that the passes read.
const MATERIAL: &str = "    float4 _BaseMap_ST;
    float4 _BaseColor;
    float4 _EmissionColor;
    float _VertexColors;
    float _BumpScale;
    float _AlphaClip;
    float _Cutoff;
    float _Cull;
    float _SrcBlend;
    float _DstBlend;
";

pub(crate) fn export(look: &Look) -> Result<Export, Error> {
    let parameters = Parameters::new(look, true)?;
    let mut limits = limits::those([
        (
            true,
            "These files were not run in Unity. They were checked against URP's source, and compiled and run against stand-ins for Unity.",
        ),
        (true, limits::OWN_LIGHTS),
        (true, "Ambient light, light maps, probes and decals are not used; `shading.ambient` is."),
        (
            true,
            "A point or spot light's falloff is banded only where the main light is stronger, and those edges are not anti-aliased on flat surfaces.",
        ),
        (look.shadows.is_some(), limits::SHADOW_MAPS),
        (parameters.reads_tables(look), "This look reads `tables.png`: put it in that slot of each material."),
        (!parameters.overrides.is_empty(), "`[[overrides]]` are left out: set the properties on each material."),
        (
            limits::is_lined(look),
            "Lines need the component Inkband Lines, and meshes with Read/Write on. Entities, particles, terrain and static batches get none.",
        ),
        (limits::is_lined(look), "Lines write no motion vectors, so temporal anti-aliasing may smear them."),
    ]);
    limits.extend([limits::of_engine(look, false, false), limits::of_shaders(look)].concat());

    let shader = translate(&parameters, true, Language::Hlsl, &read)?;
    let field = |parameter: &Parameter| {
        let is_vector = matches!(parameter.value, Setting::Color(_) | Setting::Pair(_) | Setting::Box(_));
        format!(
            "    // {}\n    {} {};\n",
            parameter.remark(),
            if is_vector { "float4" } else { "float" },
            name(parameter)
        )
    };
    let own = format!(
        "CBUFFER_START(UnityPerMaterial)\n{MATERIAL}{}CBUFFER_END\n\nTEXTURE2D(_InkbandTables);\n\
         // Never read, as no model is baked.\nTEXTURE2D_FLOAT(inkband_baked_data);\n\n{}",
        parameters.base.iter().map(field).collect::<String>(),
        shader.look.replace("inkband_tables", "_InkbandTables"),
    );
    let guarded = |name: &str, about: &str, text: &str| {
        let guard = format!("INKBAND_{}_INCLUDED", name.to_uppercase());
        let text =
            format!("// {about} Written by `inkband export`.\n\n#ifndef {guard}\n#define {guard}\n\n{text}\n#endif\n");
        File::new(format!("{name}.hlsl"), text)
    };
    let properties = MATERIAL_PROPERTIES.to_owned() + &properties(&parameters.base);
    let lab = |name: &str, text: &str| File::new(name, text.replace("PROPERTIES", &properties));
    let body = format!("{}\n{}", include_str!("../engines/unity/README.md"), limits::lights(look));
    let mut files = Vec::from(wrappers!("unity":
        "Material.hlsl" "Passes.hlsl" "LinePass.hlsl" "Lights.hlsl" "ShaderGraph.hlsl" "tables.png.meta"
        "Scripts/Cache.cs" "Scripts/DataTexture.cs" "Scripts/DepthRequest.cs" "Scripts/Edges.cs"
        "Scripts/InkbandLines.cs" "Scripts/LineDrawing.cs" "Scripts/LineMaterial.cs" "Scripts/MeshTable.cs"
        "Scripts/PoseTable.cs" "Scripts/Visibility.cs" "Scripts/Editor/InkbandShaderGUI.cs"
    ));
    files.extend([
        lab("Inkband.shader", include_str!("../engines/unity/Inkband.shader")),
        lab(
            "Scripts/Resources/InkbandLines.shader",
            include_str!("../engines/unity/Scripts/Resources/InkbandLines.shader"),
        ),
        guarded("Lines", "Both stages of the look's lines.", &shader.lines),
        guarded("Library", "inkband's lighting, as functions.", &shader.library),
        guarded("Look", "The look's properties, and the functions that read them.", &own),
        parameters.tables.file(true)?,
        readme("An inkband look for Unity URP", &body, &limits),
    ]);
    let warnings = overrides::left_out(look, "set its properties on those materials");
    Ok(Export { files, limits, warnings })
}

/// `bands.half_step` is `_BandsHalfStep`.
fn name(parameter: &Parameter) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    format!("_{}", parameter.key.split(['.', '_']).map(capital).collect::<String>())
}

/// A material holds only floats and vectors of four.
fn read(parameter: &Parameter) -> String {
    let name = name(parameter);
    match parameter.value {
        Setting::Flag(_) => format!("({name} > 0.5)"),
        Setting::Whole(_) => format!("int({name})"),
        Setting::Color(_) => format!("{name}.rgb"),
        Setting::Pair(_) => format!("{name}.xy"),
        Setting::Number(_) | Setting::Box(_) => name,
    }
}

fn properties(parameters: &[Parameter]) -> String {
    let (mut text, mut group) = (String::new(), "");
    for parameter in parameters {
        let (words, [least, most]) = (&parameter.words, parameter.range);
        let mut label = parameter.key.clone();
        let (attribute, kind, value) = match parameter.value {
            Setting::Flag(flag) => ("[ToggleUI] ".into(), "Float".into(), u8::from(flag).to_string()),
            Setting::Whole(whole) if (1..=MOST_NAMES).contains(&words.len()) => {
                let pairs: Vec<_> = words.iter().enumerate().map(|(index, word)| format!("{word}, {index}")).collect();
                // ShaderLab takes no hyphen in an attribute.
                (format!("[Enum({})] ", pairs.join(", ").replace('-', "_")), "Float".into(), whole.to_string())
            }
            Setting::Whole(whole) => {
                if !words.is_empty() {
                    label += &format!(" ({})", words.join(", "));
                }
                ("[IntRange] ".into(), format!("Range({least}, {most})"), whole.to_string())
            }
            Setting::Number(number) if most <= 10.0 => {
                (String::new(), format!("Range({least}, {most})"), number.to_string())
            }
            Setting::Number(number) => (String::new(), "Float".into(), number.to_string()),
            Setting::Color(color) => {
                let [r, g, b] = color.0.map(|byte| f32::from(byte) / 255.0);
                (String::new(), "Color".into(), format!("({r}, {g}, {b}, 1)"))
            }
            Setting::Pair([x, y]) => (String::new(), "Vector".into(), format!("({x}, {y}, 0, 0)")),
            Setting::Box([x, y, z, w]) => {
                ("[HideInInspector] ".into(), "Vector".into(), format!("({x}, {y}, {z}, {w})"))
            }
        };
        let own_group = parameter.key.split_once('.').map_or("", |parts| parts.0);
        if std::mem::replace(&mut group, own_group) != own_group {
            text += &format!("\n        [Header({})]\n", own_group.replace('_', " "));
        }
        let is_idle = BAKED_LINES.iter().any(|lines| overrides::is_within(&parameter.key, lines));
        let attribute = if is_idle { "[HideInInspector] ".into() } else { attribute };
        text += &format!("        {attribute}{} (\"{label}\", {kind}) = {value}\n", name(parameter));
    }
    text
}
