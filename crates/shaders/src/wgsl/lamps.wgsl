// Lamps are summed and then banded once, so that a second one adds no steps.

// One lamp, as it arrives at a pixel.
struct Lamp {
    // L.
    towards: vec3f,
    n_dot_l: Dual,
    // E: white at 1 shows a surface in its own colour.
    color: vec3f,
    // luma(E), on any scale that all the lamps share.
    weight: f32,
    // These two are from 0 to 1; `visible` is 0 in a shadow.
    falloff: Dual,
    visible: f32,
}

// A directional light.
fn lamp_on(surface: Surface, towards: vec3f, color: vec3f, visible: f32) -> Lamp {
    return Lamp(towards, facing(surface, towards), color, dot(color, LUMA), Dual(1.0, 0.0, 0.0), visible);
}

// Makes it a point or spot light. `here` is L and the falloff, and `right` and `below` are their derivatives.
fn with_falloff(lamp: Lamp, normal: vec3f, here: vec4f, right: vec4f, below: vec4f) -> Lamp {
    var more = lamp;
    more.n_dot_l += Dual(0.0, dot(normal, right.xyz), dot(normal, below.xyz));
    more.falloff = Dual(here.w, right.w, below.w);
    return more;
}

// What one lamp gives to a point.
struct Share {
    // v × max(0, N·L).
    strength: Dual,
    // How much a shadow's edge changes that across the pixel.
    spread: f32,
    // What it would be without shadows.
    open: f32,
}

fn share_of(lamp: Lamp) -> Share {
    let lambert = max(lamp.n_dot_l.x, 0.0);
    let falloff = lamp.falloff;
    let slopes = select(vec2f(0.0), lamp.n_dot_l.yz * falloff.x + falloff.yz * lambert, lamp.n_dot_l.x > 0.0);
    let open = lambert * falloff.x;
    // At a shadow's edge the pixel holds everything from dark to lit.
    let spread = 2.0 * min(lamp.visible, 1.0 - lamp.visible) * open;
    return Share(Dual(lambert * (lamp.visible * falloff.x), slopes * lamp.visible), spread, open);
}

// The weighted shares so far; all zeros before the first.
struct Sum {
    x: Dual,
    penumbra: f32,
    unshadowed: f32,
    // E × x.
    radiance: vec3f,
    // Of the lamps that partly reach the pixel: what they add to x, and what more they would.
    partly: vec2f,
}

// All the lamps so far.
struct Lights {
    sum: Sum,
    // E, N·L and the weight W of the key light, which is the brightest.
    key_color: vec3f,
    key: Dual,
    key_weight: f32,
    // D × E, where each is banded on its own.
    each: vec3f,
    // For MToon: the most that any one lights the pixel.
    toon: f32,
    // The highlights, in their colours.
    shine: vec3f,
}

fn no_lights() -> Lights {
    return Lights();
}

// Adds a lamp to the sum. With `only_brightest`, the sum keeps just the lamp that gives most.
fn sum_lamp(lights: Lights, lamp: Lamp, only_brightest: bool) -> Lights {
    var more = lights;
    if lamp.weight > lights.key_weight {
        more.key_color = lamp.color;
        more.key = lamp.n_dot_l;
        more.key_weight = lamp.weight;
    }
    let share = share_of(lamp);
    let sum = lights.sum;
    let own = Sum(
        share.strength * lamp.weight,
        share.spread * lamp.weight,
        share.open * lamp.weight,
        share.strength.x * lamp.color,
        vec2f(share.strength.x, share.open - share.strength.x) * select(0.0, lamp.weight, share.spread > 0.0)
    );
    if !only_brightest {
        let radiance = sum.radiance + own.radiance;
        let partly = sum.partly + own.partly;
        more.sum = Sum(sum.x + own.x, sum.penumbra + own.penumbra, sum.unshadowed + own.unshadowed, radiance, partly);
        return more;
    }
    if own.x.x > sum.x.x {
        more.sum = own;
    }
    more.sum.unshadowed = max(sum.unshadowed, own.unshadowed);
    return more;
}

// The sum with each weight divided by W, which is known only after the last lamp.
fn normalized_sum(lights: Lights) -> Sum {
    let scale = 1.0 / max(lights.key_weight, 1e-9);
    let sum = lights.sum;
    return Sum(sum.x * scale, sum.penumbra * scale, sum.unshadowed * scale, sum.radiance, sum.partly * scale);
}

// E.
fn light_color(lights: Lights) -> vec3f {
    let x = normalized_sum(lights).x.x;
    return select(lights.key_color, lights.sum.radiance / max(x, 1e-12), x > 1e-12);
}

// The N·L that screens see, and how much it changes across a pixel: x where that is positive, else the key light's
// N·L up to 0.
fn tone_of(lights: Lights) -> vec2f {
    let sum = normalized_sum(lights);
    let lit = sum.x.x > 0.0;
    let width = select(width_of(sum.x) + sum.penumbra, width_of(lights.key), !lit && lights.key.x <= 0.0);
    return vec2f(select(min(lights.key.x, 0.0), sum.x.x, lit), width);
}

// A lamp's gloss, and how much that changes across the pixel.
fn lamp_gloss(surface: Surface, lamp: Lamp, power: f32) -> vec2f {
    let n_dot_h = facing(surface, unit(lamp.towards + surface.view));
    let shine = gloss(n_dot_h.x, lamp.n_dot_l.x, power);
    return vec2f(shine, shine * power * width_of(n_dot_h) / max(n_dot_h.x, 0.01));
}
