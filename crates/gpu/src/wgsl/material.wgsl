// The materials, and the screens and tables that they point into. `materials.rs` packs them.

@group(0) @binding(5) var<storage> materials: array<GpuMaterial>;
@group(0) @binding(6) var<storage> screens: array<Screen>;
@group(0) @binding(7) var<storage> tables: array<u32>;

// The least alpha that this pass draws, and the least above that which it does not.
fn kept_alphas(material: u32) -> vec2f {
    return materials[material].kept_alphas[dispatch.raster_pass];
}
