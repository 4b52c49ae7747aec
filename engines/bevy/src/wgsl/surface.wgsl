// Shades a surface.

#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif

@vertex
fn vertex(in: Vertex) -> Varyings {
    let placement = placement_of(in);
    var out = posed(in, morphed_of(in), placement);
    out.own = vec4f(in.position, scale_of(placement));
    return out;
}

// A vector and its two slopes.
fn sloped(vector: vec3f) -> mat3x3f {
    return mat3x3f(vector, dpdxFine(vector), dpdyFine(vector));
}

fn normalised(raw: mat3x3f) -> mat3x3f {
    let scale = inverseSqrt(max(dot(raw[0], raw[0]), 1e-36));
    let n = raw[0] * scale;
    return mat3x3f(n, (raw[1] - n * dot(raw[1], n)) * scale, (raw[2] - n * dot(raw[2], n)) * scale);
}

fn point_at(in: VertexOutput, here: pbr_types::PbrInput, is_front: bool) -> Point {
    let position = sloped(in.world_position.xyz);
#ifdef VERTEX_NORMALS
    let raw = sloped(in.world_normal * select(-1.0, 1.0, is_front));
#else
    let raw = mat3x3f(unit(cross(position[2], position[1])), vec3f(), vec3f());
#endif
    var normal = normalised(raw);
    let unbent = normal[0];
#ifdef STANDARD_MATERIAL_NORMAL_MAP
#ifdef VERTEX_TANGENTS
    let upright = unbent * dot(here.N, unbent);
    normal = normalised(sloped(upright + (here.N - upright) * look.normal_strength));
#endif
#endif
    let curved = roundness(normal[1], normal[2], bound::view.viewport.w);
#ifndef STANDARD_MATERIAL_NORMAL_MAP
    // Interpolating N·L is the same as not normalising N.
    if look_has(PER_VERTEX) {
        normal = raw;
    }
#endif
    let receives = look_has(RECEIVES) && (here.flags & mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u;
    let view_z = (bound::view.view_from_world * in.world_position).z;
    let steps = mat2x3f(position[1], position[2]);
    return Point(position[0], steps, normal, unbent, here.V, view_z, in.position.xy, curved, receives);
}

fn anchors_at(in: VertexOutput, own: vec4f, point: Point) -> Anchors {
    var uv = mat3x3f();
#ifdef VERTEX_UVS_A
    uv = transpose(sloped(vec3f(in.uv, 0.0)));
#endif
    let centre = in.position.xy - bound::view.viewport.xy - 0.5 * bound::view.viewport.zw;
    let height = picture_height(point.view_z) / own.w;
    return Anchors(centre, Uv(uv[0], uv[1]), transpose(sloped(own.xyz)), height, dot(point.unbent, point.to_eye));
}

fn with_matcap(lit: vec3f, point: Point) -> vec3f {
    let to_view = linear_part(bound::view.view_from_world);
    let to_eye = unit(to_view * point.to_eye);
    let normal = unit(to_view * point.normal[0]);
    let right = unit(vec3f(to_eye.z, 0.0, -to_eye.x));
    let uv = 0.5 + vec2f(0.495, -0.495) * vec2f(dot(right, normal), dot(cross(to_eye, right), normal));
    let seen = textureSampleLevel(matcap_texture, matcap_sampler, uv, 0.0).rgb;
    return select(lit + seen * look.matcap, lit * ((seen - 1.0) * look.matcap + 1.0), look_has(MATCAP_MULTIPLIES));
}

fn rim_light(point: Point, light: Light) -> vec3f {
    let n_dot_v = point.to_eye * point.normal / length(point.normal[0]);
    let values = look.rim_values;
    let edged = 1.0 - edge(n_dot_v.x, width_of(n_dot_v) * look.filtering, values.x, values.y);
    return look.rim * (edged * point.curved * rim_side(light.tone.x, light.tone.y, values.z));
}

@fragment
fn fragment(in: VertexOutput, @location(8) own: vec4f, @builtin(front_facing) wound: bool) -> @location(0) vec4f {
    let mesh_flags = mesh_bindings::mesh[in.instance_index].flags;
    let upright = (mesh_flags & mesh_types::MESH_FLAGS_SIGN_DETERMINANT_MODEL_3X3_BIT) != 0u;
    let two_sided = (pbr_bindings::material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    let is_front = wound == upright || !two_sided;
    let here = material_at(in, is_front);
    let point = point_at(in, here, is_front);
    let anchors = anchors_at(in, own, point);

    var lit = adjusted(here.material.base_color.rgb * look.tint, look.lift, look.saturation);
    var light = Light(vec3f(1.0), 1.0, vec3f(0.0), vec2f(1.0, 0.0));
    if !look_has(UNLIT) {
        light = light_on(point);
        lit = lit * (light.diffuse * look.diffuse + look.ambient) + light.gloss;
    }
    if look.matcap != 0.0 {
        lit = with_matcap(lit, point);
    }
    lit += rim_light(point, light);
    let glow = here.material.emissive.rgb * look.emission;
    // What glows is not in the shade, so screens leave it.
    let glowing = saturate(largest(glow));
    light.tone.x = mix(light.tone.x, 1.0, glowing);
    light.band = mix(light.band, 1.0, glowing);

    let printed = vec4f(screened(lit + glow, light, anchors), here.material.base_color.a);
    let color = pbr_functions::main_pass_post_lighting_processing(here, printed);
#ifdef OIT_ENABLED
    let alpha_mode = here.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS;
    if alpha_mode == pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND {
        oit_draw(in.position, color);
        discard;
    }
#endif
    return color;
}
