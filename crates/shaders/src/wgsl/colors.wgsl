// The colour under the screens, and the colour of their ink. All is linear light.

fn largest(parts: vec3f) -> f32 {
    return max(parts.x, max(parts.y, parts.z));
}

// A base colour after `lift` and `saturation`.
fn graded(shading: Shading, own: vec3f) -> vec3f {
    // The floor keeps black, and the noise in it, dark.
    let color = own * pow(max(largest(own), 0.01), -shading.lift);
    // In the square root, so that a vivid colour's weakest channel is not driven straight to black.
    let root = saturate(mix(vec3f(sqrt(dot(color, LUMA))), sqrt(color), shading.saturation));
    return select(root * root, color, shading.saturation == 1.0);
}

// What screens print on.
fn on_paper(shading: Shading, lit: vec3f) -> vec3f {
    return (lit * shading.paint + (1.0 - shading.paint)) * shading.paper;
}

// A tone taken from the finished colour. The square root makes it follow lightness as it is seen.
fn printed_tone(source: u32, color: vec3f) -> f32 {
    let lit = saturate(color);
    let whole = select(dot(lit, LUMA), largest(lit), source == TONE_BLACK);
    let part = select(select(lit.z, lit.y, source == TONE_MAGENTA), lit.x, source == TONE_CYAN);
    return sqrt(select(whole, (part + 1e-3) / (largest(lit) + 1e-3), source >= TONE_CYAN && source <= TONE_YELLOW));
}

// An ink's colour on a surface. For grey and surface inks, `color` is the shade.
fn ink_color(kind: u32, color: vec3f, under: vec3f) -> vec3f {
    let taken = select(vec3f(1.0), under, kind == INK_SURFACE);
    return color * select(taken, vec3f(dot(under, LUMA)), kind == INK_GREY);
}
