//! SIMD vectors of sixteen lanes, which give the same bits on every instruction set.
//!
//! Only exactly rounded operations are used: no estimates, and no fused multiply-add, which gains a few percent with
//! AVX2 and would have to be emulated, at a third of the speed, without it. The width is sixteen everywhere, so that a
//! shortcut taken for a whole vector is taken on every processor alike.

pub use crate::gather::{gather, gather_fours, gather_records, prefetch};
pub use crate::permute::{Permutation, permute_reach};
pub use crate::transpose::{
    gather_with, load_records, load_transposed, store_records, store_transposed, transposed, transposed_index,
    transposed_indices,
};
pub use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
pub use fearless_simd_macros::simd;
use glam::{Mat3, Vec3, Vec4};
use std::ops::{Add, Mul, Sub};

/// The SIMD width.
pub const LANES: usize = 16;
/// A vector of `f32`.
pub type F<S> = f32x16<S>;
/// A vector of `i32`.
pub type I<S> = i32x16<S>;
/// A lane mask.
pub type M<S> = mask32x16<S>;

/// The same number in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> F<S> {
    F::splat(simd, value)
}

/// The polynomial with these coefficients, the lowest power first.
#[inline(always)]
pub fn polynomial<S: Simd, const N: usize>(x: F<S>, coefficients: [f32; N]) -> F<S> {
    let mut sum = splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum * x + coefficients[power];
    }
    sum
}

/// Each lane's index: 0 to 15.
#[inline(always)]
pub fn lane_indices<S: Simd>(simd: S) -> I<S> {
    I::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Converts to `f32`.
#[inline(always)]
pub fn float<S: Simd>(value: I<S>) -> F<S> {
    value.to_float()
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The shader functions that `f32` vectors lack. Clamping always removes a NaN.
pub trait FloatExt<S: Simd>: Sized {
    /// The maximum; `bound` if `self` is NaN.
    fn at_least(self, bound: impl SimdInto<F<S>, S>) -> Self;
    /// The minimum; `bound` if `self` is NaN.
    fn at_most(self, bound: impl SimdInto<F<S>, S>) -> Self;
    /// Clamps to 0 to 1.
    fn saturate(self) -> Self;
    /// `self` where the mask holds, else 0.
    fn only(self, mask: M<S>) -> Self;
    /// Linear interpolation, from `self` at 0 to `other` at 1.
    fn mix(self, other: Self, share: Self) -> Self;
    /// The smoothstep of `self` from 0 to 1.
    fn smooth(self) -> Self;
    /// The fractional part, x − floor(x).
    fn wrapped(self) -> Self;
    /// Truncates to `i32`; it must fit.
    fn int(self) -> I<S>;
    /// The length of (`self`, `other`).
    fn hypot(self, other: Self) -> Self;
    /// The base 2 logarithm of a positive number, to about a millionth.
    fn log2(self) -> Self;
    /// 2^x, with a relative error of about a hundred-thousandth.
    fn exp2(self) -> Self;
    /// x^power, for x from 0 up.
    fn pow(self, power: f32) -> Self;
}

impl<S: Simd> FloatExt<S> for F<S> {
    #[inline(always)]
    fn at_least(self, bound: impl SimdInto<F<S>, S>) -> Self {
        let bound = bound.simd_into(self.simd);
        // The x86 instruction is exactly this comparison; Arm's passes NaN on.
        if cfg!(target_arch = "x86_64") { self.max(bound) } else { self.simd_gt(bound).select(self, bound) }
    }

    #[inline(always)]
    fn at_most(self, bound: impl SimdInto<F<S>, S>) -> Self {
        let bound = bound.simd_into(self.simd);
        if cfg!(target_arch = "x86_64") { self.min(bound) } else { self.simd_lt(bound).select(self, bound) }
    }

    #[inline(always)]
    fn saturate(self) -> Self {
        self.at_least(0.0).at_most(1.0)
    }

    #[inline(always)]
    fn only(self, mask: M<S>) -> Self {
        mask.select(self, splat(self.simd, 0.0))
    }

    #[inline(always)]
    fn mix(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }

    #[inline(always)]
    fn smooth(self) -> Self {
        let t = self.saturate();
        t * t * (3.0 - 2.0 * t)
    }

    #[inline(always)]
    fn wrapped(self) -> Self {
        (self - self.floor()).at_least(0.0)
    }

    #[inline(always)]
    fn int(self) -> I<S> {
        self.to_int()
    }

    #[inline(always)]
    fn hypot(self, other: Self) -> Self {
        (self * self + other * other).sqrt()
    }

    #[inline(always)]
    fn log2(self) -> Self {
        const HALF_ROOT_TWO: i32 = 0x3f35_04f3;
        let bits: I<S> = self.bitcast();
        let exponent = (bits - HALF_ROOT_TWO) >> 23u32;
        let mantissa: Self = (bits - (exponent << 23u32)).bitcast();
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        s * polynomial(s * s, [2.885_391, 0.961_47, 0.598_98]) + float(exponent)
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        let bounded = self.at_least(-60.0).at_most(60.0);
        let whole = bounded.floor();
        let rest = polynomial(bounded - whole, [1.0, 0.693_018_6, 0.241_404_4, 0.052_073_97, 0.013_493_48]);
        (rest.bitcast::<I<S>>() + (whole.int() << 23u32)).bitcast()
    }

    #[inline(always)]
    fn pow(self, power: f32) -> Self {
        (self.at_least(1e-30).log2() * power).exp2()
    }
}

/// Sixteen 3D vectors or colours, as a structure of arrays.
#[derive(Clone, Copy)]
pub struct V3<S: Simd> {
    /// Or red.
    pub x: F<S>,
    /// Or green.
    pub y: F<S>,
    /// Or blue.
    pub z: F<S>,
}

impl<S: Simd> V3<S> {
    /// From its components.
    #[inline(always)]
    pub fn new(x: F<S>, y: F<S>, z: F<S>) -> Self {
        Self { x, y, z }
    }

    /// The same in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: Vec3) -> Self {
        Self::new(splat(simd, value.x), splat(simd, value.y), splat(simd, value.z))
    }

    /// The same in every component.
    #[inline(always)]
    pub fn grey(value: F<S>) -> Self {
        Self::new(value, value, value)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The dot product with one vector.
    #[inline(always)]
    pub fn along(self, other: Vec3) -> F<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// A row of a matrix, applied to points.
    #[inline(always)]
    pub fn row(self, row: Vec4) -> F<S> {
        self.x * row.x + self.y * row.y + self.z * row.z + row.w
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, b: Self) -> Self {
        Self::new(self.y * b.z - self.z * b.y, self.z * b.x - self.x * b.z, self.x * b.y - self.y * b.x)
    }

    /// One over the length; finite for a zero vector.
    #[inline(always)]
    pub fn inverse_length(self) -> F<S> {
        1.0 / self.dot(self).at_least(1e-36).sqrt()
    }

    /// Normalised; a zero vector stays zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * self.inverse_length()
    }

    /// Multiplied by a matrix.
    #[inline(always)]
    pub fn transformed(self, matrix: &Mat3) -> Self {
        Self::new(self.along(matrix.row(0)), self.along(matrix.row(1)), self.along(matrix.row(2)))
    }

    /// Linear interpolation, from `self` at 0 to `other` at 1.
    #[inline(always)]
    pub fn mix(self, other: Self, share: F<S>) -> Self {
        self + (other - self) * share
    }

    /// `self` where the mask holds, else `other`.
    #[inline(always)]
    pub fn or(self, mask: M<S>, other: Self) -> Self {
        Self::new(mask.select(self.x, other.x), mask.select(self.y, other.y), mask.select(self.z, other.z))
    }

    /// Clamps each component to 0 to 1.
    #[inline(always)]
    pub fn saturate(self) -> Self {
        Self::new(self.x.saturate(), self.y.saturate(), self.z.saturate())
    }
}

macro_rules! operator {
    ($trait:ident $method:ident) => {
        operator!($trait $method, Self, b => b.x, b.y, b.z);
        operator!($trait $method, Vec3, b => b.x, b.y, b.z);
        operator!($trait $method, F<S>, b => b, b, b);
        operator!($trait $method, f32, b => b, b, b);
    };
    ($trait:ident $method:ident, $other:ty, $b:ident => $x:expr, $y:expr, $z:expr) => {
        impl<S: Simd> $trait<$other> for V3<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                Self::new(self.x.$method($x), self.y.$method($y), self.z.$method($z))
            }
        }
    };
}
operator!(Add add);
operator!(Sub sub);
operator!(Mul mul);
