// The look. For each pixel, begin with no lights, add each of the engine's, and shade.

// 0 where the look takes one sample a pixel, and so filters nothing.
fn filtering() -> f32 {
    return select(1.0, 0.0, samples == 1);
}

// The base colour, from the material's colour × its texture × the vertex colour.
fn base_color(own: vec3f) -> vec3f {
    return adjusted(max(own, vec3f(0.0)) * shading_tint, shading_lift, shading_saturation);
}

// What multiplies the x and y of a normal map.
fn bump_strength() -> f32 {
    return select(0.0, normal_maps_strength, normal_maps_enabled);
}

// D, from the shadow's colour up to white.
fn band_color(x: f32, width: f32) -> vec3f {
    if !bands_enabled {
        return vec3f(x);
    }
    var d = vec3f(banded_filtered(x, width, bands_count, select(0.5, 1.0, bands_half_step), bands_softness));
#if tones
    if bands_kind == 1 {
        d = bands_tones_0_color;
#each later_tones
        if bands_tones_count > INDEX {
            d += edge(x, width, THIS_from, max(THIS_softness, bands_softness))
                * (THIS_color - PREVIOUS_color);
        }
#end
    }
#end
#if ramp
    if bands_kind == 2 {
        d = ramp_color(bands_ramp, x, width);
    }
#end
    return d * (1.0 - bands_shadow) + bands_shadow;
}

// The highlight of a light, without its colour.
fn highlight(surface: Surface, lamp: Lamp) -> vec3f {
    let between = lamp.towards + surface.view;
    let n_dot_h = facing(surface, between / max(length(between), 1e-9));
    var shine = gloss(n_dot_h.x, lamp.n_dot_l.x, specular_power);
    if specular_threshold >= 0.0 && shine > 0.0 {
        let width = gloss_width(shine, n_dot_h, specular_power) * filtering();
        shine = edge(shine, width, specular_threshold, specular_softness);
        shine *= roundness(surface.normal_x, surface.normal_y, surface.height);
    }
    return specular_color * select(0.0, specular_intensity * shine, specular_enabled);
}

fn add_light(lights: Lights, surface: Surface, lamp: Lamp) -> Lights {
    var more = keyed(lights, lamp);
    let weight = dot(lamp.color, LUMA);
    let visible = select(1.0, lamp.visible, shadows_enabled && shadows_receive);
    let share = share_of(lamp.n_dot_l, lamp.falloff, visible);
    if shading_combine == 1 {
        more.sum = brightest_with(lights.sum, share, lamp.color, weight);
    } else {
        more.sum = sum_with(lights.sum, share, lamp.color, weight);
    }
    if shading_combine == 2 {
        more.each += band_color(share.strength.x, (width_of(share.strength) + share.spread) * filtering()) * lamp.color;
    }
    more.shine += highlight(surface, lamp) * (visible * lamp.falloff.x) * lamp.color;
    return more;
}

// H, for a pattern by its place in the list of `pattern`; `box` is that of an image.
fn screen_ink(pattern: u32, box: vec4f, cells: Cells, limit: Threshold) -> f32 {
#if tables
    if pattern > CROSSHATCH {
        let finer = finer_share(cells);
        var total = 0.0;
        for (var size = 1; size <= select(1, 2, finer > 0.0); size++) {
            let q = Uv(cells.q.u * f32(size), cells.q.v * f32(size));
            var own = grains(pattern == CROSSHATCH + 1u, q, limit);
#if pattern_image
            if pattern == CROSSHATCH + 3u {
                own = image_ink(box, q, limit);
            }
#end
            total += own * select(finer, 1.0 - finer, size == 1);
        }
        return total;
    }
#end
    let spot = min(pattern, SPOT_LINE);
    var bare = 1.0;
    for (var layer = 0; layer < select(1, 4, pattern == CROSSHATCH); layer++) {
        let laid = layer_cells(pattern, cells, layer);
        let own_limit = layer_limit(pattern, limit, layer);
        var h = mean_ink(own_limit);
        if h > 0.0 && h < 1.0 {
            h = grid_spots(spot, laid.q, own_limit);
#if tables
            if cells.nests {
                h = nested_spots(spot, laid, own_limit, nest_size(spot, laid, own_limit));
            }
#end
        }
        bare *= 1.0 - h;
    }
    return 1.0 - bare;
}

// T for a screen's `tone` and `range`, and how much it changes across the pixel. `tones` holds N·L, its change, and
// the luma of D.
fn screen_tone(choice: i32, range: vec2f, tones: vec3f, lit: vec3f) -> vec2f {
    // The list of `tone` begins with "light".
    let source = (u32(choice) + TONE_LIGHT) % (TONE_COLOR + 1u);
    let flat_tone = vec2f(select(printed_tone(source, lit), tones.z, source == TONE_BAND), 0.0);
    let tone = select(flat_tone, tones.xy, source == TONE_LIGHT);
    let gain = 1.0 / (range.y - range.x);
    return vec2f((tone.x - range.x) * gain, min(tone.y * abs(gain), 4.0));
}

// Prints the screens on the lit colour.
fn screened(surface: Surface, tones: vec3f, lit: vec3f) -> vec3f {
    var color = on_paper(lit, shading_paint, shading_paper);
#each screens
    if THIS_enabled {
        let t = screen_tone(THIS_tone, THIS_range, tones, lit);
        if t.x - t.y < 1.0 {
            let cells = cells_at(surface, u32(THIS_space), THIS_tiling, THIS_rotation, filtering());
            let limit = threshold(t.x, t.y, THIS_softness);
            let h = screen_ink(u32(THIS_pattern), BOX, cells, limit);
            let kind = u32(THIS_ink_kind);
            let ink = ink_color(kind, select(vec3f(THIS_shade), THIS_ink, kind == INK_FIXED), lit);
            color = mix(color, select(ink, ink * color, THIS_blend == 1), h * THIS_opacity);
        }
    }
#end
    return saturate(color);
}

// The finished colour, in linear light. `own` is the material's colour × its texture × the vertex colour, `ambient`
// the engine's own ambient light, and `emitted` the material's.
fn shade(lights: Lights, surface: Surface, own: vec3f, ambient: vec3f, emitted: vec3f, unlit: bool) -> vec3f {
    let base = base_color(own);
    var lit = base;
    var tones = vec3f(1.0, 0.0, 1.0);
    if !unlit && !shading_unlit {
        let sum = weighed(lights);
        let d = band_color(sum.x.x, (width_of(sum.x) + sum.penumbra) * filtering());
        let diffused = select(d * light_color(lights), lights.each, shading_combine == 2);
        lit = base * (diffused * shading_diffuse + shading_ambient + ambient) + lights.shine;
        tones = vec3f(tone_of(sum, lights.key) * vec2f(1.0, filtering()), dot(d, LUMA));
    }
#if matcap
    if matcap_enabled {
        let seen = matcap_color(matcap_image, surface);
        lit = select(lit + seen * matcap_intensity, lit * ((seen - 1.0) * matcap_intensity + 1.0), matcap_blend == 1);
    }
#end
    if rim_enabled {
        let n_dot_v = facing(surface, surface.view);
        var edged = 1.0 - edge(n_dot_v.x, width_of(n_dot_v) * filtering(), rim_width, rim_softness);
        edged *= roundness(surface.normal_x, surface.normal_y, surface.height);
        lit += rim_color * (rim_intensity * edged * rim_side(tones.x, tones.y, rim_lit_side));
    }
    let glow = emitted * select(0.0, emission_intensity, emission_enabled);
    // What glows is not in the shade, so screens leave it.
    tones = mix(tones, vec3f(1.0, tones.y, 1.0), saturate(largest(glow)));
    return screened(surface, tones, lit + glow);
}
