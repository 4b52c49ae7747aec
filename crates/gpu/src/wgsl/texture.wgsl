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

fn base_of(hit: Hit) -> vec3f {
    var base = materials[hit.material].color.rgb * saturate(vertex_color(hit).rgb);
    if COLOR_MAPS {
        base *= mapped(hit, MAP_COLOR);
    }
    return graded(materials[hit.material].base.shading, base);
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
