// Trilinear texture lookups, at a mip level that comes from the footprint's longer side.

// The atlas: one run of texels, in rows and layers of 2^ATLAS_BITS.
@group(0) @binding(15) var texels: texture_2d_array<u32>;

fn texel(map: Map, index: u32) -> vec3f {
    let at = vec2u(index, index >> ATLAS_BITS) & vec2u((1u << ATLAS_BITS) - 1u);
    let packed = textureLoad(texels, at, index >> (2u * ATLAS_BITS), 0).x;
    let stored = vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) * (1.0 / 1023.0);
    return select(stored, stored * stored, (map.flags & SQUARED) != 0u);
}

// Linear light, or data from 0 to 1.
fn sample_map(map: Map, uv: Uv) -> vec3f {
    let detail = clamp(mip_level(uv, table_level(map.levels, 0u)), 0.0, f32(map.level_count - 1u));
    var sum = vec3f(0.0);
    for (var level = u32(detail); f32(level) < detail + 1.0 && level < map.level_count; level++) {
        let about = neighbours(vec2f(uv.u.x, uv.v.x), table_level(map.levels, level), map.wrap);
        let shares = select(about.shares, floor(about.shares + 0.5), level == 0u && (map.flags & NEAREST) != 0u);
        let upper = mix(texel(map, about.texels.x), texel(map, about.texels.y), shares.x);
        let lower = mix(texel(map, about.texels.z), texel(map, about.texels.w), shares.x);
        sum += mix(upper, lower, shares.y) * (1.0 - abs(detail - f32(level)));
    }
    return sum;
}

// One of the material's maps; white if it has none.
fn mapped(hit: Hit, which: u32) -> vec3f {
    if materials[hit.material].maps[which].level_count == 0u {
        return vec3f(1.0);
    }
    let map = materials[hit.material].maps[which];
    return sample_map(map, map_uv(hit, map));
}

// The base colour, and the index of its class.
struct Base {
    color: vec3f,
    tone_class: u32,
    // Where the edge of solid black crosses the pixel, the share of it that is black; else 0.
    black: f32,
}

// The colour of the class whose key is nearest, shared with the next at their edge.
fn nearest_class(classes: vec2u, value: vec3f, span: f32) -> Base {
    var least = 1e30;
    var nearest = 0u;
    for (var index = 0u; index < classes.y; index++) {
        let offset = value - table_color(classes.x + 6u * index);
        nearest = select(nearest, index, dot(offset, offset) < least);
        least = min(least, dot(offset, offset));
    }
    var sum = vec4f(0.0);
    var black = 0.0;
    for (var index = 0u; index < classes.y; index++) {
        let offset = value - table_color(classes.x + 6u * index);
        let weight = max(1.0 - (dot(offset, offset) - least) * 0.5 / span, 0.0);
        let color = table_color(classes.x + 6u * index + 3u);
        sum += vec4f(color, 1.0) * weight;
        black += select(0.0, weight, largest(color) < BLACK);
    }
    return Base(sum.rgb / sum.a, nearest, select(0.0, black / sum.a, black < 0.99 * sum.a));
}

// That of a flattened material, given its colour times its texture.
fn flat_base(hit: Hit, textured: vec3f) -> Base {
    let material = &materials[hit.material];
    let is_untinted = (material.tone_flags & WITHOUT_VERTEX_COLORS) != 0u;
    var value = textured * select(saturate(vertex_color(hit).rgb), vec3f(1.0), is_untinted);
    // How far the value goes from one class to another across a pixel.
    var span = 0.0;
    if COLOR_MAPS && material.maps[MAP_COLOR].level_count != 0u {
        let uv = map_uv(hit, material.maps[MAP_COLOR]);
        let full = table_level(material.maps[MAP_COLOR].levels, 0u);
        span = max(width_of(uv.u) * f32(full.y), width_of(uv.v) * f32(full.z));
    }
    if draw_has(hit.draw, HAS_FLATS) {
        let own = look_stream(hit, draws[hit.draw].flats);
        value = mix(value, own.value[0], own.last);
        span = select(span, length(vec2f(length(own.value[1]), length(own.value[2]))), own.last >= 1.0);
    }
    var base = Base(graded(material.base.shading, value), 0u, 0.0);
    if material.classes.y > 0u {
        span = clamp(select(0.0, span, (material.tone_flags & CODED) != 0u), NARROWEST_EDGE, WIDEST_EDGE);
        let nearest = nearest_class(material.classes, value, span);
        base.tone_class = nearest.tone_class;
        if (material.tone_flags & GREYS) != 0u {
            base = nearest;
        }
    }
    return base;
}

fn base_of(hit: Hit) -> vec3f {
    return classed_base(hit).color;
}

fn classed_base(hit: Hit) -> Base {
    var base = materials[hit.material].color.rgb;
    if COLOR_MAPS {
        base *= mapped(hit, MAP_COLOR);
    }
    if TONES && (materials[hit.material].tone_flags & FLATTENED) != 0u {
        return flat_base(hit, base);
    }
    return Base(graded(materials[hit.material].base.shading, base * saturate(vertex_color(hit).rgb)), 0u, 0.0);
}

fn alpha_of(hit: Hit) -> f32 {
    return saturate(mapped(hit, MAP_ALPHA).x * materials[hit.material].color.a * vertex_color(hit).a);
}

// What MToon's shift map adds to N·L. It is read one pixel over each way as well, so that its edges are filtered.
fn shift_of(hit: Hit) -> Dual {
    var values = vec3f(0.0);
    if SHIFT_MAPS && materials[hit.material].maps[MAP_SHIFT].level_count != 0u {
        let map = materials[hit.material].maps[MAP_SHIFT];
        let uv = map_uv(hit, map);
        for (var over = 0u; over < 3u; over++) {
            let way = vec3f(1.0, f32(over == 1u), f32(over == 2u));
            values[over] = sample_map(map, Uv(Dual(dot(uv.u, way), uv.u.yz), Dual(dot(uv.v, way), uv.v.yz))).x;
        }
    }
    return Dual(values.x, values.yz - values.x) * materials[hit.material].shift_scale;
}
