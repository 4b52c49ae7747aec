// The Blinn-Phong highlight.

// max(0, N·H) ^ power where N·L > 0, else 0.
fn gloss(n_dot_h: f32, n_dot_l: f32, power: f32) -> f32 {
    // Under this it is less than e^-12.
    let shines = n_dot_h > max(1.0 - 12.0 / max(power, 1.0), 0.0) && n_dot_l > 0.0;
    return select(0.0, pow(clamp(n_dot_h, 1e-30, 1.0), power), shines);
}
