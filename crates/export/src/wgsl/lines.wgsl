// The look's ink lines. A width is in pixels of a picture `height` high, and 0 where that kind of line is off.

// What multiplies an outline's width, from the eye-space normal there and the direction to the brightest light.
fn swelling(normal: vec3f, towards: vec3f) -> f32 {
    let shaded = saturate(0.5 - 0.7 * dot(normal.xy, towards.xy) / max(length(towards.xy), 1e-9));
    return select(1.0 + lines_swell * shaded, 1.0, lines_pixels > 0);
}

// How far a vertex of the outline's hull moves, for each pixel of width. It follows the normal, so that the hull stays
// behind a surface that is seen from its back.
fn hull_offset(normal: vec3f, view: vec3f) -> vec3f {
    return normal / max(length(cross(normal, view)), 0.6);
}
#each lines

fn NAME_width(height: f32) -> f32 {
    let width = select(lines_width * THIS_scale, THIS_width, THIS_width >= 0.0);
    let pixels = select(width * height / 1080.0, f32(lines_pixels), lines_pixels > 0);
    return select(0.0, pixels, lines_enabled && THIS_enabled && width > 0.0);
}

// `own` is the material's colour × its texture × the vertex colour.
fn NAME_color(own: vec3f) -> vec3f {
    let inherits = THIS_color_kind == 2;
    let fixed_ink = select(THIS_color_kind, lines_color_kind, inherits) == 1;
    let ink = select(THIS_color, lines_color, inherits);
    return select(base_color(own) * lines_shade, ink, fixed_ink);
}
#end
