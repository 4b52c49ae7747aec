// Halftone lighting: H = smoothstep(T, T + ε, P), filtered without changing the tone.

// A smoothstep this much wider than a pixel blurs about as much as the pixel does.
const FILTER: f32 = 1.7;

// The smoothstep from T to T + ε, by its middle and its span.
struct Threshold {
    // T + ε / 2.
    middle: f32,
    // ε, widened by what changes across the pixel.
    span: f32,
}

// Blurs add as variances do.
fn widened(limit: Threshold, width: f32) -> Threshold {
    return Threshold(limit.middle, length(vec2f(limit.span, width * FILTER)));
}

// For a T that changes by `width` across the pixel.
fn threshold(t: f32, width: f32, softness: f32) -> Threshold {
    return widened(Threshold(t + 0.5 * softness, max(softness, 1e-5)), width);
}

// H.
fn inked(p: f32, limit: Threshold) -> f32 {
    return smoothstep(0.0, 1.0, 0.5 + (p - limit.middle) / limit.span);
}

// The mean of H where P is spread evenly over 0 to 1: 1 − T, with its two corners rounded by the smoothstep.
fn mean_ink(limit: Threshold) -> f32 {
    let pale = max(0.5 - abs(1.0 - limit.middle) / limit.span, 0.0);
    let dark = max(0.5 - abs(limit.middle) / limit.span, 0.0);
    let rounding = pale * pale * pale * (1.0 - 0.5 * pale) - dark * dark * dark * (1.0 - 0.5 * dark);
    return saturate(saturate(1.0 - limit.middle) + limit.span * rounding);
}

// H for an evenly spread P that changes by `width` across the pixel.
//
// Blurring a dot smaller than a pixel would add ink, so the dot is drawn paler by just that much; likewise a hole.
fn tone_true(p: f32, width: f32, limit: Threshold) -> f32 {
    let blurred = widened(limit, width);
    let h = inked(p, blurred);
    let has = mean_ink(blurred);
    let wants = mean_ink(limit);
    let paler = has > wants;
    let ratio = select(1.0 - wants, wants, paler) / max(select(1.0 - has, has, paler), 1e-9);
    return select(1.0 - (1.0 - h) * ratio, h * ratio, paler);
}

// Gives way to the mean as a pixel grows from `start` to `end` cells, where the pattern would alias.
fn faded(h: f32, mean: f32, pixel: f32, start: f32, end: f32) -> f32 {
    return mix(h, mean, smoothstep(start, end, pixel));
}
