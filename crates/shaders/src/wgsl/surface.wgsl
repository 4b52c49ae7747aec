// What a host tells the shading about a pixel. Directions are in eye space: x right, y up and z towards the viewer.
// A name that ends in _x or _y is a screen-space derivative.

struct Surface {
    // N.
    normal: vec3f,
    normal_x: vec3f,
    normal_y: vec3f,
    // V.
    view: vec3f,
    // 0 on a flat face, where a hard highlight or rim would be a huge disc or the whole face at once; else 1.
    curved: f32,
    // The share of the light that ambient occlusion takes.
    occluded: f32,
    // 1 if a lamp's `visible` is the share of the pixel that it reaches; 0 if its shadows are soft, and are to be banded.
    sharp_shadows: f32,
    // What MToon's shift texture adds to N·L.
    shift: Dual,
    // The pixel's centre from the picture's, y down, and the picture's height: all in pixels.
    pixel: vec2f,
    height: f32,
    uv: Uv,
    // The position in the mesh's own space.
    place: vec3f,
    place_x: vec3f,
    place_y: vec3f,
}

// A surface's `curved`, from its normal's derivatives and the picture's height in pixels.
fn roundness(along_x: vec3f, along_y: vec3f, height: f32) -> f32 {
    let bend = sqrt(dot(along_x, along_x) + dot(along_y, along_y));
    return saturate(bend * (4.0 * height) - 0.5);
}

// `pixel` is counted from the top left of a picture of `size` pixels.
fn surface_at(normal: vec3f, normal_x: vec3f, normal_y: vec3f, view: vec3f, pixel: vec2f, size: vec2f) -> Surface {
    var surface = Surface();
    surface.normal = normal;
    surface.normal_x = normal_x;
    surface.normal_y = normal_y;
    surface.view = view;
    surface.curved = roundness(normal_x, normal_y, size.y);
    surface.pixel = pixel - 0.5 * size;
    surface.height = size.y;
    return surface;
}

// Adds what screens in `uv` space need. v points down the texture, as in glTF.
fn with_uv(surface: Surface, uv: vec2f, uv_x: vec2f, uv_y: vec2f) -> Surface {
    var more = surface;
    more.uv = Uv(Dual(uv.x, uv_x.x, uv_y.x), Dual(uv.y, uv_x.y, uv_y.y));
    return more;
}

// Adds what screens in `surface` space need.
fn with_place(surface: Surface, place: vec3f, place_x: vec3f, place_y: vec3f) -> Surface {
    var more = surface;
    more.place = place;
    more.place_x = place_x;
    more.place_y = place_y;
    return more;
}

// The dot product of N and a direction.
fn facing(surface: Surface, way: vec3f) -> Dual {
    return Dual(dot(way, surface.normal), dot(way, surface.normal_x), dot(way, surface.normal_y));
}

// Where a matcap is read.
fn matcap_uv(surface: Surface) -> Uv {
    let right = unit(vec3f(surface.view.z, 0.0, -surface.view.x));
    let seen = Uv(facing(surface, right), facing(surface, cross(surface.view, right)));
    return Uv(combined(seen, 0.495, 0.0, 0.5), combined(seen, 0.0, -0.495, 0.5));
}

// A material's colours at a pixel, with its textures applied.
struct Colors {
    // The base colour and MToon's shade colour, both after `graded`.
    base: vec3f,
    shade: vec3f,
    // The matcap at `matcap_uv`.
    matcap: vec3f,
    // Multiplies the rim light.
    rim_mask: vec3f,
    // Light of its own.
    glow: vec3f,
}

// Those of a material with no shade colour, matcap or mask.
fn plain_colors(base: vec3f, glow: vec3f) -> Colors {
    return Colors(base, base, vec3f(0.0), vec3f(1.0), glow);
}
