//! Arithmetic whose results do not depend on the processor's vector width.
//!
//! Each entry of a product is one chain of fused multiply-adds in a fixed order, and sums across
//! a vector use [`LANES`] partial sums.

use pulp::{Arch, Simd, WithSimd};

use super::matrix::{Matrix, View, ViewMut};
use crate::learn::lanes::{LANES, sum_lanes};

/// Runs `work`, which must be inlined, compiled for the best instructions at hand.
#[inline]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// `sum += left × right`. Columns of `left` past the rows of `right` are padding.
pub fn add_product(sum: ViewMut, left: View, right: View) {
    Arch::new().dispatch(Product::<false> { sum, left, right });
}

/// `sum += leftᵀ × right`. Columns of `left` past the rows of `sum` are padding.
pub fn add_transposed_product(sum: ViewMut, left: View, right: View) {
    Arch::new().dispatch(Product::<true> { sum, left, right });
}

struct Product<'a, const TRANSPOSED: bool> {
    sum: ViewMut<'a>,
    left: View<'a>,
    right: View<'a>,
}

impl<const TRANSPOSED: bool> WithSimd for Product<'_, TRANSPOSED> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let mut column = 0;
        while column < self.sum.columns {
            let vectors = (self.sum.columns - column) / S::F32_LANES;
            column += match vectors {
                8.. if self.sum.rows == 1 => self.tile::<S, 1, 8>(simd, 0, column),
                4.. if S::REGISTER_COUNT >= 32 => self.panel::<S, 4>(simd, column),
                2.. => self.panel::<S, 2>(simd, column),
                _ => self.panel::<S, 1>(simd, column),
            };
        }
    }
}

impl<const TRANSPOSED: bool> Product<'_, TRANSPOSED> {
    /// Computes a strip of columns, and returns its width.
    #[inline(always)]
    fn panel<S: Simd, const VECTORS: usize>(&mut self, simd: S, column: usize) -> usize {
        let mut row = 0;
        while row < self.sum.rows {
            let height = match self.sum.rows - row {
                6.. => 6,
                4.. => 4,
                rest => rest.min(2),
            };
            match height {
                6 => self.tile::<S, 6, VECTORS>(simd, row, column),
                4 => self.tile::<S, 4, VECTORS>(simd, row, column),
                2 => self.tile::<S, 2, VECTORS>(simd, row, column),
                _ => self.tile::<S, 1, VECTORS>(simd, row, column),
            };
            row += height;
        }
        VECTORS * S::F32_LANES
    }

    /// Computes a block that fits in the registers, and returns its width.
    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
    ) -> usize {
        let Product { sum, left, right } = self;
        let width = VECTORS * S::F32_LANES;
        let mut totals = [[simd.splat_f32s(0.0); VECTORS]; ROWS];
        let mut left_rows = [&left.values[..0]; ROWS];
        for offset in 0..ROWS {
            let values = &sum.values[(row + offset) * sum.stride + column..][..width];
            totals[offset].copy_from_slice(S::as_simd_f32s(values).0);
            if !TRANSPOSED {
                left_rows[offset] = &left.values[(row + offset) * left.stride..][..right.rows];
            }
        }
        let right_rows = right.values.chunks_exact(right.stride);
        let inner_rows = left
            .values
            .chunks_exact(if TRANSPOSED { left.stride } else { 1 });
        for ((inner, right_row), left_row) in (0..right.rows).zip(right_rows).zip(inner_rows) {
            let vectors = S::as_simd_f32s(&right_row[column..][..width]).0;
            for offset in 0..ROWS {
                let factor = simd.splat_f32s(match TRANSPOSED {
                    true => left_row[row..][..ROWS][offset],
                    false => left_rows[offset][inner],
                });
                for (total, &vector) in totals[offset].iter_mut().zip(vectors) {
                    *total = simd.mul_add_f32s(factor, vector, *total);
                }
            }
        }
        for (offset, totals) in totals.iter().enumerate() {
            let values = &mut sum.values[(row + offset) * sum.stride + column..][..width];
            S::as_mut_simd_f32s(values).0.copy_from_slice(totals);
        }
        width
    }
}

/// `sum += vector × matrix`.
pub fn add_vector_product(sum: &mut [f32], vector: &[f32], matrix: &Matrix) {
    let (columns, inner) = (sum.len(), vector.len());
    let sum = ViewMut {
        values: sum,
        rows: 1,
        columns,
        stride: columns,
    };
    let left = View {
        values: vector,
        rows: 1,
        stride: inner,
    };
    add_product(sum, left, matrix.all());
}

#[inline(always)]
pub fn add(sum: &mut [f32], term: &[f32]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += term;
    }
}

/// Adds every row of `matrix` to `sum`.
pub fn add_rows(sum: &mut [f32], matrix: &Matrix) {
    vectorized(
        #[inline(always)]
        || {
            for row in 0..matrix.rows() {
                add(sum, matrix.row(row));
            }
        },
    );
}

/// `sum += matrix × vector`.
pub fn add_row_products(sum: &mut [f32], matrix: View, vector: &[f32]) {
    Arch::new().dispatch(RowProducts {
        sum,
        matrix,
        vector,
    });
}

struct RowProducts<'a> {
    sum: &'a mut [f32],
    matrix: View<'a>,
    vector: &'a [f32],
}

impl WithSimd for RowProducts<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let factors = self.vector.as_chunks::<LANES>().0;
        let rows = self.matrix.values.chunks_exact(self.matrix.stride);
        for (sum, row) in self.sum.iter_mut().zip(rows) {
            let mut lanes = [0.0; LANES];
            for (left, right) in row.as_chunks::<LANES>().0.iter().zip(factors) {
                let pairs = S::as_simd_f32s(left).0.iter().zip(S::as_simd_f32s(right).0);
                for (total, (&left, &right)) in
                    S::as_mut_simd_f32s(&mut lanes).0.iter_mut().zip(pairs)
                {
                    *total = simd.mul_add_f32s(left, right, *total);
                }
            }
            *sum += sum_lanes(lanes);
        }
    }
}

/// eˣ to a relative error of 4e-6, with x clamped to ±40 so that no later product underflows.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this rounds to an integer and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-40.0, 40.0);
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let rest = (ROUNDER - shifted).mul_add(std::f32::consts::LN_2, x);
    let series = rest
        .mul_add(1.0 / 120.0, 1.0 / 24.0)
        .mul_add(rest, 1.0 / 6.0);
    let series = series
        .mul_add(rest, 0.5)
        .mul_add(rest, 1.0)
        .mul_add(rest, 1.0);
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn random(rows: usize, columns: usize) -> Matrix {
        let mut random = crate::random::stream(1, "matrix", (rows * columns) as u64);
        let mut matrix = Matrix::zeros(rows, columns);
        matrix
            .all_mut()
            .values
            .fill_with(|| random.random_range(-1.0..1.0));
        matrix
    }

    #[test]
    fn products_equal_a_scalar_loop_bit_for_bit() {
        for (rows, inner, columns) in [(1, 32, 256), (13, 48, 112), (16, 16, 16), (11, 256, 64)] {
            let (left, right) = (random(rows, inner), random(inner, columns));
            let mut transposed = Matrix::default();
            transposed.transpose(&left);
            let start = random(rows, columns);
            let [mut plain, mut turned] = [start.clone(), start.clone()];
            add_product(plain.all_mut(), left.all(), right.all());
            add_transposed_product(turned.all_mut(), transposed.all(), right.all());
            for (row, column) in (0..rows * columns).map(|cell| (cell / columns, cell % columns)) {
                let expected = (0..inner).fold(start.row(row)[column], |sum, index| {
                    left.row(row)[index].mul_add(right.row(index)[column], sum)
                });
                assert_eq!(plain.row(row)[column], expected);
                assert_eq!(turned.row(row)[column], expected);
            }
        }
    }

    #[test]
    fn the_exponential_is_accurate() {
        for x in (-4000..4000).map(|step| step as f32 / 100.0) {
            assert!((f64::from(exp(x)) / libm::exp(x.into()) - 1.0).abs() < 4e-6);
        }
    }
}
