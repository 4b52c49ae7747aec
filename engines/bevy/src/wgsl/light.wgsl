// Reads Bevy's lights and shadows, sums them, and bands the sum.

#import bevy_pbr::{clustered_forward, mesh_types, mesh_view_types, shadows}

// A point of a surface, in the world.
struct Point {
    position: vec3f,
    // How the position changes to the next pixel along x and along y.
    steps: mat2x3f,
    // N, and its two slopes.
    normal: mat3x3f,
    // N without a normal map.
    unbent: vec3f,
    // V.
    to_eye: vec3f,
    view_z: f32,
    pixel: vec2f,
    // See `roundness`.
    curved: f32,
    receives: bool,
}

struct Light {
    // D × E.
    diffuse: vec3f,
    // The luma of D.
    band: f32,
    gloss: vec3f,
    // The N·L that screens see, and how much it changes across a pixel.
    tone: vec2f,
}

// The lights so far. W is known only after the last, so the sum is weighted by luma(E) and divided then.
struct Tally {
    sum: Sum,
    each: vec3f,
    gloss: vec3f,
}

const RAMP_STEPS = 256.0;

fn ramp_integral(end: f32) -> vec3f {
    let before = min(floor(end), RAMP_STEPS - 1.0);
    return mix(table_row(4u * u32(before)).rgb, table_row(4u * u32(before) + 4u).rgb, end - before);
}

// D, from the shadow's colour up to white.
fn band_of(x: f32, width: f32) -> vec3f {
    let values = look.band_values;
    var d = vec3f(x);
    if look.bands == EVEN {
        d = vec3f(banded(x, width, values.x, values.y, values.z));
    } else if look.bands == TONES {
        // Each is a colour, where it begins, and that edge's softness.
        d = table_row(0u).rgb;
        for (var at = 5u; at < 5u * u32(values.x); at += 5u) {
            let tone = table_row(at);
            d += edge(x, width, tone.w, bitcast<f32>(tables[at + 4u])) * (tone.rgb - table_row(at - 5u).rgb);
        }
    } else if look.bands == RAMP {
        // The mean of the ramp over the pixel, from its running sums.
        let half_span = clamp(width * (0.5 * RAMP_STEPS), 0.1, RAMP_STEPS);
        let ends = clamp(saturate(x) * RAMP_STEPS + vec2f(-half_span, half_span), vec2f(0.0), vec2f(RAMP_STEPS));
        d = (ramp_integral(ends.y) - ramp_integral(ends.x)) / (ends.y - ends.x);
    }
    return d * (1.0 - look.shadow) + look.shadow;
}

// One light at a point, before shadows.
struct Arrival {
    // E.
    radiance: vec3f,
    // L.
    towards: vec3f,
    n_dot_l: Sloped,
    falloff: Sloped,
}

fn tallied(before: Tally, point: Point, arrival: Arrival, visible: f32) -> Tally {
    var tally = before;
    let share = share_of(arrival.n_dot_l, arrival.falloff, visible);
    let weight = dot(arrival.radiance, LUMA);
    if look.combine == BRIGHTEST {
        tally.sum = brightest_with(tally.sum, share, arrival.radiance, weight);
    } else {
        tally.sum = sum_with(tally.sum, share, arrival.radiance, weight);
    }
    if look.combine == EACH {
        let width = (width_of(share.strength) + share.spread) * look.filtering;
        // The darkest band need not be black. It fades with its light, or the edges of clusters would show.
        let lost = band_of(0.0, 0.0) * (1.0 - arrival.falloff.x);
        tally.each += (band_of(share.strength.x, width) - lost) * arrival.radiance;
    }

    let n_dot_h = unit(arrival.towards + point.to_eye) * point.normal / length(point.normal[0]);
    var shine = gloss(n_dot_h.x, arrival.n_dot_l.x, look.power);
    if look_has(HARD_GLOSS) && shine > 0.0 {
        let width = gloss_width(shine, n_dot_h, look.power) * look.filtering;
        shine = edge(shine, width, look.gloss_edge.x, look.gloss_edge.y) * point.curved;
    }
    tally.gloss += look.specular * arrival.radiance * (shine * visible * arrival.falloff.x);
    return tally;
}

// What turns Bevy's photometric units into E: as for a matte `StandardMaterial`, unless that takes a directional
// light past the look's full light. There is no tone mapping to bring it back, so all lights are then dimmed alike.
fn light_scale() -> f32 {
    var strongest = 1e-20;
    for (var index = 0u; index < bound::lights.n_directional_lights; index++) {
        strongest = max(strongest, largest(bound::lights.directional_lights[index].color.rgb));
    }
    return min(bound::view.exposure / PI, look.full_light / strongest);
}

// L and the falloff of a point or spot light, which gives `strength` × full light at a distance of 1.
fn incidence(id: u32, strength: f32, at: vec3f) -> vec4f {
    let lamp = &bound::clustered_lights.data[id];
    let offset = (*lamp).position_radius.xyz - at;
    let squared = max(dot(offset, offset), 1e-8);
    let towards = offset * inverseSqrt(squared);
    let reached = squared * (*lamp).color_inverse_square_range.w;
    var window = saturate(1.0 - reached * reached);
    if ((*lamp).flags & mesh_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_BIT) != 0u {
        // The axis' x and z, then the cone's gain and offset.
        let cone = (*lamp).light_custom_data;
        let down = ((*lamp).flags & mesh_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u;
        let axis = vec3f(cone.x, sqrt(max(1.0 - dot(cone.xy, cone.xy), 0.0)) * select(1.0, -1.0, down), cone.y);
        window *= saturate(cone.w - dot(axis, towards) * cone.z);
    }
    return vec4f(towards, window * window * min(strength / squared, 1.0));
}

fn near_arrival(id: u32, point: Point, scale: f32) -> Arrival {
    let color = bound::clustered_lights.data[id].color_inverse_square_range.rgb;
    let strength = largest(color) * scale / look.full_light;
    let here = incidence(id, strength, point.position);
    let right = incidence(id, strength, point.position + point.steps[0]) - here;
    let below = incidence(id, strength, point.position + point.steps[1]) - here;
    let turning = Sloped(0.0, dot(point.normal[0], right.xyz), dot(point.normal[0], below.xyz));
    let radiance = color * (look.full_light / max(largest(color), 1e-20));
    return Arrival(radiance, here.xyz, here.xyz * point.normal + turning, Sloped(here.w, right.w, below.w));
}

fn near_visibility(id: u32, point: Point) -> f32 {
    let lamp = &bound::clustered_lights.data[id];
    let at = vec4f(point.position, 1.0);
    if ((*lamp).flags & mesh_view_types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    } else if ((*lamp).flags & mesh_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_BIT) != 0u {
        return shadows::fetch_spot_shadow(id, at, point.unbent, (*lamp).shadow_map_near_z, point.pixel);
    }
    return shadows::fetch_point_shadow(id, at, point.unbent, point.pixel);
}

fn light_on(point: Point) -> Light {
    let scale = light_scale();
    var tally = Tally();
    // The light that decides the shade: the brightest directional one, or without any the brightest here.
    var key = Arrival(vec3f(look.full_light), vec3f(), Sloped(), Sloped());
    var brightest_far = 0.0;
    for (var index = 0u; index < bound::lights.n_directional_lights; index++) {
        let lamp = &bound::lights.directional_lights[index];
        let towards = (*lamp).direction_to_light;
        let arrival = Arrival((*lamp).color.rgb * scale, towards, towards * point.normal, Sloped(1.0, 0.0, 0.0));
        let casts = ((*lamp).flags & mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u;
        var visible = 1.0;
        if casts && point.receives && arrival.n_dot_l.x > 0.0 {
            let at = vec4f(point.position, 1.0);
            visible = shadows::fetch_directional_shadow(index, at, point.unbent, point.view_z, point.pixel);
        }
        tally = tallied(tally, point, arrival, visible);
        if dot(arrival.radiance, LUMA) > brightest_far {
            brightest_far = dot(arrival.radiance, LUMA);
            key = arrival;
        }
    }

    // A cluster lists only the lights that reach it. W takes them at their falloff, so it does not jump between two.
    var brightest_near = 0.0;
    let cluster = clustered_forward::view_fragment_cluster_index(point.pixel, point.view_z, !is_perspective());
    let ranges = clustered_forward::unpack_clusterable_object_index_ranges(cluster);
    let past_spot_lights = ranges.first_reflection_probe_index_offset;
    for (var index = ranges.first_point_light_index_offset; index < past_spot_lights; index++) {
        let id = clustered_forward::get_clusterable_object_id(index);
        let arrival = near_arrival(id, point, scale);
        var visible = 1.0;
        if point.receives && arrival.n_dot_l.x * arrival.falloff.x > 0.0 {
            visible = near_visibility(id, point);
        }
        tally = tallied(tally, point, arrival, visible);
        if dot(arrival.radiance, LUMA) * arrival.falloff.x > brightest_near {
            brightest_near = dot(arrival.radiance, LUMA) * arrival.falloff.x;
            key.n_dot_l = select(key.n_dot_l, arrival.n_dot_l, brightest_far == 0.0);
        }
    }

    let key_luma = dot(key.radiance, LUMA);
    let w = max(key_luma, brightest_near);
    let sum = Sum(tally.sum.x / w, tally.sum.penumbra / w, 0.0, tally.sum.radiance);
    let e = select(key.radiance * (w / key_luma), sum.radiance / max(sum.x.x, 1e-20), sum.x.x > 0.0);
    let tone = tone_of(sum, key.n_dot_l) * vec2f(1.0, look.filtering);
    let d = band_of(max(tone.x, 0.0), (width_of(sum.x) + sum.penumbra) * look.filtering);
    return Light(select(d * e, tally.each, look.combine == EACH), dot(d, LUMA), tally.gloss, tone);
}
