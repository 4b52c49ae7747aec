// Shades one point of a triangle.

fn toolkit_map(hit: Hit, which: u32) -> vec3f {
    if TOOLKIT_MAPS {
        return mapped(hit, which);
    }
    return vec3f(1.0);
}

// MToon's shade colour, then matcap, rim and emission.
fn with_toolkit(hit: Hit, surface: Surface, base: vec3f, light: ptr<function, Light>, before: vec3f) -> vec3f {
    let paint = &paints[hit.paint];
    var lit = before;
    if paint.bands == TOON && paint.lighting != UNLIT {
        let shade = graded(paint.shade * toolkit_map(hit, SHADE_MAP), hit.paint);
        // The author chose the shade's colour as it is to be seen, so ambient light is taken back out of it.
        let full = the.frame.lamps[0].radiance * paint.diffuse + paint.ambient;
        lit += (shade * full - base * paint.ambient) * (1.0 - light.band);
    }
    let mask = toolkit_map(hit, RIM_MAP);
    if TOOLKIT_MAPS && paint.maps[MATCAP_MAP].level_count != 0u {
        let right = unit(vec3f(surface.view.z, 0.0, -surface.view.x));
        let facing = Uv(right * surface.normal, cross(surface.view, right) * surface.normal);
        let uv = Uv(combined(facing, 0.495, 0.0, 0.5), combined(facing, 0.0, -0.495, 0.5));
        let seen = sample_map(paint.maps[MATCAP_MAP], uv) * select(vec3f(1.0), mask, paint_has(hit.paint, RIM_MASKS_MATCAP));
        let multiplied = lit * ((seen - 1.0) * paint.matcap + 1.0);
        lit = select(lit + seen * paint.matcap, multiplied, paint_has(hit.paint, MATCAP_MULTIPLIES));
    }
    if paint.rim_kind != 0u {
        let n_dot_v = surface.view * surface.normal;
        let values = paint.rim_values;
        let edged = (1.0 - edge(n_dot_v.x, width_of(n_dot_v) * FILTERING, values.x, values.y)) * curved(surface);
        let powered = pow(clamp(1.0 - n_dot_v.x + values.y, 1e-30, 1.0), values.x);
        let side = rim_side(light.tone, light.width, values.z);
        lit += select(powered, edged, paint.rim_kind == RIM_EDGE) * side * paint.rim * mask;
    }
    let glow = paint.emission * toolkit_map(hit, EMISSION_MAP);
    // What glows is not in the shade, so screens leave it.
    let glowing = saturate(largest(glow));
    light.tone = mix(light.tone, 1.0, glowing);
    light.band = mix(light.band, 1.0, glowing);
    return lit + glow;
}

// Prints the paint's screens on a premultiplied colour.
fn screened(hit: Hit, surface: Surface, centre: vec2f, light: Light, lit: vec3f, paper: vec4f) -> vec4f {
    let paint = &paints[hit.paint];
    var color = paper;
    for (var index = paint.screens.x; index < paint.screens.y; index++) {
        let screen = screens[index];
        var tone = vec2f(printed_tone(screen.tone, lit), 0.0);
        if paint.lighting == GROUND {
            tone.x = paint.ground_tone;
        } else if screen.tone == TONE_LIGHT {
            tone = vec2f(light.tone, light.width);
        } else if screen.tone == TONE_BAND {
            tone.x = light.band;
        }
        let t = (tone.x - screen.dark) * screen.gain;
        let width = min(tone.y * abs(screen.gain), 4.0);
        if t - width < 1.0 {
            let mean = MEAN_SCREENS && screen.mean != 0u;
            if mean {
                // The background has to be mixed as values too.
                color += (1.0 - color.a) * the.frame.background;
            }
            // On the ground, part of what the ink multiplies is the background, which is taken to be white.
            let under = select(vec3f(1.0), color.rgb + (1.0 - color.a), screen.multiply != 0u);
            let ink = ink_on(screen.ink, lit) * under;
            if mean {
                color = mix_values(color, ink, mean_ink(threshold(t, width, screen.softness)) * screen.opacity);
            } else {
                let h = screen_ink(screen, cells_of(screen, hit, surface, centre), t, width) * screen.opacity;
                color = mix(color, vec4f(ink, 1.0), h);
            }
        }
    }
    return color;
}

// Where light is divided by the base colour, that is no darker than this.
const DARKEST = 0.001;

struct Shaded {
    // Premultiplied linear light, and alpha.
    color: vec4f,
    // How much of what lies behind it a blended surface hides.
    cover: f32,
}

// The surface is read `at` a point within the samples that it covers, and a screen in `screen` space at
// the pixel's `centre`.
fn shaded(what: Shown, at: vec2f, centre: vec2f) -> Shaded {
    let hit = hit_at(what, draws[what.draw].clip, at);
    let surface = surface_at(hit, at);
    let paint = &paints[hit.paint];
    let ground = paint.lighting == GROUND;
    var light = Light(vec3f(1.0), 1.0, vec3f(0.0), 1.0, 0.0, 0.0);
    if paint.lighting != UNLIT {
        var occluded = 0.0;
        if OCCLUSION && !ground {
            occluded = occluded_at(at, surface);
        }
        light = light_on(hit, surface, occluded);
    }
    if SHADOWS && sweep.second == 0u {
        return Shaded();
    }

    let base = max(base_of(hit), vec3f(select(0.0, DARKEST, SHADOW_ALONE && !ground)));
    var lit = base * (light.diffuse * paint.diffuse + paint.ambient) + light.gloss;
    lit = select(lit, base, ground || paint.lighting == UNLIT);
    var paper = vec4f(base, 1.0) * paint.color.a;
    var cover = saturate(light.shadow);
    if !ground {
        lit = with_toolkit(hit, surface, base, &light, lit);
        paper = vec4f(on_paper(lit, paint.paint, paint.paper), 1.0);
        if SHADOW_ALONE {
            paper = vec4f(lit / base, 1.0);
        }
        cover = 1.0;
    }
    if ALPHA && paint.cover == BLEND {
        let alpha = alpha_of(hit);
        cover = select(alpha, 1.0, alpha >= SOLID);
    }
    let color = screened(hit, surface, centre, light, lit, select(paper, vec4f(0.0), TONE_ALONE));
    return Shaded(vec4f(select(saturate(color.rgb), surface.normal[0] * color.a, NORMALS), color.a) * cover, cover);
}
