// Shades one fragment: fetches its textures and coordinates for the shared shading, and applies the pass and alpha.

@group(0) @binding(6) var<storage> screens: array<Screen>;

fn extra_map(hit: Hit, which: u32) -> vec3f {
    if EXTRA_MAPS {
        return mapped(hit, which);
    }
    return vec3f(1.0);
}

fn colors_at(hit: Hit, surface: Surface, base: vec3f) -> Colors {
    let material = &materials[hit.material];
    var colors = plain_colors(base, material.emission * extra_map(hit, MAP_EMISSION));
    colors.rim_mask = extra_map(hit, MAP_RIM);
    if is_toon(material.base) {
        colors.shade = graded(material.base.shading, material.shade * extra_map(hit, MAP_SHADE));
    }
    if MATCAPS && material.maps[MAP_MATCAP].level_count != 0u {
        colors.matcap = sample_map(material.maps[MAP_MATCAP], matcap_uv(surface));
    }
    return colors;
}

fn cells_of(screen: Screen, hit: Hit, fragment: Fragment, surface: Surface) -> Cells {
    if !SURFACE_SCREENS || screen.space != SPACE_SURFACE {
        var more = surface;
        if screen.space == SPACE_UV {
            more.uv = first_uv(hit);
        }
        return flat_cells(screen, more);
    }
    // The mesh's own coordinates, at rest.
    var corners = hit.corners;
    if draw_has(hit.draw, DEFORMS) {
        let at = hit.vertices + (frame.first_rest + draws[hit.draw].rest);
        corners = mat3x3f(vertices[at.x].xyz, vertices[at.y].xyz, vertices[at.z].xyz);
    }
    var place = vector_at(hit, corners);
    if draw_has(hit.draw, INVERTIBLE) && !draw_has(hit.draw, DEFORMS) {
        // Steadier than interpolating across a large triangle.
        place[0] = transformed(draws[hit.draw].to_mesh, fragment.position).xyz;
    }
    let side = fragment.pixel * (surface.height / screen.tiling / draws[hit.draw].scale);
    let wanted = nest_level(side, dot(fragment.unbent, fragment.view));
    return surface_cells(screen, with_place(surface, place[0], place[1], place[2]), face_of(corners), wanted);
}

// Prints the material's screens on a premultiplied colour.
fn screened(hit: Hit, fragment: Fragment, surface: Surface, lit: Lit, paper: vec4f, base: Base) -> vec4f {
    let material = &materials[hit.material];
    let ground = material.base.lighting == LIGHTING_GROUND;
    let has_solid_edge = material.fade.x == 0.0 && all(material.emission == vec3f(0.0));
    var color = paper;
    for (var index = material.screens.x; index < material.screens.y; index++) {
        let screen = screens[index];
        let extras = material.screen_extras + 5u * (index - material.screens.x);
        let is_skipped = TONES && ((tables[extras] >> base.tone_class) & 1u) == 1u;
        // The edge of solid black is inked whole: screened as a grey, it would fray into dots.
        let inks_edge = TONES && has_solid_edge && !is_skipped && (tables[extras] >> 31u) == 1u;
        let solid = select(0.0, base.black, inks_edge);
        let tone = screen_tone(screen, Lit(lit.color / (1.0 - solid), lit.tone, lit.band));
        var t = screen_threshold(screen, select(tone, vec2f(material.ground_tone, 0.0), ground));
        if TONES {
            let grade = table_floats(extras + vec4u(1u, 2u, 3u, 4u));
            let graded_t = min(t.x, 1.0) - saturate(dot(surface.pixel, grade.xy) / surface.height + grade.z) * grade.w;
            t.x = select(select(t.x, graded_t, grade.w != 0.0), 100.0, is_skipped);
        }
        if prints(t) && MEAN_SCREENS && screen.mean != 0u {
            // The background has to be mixed as values too.
            color += (1.0 - color.a) * frame.background;
            let h = mean_ink(threshold(t.x, t.y, screen.softness)) * screen.opacity;
            color = mix_values(color, screen_color(screen, color, lit), h);
        } else if prints(t) || solid > 0.0 {
            let h = mix(screen_ink(screen, cells_of(screen, hit, fragment, surface), t), 1.0, solid);
            color = mix(color, vec4f(screen_color(screen, color, lit), 1.0), h * screen.opacity);
        }
    }
    return color;
}

struct Shaded {
    // Premultiplied linear light, and alpha.
    color: vec4f,
    // How much of what lies behind it a blended surface hides.
    cover: f32,
}

// The surface is read `at` a point within the samples that it covers, and a screen in `screen` space at
// the pixel's `centre`.
fn shaded(drawn: DrawnTriangle, at: vec2f, centre: vec2f) -> Shaded {
    let hit = hit_at(drawn, draws[drawn.draw].clip, at);
    let fragment = fragment_at(hit, at);
    let normal = fragment.normal;
    var surface = surface_at(normal[0], normal[1], normal[2], fragment.view, vec2f(), vec2f(frame.size));
    surface.pixel = centre;
    surface.sharp_shadows = 1.0;
    let material = &materials[hit.material];
    let ground = material.base.lighting == LIGHTING_GROUND;
    var lighting = full_lighting();
    if material.base.lighting != LIGHTING_UNLIT {
        if OCCLUSION && !ground {
            surface.occluded = occluded_at(at, fragment);
        }
        surface.shift = shift_of(hit);
        let lights = lights_on(hit, fragment, surface);
        lighting = band_lights(material.base, lights, surface);
    }
    if SHADOWS && dispatch.second == 0u {
        return Shaded();
    }

    if TONES {
        lighting = without_islands(hit, surface, at, lighting);
    }

    let classed = classed_base(hit);
    let base = max(classed.color, vec3f(select(0.0, DARKEST, SHADOW_PASS && !ground)));
    var lit = Lit(base, lighting.tone, lighting.band);
    var paper = vec4f(base, 1.0) * material.color.a;
    var cover = select(1.0, saturate(lighting.shadow), material.receives != 0u);
    var sheen = vec4f(0.0);
    if !ground {
        let colors = colors_at(hit, surface, base);
        lit = lit_surface(material.base, surface, colors, lighting);
        if TONES {
            let fade = fade_at(hit, fragment);
            sheen = sheen_at(hit, surface, classed.color, lit);
            sheen = vec4f(on_paper(material.base.shading, mix(sheen.rgb, fade.rgb, fade.a)), sheen.a);
            lit = with_fade(lit, fade);
        }
        paper = vec4f(select(on_paper(material.base.shading, lit.color), lit.color / base, SHADOW_PASS), 1.0);
        cover = 1.0;
    }
    if ALPHA && material.blends != 0u {
        let alpha = alpha_of(hit);
        cover = select(alpha, 1.0, alpha >= SOLID);
    }
    var color = screened(hit, fragment, surface, lit, select(paper, vec4f(0.0), TONE_PASS), classed);
    if TONES {
        color = mix(color, select(vec4f(sheen.rgb, 1.0), vec4f(0.0), TONE_PASS), sheen.a);
    }
    return Shaded(vec4f(select(saturate(color.rgb), normal[0] * color.a, NORMAL_PASS), color.a) * cover, cover);
}
