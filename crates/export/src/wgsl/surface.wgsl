// What an engine tells inkband about a pixel and its lights. Directions are in eye space: x right, y up and z towards
// the viewer. A name that ends in _x or _y is a screen-space derivative.

struct Surface {
    // N.
    normal: vec3f,
    normal_x: vec3f,
    normal_y: vec3f,
    // V.
    view: vec3f,
    // The pixel's centre from the picture's, y down, and the picture's height: all in pixels.
    pixel: vec2f,
    height: f32,
    uv: Uv,
    // The position in the mesh's own space.
    place: vec3f,
    place_x: vec3f,
    place_y: vec3f,
}

// `pixel` is counted from the top left of a picture of `size` pixels.
fn surface_at(normal: vec3f, normal_x: vec3f, normal_y: vec3f, view: vec3f, pixel: vec2f, size: vec2f) -> Surface {
    let none = vec3f(0.0);
    return Surface(normal, normal_x, normal_y, view, pixel - 0.5 * size, size.y, Uv(none, none), none, none, none);
}

// Adds what screens in `uv` space need. v points down the texture, as in glTF.
fn with_uv(surface: Surface, uv: vec2f, uv_x: vec2f, uv_y: vec2f) -> Surface {
    var more = surface;
    more.uv = Uv(Sloped(uv.x, uv_x.x, uv_y.x), Sloped(uv.y, uv_x.y, uv_y.y));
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
fn facing(surface: Surface, way: vec3f) -> Sloped {
    return Sloped(dot(surface.normal, way), dot(surface.normal_x, way), dot(surface.normal_y, way));
}

// One light, as it arrives.
struct Lamp {
    // L.
    towards: vec3f,
    n_dot_l: Sloped,
    // E: white at 1 shows a surface in its own colour.
    color: vec3f,
    // These two are from 0 to 1; `visible` is 0 in a shadow.
    falloff: Sloped,
    visible: f32,
}

fn lamp_on(surface: Surface, towards: vec3f, color: vec3f, visible: f32) -> Lamp {
    return Lamp(towards, facing(surface, towards), color, Sloped(1.0, 0.0, 0.0), visible);
}

// A light that fades with distance. An engine's may have any intensity, so all beyond full light is counted as
// reach: the bands then spread further from a stronger lamp.
fn near_lamp_on(surface: Surface, towards: vec3f, color: vec3f, falloff: Sloped, visible: f32) -> Lamp {
    let excess = max(largest(color), 1.0);
    let reaching = select(falloff * excess, Sloped(1.0, 0.0, 0.0), falloff.x * excess > 1.0);
    return Lamp(towards, facing(surface, towards), color / excess, reaching, visible);
}

// Makes a blurred shadow's edge one pixel wide. `width` is how much `visible` changes across the pixel.
fn crisp(visible: f32, width: f32) -> f32 {
    return edge(visible, min(width, 1.0), 0.5, 0.0);
}

// All the lights so far.
struct Lights {
    // Each is weighted by its luma, since W is known only after the last.
    sum: Sum,
    // E and N·L of the brightest.
    key_color: vec3f,
    key: Sloped,
    // D × E, where each is banded on its own.
    each: vec3f,
    // The highlights, in their colours.
    shine: vec3f,
}

fn no_lights() -> Lights {
    let none = vec3f(0.0);
    return Lights(Sum(none, 0.0, 0.0, none), none, none, none, none);
}

// Makes a lamp the key, if it is the brightest so far.
fn keyed(lights: Lights, lamp: Lamp) -> Lights {
    var more = lights;
    if dot(lamp.color, LUMA) > dot(lights.key_color, LUMA) {
        more.key_color = lamp.color;
        more.key = lamp.n_dot_l;
    }
    return more;
}

// Their sum with each weight divided by W.
fn weighed(lights: Lights) -> Sum {
    let scale = 1.0 / max(dot(lights.key_color, LUMA), 1e-9);
    return Sum(lights.sum.x * scale, lights.sum.penumbra * scale, lights.sum.unshadowed * scale, lights.sum.radiance);
}

// E.
fn light_color(lights: Lights) -> vec3f {
    let x = weighed(lights).x.x;
    return select(lights.key_color, lights.sum.radiance / max(x, 1e-12), x > 1e-12);
}

// Where a pixel lies in the cells of a screen.
fn cells_at(surface: Surface, space: u32, tiling: f32, rotation: f32, filtering: f32) -> Cells {
    let turn = vec2f(cos(radians(rotation)), sin(radians(rotation)));
    if space == SCREEN_SPACE {
        let p = Uv(Sloped(surface.pixel.x, 1.0, 0.0), Sloped(surface.pixel.y, 0.0, 1.0));
        return Cells(turned(p, turn * (tiling / surface.height), filtering), 0.0, false);
    } else if space == UV_SPACE {
        return Cells(turned(surface.uv, turn * tiling, filtering), 0.0, false);
    }
    let a = surface.place_x;
    let b = surface.place_y;
    let face = cross(a, b);
    // A pixel is stretched on a slanted face. Its true side is its area over its longer axis.
    let longer = 0.5 * (dot(a, a) + dot(b, b)) + length(vec2f(0.5 * (dot(a, a) - dot(b, b)), dot(a, b)));
    let side = length(face) / max(sqrt(longer), 1e-12);
    let wanted = nest_level(side * surface.height / tiling, dot(surface.normal, surface.view));
    let at = surface.place;
    let plane = flattened(Sloped(at.x, a.x, b.x), Sloped(at.y, a.y, b.y), Sloped(at.z, a.z, b.z), face);
    return Cells(turned(plane, turn * exp2(-ceil(wanted)), filtering), ceil(wanted) - wanted, true);
}
