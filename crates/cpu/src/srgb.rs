//! Between premultiplied linear light and straight-alpha sRGB pixels, red in the lowest byte.

use crate::simd::*;

/// From 0 to 255.
#[inline(always)]
fn to_value<S: Simd>(linear: F<S>) -> F<S> {
    let linear = linear.saturate();
    // A fit of the power curve in the fourth root, to a fiftieth of a code.
    let t = linear.sqrt().sqrt();
    let curve = polynomial(t, [-16.534_231, 50.494_48, 284.936_16, -84.000_725, 20.111_366]);
    linear.simd_le(0.003_130_8).select(linear * (12.92 * 255.0), curve)
}

#[inline(always)]
fn encode_channel<S: Simd>(linear: F<S>) -> I<S> {
    (to_value(linear) + 0.5).int()
}

#[inline(always)]
fn decode_channel<S: Simd>(code: I<S>) -> F<S> {
    to_linear(float(code & 255) * (1.0 / 255.0))
}

/// Decodes an sRGB value from 0 to 1.
#[inline(always)]
fn to_linear<S: Simd>(value: F<S>) -> F<S> {
    // A fit of the power curve, to a three-hundredth of a code.
    let curve = [0.000_871_59, 0.034_501_9, 0.498_118_6, 0.771_916_4, -0.541_221_3, 0.323_474_6, -0.087_693_2];
    value.simd_le(0.040_45).select(value * (1.0 / 12.92), polynomial(value, curve))
}

/// The three colour bytes.
#[inline(always)]
pub fn encode_color<S: Simd>(color: V3<S>) -> I<S> {
    if (color.x.simd_eq(color.y) & color.x.simd_eq(color.z)).all_true() {
        return encode_channel(color.x) * 0x01_0101;
    }
    encode_channel(color.x) | encode_channel(color.y) << 8u32 | encode_channel(color.z) << 16u32
}

#[inline(always)]
pub fn decode_color<S: Simd>(pixels: I<S>) -> V3<S> {
    V3::new(decode_channel(pixels), decode_channel(pixels >> 8u32), decode_channel(pixels >> 16u32))
}

/// From 0 to 255.
#[inline(always)]
pub fn alpha_code<S: Simd>(alpha: F<S>) -> I<S> {
    (alpha.saturate() * 255.0 + 0.5).int()
}

/// Encodes premultiplied colours as pixels. A transparent pixel is all zeros.
#[inline(always)]
pub fn encode<S: Simd>(color: V3<S>, alpha: F<S>) -> I<S> {
    let code = alpha_code(alpha);
    if code.simd_eq(255).all_true() {
        return encode_color(color) | code << 24u32;
    }
    encode_color(color * (1.0 / alpha.at_least(1e-3)).only(code.simd_gt(0))) | code << 24u32
}

/// The highest byte, from 0 to 1.
#[inline(always)]
pub fn alpha<S: Simd>(pixels: I<S>) -> F<S> {
    float(pixels >> 24u32 & 255) * (1.0 / 255.0)
}

/// Blends an opaque `ink` with coverage `h` over a premultiplied colour, in sRGB values in place of linear light.
#[simd]
pub fn mix_values<S: Simd>(simd: S, color: V3<S>, alpha: F<S>, ink: V3<S>, h: F<S>) -> V3<S> {
    let (mixed, straight) = (alpha.mix(splat(simd, 1.0), h), color * (1.0 / alpha.at_least(1e-6)));
    let (share, mut channels) = (h / mixed.at_least(1e-6), [straight.x, straight.y, straight.z]);
    for (channel, ink) in channels.iter_mut().zip([ink.x, ink.y, ink.z]) {
        *channel = to_linear((to_value(*channel).mix(to_value(ink), share)) * (1.0 / 255.0)) * mixed;
    }
    V3::new(channels[0], channels[1], channels[2])
}
