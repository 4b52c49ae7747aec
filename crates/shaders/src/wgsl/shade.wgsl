// Shades a surface: adds each lamp, bands their sum, lights the material, and prints its screens.
//
// The host declares these before this file. `filtering` is 1, or 0 where a pixel has one sample and nothing is filtered.
//
//     filtering() -> f32
//     tabled_band(material, x, width) -> vec3f        D from tones or a ramp
//     nest_size(screen, spot, cells, limit) -> f32    the size of nested spots
//     grains(screen, q, limit) -> f32                 H of noise or ordered dither
//     image_ink(screen, q, t, limit) -> f32           H of an image

// D, from the shadow's colour up to white.
fn band_color(material: Material, x: f32, width: f32) -> vec3f {
    let values = material.band_values;
    var d = vec3f(x);
    if material.bands == BANDS_SMOOTH {
        return d;
    } else if material.bands == BANDS_EVEN {
        d = vec3f(banded(x, width, values.x, values.y, values.z));
    } else if TABLED_BANDS {
        d = tabled_band(material, x, width);
    }
    return d * (1.0 - material.shading.shadow) + material.shading.shadow;
}

fn is_toon(material: Material) -> bool {
    return TOON_BANDS && material.bands == BANDS_TOON;
}

// Adds a lamp. `shine` is its gloss and that value's width, as `lamp_gloss` gives them.
fn add_lamp(material: Material, lights: Lights, surface: Surface, lamp: Lamp, shine: vec2f) -> Lights {
    var more = sum_lamp(lights, lamp, material.combine == COMBINE_BRIGHTEST);
    let reaching = lamp.visible * lamp.falloff.x;
    if is_toon(material) {
        let shifted = lamp.n_dot_l + surface.shift;
        let passed = edge(shifted.x, width_of(shifted) * filtering(), material.band_values.x, material.band_values.y);
        more.toon = max(lights.toon, passed * reaching * lamp.weight);
    } else if material.combine == COMBINE_EACH {
        let share = share_of(lamp);
        let width = (width_of(share.strength) + share.spread) * filtering();
        more.each += band_color(material, share.strength.x * (1.0 - surface.occluded), width) * lamp.color;
    }
    var highlight = shine.x;
    if material.hard_gloss != 0u && highlight > 0.0 {
        highlight = edge(shine.x, shine.y * filtering(), material.gloss_edge.x, material.gloss_edge.y) * surface.curved;
    }
    more.shine += material.specular * highlight * reaching * lamp.color;
    return more;
}

// What all the lamps give, once they are banded.
struct Lighting {
    // D × E.
    diffuse: vec3f,
    // The highlights, in their colours.
    shine: vec3f,
    // E of the key light.
    key_color: vec3f,
    // The N·L that screens see, and how much it changes across a pixel.
    tone: vec2f,
    // The luma of D.
    band: f32,
    // The share of the light that cast shadows take.
    shadow: f32,
}

// For a material that is unlit.
fn full_lighting() -> Lighting {
    return Lighting(vec3f(1.0), vec3f(0.0), vec3f(1.0), vec2f(1.0, 0.0), 1.0, 0.0);
}

// D in a pixel that a shadow's edge crosses: the bands on its two sides, mixed by their areas.
fn across_shadow(material: Material, sum: Sum, occluded: f32) -> vec3f {
    let sides = vec2f(max(sum.x.x - sum.partly.x, 0.0), sum.x.x + sum.partly.y);
    let tones = max(sides - occluded * (sides + 0.3), vec2f(0.0));
    let width = width_of(sum.x) * filtering();
    let dark = band_color(material, tones.x, select(0.0, width, tones.x > 1e-6));
    return mix(dark, band_color(material, tones.y, width), sum.partly.x / max(sum.partly.x + sum.partly.y, 1e-12));
}

fn band_lights(material: Material, lights: Lights, surface: Surface) -> Lighting {
    let sum = normalized_sum(lights);
    let unoccluded = tone_of(lights);
    // Occlusion takes a little more than its share, so that corners darken in the shade too.
    let tone = vec2f(unoccluded.x - surface.occluded * (sum.x.x + 0.3), unoccluded.y * filtering());
    var d = vec3f(lights.toon / max(lights.key_weight, 1e-9) * (1.0 - surface.occluded));
    if !is_toon(material) && surface.sharp_shadows > 0.0 && sum.penumbra > 0.0 {
        d = across_shadow(material, sum, surface.occluded);
    } else if !is_toon(material) {
        d = band_color(material, max(tone.x, 0.0), (width_of(sum.x) + sum.penumbra) * filtering());
    }
    let diffused = select(d * light_color(lights), lights.each, material.combine == COMBINE_EACH && !is_toon(material));
    let shadow = (sum.unshadowed - sum.x.x) / max(sum.unshadowed, 1e-9);
    return Lighting(diffused, lights.shine, lights.key_color, tone, dot(d, LUMA), shadow);
}

// How much of the rim light shows, from 0 to 1.
fn rim_share(material: Material, surface: Surface, tone: vec2f) -> f32 {
    let n_dot_v = facing(surface, surface.view);
    let values = material.rim_values;
    let lit_side = mix(1.0, edge(tone.x, tone.y, 0.03, 0.0), values.z);
    if material.rim_kind == RIM_POWER {
        return pow(clamp(1.0 - n_dot_v.x + values.y, 1e-30, 1.0), values.x) * lit_side;
    }
    return (1.0 - edge(n_dot_v.x, width_of(n_dot_v) * filtering(), values.x, values.y)) * surface.curved * lit_side;
}

// A surface before its screens: its colour, and the `tone` and `band` that they see.
struct Lit {
    color: vec3f,
    tone: vec2f,
    band: f32,
}

// Diffuse light and highlights, then MToon's shade colour, the matcap, the rim light and emission.
fn lit_surface(material: Material, surface: Surface, colors: Colors, lighting: Lighting) -> Lit {
    let shading = material.shading;
    var color = colors.base;
    if material.lighting != LIGHTING_UNLIT {
        color = colors.base * (lighting.diffuse * shading.diffuse + shading.ambient) + lighting.shine;
        if is_toon(material) {
            // The author chose the shade's colour as it is to be seen, so ambient light is taken back out of it.
            let full = lighting.key_color * shading.diffuse + shading.ambient;
            color += (colors.shade * full - colors.base * shading.ambient) * (1.0 - lighting.band);
        }
    }
    if MATCAPS {
        let seen = colors.matcap * select(vec3f(1.0), colors.rim_mask, material.rim_masks_matcap != 0u);
        let multiplied = color * ((seen - 1.0) * material.matcap + 1.0);
        color = select(color + seen * material.matcap, multiplied, material.matcap_multiplies != 0u);
    }
    if material.rim_kind != RIM_NONE {
        color += rim_share(material, surface, lighting.tone) * material.rim * colors.rim_mask;
    }
    // What glows is not in the shade, so screens leave it.
    let glowing = saturate(largest(colors.glow));
    let tone = vec2f(mix(lighting.tone.x, 1.0, glowing), lighting.tone.y);
    return Lit(color + colors.glow, tone, mix(lighting.band, 1.0, glowing));
}

// The tone that a screen reads, and how much it changes across the pixel.
fn screen_tone(screen: Screen, lit: Lit) -> vec2f {
    if screen.tone == TONE_LIGHT {
        return lit.tone;
    }
    return vec2f(select(printed_tone(screen.tone, lit.color), lit.band, screen.tone == TONE_BAND), 0.0);
}

// T for that tone, and how much it changes across the pixel.
fn screen_threshold(screen: Screen, tone: vec2f) -> vec2f {
    return vec2f((tone.x - screen.dark) * screen.gain, min(tone.y * abs(screen.gain), 4.0));
}

// Whether any ink is printed at that T. If not, a host need not work out the screen's cells.
fn prints(t: vec2f) -> bool {
    return t.x - t.y < 1.0;
}

// The cells of a screen in `screen` or `uv` space.
fn flat_cells(screen: Screen, surface: Surface) -> Cells {
    if screen.space == SPACE_UV {
        return Cells(turned(surface.uv, screen.turn * screen.tiling, filtering()), 0.0, false);
    }
    let p = Uv(Dual(surface.pixel.x, 1.0, 0.0), Dual(surface.pixel.y, 0.0, 1.0));
    return Cells(turned(p, screen.turn * (screen.tiling / surface.height), filtering()), 0.0, false);
}

// Those of one in `surface` space: the mesh's own coordinates, seen along the axis that the `face` is nearest to, in the
// power-of-two grid that is just coarser than the `nest_level` that is `wanted`.
fn surface_cells(screen: Screen, surface: Surface, face: vec3f, wanted: f32) -> Cells {
    let scale = exp2(-min(ceil(wanted), 60.0));
    let at = surface.place * scale;
    let a = surface.place_x * scale;
    let b = surface.place_y * scale;
    let plane = flattened(Dual(at.x, a.x, b.x), Dual(at.y, a.y, b.y), Dual(at.z, a.z, b.z), face);
    return Cells(turned(plane, screen.turn, filtering()), ceil(wanted) - wanted, true);
}

// H of one layer of spots.
fn spots(screen: Screen, cells: Cells, limit: Threshold) -> f32 {
    let spot = min(screen.pattern, SPOT_LINE);
    let mean = mean_ink(limit);
    if mean <= 0.0 || mean >= 1.0 {
        return mean;
    } else if SURFACE_SCREENS && cells.nests {
        return nested_spots(spot, cells, limit, nest_size(screen, spot, cells, limit));
    }
    return grid_spots(spot, cells.q, limit);
}

// H.
fn screen_ink(screen: Screen, cells: Cells, t: vec2f) -> f32 {
    let limit = threshold(t.x, t.y, screen.softness);
    var h = 0.0;
    if SPOT_SCREENS && screen.pattern < GRAINS {
        // Spots, waves and cross-hatching are all one or more layers of spots.
        var bare = 1.0;
        for (var layer = 0; layer < select(1, 4, screen.pattern == CROSSHATCH); layer++) {
            let laid = layer_cells(screen.pattern, cells, layer);
            bare *= 1.0 - spots(screen, laid, layer_limit(screen.pattern, limit, layer));
        }
        h = 1.0 - bare;
    } else if GRAIN_SCREENS || IMAGE_SCREENS {
        let finer = finer_share(cells);
        for (var size = 1; size <= select(1, 2, finer > 0.0); size++) {
            let q = Uv(cells.q.u * f32(size), cells.q.v * f32(size));
            let share = select(finer, 1.0 - finer, size == 1);
            if GRAIN_SCREENS && screen.pattern == GRAINS {
                h += grains(screen, q, limit) * share;
            } else if IMAGE_SCREENS {
                h += image_ink(screen, q, t.x, limit) * share;
            }
        }
    }
    return h;
}

// The colour of a screen's ink over a premultiplied colour. Where that is translucent, as on the ground, the rest of what
// the ink multiplies is taken to be white.
fn screen_color(screen: Screen, under: vec4f, lit: Lit) -> vec3f {
    let through = select(vec3f(1.0), under.rgb + (1.0 - under.a), screen.multiply != 0u);
    return ink_color(screen.ink_kind, screen.ink, lit.color) * through;
}

// Prints a screen over a premultiplied colour.
fn print_screen(screen: Screen, under: vec4f, lit: Lit, cells: Cells, t: vec2f) -> vec4f {
    return mix(under, vec4f(screen_color(screen, under, lit), 1.0), screen_ink(screen, cells, t) * screen.opacity);
}
