// Banded lighting.

// The share of a pixel in which `value` has passed `threshold`, with an edge `softness` wide.
fn edge(value: f32, width: f32, threshold: f32, softness: f32) -> f32 {
    return saturate(0.5 + (value - threshold) / max(width + softness, 1e-6));
}

// D = clamp(floor(x × count + offset) / count, 0, 1), averaged over the pixel.
fn banded(x: f32, width: f32, count: f32, offset: f32, softness: f32) -> f32 {
    let steps = x * count + offset;
    let span = min((width + softness) * count, 1.0);
    // x is never negative, so the darkest band does not blur into one below it.
    let below = floor(max(steps - 0.5 * span, offset));
    let crossed = saturate((steps + 0.5 * span - below - 1.0) / max(span, 1e-6));
    return saturate((below + crossed) / count);
}
