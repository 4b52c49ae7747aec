// Paints, screens and the tables that they point into. The records mirror those of `paints.rs`.

struct Map {
    matrix: vec4f,
    offset: vec2f,
    wrap: vec2u,
    // Into the tables: the first texel, the width and the height of each level.
    levels: u32,
    // 0 where there is no map.
    level_count: u32,
    flags: u32,
}

const MAP_SQUARED = 1u;
const MAP_SECOND_UVS = 2u;
const MAP_NEAREST = 4u;

const ALPHA_MAP = 0u;
const COLOR_MAP = 1u;
const NORMAL_MAP = 2u;
const EMISSION_MAP = 3u;
const SHADE_MAP = 4u;
const MATCAP_MAP = 5u;
const RIM_MAP = 6u;
const SHIFT_MAP = 7u;
const WIDTH_MAP = 8u;

struct Ink {
    // For grey and surface inks, the shade.
    color: vec3f,
    kind: u32,
}

struct Paint {
    color: vec4f,
    maps: array<Map, 9>,
    ambient: vec3f,
    diffuse: f32,
    shadow: vec3f,
    saturation: f32,
    paper: vec3f,
    paint: f32,
    shade: vec3f,
    bands: u32,
    // Even: count, offset, softness. Tones: how many. Toon: threshold, softness.
    band_values: vec3f,
    band_table: u32,
    specular: vec3f,
    power: f32,
    rim: vec3f,
    rim_kind: u32,
    // Width and softness, or power and lift; then the lit side.
    rim_values: vec3f,
    normal_strength: f32,
    matcap: vec3f,
    ground_tone: f32,
    emission: vec3f,
    cutoff: f32,
    gloss_edge: vec2f,
    // A range of the screens.
    screens: vec2u,
    cover: u32,
    lighting: u32,
    combine: u32,
    flags: u32,
    // For each kind of line; the width is negative where that kind is not drawn.
    inks: array<Ink, 6>,
    widths: array<f32, 6>,
    taper: f32,
    swell: f32,
    detail: f32,
    crease_cosine: f32,
    lift: f32,
    shift_scale: f32,
    // The width of hard lines, and the length in the world that widths are shares of; each 0 if there is none.
    line_pixels: f32,
    line_height: f32,
    line_mix: f32,
}

const OPAQUE = 0u;
const MASK = 1u;
const BLEND = 2u;

// The alphas from which a blended surface is drawn at all, casts a shadow, and is drawn as an opaque one.
const CLEAR = 0.002;
const CASTING = 0.5;
const SOLID = 0.998;

const PER_PIXEL = 0u;
const PER_VERTEX = 1u;
const UNLIT = 2u;
const GROUND = 3u;

const SUM = 0u;
const BRIGHTEST = 1u;
const EACH = 2u;

const SMOOTH = 0u;
const EVEN = 1u;
const TONES = 2u;
const RAMP = 3u;
const TOON = 4u;

const RIM_EDGE = 1u;
const RIM_POWER = 2u;

const CASTS = 1u;
const RECEIVES = 2u;
const HARD_GLOSS = 4u;
const MATCAP_MULTIPLIES = 8u;
const LINED = 16u;
const RIM_MASKS_MATCAP = 32u;

struct Screen {
    ink: Ink,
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
    // Into the tables: a spot's nesting, the ranks of grains, or an image's levels.
    table: u32,
    // Of the ranks; for an image, how many levels.
    side: u32,
    // Into the tables: an image's bytes.
    values: u32,
    coverage: u32,
    mean: u32,
}

// The patterns after CROSSHATCH.
const GRAINS = 7u;
const IMAGE = 8u;

@group(0) @binding(5) var<storage> paints: array<Paint>;
@group(0) @binding(6) var<storage> screens: array<Screen>;
@group(0) @binding(7) var<storage> tables: array<u32>;

fn paint_has(paint: u32, flag: u32) -> bool {
    return (paints[paint].flags & flag) != 0u;
}

// The least alpha that the sweep draws, and the least above that which it does not.
fn kept_alphas(paint: u32) -> vec2f {
    if sweep.surfaces == BLENDED_SURFACES {
        return vec2f(CLEAR, select(SOLID, 2.0, sweep.layer >= MOST_LAYERS));
    }
    let blended = select(SOLID, CASTING, sweep.surfaces == CASTING_SURFACES);
    return vec2f(select(blended, paints[paint].cutoff, paints[paint].cover == MASK), 2.0);
}

// An ink's colour on a surface.
fn ink_on(ink: Ink, surface: vec3f) -> vec3f {
    return ink_color(ink.kind, ink.color, surface);
}

fn table_float(at: u32) -> f32 {
    return bitcast<f32>(tables[at]);
}

fn table_color(at: u32) -> vec3f {
    return vec3f(table_float(at), table_float(at + 1u), table_float(at + 2u));
}

fn table_words(at: vec4u) -> vec4u {
    return vec4u(tables[at.x], tables[at.y], tables[at.z], tables[at.w]);
}

fn table_floats(at: vec4u) -> vec4f {
    return bitcast<vec4f>(table_words(at));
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
