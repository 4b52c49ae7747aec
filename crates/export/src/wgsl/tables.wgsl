// The functions that the shading asks of its host. They read the look's parameters and the texture `tables.png`.
// A `box` is a part of that in texels: left, top, width and height.

// 0 where the look takes one sample a pixel, and so filters nothing.
fn filtering() -> f32 {
    return select(1.0, 0.0, samples == 1);
}
#if tables

fn texel(at: vec2f) -> vec3f {
    return textureLoad(tables, vec2i(at), 0).rgb;
}

// A number is held in red and green, with 16 bits.
fn number_at(at: vec2f) -> f32 {
    return dot(texel(at).rg, vec2f(65280.0, 255.0)) / 65535.0;
}

// The four numbers round a point of a box that repeats, and the point's place between them.
struct BilinearTaps {
    values: vec4f,
    shares: vec2f,
}

// The box spans 0 to 1 in `at`.
fn four_about(box: vec4f, at: vec2f) -> BilinearTaps {
    let within = fract(at) * box.zw - 0.5;
    let before = floor(within);
    let low = box.xy + mix(box.zw - 1.0, before, step(vec2f(0.0), before));
    let high = box.xy + mix(before + 1.0, vec2f(0.0), step(box.zw - 1.0, before));
    let top = vec2f(number_at(low), number_at(vec2f(high.x, low.y)));
    return BilinearTaps(vec4f(top, number_at(vec2f(low.x, high.y)), number_at(high)), within - before);
}
#end

// The size that nested spots must have.
fn nest_size(screen: Screen, spot: u32, cells: Cells, limit: Threshold) -> f32 {
#if tables
    let side = f32(NEST_STEPS) + 1.0;
    let box = vec4f(NESTINGS_LEFT + side * f32(spot), 0.0, side, side);
    let about = four_about(box, (nest_place(cells, limit) + 0.5) / side);
    return bilinear(about.values, about.shares);
#else
    return 0.0;
#end
}

// H of blue noise, or of Bayer's dither.
fn grains(screen: Screen, q: Uv, limit: Threshold) -> f32 {
#if tables
    let box = vec4f(select(0.0, BAYER_LEFT, screen.side == BAYER_SIDE), 0.0, f32(screen.side), f32(screen.side));
    let about = four_about(box, vec2f(q.u.x, q.v.x) / box.zw);
    return grain_ink(about.values, about.shares, q, limit);
#else
    return mean_ink(limit);
#end
}

// H of an image. The row under its box holds the share of its texels that are over each of 256 values.
fn image_ink(screen: Screen, q: Uv, t: f32, limit: Threshold) -> f32 {
#if pattern_image
    var box = vec4f(0.0);
#each screens
    box = select(box, THIS_pattern_image, screen.table == INDEXu);
#end
    let at = vec2f(q.u.x, q.v.x);
    let about = four_about(box, at);
    var h = texel_ink(about.values, about.shares, box.zw, q, limit);
    let shrink = saturate(log2(max(max(width_of(q.u) * box.z, width_of(q.v) * box.w), 1.0)) - 0.75);
    if shrink > 0.0 {
        // Points across the pixel are inked one by one, since averaging P first would change the tone.
        var spread = 0.0;
        var mean = 0.0;
        for (var index = 0; index < 16; index++) {
            let offset = fract((f32(index) * vec2f(1.0, 7.0) + 0.5) / 16.0) - 0.5;
            let there = fract(at + vec2f(dot(q.u.yz, offset), dot(q.v.yz, offset)));
            spread += inked(number_at(box.xy + min(there * box.zw, box.zw - 1.0)), limit);
            let level = saturate(limit.middle + 0.75 * limit.span * offset.x);
            mean += number_at(vec2f(box.x + level * 255.0, box.y + box.w));
        }
        h = mix(h, faded(spread, mean, max(width_of(q.u), width_of(q.v)), 0.2, 0.5) / 16.0, shrink);
    }
    return h;
#else
    return mean_ink(limit);
#end
}
#if ramp

// The mean colour of a ramp over the pixel.
fn ramp_color(box: vec4f, x: f32, width: f32) -> vec3f {
    var total = vec3f(0.0);
    for (var index = 0; index < 8; index++) {
        let along = saturate(x + width * (f32(index) - 3.5) / 8.0) * box.z;
        total += decoded(texel(box.xy + vec2f(min(along, box.z - 1.0), 0.0)));
    }
    return total / 8.0;
}
#end
#if matcap

fn matcap_color(box: vec4f, surface: Surface) -> vec3f {
    let uv = matcap_uv(surface);
    let within = clamp(vec2f(uv.u.x, uv.v.x) * box.zw - 0.5, vec2f(0.0), box.zw - 1.0);
    let low = box.xy + floor(within);
    let high = box.xy + ceil(within);
    let top = mix(decoded(texel(low)), decoded(texel(vec2f(high.x, low.y))), fract(within.x));
    return mix(top, mix(decoded(texel(vec2f(low.x, high.y))), decoded(texel(high)), fract(within.x)), fract(within.y));
}
#end

// D from the look's tones or its ramp.
fn tabled_band(material: Material, x: f32, width: f32) -> vec3f {
    var d = vec3f(banded_filtered(x, width, material.band_values.x, material.band_values.y, material.band_values.z));
#if tones
    if material.bands == BANDS_TONES {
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
    if material.bands == BANDS_RAMP {
        d = ramp_color(bands_ramp, x, width);
    }
#end
    return d;
}
