// The colour under the screens, and the colour of their ink. All is linear light.

const LUMA = vec3f(0.2126, 0.7152, 0.0722);

fn largest(parts: vec3f) -> f32 {
    return max(parts.x, max(parts.y, parts.z));
}

// A base colour after `lift` and `saturation`.
fn adjusted(own: vec3f, lift: f32, saturation: f32) -> vec3f {
    // The floor keeps black, and the noise in it, dark.
    let color = own * pow(max(largest(own), 0.01), -lift);
    // In the square root, so that a vivid colour's weakest channel is not driven straight to black.
    let root = saturate(mix(vec3f(sqrt(dot(color, LUMA))), sqrt(color), saturation));
    return select(root * root, color, saturation == 1.0);
}

// What screens print on.
fn on_paper(lit: vec3f, paint: f32, paper: vec3f) -> vec3f {
    return (lit * paint + (1.0 - paint)) * paper;
}

// What a screen takes its tone from.
const TONE_CYAN = 0u;
const TONE_MAGENTA = 1u;
const TONE_YELLOW = 2u;
const TONE_BLACK = 3u;
const TONE_LIGHT = 4u;
const TONE_BAND = 5u;
const TONE_COLOR = 6u;

// A tone taken from the finished colour. The square root makes it follow lightness as it is seen.
fn printed_tone(source: u32, color: vec3f) -> f32 {
    let lit = saturate(color);
    let whole = select(dot(lit, LUMA), largest(lit), source == TONE_BLACK);
    let part = select(select(lit.z, lit.y, source == TONE_MAGENTA), lit.x, source == TONE_CYAN);
    return sqrt(select(whole, (part + 1e-3) / (largest(lit) + 1e-3), source < TONE_BLACK));
}

const INK_GREY = 0u;
const INK_SURFACE = 1u;
const INK_FIXED = 2u;

// An ink's colour on a surface. For grey and surface inks, `color` is the shade.
fn ink_color(kind: u32, color: vec3f, under: vec3f) -> vec3f {
    let taken = select(vec3f(1.0), under, kind == INK_SURFACE);
    return color * select(taken, vec3f(dot(under, LUMA)), kind == INK_GREY);
}
