// Sums the lamps and bands them.

struct Light {
    // D × E.
    diffuse: vec3f,
    // The luma of D.
    band: f32,
    // The highlights, in their colours.
    gloss: vec3f,
    // x where it is positive, else the brightest lamp's N·L up to 0.
    tone: f32,
    // How much that changes across a pixel.
    width: f32,
    // The share of the light that cast shadows take.
    shadow: f32,
}

// L and the falloff.
fn incidence(lamp: Lamp, at: vec3f) -> vec4f {
    if !NEAR_LAMPS || lamp.near == 0u {
        return vec4f(lamp.place, 1.0);
    }
    let offset = lamp.place - at;
    let inverse = inverse_length(offset);
    let towards = offset * inverse;
    let cone = saturate((dot(towards, lamp.axis) - lamp.edge) * lamp.gain);
    let window = saturate(1.0 - dot(offset, offset) * lamp.fade) * cone;
    return vec4f(towards, window * window * min(inverse * inverse * lamp.full, 1.0));
}

// What one lamp does to the surface, before shadows.
struct Arrival {
    towards: vec3f,
    falloff: Sloped,
    n_dot_l: Sloped,
    gloss: f32,
    gloss_width: f32,
}

// N·L and gloss at a corner.
fn at_vertex(lamp: Lamp, hit: Hit, corner: vec3f, own_normal: vec3f) -> vec2f {
    let position = transformed(draws[hit.draw].to_eye, corner).xyz;
    let normal = unit(draws[hit.draw].normal_to_eye * own_normal) * select(1.0, -1.0, hit.back);
    let towards = incidence(lamp, position).xyz;
    let n_dot_l = dot(normal, towards);
    return vec2f(n_dot_l, gloss(dot(normal, unit(towards + to_viewer(position))), n_dot_l, paints[hit.paint].power));
}

fn arrival_of(lamp: Lamp, hit: Hit, surface: Surface) -> Arrival {
    let here = incidence(lamp, surface.position);
    var arrival = Arrival(here.xyz, Sloped(here.w, 0.0, 0.0), here.xyz * surface.normal, 0.0, 0.0);
    if NEAR_LAMPS && lamp.near != 0u {
        // L and the falloff change along the surface.
        let steps = steps_of(hit);
        let right = incidence(lamp, surface.position + steps[0]) - here;
        let below = incidence(lamp, surface.position + steps[1]) - here;
        arrival.n_dot_l += Sloped(0.0, dot(surface.normal[0], right.xyz), dot(surface.normal[0], below.xyz));
        arrival.falloff = Sloped(here.w, right.w, below.w);
    }
    if VERTEX_LIGHT && paints[hit.paint].lighting == PER_VERTEX {
        let values = transpose(mat3x2f(
            at_vertex(lamp, hit, hit.corners[0], hit.normals[0]),
            at_vertex(lamp, hit, hit.corners[1], hit.normals[1]),
            at_vertex(lamp, hit, hit.corners[2], hit.normals[2]),
        ));
        let highlight = scalar_at(hit, values[1]);
        arrival.n_dot_l = scalar_at(hit, values[0]);
        arrival.gloss = max(highlight.x, 0.0);
        arrival.gloss_width = width_of(highlight);
    } else {
        let power = paints[hit.paint].power;
        let n_dot_h = unit(here.xyz + surface.view) * surface.normal;
        arrival.gloss = gloss(n_dot_h.x, arrival.n_dot_l.x, power);
        arrival.gloss_width = gloss_width(arrival.gloss, n_dot_h, power);
    }
    return arrival;
}

const RAMP_STEPS = 256.0;

fn ramp_integral(table: u32, end: f32) -> vec3f {
    let before = min(floor(end), RAMP_STEPS - 1.0);
    let at = table + 4u * u32(before);
    return mix(table_color(at), table_color(at + 4u), end - before);
}

// D, from the shadow's colour up to white.
fn band_of(paint: u32, x: f32, width: f32) -> vec3f {
    let values = paints[paint].band_values;
    let table = paints[paint].band_table;
    var d = vec3f(x);
    if paints[paint].bands == EVEN {
        d = vec3f(banded(x, width, values.x, values.y, values.z));
    } else if TABLED_BANDS && paints[paint].bands == TONES {
        // Each is a colour, where it begins, and that edge's softness.
        d = table_color(table);
        for (var at = table + 5u; at < table + 5u * u32(values.x); at += 5u) {
            d += edge(x, width, table_float(at + 3u), table_float(at + 4u)) * (table_color(at) - table_color(at - 5u));
        }
    } else if TABLED_BANDS && paints[paint].bands == RAMP {
        // The mean of the ramp over the pixel, from its running sums.
        let reach = clamp(width * (0.5 * RAMP_STEPS), 0.1, RAMP_STEPS);
        let ends = clamp(saturate(x) * RAMP_STEPS + vec2f(-reach, reach), vec2f(0.0), vec2f(RAMP_STEPS));
        d = (ramp_integral(table, ends.y) - ramp_integral(table, ends.x)) / (ends.y - ends.x);
    }
    return d * (1.0 - paints[paint].shadow) + paints[paint].shadow;
}

fn highlight_of(paint: u32, arrival: Arrival, surface: Surface) -> vec3f {
    let hard = paints[paint].gloss_edge;
    let edged = edge(arrival.gloss, arrival.gloss_width * FILTERING, hard.x, hard.y) * curved(surface);
    return paints[paint].specular * select(arrival.gloss, edged, paint_has(paint, HARD_GLOSS) && arrival.gloss > 0.0);
}

// `occluded` is how much of the light ambient occlusion takes.
fn light_on(hit: Hit, surface: Surface, occluded: f32) -> Light {
    let paint = hit.paint;
    let is_toon = paints[paint].bands == TOON;
    let summed = paints[paint].combine == EACH && !is_toon;
    var sum = Sum();
    var key = Sloped();
    var toon = 0.0;
    let shift = shift_of(hit);
    var each = vec3f();
    var glosses = vec3f();
    for (var index = 0u; index < the.frame.lamp_count; index++) {
        let lamp = the.frame.lamps[index];
        let arrival = arrival_of(lamp, hit, surface);
        let n_dot_l = arrival.n_dot_l;
        let falloff = arrival.falloff;
        key = select(key, n_dot_l, index == 0u);
        var visible = 1.0;
        if SHADOWS && lamp.view != 0u && paint_has(paint, RECEIVES) && n_dot_l.x > 0.0 {
            visible = visibility(locate(lamp, hit, surface, arrival.towards));
        }
        let reaching = visible * falloff.x;
        let share = share_of(n_dot_l, falloff, visible);
        if paints[paint].combine != BRIGHTEST {
            sum = sum_with(sum, share, lamp.radiance, lamp.weight);
        } else {
            sum = brightest_with(sum, share, lamp.radiance, lamp.weight);
        }
        if is_toon {
            let values = paints[paint].band_values;
            let passed = edge(n_dot_l.x + shift.x, width_of(n_dot_l + shift) * FILTERING, values.x, values.y);
            toon = max(toon, passed * reaching * lamp.weight);
        } else if summed {
            let width = (width_of(share.strength) + share.spread) * FILTERING;
            each += band_of(paint, share.strength.x * (1.0 - occluded), width) * lamp.radiance;
        }
        glosses += highlight_of(paint, arrival, surface) * reaching * lamp.radiance;
    }

    let x = sum.x.x;
    let e = select(the.frame.lamps[0].radiance, sum.radiance / max(x, 1e-20), x > 0.0 && the.frame.lamp_count > 1u);
    let width = (width_of(sum.x) + sum.penumbra) * FILTERING;
    let unoccluded = tone_of(sum, key);
    // Occlusion takes a little more than its share, so that corners darken in the shade too.
    let tone = unoccluded.x - occluded * (x + 0.3);
    let d = select(band_of(paint, max(tone, 0.0), width), vec3f(toon * (1.0 - occluded)), is_toon);
    return Light(
        select(d * e, each, summed),
        dot(d, LUMA),
        glosses,
        tone,
        unoccluded.y * FILTERING,
        (sum.unshadowed - x) / max(sum.unshadowed, 1e-9),
    );
}
