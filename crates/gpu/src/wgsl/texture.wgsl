// Trilinear texture lookups, at a level that comes from the footprint's longer side.

// One run of texels, folded into layers of 2048 by 2048.
@group(0) @binding(15) var texels: texture_2d_array<u32>;

const REPEAT = 0u;
const CLAMP = 1u;

// The four texels about a point.
struct Neighbours {
    // Top left, top right, bottom left, bottom right.
    texels: vec4u,
    // Of the right ones, and of the bottom ones.
    shares: vec2f,
}

fn neighbours(at: vec2f, level: vec3u, wrap: vec2u) -> Neighbours {
    let size = vec2f(level.yz);
    let repeats = wrap == vec2u(REPEAT);
    let mirrored = 1.0 - abs(2.0 * fract(at * 0.5) - 1.0);
    let within = saturate(select(select(mirrored, at, wrap == vec2u(CLAMP)), fract(at), repeats)) * size - 0.5;
    let before = floor(within);
    let last = size - 1.0;
    let low = vec2u(select(before, select(vec2f(0.0), last, repeats), before < vec2f(0.0)));
    let high = vec2u(select(before + 1.0, select(last, vec2f(0.0), repeats), before >= last));
    let texels = level.x + vec4u(low.y, low.y, high.y, high.y) * level.y + vec4u(low.x, high.x, low.x, high.x);
    return Neighbours(texels, within - before);
}

// log2 of the texels that a pixel spans.
fn detail_of(uv: Uv, full: vec3u) -> f32 {
    let u = uv.u.yz * f32(full.y);
    let v = uv.v.yz * f32(full.z);
    let spans = u * u + v * v;
    return 0.5 * log2(clamp(max(spans.x, spans.y), 1e-12, 1e30));
}

fn texel(map: Map, index: u32) -> vec3f {
    let packed = textureLoad(texels, vec2u(index, index >> 11u) & vec2u(2047u), index >> 22u, 0).x;
    let stored = vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) * (1.0 / 1023.0);
    return select(stored, stored * stored, (map.flags & MAP_SQUARED) != 0u);
}

// Linear light, or data from 0 to 1.
fn sample_map(map: Map, uv: Uv) -> vec3f {
    let detail = clamp(detail_of(uv, table_level(map.levels, 0u)), 0.0, f32(map.level_count - 1u));
    var sum = vec3f(0.0);
    for (var level = u32(detail); f32(level) < detail + 1.0 && level < map.level_count; level++) {
        let about = neighbours(vec2f(uv.u.x, uv.v.x), table_level(map.levels, level), map.wrap);
        let shares = select(about.shares, floor(about.shares + 0.5), level == 0u && (map.flags & MAP_NEAREST) != 0u);
        let upper = mix(texel(map, about.texels.x), texel(map, about.texels.y), shares.x);
        let lower = mix(texel(map, about.texels.z), texel(map, about.texels.w), shares.x);
        sum += mix(upper, lower, shares.y) * (1.0 - abs(detail - f32(level)));
    }
    return sum;
}

// One of the paint's maps; white if it has none.
fn mapped(hit: Hit, which: u32) -> vec3f {
    if paints[hit.paint].maps[which].level_count == 0u {
        return vec3f(1.0);
    }
    let map = paints[hit.paint].maps[which];
    return sample_map(map, map_uv(hit, map));
}

// A material's colour with the look's lift and saturation.
fn graded(own: vec3f, paint: u32) -> vec3f {
    return adjusted(own, paints[paint].lift, paints[paint].saturation);
}

fn base_of(hit: Hit) -> vec3f {
    var base = paints[hit.paint].color.rgb * saturate(vertex_color(hit).rgb);
    if COLOR_MAPS {
        base *= mapped(hit, COLOR_MAP);
    }
    return graded(base, hit.paint);
}

fn alpha_of(hit: Hit) -> f32 {
    return saturate(mapped(hit, ALPHA_MAP).x * paints[hit.paint].color.a * vertex_color(hit).a);
}

// What MToon's shift map adds to N·L. It is read one pixel over each way as well, so that its edges are filtered.
fn shift_of(hit: Hit) -> Sloped {
    var values = vec3f(0.0);
    if SHIFT_MAPS && paints[hit.paint].maps[SHIFT_MAP].level_count != 0u {
        let map = paints[hit.paint].maps[SHIFT_MAP];
        let uv = map_uv(hit, map);
        for (var over = 0u; over < 3u; over++) {
            let way = vec3f(1.0, f32(over == 1u), f32(over == 2u));
            values[over] = sample_map(map, Uv(Sloped(dot(uv.u, way), uv.u.yz), Sloped(dot(uv.v, way), uv.v.yz))).x;
        }
    }
    return Sloped(values.x, values.yz - values.x) * paints[hit.paint].shift_scale;
}
