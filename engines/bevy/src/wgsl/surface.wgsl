// Fetches a surface's normals, coordinates and textures for the shared shading.

#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> style: Style;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage> tables: array<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var matcap_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var matcap_sampler: sampler;

fn filtering() -> f32 {
    return style.filtering;
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let placement = placement_of(in);
    var out = posed(in, morphed_of(in), placement);
    out.own = vec4f(in.position, scale_of(placement));
    return out;
}

// A vector and its two derivatives.
fn dual(vector: vec3f) -> mat3x3f {
    return mat3x3f(vector, dpdxFine(vector), dpdyFine(vector));
}

fn normalised(raw: mat3x3f) -> mat3x3f {
    let scale = inverseSqrt(max(dot(raw[0], raw[0]), 1e-36));
    let n = raw[0] * scale;
    return mat3x3f(n, (raw[1] - n * dot(raw[1], n)) * scale, (raw[2] - n * dot(raw[2], n)) * scale);
}

// A pixel as Bevy's lights need it, and as the shading does. Both are in the world.
struct Inputs {
    pixel: Fragment,
    surface: Surface,
}

fn inputs_at(in: VertexOutput, own: vec4f, here: pbr_types::PbrInput, is_front: bool) -> Inputs {
    let position = dual(in.world_position.xyz);
#ifdef VERTEX_NORMALS
    let raw = dual(in.world_normal * select(-1.0, 1.0, is_front));
#else
    let raw = mat3x3f(unit(cross(position[2], position[1])), vec3f(), vec3f());
#endif
    var normal = normalised(raw);
    let unbent = normal[0];
#ifdef STANDARD_MATERIAL_NORMAL_MAP
#ifdef VERTEX_TANGENTS
    let upright = unbent * dot(here.N, unbent);
    normal = normalised(dual(upright + (here.N - upright) * style.normal_strength));
#endif
#endif
    let viewport = bound::view.viewport;
    var surface = surface_at(normal[0], normal[1], normal[2], here.V, in.position.xy - viewport.xy, viewport.zw);
#ifndef STANDARD_MATERIAL_NORMAL_MAP
    // Interpolating N·L is the same as not normalising N.
    if style.material.lighting == LIGHTING_VERTEX {
        normal = raw;
        surface.normal_x = raw[1] / length(raw[0]);
        surface.normal_y = raw[2] / length(raw[0]);
    }
#endif
#ifdef VERTEX_UVS_A
    surface = with_uv(surface, in.uv, dpdxFine(in.uv), dpdyFine(in.uv));
#endif
    surface = with_place(surface, own.xyz, dpdxFine(own.xyz), dpdyFine(own.xyz));
    let receives = style.receives != 0u && (here.flags & mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u;
    let view_z = (bound::view.view_from_world * in.world_position).z;
    let steps = mat2x3f(position[1], position[2]);
    return Inputs(Fragment(position[0], steps, normal, unbent, view_z, in.position.xy, receives), surface);
}

fn matcap_at(surface: Surface) -> vec3f {
    let to_view = linear_part(bound::view.view_from_world);
    var seen = surface;
    seen.view = unit(to_view * surface.view);
    seen.normal = unit(to_view * surface.normal);
    let uv = matcap_uv(seen);
    return textureSampleLevel(matcap_texture, matcap_sampler, vec2f(uv.u.x, uv.v.x), 0.0).rgb;
}

// `scale` is how long a unit of the mesh is.
fn cells_of(screen: Screen, pixel: Fragment, surface: Surface, scale: f32) -> Cells {
    if screen.space != SPACE_SURFACE {
        return flat_cells(screen, surface);
    }
    let wanted = nest_level(picture_height(pixel.view_z) / scale / screen.tiling, dot(pixel.unbent, surface.view));
    return surface_cells(screen, surface, cross(surface.place_x, surface.place_y), wanted);
}

@fragment
fn fragment(in: VertexOutput, @location(8) own: vec4f, @builtin(front_facing) wound: bool) -> @location(0) vec4f {
    let mesh_flags = mesh_bindings::mesh[in.instance_index].flags;
    let upright = (mesh_flags & mesh_types::MESH_FLAGS_SIGN_DETERMINANT_MODEL_3X3_BIT) != 0u;
    let two_sided = (pbr_bindings::material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    let is_front = wound == upright || !two_sided;
    let here = material_at(in, is_front);
    let inputs = inputs_at(in, own, here, is_front);
    let surface = inputs.surface;

    var lighting = full_lighting();
    if style.material.lighting != LIGHTING_UNLIT {
        let total = lights_on(inputs.pixel, surface);
        lighting = band_lights(style.material, total, surface);
    }
    let base = graded(style.material.shading, here.material.base_color.rgb * style.tint);
    var colors = plain_colors(base, here.material.emissive.rgb * style.emission);
    if style.material.matcap.x != 0.0 {
        colors.matcap = matcap_at(surface);
    }
    let lit = lit_surface(style.material, surface, colors, lighting);
    var page = vec4f(on_paper(style.material.shading, lit.color), 1.0);
    for (var index = 0u; index < style.screen_count; index++) {
        let screen = style.screens[index];
        let t = screen_threshold(screen, screen_tone(screen, lit));
        if prints(t) {
            page = print_screen(screen, page, lit, cells_of(screen, inputs.pixel, surface, own.w), t);
        }
    }

    let printed = vec4f(saturate(page.rgb), here.material.base_color.a);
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
