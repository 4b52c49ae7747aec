//! SIMD permutes: each lane reads its own entry of a table of sixteen.

use crate::simd::*;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use fearless_simd::{f32x8, f32x16, i32x8, i32x16, kernel, prelude::*};
    use std::arch::x86_64::*;

    kernel!(
        #[inline(always)]
        pub fn sixteen(simd: Avx512, table: [f32; 16], index: [i32; 16]) -> [f32; 16] {
            let (table, index) = (f32x16::load_array(simd, table), i32x16::load_array(simd, index));
            f32x16::simd_from(simd, _mm512_permutexvar_ps(index.into(), table.into())).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn half(simd: Avx2, table: [f32; 8], index: [i32; 8]) -> [f32; 8] {
            let (table, index) = (f32x8::load_array(simd, table), i32x8::load_array(simd, index));
            f32x8::simd_from(simd, _mm256_permutevar8x32_ps(table.into(), index.into())).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn eight(simd: Avx2, table: [[f32; 8]; 2], index: [i32; 8]) -> [f32; 8] {
            let index = i32x8::load_array(simd, index).into();
            let low = _mm256_permutevar8x32_ps(f32x8::load_array(simd, table[0]).into(), index);
            let high = _mm256_permutevar8x32_ps(f32x8::load_array(simd, table[1]).into(), index);
            let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(index));
            f32x8::simd_from(simd, _mm256_blendv_ps(low, high, is_high)).to_array()
        }
    );
}

/// The entry that the lowest four bits of each index name.
#[inline(always)]
fn permuted<S: Simd>(table: &F<S>, index: I<S>) -> F<S> {
    let simd = index.simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx512(own) => F::load_array(simd, x86::sixteen(own, table.to_array(), index.to_array())),
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(own) => {
            let (table, [low, high]) = (bytemuck::cast(table.to_array()), bytemuck::cast(index.to_array()));
            F::load_array(simd, bytemuck::cast([x86::eight(own, table, low), x86::eight(own, table, high)]))
        }
        _ if cfg!(target_arch = "aarch64") => {
            table.swizzle_dyn(((index & 15) * 0x0404_0404 + 0x0302_0100).bitcast::<fearless_simd::u8x64<S>>())
        }
        _ => F::load_array(simd, looked_up(table.as_array(), index.as_array())),
    }
}

/// The same, for indices that are [`Order::Close`].
#[inline(always)]
fn permuted_closely<S: Simd>(table: &F<S>, index: I<S>, first: usize) -> F<S> {
    match index.simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(own) => {
            let (table, [low, high]) = (table.as_array().as_chunks().0[first / 8], bytemuck::cast(index.to_array()));
            F::load_array(index.simd, bytemuck::cast([x86::half(own, table, low), x86::half(own, table, high)]))
        }
        _ => splat(index.simd, table[first]),
    }
}

// Inlined, it would be most of the code for instruction sets that have no permute.
#[inline(never)]
fn looked_up(table: &[f32; LANES], index: &[i32; LANES]) -> [f32; LANES] {
    std::array::from_fn(|lane| table[index[lane] as usize % LANES])
}

/// What a permutation's indices are. Only AVX-512 takes one step whatever they are.
#[derive(Clone, Copy)]
enum Order {
    Own,
    /// All in one half of the table with AVX2; without it, all the same.
    Close,
    Mixed,
}

/// Which entry of a table each lane reads.
#[derive(Clone, Copy)]
pub struct Permutation<S: Simd> {
    index: I<S>,
    order: Order,
}

/// How many entries of a table lanes can share at the least cost: all, or with AVX2 either half.
#[inline(always)]
pub fn permute_reach<S: Simd>(simd: S) -> usize {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(_) => LANES / 2,
        _ => LANES,
    }
}

#[inline(always)]
fn is_one_step<S: Simd>(simd: S) -> bool {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx512(_) => true,
        _ => false,
    }
}

impl<S: Simd> Permutation<S> {
    /// By the lowest four bits of each index.
    #[inline(always)]
    pub fn new(index: I<S>) -> Self {
        let order = match index.simd {
            simd if is_one_step(simd) => Order::Mixed,
            simd if ((index ^ index[0]) & if permute_reach(simd) == 8 { 8 } else { 15 }).simd_eq(0).all_true() => {
                Order::Close
            }
            simd if (index & 15).simd_eq(lane_indices(simd)).all_true() => Order::Own,
            _ => Order::Mixed,
        };
        Self { index, order }
    }

    /// Each lane reads its own entry.
    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self { index: lane_indices(simd), order: Order::Own }
    }

    #[inline(always)]
    fn order(&self) -> Order {
        if is_one_step(self.index.simd) { Order::Mixed } else { self.order }
    }

    /// Reads each of several tables.
    #[inline(always)]
    pub fn of<const N: usize>(&self, tables: &[F<S>; N]) -> [F<S>; N] {
        self.of_each(tables.each_ref())
    }

    #[inline(always)]
    fn of_each<const N: usize>(&self, tables: [&F<S>; N]) -> [F<S>; N] {
        let mut found = [splat(self.index.simd, 0.0); N];
        match self.order() {
            Order::Own => {
                for (found, table) in found.iter_mut().zip(tables) {
                    *found = *table;
                }
            }
            Order::Close => {
                for (found, table) in found.iter_mut().zip(tables) {
                    *found = permuted_closely(table, self.index, self.index[0] as usize % LANES);
                }
            }
            Order::Mixed => {
                for (found, table) in found.iter_mut().zip(tables) {
                    *found = permuted(table, self.index);
                }
            }
        }
        found
    }

    /// Reads three tables of 3D vectors.
    #[inline(always)]
    pub fn of_vectors(&self, [a, b, c]: &[V3<S>; 3]) -> [V3<S>; 3] {
        let [a, b, c, d, e, f, g, h, i] = self.of_each([&a.x, &a.y, &a.z, &b.x, &b.y, &b.z, &c.x, &c.y, &c.z]);
        [V3::new(a, b, c), V3::new(d, e, f), V3::new(g, h, i)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::dispatch;

    #[test]
    fn every_instruction_set_gives_each_lane_the_entry_that_it_names() {
        let mixed: [i32; LANES] = std::array::from_fn(|lane| 32 + (lane as i32 * 7 + 3) % 16);
        let all = [
            mixed,
            mixed.map(|index| index | 8),
            mixed.map(|index| index & !8),
            [25; LANES],
            std::array::from_fn(|lane| 16 + lane as i32),
        ];
        for ((name, level), index) in crate::levels().into_iter().flat_map(|own| all.map(|index| (own, index))) {
            let found = dispatch!(level, simd => {
                let (table, permutation) = (float(lane_indices(simd)), Permutation::new(I::load_array(simd, index)));
                [permutation.of(&[table])[0].to_array(), permutation.of_vectors(&[V3::grey(table); 3])[2].z.to_array()]
            });
            assert_eq!(found, [index.map(|index| (index % 16) as f32); 2], "{name}");
        }
    }
}
