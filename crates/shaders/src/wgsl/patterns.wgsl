// The built-in spots. Each P is one minus the share of the cell that a spot has covered when it reaches a
// point, which spreads P evenly. `x` and `y` are distances from the cell's centre, from 0 to 0.5.

const PI: f32 = 3.14159265;
const FRAC_1_SQRT_2: f32 = 0.70710678;

// The area of a disc that lies beyond a line `side` from its centre.
fn overhang(radius: f32, side: f32) -> f32 {
    let cosine = min(side / max(radius, side), 1.0);
    // Abramowitz and Stegun 4.4.45 for the arc cosine.
    let arc = 1.5707288 + cosine * (-0.2121144 + cosine * (0.074261 - cosine * 0.0187293));
    return radius * radius * sqrt(1.0 - cosine) * (arc - cosine * sqrt(1.0 + cosine));
}

// The size of the spot whose edge passes through a point.
fn reach(spot: u32, x: f32, y: f32) -> f32 {
    if spot == SPOT_DOT {
        return length(vec2f(x, y));
    } else if spot == SPOT_ELLIPSE {
        return length(vec2f(x / ASPECT, y));
    } else if spot == SPOT_SQUARE {
        return max(x, y);
    }
    return select(y, (x + y) * FRAC_1_SQRT_2, spot == SPOT_DIAMOND);
}

// P.
fn spot_value(spot: u32, x: f32, y: f32) -> f32 {
    let r = reach(spot, x, y);
    if spot == SPOT_DOT {
        return 1.0 - (PI * r * r - 4.0 * overhang(r, 0.5));
    } else if spot == SPOT_ELLIPSE {
        return 1.0 - ASPECT * (PI * r * r - 2.0 * (overhang(r, 0.5) + overhang(r, 0.5 / ASPECT)));
    } else if spot == SPOT_SQUARE {
        return 1.0 - 4.0 * r * r;
    } else if spot == SPOT_DIAMOND {
        let beyond = max(x + y - 0.5, 0.0);
        return 1.0 - 4.0 * (r * r - beyond * beyond);
    }
    return 1.0 - 2.0 * r;
}

// How much P changes across a pixel at the spot's edge: for an even P, the edge's length times the pixel.
fn spot_width(spot: u32, tone: f32, pixel: f32) -> f32 {
    let t = saturate(tone);
    var outline = 2.0;
    if spot <= SPOT_ELLIPSE {
        outline = min(3.55 * sqrt(1.0 - t), 4.0 * sqrt(t) + 6.0 * t);
    } else if spot == SPOT_SQUARE {
        outline = 4.0 * sqrt(1.0 - t);
    } else if spot == SPOT_DIAMOND {
        outline = 4.0 * sqrt(min(t, 1.0 - t));
    }
    // No spot is drawn smaller than a pixel.
    return max(outline, 5.0 * pixel) * pixel;
}

// How far a wavy line is moved sideways at `x` cells along it.
fn wave(x: f32) -> f32 {
    // A triangle wave, bent into a sine by the start of its series.
    let angle = (abs(fract(x * 0.25) - 0.5) - 0.25) * (2.0 * PI);
    return 0.3 * angle * (1.0 - angle * angle * (0.166 - 0.0076 * angle * angle));
}

// The most that a layer of cross-hatching inks before the next one begins.
const HATCH: f32 = 0.3;

// H of nested spots that have grown to `size`: a cell's own, one at its corner, and those on its sides.
// `blur` is in cells.
fn nested(spot: u32, x: f32, y: f32, growth: f32, size: f32, blur: f32) -> f32 {
    let sides = min(reach(spot, 0.5 - x, y), reach(spot, x, 0.5 - y));
    let distances = vec3f(reach(spot, x, y), reach(spot, 0.5 - x, 0.5 - y), sides);
    let sizes = size * saturate(vec3f(1.0, 2.0 * growth, 2.0 * growth - 1.0));
    // One that is thinner than the blur keeps that width and grows paler.
    let drawn = max(sizes, vec3f(0.5 * blur));
    let share = sizes / max(drawn, vec3f(1e-9));
    let h = saturate(0.5 + (drawn - distances) / max(blur, 1e-6)) * select(share * share, share, spot == SPOT_LINE);
    return max(h.x, max(h.y, h.z));
}
