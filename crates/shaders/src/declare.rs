//! Declares a record, an enum, a set of flags or a constant once in Rust, and generates its WGSL.
//!
//! Records are written out by WGSL's own layout rules, so they have no padding fields.

use glam::{IVec2, IVec4, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};
use std::fmt::Debug;

/// A value that a shader can read from a buffer.
pub trait Wgsl: Copy {
    /// In bytes.
    const ALIGN: usize;
    /// In bytes.
    const SIZE: usize;
    /// All of its bytes are 0.
    const ZEROED: Self;

    /// Its type in WGSL.
    fn name() -> String;

    /// Writes it to the start of `bytes`.
    fn write(&self, bytes: &mut [u8]);
}

/// A type that brings WGSL of its own: a struct, or a constant for each variant or flag.
pub trait Declared {
    /// That source.
    fn declaration() -> String;
}

/// The bytes of an array of `items`.
pub fn to_bytes<T: Wgsl>(items: &[T]) -> Vec<u8> {
    let mut bytes = vec![0; items.len() * T::SIZE.next_multiple_of(T::ALIGN)];
    write_array(items, &mut bytes);
    bytes
}

#[inline]
fn write_array<T: Wgsl>(items: &[T], bytes: &mut [u8]) {
    for (item, place) in items.iter().zip(bytes.chunks_mut(T::SIZE.next_multiple_of(T::ALIGN))) {
        item.write(place);
    }
}

/// Each row is a Rust type, its WGSL name, alignment and size, its zero, and how it becomes plain data.
macro_rules! built_in {
    ($($kind:ty, $name:literal, $align:literal, $size:literal, $zero:expr, |$value:ident| $plain:expr;)*) => {$(
        impl Wgsl for $kind {
            const ALIGN: usize = $align;
            const SIZE: usize = $size;
            const ZEROED: Self = $zero;

            fn name() -> String {
                $name.into()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                let $value = *self;
                bytes[..$size].copy_from_slice(bytemuck::bytes_of(&$plain));
            }
        }
    )*};
}

built_in! {
    bool, "u32", 4, 4, false, |flag| u32::from(flag);
    u32, "u32", 4, 4, 0, |number| number;
    f32, "f32", 4, 4, 0.0, |number| number;
    UVec2, "vec2u", 8, 8, UVec2::ZERO, |vector| vector;
    IVec2, "vec2i", 8, 8, IVec2::ZERO, |vector| vector;
    Vec2, "vec2f", 8, 8, Vec2::ZERO, |vector| vector;
    Vec3, "vec3f", 16, 12, Vec3::ZERO, |vector| vector;
    IVec4, "vec4i", 16, 16, IVec4::ZERO, |vector| vector;
    Vec4, "vec4f", 16, 16, Vec4::ZERO, |vector| vector;
    Mat3, "mat3x3f", 16, 48, Mat3::ZERO, |matrix| [0, 1, 2].map(|column| matrix.col(column).extend(0.0));
    Mat4, "mat4x4f", 16, 64, Mat4::ZERO, |matrix| matrix;
}

impl<T: Wgsl, const N: usize> Wgsl for [T; N] {
    const ALIGN: usize = T::ALIGN;
    const SIZE: usize = N * T::SIZE.next_multiple_of(T::ALIGN);
    const ZEROED: Self = [T::ZEROED; N];

    fn name() -> String {
        format!("array<{}, {N}>", T::name())
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        write_array(self, bytes);
    }
}

/// The lines of a doc comment as a WGSL comment.
pub fn comment(indent: &str, lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{indent}//{line}\n")).collect()
}

/// Declares structs that a shader reads. `NameRecord` is called `Name` in WGSL, and a `bool` is a `u32` there.
///
/// `impl Name { fields }` does the same for a struct that is already declared.
#[macro_export]
macro_rules! records {
    ($(#[doc = $about:literal])* impl $record:ident { $($(#[doc = $doc:literal])* $field:ident: $kind:ty,)* }) => {
        impl $crate::Wgsl for $record {
            const ALIGN: usize = {
                let mut align = 1;
                $(if <$kind as $crate::Wgsl>::ALIGN > align { align = <$kind as $crate::Wgsl>::ALIGN })*
                align
            };
            const SIZE: usize = {
                let mut end = 0_usize;
                $(end = end.next_multiple_of(<$kind as $crate::Wgsl>::ALIGN) + <$kind as $crate::Wgsl>::SIZE;)*
                end.next_multiple_of(<Self as $crate::Wgsl>::ALIGN)
            };
            const ZEROED: Self = Self { $($field: <$kind as $crate::Wgsl>::ZEROED,)* };

            fn name() -> String {
                stringify!($record).trim_end_matches("Record").into()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                let mut end = 0_usize;
                $(
                    let start = end.next_multiple_of(<$kind as $crate::Wgsl>::ALIGN);
                    end = start + <$kind as $crate::Wgsl>::SIZE;
                    $crate::Wgsl::write(&self.$field, &mut bytes[start..end]);
                )*
            }
        }

        impl $crate::Declared for $record {
            fn declaration() -> String {
                let mut text = $crate::comment("", &[$($about),*]);
                text += &format!("struct {} {{\n", <Self as $crate::Wgsl>::name());
                $(
                    text += &$crate::comment("    ", &[$($doc),*]);
                    text += &format!("    {}: {},\n", stringify!($field), <$kind as $crate::Wgsl>::name());
                )*
                text + "}\n\n"
            }
        }
    };
    ($(
        $(#[doc = $about:literal])*
        $visible:vis struct $record:ident { $($(#[doc = $doc:literal])* $open:vis $field:ident: $kind:ty,)* }
    )*) => {$(
        $(#[doc = $about])*
        #[derive(Clone, Copy, Debug)]
        $visible struct $record { $($(#[doc = $doc])* $open $field: $kind,)* }

        $crate::records! { $(#[doc = $about])* impl $record { $($(#[doc = $doc])* $field: $kind,)* } }
    )*};
}

/// A constant for each of `variants`, numbered from 0: `PerPixel` with the prefix `LIGHT_` is `LIGHT_PER_PIXEL`.
pub fn codes_of<T: Debug>(prefix: &str, variants: &[T]) -> String {
    let declare = |(code, variant): (u32, &T)| {
        let mut name = prefix.to_string();
        for (index, letter) in format!("{variant:?}").char_indices() {
            name.extend((index > 0 && letter.is_uppercase()).then_some('_'));
            name.push(letter.to_ascii_uppercase());
        }
        constant(&name, code)
    };
    (0..).zip(variants).map(declare).collect::<String>() + "\n"
}

/// Declares enums that a shader knows as a `u32`, with a constant for each variant: see [`codes_of`].
#[macro_export]
macro_rules! codes {
    ($(
        $(#[doc = $about:literal])*
        $visible:vis enum $name:ident = $prefix:literal { $($(#[$doc:meta])* $variant:ident),* $(,)? }
    )*) => {$(
        $(#[doc = $about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "the variants are named after what they encode")]
        $visible enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Each is at the index of its code.
            pub const ALL: [Self; [$(stringify!($variant)),*].len()] = [$(Self::$variant),*];
        }

        impl $crate::Wgsl for $name {
            const ALIGN: usize = 4;
            const SIZE: usize = 4;
            const ZEROED: Self = Self::ALL[0];

            fn name() -> String {
                "u32".into()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                $crate::Wgsl::write(&(*self as u32), bytes);
            }
        }

        impl $crate::Declared for $name {
            fn declaration() -> String {
                $crate::comment("", &[$($about),*]) + &$crate::codes_of($prefix, &Self::ALL)
            }
        }
    )*};
}

/// Declares a set of `bitflags`, numbered in order, that a shader knows as a `u32` with a constant for each flag.
#[macro_export]
macro_rules! flags {
    ($(#[$about:meta])* $visible:vis struct $name:ident { $($(#[doc = $doc:literal])* $flag:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visible struct $name(u32);

        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants number the flags")]
            enum Bit { $($flag,)* }

            $crate::bitflags::bitflags! {
                impl $name: u32 { $($(#[doc = $doc])* const $flag = 1 << Bit::$flag as u32;)* }
            }
        };

        impl $name {
            /// The flags whose conditions hold.
            pub fn those(flags: impl IntoIterator<Item = (Self, bool)>) -> Self {
                flags.into_iter().filter(|&(_, holds)| holds).map(|(flag, _)| flag).collect()
            }
        }

        impl $crate::Wgsl for $name {
            const ALIGN: usize = 4;
            const SIZE: usize = 4;
            const ZEROED: Self = Self::empty();

            fn name() -> String {
                "u32".into()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                $crate::Wgsl::write(&self.bits(), bytes);
            }
        }

        impl $crate::Declared for $name {
            fn declaration() -> String {
                Self::all().iter_names().map(|(name, flag)| $crate::constant(name, flag.bits())).collect()
            }
        }
    };
}

/// A value that WGSL can hold in a constant.
pub trait Literal {
    /// Its type and its value there.
    fn literal(self) -> (&'static str, String);
}

macro_rules! literals {
    ($($kind:ty, $name:literal, |$value:ident| $text:expr;)*) => {$(
        impl Literal for $kind {
            fn literal(self) -> (&'static str, String) {
                let $value = self;
                ($name, $text)
            }
        }
    )*};
}

fn constructor(name: &str, parts: &[impl Debug]) -> String {
    format!("{name}({})", parts.iter().map(|part| format!("{part:?}")).collect::<Vec<_>>().join(", "))
}

literals! {
    bool, "bool", |flag| flag.to_string();
    i32, "i32", |number| number.to_string();
    u32, "u32", |number| format!("{number}u");
    usize, "u32", |number| format!("{number}u");
    f32, "f32", |number| format!("{number:?}");
    Vec3, "vec3f", |vector| constructor("vec3f", &vector.to_array());
    IVec4, "vec4i", |vector| constructor("vec4i", &vector.to_array());
    Mat3, "mat3x3f", |matrix| constructor("mat3x3f", &matrix.to_cols_array());
}

/// The declaration of one constant.
pub fn constant(name: &str, value: impl Literal) -> String {
    let (kind, value) = value.literal();
    format!("const {name}: {kind} = {value};\n")
}

/// The WGSL of Rust constants, under their own names; `NAME = value` gives one another value or type.
#[macro_export]
macro_rules! constants {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($($name:ident $(= $value:expr)?),* $(,)?) => {
        [$($crate::constant(stringify!($name), $crate::constants!(@value $name $($value)?))),*].concat()
    };
}
