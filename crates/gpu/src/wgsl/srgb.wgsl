// Between premultiplied linear light and straight-alpha sRGB pixels, red in the lowest byte.

// From 0 to 1.
fn to_values(light: vec3f) -> vec3f {
    let linear = saturate(light);
    let curve = 1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear <= vec3f(0.0031308));
}

fn to_linear(values: vec3f) -> vec3f {
    return select(pow((values + 0.055) / 1.055, vec3f(2.4)), values / 12.92, values <= vec3f(0.04045));
}

// A clear pixel is all zeros.
fn encoded(color: vec4f) -> u32 {
    let codes = vec4u(vec4f(to_values(color.rgb / max(color.a, 1e-3)), saturate(color.a)) * 255.0 + 0.5);
    return select(codes.r | (codes.g << 8u) | (codes.b << 16u) | (codes.a << 24u), 0u, codes.a == 0u);
}

fn decoded(pixel: u32) -> vec4f {
    let value = unpack4x8unorm(pixel);
    return vec4f(to_linear(value.rgb), 1.0) * value.a;
}

// Prints an opaque `ink` on a share `h` of a premultiplied colour, mixing sRGB values in place of light.
fn mix_values(color: vec4f, ink: vec3f, h: f32) -> vec4f {
    let alpha = mix(color.a, 1.0, h);
    let values = mix(to_values(color.rgb / max(color.a, 1e-6)), to_values(ink), h / max(alpha, 1e-6));
    return vec4f(to_linear(values), 1.0) * alpha;
}

// The pixel of a direction of any length: folded onto an octahedron, in twice twelve bits.
fn packed_normal(normal: vec3f, alpha: f32) -> u32 {
    let on = normal / max(dot(abs(normal), vec3f(1.0)), 1e-20);
    let level = select(on.xy, (1.0 - abs(on.yx)) * vec2f(sign_of(on.x), sign_of(on.y)), on.z < 0.0);
    let codes = vec2u(saturate(level * 0.5 + 0.5) * NORMAL_STEPS + 0.5);
    return select(codes.x | (codes.y << 12u) | (u32(saturate(alpha) * 255.0 + 0.5) << 24u), 0u, alpha == 0.0);
}
