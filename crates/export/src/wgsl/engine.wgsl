// What only an engine's own lights and derivatives need.

// A light that fades with distance. An engine's may have any intensity, so all beyond full light is counted as
// reach: the bands then spread further from a stronger lamp.
fn near_lamp_on(surface: Surface, towards: vec3f, color: vec3f, falloff: Dual, visible: f32) -> Lamp {
    let excess = max(largest(color), 1.0);
    var lamp = lamp_on(surface, towards, color / excess, visible);
    lamp.falloff = select(falloff * excess, Dual(1.0, 0.0, 0.0), falloff.x * excess > 1.0);
    return lamp;
}

// Makes a blurred shadow's edge one pixel wide. `width` is how much `visible` changes across the pixel.
fn crisp(visible: f32, width: f32) -> f32 {
    return edge(visible, min(width, 1.0), 0.5, 0.0);
}

// The `nest_level` of a screen in `surface` space, from the derivatives of the mesh's own position.
fn place_level(surface: Surface, tiling: f32) -> f32 {
    let a = surface.place_x;
    let b = surface.place_y;
    // A pixel is stretched on a slanted face. Its true side is its area over its longer axis.
    let longer = 0.5 * (dot(a, a) + dot(b, b)) + length(vec2f(0.5 * (dot(a, a) - dot(b, b)), dot(a, b)));
    let side = length(cross(a, b)) / max(sqrt(longer), 1e-12);
    return nest_level(side * surface.height / tiling, dot(surface.normal, surface.view));
}
