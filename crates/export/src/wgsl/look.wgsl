// The look. For each pixel, begin with no lights, add each of the engine's, and shade.

// The look's parameters, as the shading reads them.
fn look_material() -> Material {
    var material = Material();
#each shading
    material.shading.NAME = THIS;
#end
    material.lighting = select(LIGHTING_PIXEL, LIGHTING_UNLIT, shading_unlit);
    material.combine = u32(shading_combine);
    material.bands = select(BANDS_SMOOTH, u32(bands_kind), bands_enabled);
    material.band_values = vec3f(bands_count, select(0.5, 1.0, bands_half_step), bands_softness);
    material.specular = specular_color * select(0.0, specular_intensity, specular_enabled);
    material.power = specular_power;
    material.hard_gloss = select(0u, 1u, specular_threshold >= 0.0);
    material.gloss_edge = vec2f(specular_threshold, specular_softness);
    material.rim = rim_color * rim_intensity;
    material.rim_kind = select(RIM_NONE, RIM_EDGE, rim_enabled);
    material.rim_values = vec3f(rim_width, rim_softness, rim_lit_side);
#if matcap
    material.matcap = vec3f(select(0.0, matcap_intensity, matcap_enabled));
    material.matcap_multiplies = u32(matcap_blend);
#end
    return material;
}
#each screens

fn THIS_screen() -> Screen {
    var screen = Screen();
    screen.ink_kind = u32(THIS_ink_kind);
    screen.ink = select(vec3f(THIS_shade), THIS_ink, screen.ink_kind == INK_FIXED);
    screen.turn = vec2f(cos(radians(THIS_rotation)), sin(radians(THIS_rotation)));
    screen.tiling = THIS_tiling;
    screen.softness = THIS_softness;
    screen.dark = THIS_range.x;
    screen.gain = 1.0 / (THIS_range.y - THIS_range.x);
    screen.opacity = THIS_opacity;
    screen.multiply = u32(THIS_blend);
    screen.space = u32(THIS_space);
    screen.tone = u32(THIS_tone);
    // The list of `pattern` ends with two kinds of grains, Bayer's and noise, and then an image.
    let word = u32(THIS_pattern);
    screen.pattern = select(min(word, GRAINS), IMAGE, word > GRAINS + 1u);
    screen.side = select(NOISE_SIDE, BAYER_SIDE, word == GRAINS);
    screen.table = INDEXu;
    return screen;
}
#end

// The base colour, from the material's colour × its texture × the vertex colour.
fn base_color(own: vec3f) -> vec3f {
    let material = look_material();
    return graded(material.shading, max(own, vec3f(0.0)) * shading_tint);
}

// What multiplies the x and y of a normal map.
fn bump_strength() -> f32 {
    return select(0.0, normal_maps_strength, normal_maps_enabled);
}

fn look_depth() -> Depth {
#if engine
    if depth_enabled {
        return Depth(depth_color, depth_fade, depth_range, depth_halo, depth_scenery_lines, u32(depth_role));
    }
#end
    return Depth(vec3f(1.0), 0.0, vec2f(0.0, 1.0), 0.0, 1.0, CAST_AUTO);
}
#if hatching

fn look_hatching() -> Hatching {
    return Hatching(
        hatching_color, select(0.0, hatching_width, hatching_enabled), hatching_range, hatching_spacing, hatching_angle,
        hatching_cross, hatching_swell, hatching_length, hatching_wobble, f32(hatching_layers), u32(hatching_marks)
    );
}
#end

// The base colour of a part, which is `part_at(0)` unless its model is baked.
fn look_paint(part: Part, painted: Painted, flats: vec4f, span: f32) -> Paint {
    let material = part_material(part, look_material());
    return paint_at(part, material.shading, shading_tint, painted, flats, span);
}

fn add_part_light(part: Part, lights: Lights, surface: Surface, lamp: Lamp) -> Lights {
    var shadowed = lamp;
    shadowed.visible = select(1.0, lamp.visible, shadows_enabled && shadows_receive && part.is_unshadowed == 0.0);
    return add_lamp(part_material(part, look_material()), lights, surface, shadowed, lamp_gloss(surface, lamp, specular_power));
}

fn add_light(lights: Lights, surface: Surface, lamp: Lamp) -> Lights {
    return add_part_light(Part(), lights, surface, lamp);
}

fn with_screen(screen: Screen, surface: Surface, lit: Lit, paint: Paint, under: vec4f) -> vec4f {
    var cells = flat_cells(screen, surface);
    if screen.space == SPACE_SURFACE {
        let face = cross(surface.place_x, surface.place_y);
        cells = surface_cells(screen, surface, face, place_level(surface, screen.tiling));
    }
    return print_on_paint(screen, under, lit, cells, paint);
}

// As `shade`, for a part. `farness` is the pixel's depth over that of the subject.
fn shade_part(part: Part, lights: Lights, surface: Surface, detail: Detail, farness: f32, ambient: vec3f, emitted: vec3f, unlit: bool) -> vec3f {
    var material = part_material(part, look_material());
    material.shading.ambient += ambient;
    // A baked part knows better than the engine, which takes most avatars' materials as unlit.
    material.lighting = select(material.lighting, LIGHTING_UNLIT, unlit && part.is_baked == 0.0);
    var lighting = full_lighting();
    if material.lighting != LIGHTING_UNLIT {
        lighting = band_lights(material, lights, surface);
    }
    var colors = plain_colors(detail.paint.color, emitted * select(0.0, emission_intensity, emission_enabled));
#if matcap
    if matcap_enabled {
        colors.matcap = matcap_color(matcap_image, surface);
    }
#end
    let drawn = drawn_surface(part, material, surface, detail, colors, lighting, fade_of(look_depth(), farness));
    var color = vec4f(on_paper(material.shading, drawn.lit.color), 1.0);
#each screens
    if THIS_enabled {
        color = with_screen(THIS_screen(), surface, drawn.lit, drawn.paint, color);
    }
#end
    var page = saturate(mix(color.rgb, on_paper(material.shading, drawn.sheen.rgb), drawn.sheen.a));
#if hatching
    page = hatched(part_hatching(part, look_hatching()), surface, detail.grain, mix(drawn.lit.color, drawn.sheen.rgb, drawn.sheen.a), page);
#end
    return page;
}

// The finished colour, in linear light. `own` is the material's colour × its texture × the vertex colour, `ambient`
// the engine's own ambient light, and `emitted` the material's.
fn shade(lights: Lights, surface: Surface, own: vec3f, ambient: vec3f, emitted: vec3f, unlit: bool) -> vec3f {
    let detail = detail_of(Part(), Paint(base_color(own), 0.0, 0.0), surface, Dressed(), Dressed(), Dressed());
    return shade_part(Part(), lights, surface, detail, 1.0, ambient, emitted, unlit);
}
