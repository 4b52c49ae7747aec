// The materials, and the tables that they point into. `materials.rs` packs them.

@group(0) @binding(5) var<storage> materials: array<GpuMaterial>;
@group(0) @binding(7) var<storage> tables: array<u32>;

// The least alpha that this pass draws, and the least above that which it does not.
fn kept_alphas(material: u32) -> vec2f {
    return materials[material].kept_alphas[dispatch.raster_pass];
}

// Half the width in pixels of a line that is `width` wide by its pen, in a picture of that height.
fn pen_radius(material: u32, width: f32, depth: f32, height: f32) -> f32 {
    if materials[material].line_height > 0.0 {
        let pixel = pixel_at(max(depth, frame.focus / MOST_TAPER)) * frame.finish.unit;
        return 0.5 * min(width * materials[material].line_height / pixel, WIDEST_OUTLINE * height);
    }
    let nearness = min(frame.focus / max(depth, 1e-9), MOST_TAPER);
    return 0.5 * width * height * (1.0 + materials[material].taper * (nearness - 1.0));
}
