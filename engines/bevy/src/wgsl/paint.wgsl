// A look's values for one surface, and the tables that they point into. The records mirror those of `paint.rs`.

struct Screen {
    ink: vec3f,
    ink_kind: u32,
    turn: vec2f,
    tiling: f32,
    softness: f32,
    dark: f32,
    gain: f32,
    opacity: f32,
    multiply: u32,
    pattern: u32,
    space: u32,
    tone: u32,
    table: u32,
    side: u32,
    values: u32,
    coverage: u32,
}

// The patterns after CROSSHATCH.
const GRAINS = 7u;
const IMAGE = 8u;

struct Paint {
    tint: vec3f,
    lift: f32,
    ambient: vec3f,
    diffuse: f32,
    shadow: vec3f,
    saturation: f32,
    paper: vec3f,
    paint: f32,
    band_values: vec3f,
    bands: u32,
    specular: vec3f,
    power: f32,
    rim: vec3f,
    emission: f32,
    rim_values: vec3f,
    normal_strength: f32,
    gloss_edge: vec2f,
    matcap: f32,
    filtering: f32,
    full_light: f32,
    combine: u32,
    flags: u32,
    screen_count: u32,
    screens: array<Screen, 8>,
}

const EVEN = 1u;
const TONES = 2u;
const RAMP = 3u;

const BRIGHTEST = 1u;
const EACH = 2u;

const UNLIT = 1u;
const PER_VERTEX = 2u;
const RECEIVES = 4u;
const HARD_GLOSS = 8u;
const MATCAP_MULTIPLIES = 16u;

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> look: Paint;
// The bands' table comes first.
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage> tables: array<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var matcap_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var matcap_sampler: sampler;

fn look_has(flag: u32) -> bool {
    return (look.flags & flag) != 0u;
}

fn table_words(at: vec4u) -> vec4u {
    return vec4u(tables[at.x], tables[at.y], tables[at.z], tables[at.w]);
}

fn table_floats(at: vec4u) -> vec4f {
    return bitcast<vec4f>(table_words(at));
}

// Four floats in a row.
fn table_row(at: u32) -> vec4f {
    return table_floats(at + vec4u(0u, 1u, 2u, 3u));
}

// From 0 to 1.
fn table_bytes(table: u32, at: vec4u) -> vec4f {
    return vec4f((table_words(table + at / 4u) >> (at % 4u * 8u)) & vec4u(255u)) / 255.0;
}

// Its first texel, width and height.
fn table_level(table: u32, level: u32) -> vec3u {
    let at = table + 3u * level;
    return vec3u(tables[at], tables[at + 1u], tables[at + 2u]);
}
