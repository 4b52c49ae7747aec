// Between premultiplied linear light and straight-alpha sRGB pixels, red in the lowest byte.

// A clear pixel is all zeros.
fn encoded(color: vec4f) -> u32 {
    let linear = saturate(color.rgb / max(color.a, 1e-3));
    let curve = 1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    let srgb = select(curve, linear * 12.92, linear <= vec3f(0.0031308));
    let codes = vec4u(vec4f(srgb, saturate(color.a)) * 255.0 + 0.5);
    return select(codes.r | (codes.g << 8u) | (codes.b << 16u) | (codes.a << 24u), 0u, codes.a == 0u);
}

fn decoded(pixel: u32) -> vec4f {
    let value = unpack4x8unorm(pixel);
    let curve = pow((value.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curve, value.rgb / 12.92, value.rgb <= vec3f(0.04045)), 1.0) * value.a;
}
