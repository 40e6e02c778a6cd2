//! Arithmetic on vectors over states, whose lengths are multiples of [`LANES`].
//!
//! Nothing is fused, so the result is the same whatever the processor.

use pulp::Simd;

use crate::learn::lanes::{LANES, sum_lanes};

/// Adds `factor` × `values` to `sums`.
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, sums: &mut [f32], factor: f32, values: &[f32]) {
    let factor = simd.splat_f32s(factor);
    for (sum, &value) in S::as_mut_simd_f32s(sums)
        .0
        .iter_mut()
        .zip(S::as_simd_f32s(values).0)
    {
        *sum = simd.add_f32s(*sum, simd.mul_f32s(factor, value));
    }
}

/// Overwrites `products` with `factor` × `values`.
#[inline(always)]
pub fn set_scaled<S: Simd>(simd: S, products: &mut [f32], factor: f32, values: &[f32]) {
    let factor = simd.splat_f32s(factor);
    for (product, &value) in S::as_mut_simd_f32s(products)
        .0
        .iter_mut()
        .zip(S::as_simd_f32s(values).0)
    {
        *product = simd.mul_f32s(factor, value);
    }
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; LANES];
    for (left, right) in left
        .as_chunks::<LANES>()
        .0
        .iter()
        .zip(right.as_chunks::<LANES>().0)
    {
        let pairs = S::as_simd_f32s(left).0.iter().zip(S::as_simd_f32s(right).0);
        for (sum, (&left, &right)) in S::as_mut_simd_f32s(&mut lanes).0.iter_mut().zip(pairs) {
            *sum = simd.add_f32s(*sum, simd.mul_f32s(left, right));
        }
    }
    sum_lanes(lanes)
}

#[inline(always)]
pub fn sum<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let mut lanes = [0.0; LANES];
    for block in values.as_chunks::<LANES>().0 {
        add_scaled(simd, &mut lanes, 1.0, block);
    }
    sum_lanes(lanes)
}
