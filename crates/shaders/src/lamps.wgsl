// Lamps are summed and then banded once, so that a second one adds no steps.

// What one lamp gives to a point.
struct Share {
    // v × max(0, N·L).
    strength: Sloped,
    // How much a shadow's edge changes that across the pixel.
    spread: f32,
    // What it would be without shadows.
    open: f32,
}

fn share_of(n_dot_l: Sloped, falloff: Sloped, visible: f32) -> Share {
    let lambert = max(n_dot_l.x, 0.0);
    let slopes = select(vec2f(0.0), n_dot_l.yz * falloff.x + falloff.yz * lambert, n_dot_l.x > 0.0) * visible;
    let open = lambert * falloff.x;
    // At a shadow's edge the pixel holds everything from dark to lit.
    return Share(Sloped(lambert * (visible * falloff.x), slopes), 2.0 * min(visible, 1.0 - visible) * open, open);
}

// The weighted shares so far; all zeros before the first.
struct Sum {
    x: Sloped,
    penumbra: f32,
    unshadowed: f32,
    // E × x.
    radiance: vec3f,
}

// Adds a lamp whose E is `radiance`, and whose luma(E) / W is `weight`.
fn sum_with(sum: Sum, share: Share, radiance: vec3f, weight: f32) -> Sum {
    return Sum(
        sum.x + share.strength * weight,
        sum.penumbra + share.spread * weight,
        sum.unshadowed + share.open * weight,
        sum.radiance + share.strength.x * radiance,
    );
}

// Keeps only the lamp that gives most.
fn brightest_with(sum: Sum, share: Share, radiance: vec3f, weight: f32) -> Sum {
    let unshadowed = max(sum.unshadowed, share.open * weight);
    if share.strength.x * weight > sum.x.x {
        return Sum(share.strength * weight, share.spread * weight, unshadowed, share.strength.x * radiance);
    }
    return Sum(sum.x, sum.penumbra, unshadowed, sum.radiance);
}

// The N·L that screens see, and how much it changes across a pixel: x where that is positive, else the
// brightest lamp's N·L up to 0.
fn tone_of(sum: Sum, brightest: Sloped) -> vec2f {
    let lit = sum.x.x > 0.0;
    let width = select(width_of(sum.x) + sum.penumbra, width_of(brightest), !lit && brightest.x <= 0.0);
    return vec2f(select(min(brightest.x, 0.0), sum.x.x, lit), width);
}

// How much a highlight of this gloss changes across a pixel.
fn gloss_width(shine: f32, n_dot_h: Sloped, power: f32) -> f32 {
    return shine * power * width_of(n_dot_h) / max(n_dot_h.x, 0.01);
}

// How far a rim light is let through, where `lit_side` confines it to the light.
fn rim_side(tone: f32, width: f32, lit_side: f32) -> f32 {
    return mix(1.0, edge(tone, width, 0.03, 0.0), lit_side);
}
