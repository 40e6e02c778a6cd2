//! Matrices of single-precision numbers, laid out for vector instructions.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::learn::lanes::{Aligned, LANES};

/// A row-major matrix whose rows begin on cache lines. It is a multiple of [`LANES`] wide.
#[derive(Default, Serialize, Deserialize)]
#[serde(into = "Packed", try_from = "Packed")]
pub struct Matrix {
    store: Aligned,
    rows: usize,
    columns: usize,
    stride: usize,
}

/// Consecutive rows of a matrix.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub stride: usize,
}

/// Consecutive rows of a matrix, to write in.
pub struct ViewMut<'a> {
    pub values: &'a mut [f32],
    pub rows: usize,
    pub columns: usize,
    pub stride: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Matrix {
        let mut matrix = Matrix::default();
        matrix.reshape(rows, columns);
        matrix
    }

    /// Takes a new shape in the same storage. The caller overwrites the values.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        debug_assert!(columns.is_multiple_of(LANES));
        // Rows a large power of two apart would compete for the same sets of the cache.
        let padding = if columns.is_multiple_of(256) {
            LANES
        } else {
            0
        };
        (self.rows, self.columns, self.stride) = (rows, columns, columns + padding);
        let needed = rows * self.stride;
        if self.store.len() < needed {
            // Batches vary in size, so a little room saves making it again and again.
            self.store = Aligned::zeros(needed.max(self.store.len() * 5 / 4));
        }
    }

    /// Takes a new shape, filled with zeros.
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.reshape(rows, columns);
        self.view_mut(0..rows).values.fill(0.0);
    }

    /// Becomes a copy of these rows.
    pub fn gather<'a>(&mut self, columns: usize, rows: impl ExactSizeIterator<Item = &'a [f32]>) {
        self.reshape(rows.len(), columns);
        for (index, row) in rows.enumerate() {
            self.row_mut(index).copy_from_slice(row);
        }
    }

    /// Overwrites rows from `first` on with those of a matrix of the same width.
    pub fn paste(&mut self, first: usize, rows: View) {
        self.view_mut(first..first + rows.rows)
            .values
            .copy_from_slice(rows.values);
    }

    /// Becomes the transpose of `other`, padded with columns of zeros to a multiple of [`LANES`].
    pub fn transpose(&mut self, other: &Matrix) {
        self.reset(other.columns, other.rows.next_multiple_of(LANES));
        let source = other.all();
        let target = self.all_mut();
        for first in (0..source.rows).step_by(LANES) {
            let block = first..source.rows.min(first + LANES);
            for (column, row) in target.values.chunks_exact_mut(target.stride).enumerate() {
                for (value, index) in row[block.clone()].iter_mut().zip(block.clone()) {
                    *value = source.values[index * source.stride + column];
                }
            }
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.store[row * self.stride..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.store[row * self.stride..][..self.columns]
    }

    #[inline(always)]
    pub fn view(&self, rows: Range<usize>) -> View<'_> {
        View {
            values: &self.store[rows.start * self.stride..rows.end * self.stride],
            rows: rows.len(),
            stride: self.stride,
        }
    }

    #[inline(always)]
    pub fn view_mut(&mut self, rows: Range<usize>) -> ViewMut<'_> {
        ViewMut {
            values: &mut self.store[rows.start * self.stride..rows.end * self.stride],
            rows: rows.len(),
            columns: self.columns,
            stride: self.stride,
        }
    }

    #[inline(always)]
    pub fn all(&self) -> View<'_> {
        self.view(0..self.rows)
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> ViewMut<'_> {
        self.view_mut(0..self.rows)
    }
}

impl Clone for Matrix {
    fn clone(&self) -> Matrix {
        let mut copy = Matrix::default();
        copy.gather(self.columns, (0..self.rows).map(|row| self.row(row)));
        copy
    }
}

/// A matrix as saved: its little-endian bytes in base64.
#[derive(Serialize, Deserialize)]
struct Packed {
    columns: usize,
    values: String,
}

impl From<Matrix> for Packed {
    fn from(matrix: Matrix) -> Packed {
        let values = (0..matrix.rows).flat_map(|row| matrix.row(row));
        let bytes: Vec<u8> = values.flat_map(|value| value.to_le_bytes()).collect();
        Packed {
            columns: matrix.columns,
            values: STANDARD.encode(bytes),
        }
    }
}

impl TryFrom<Packed> for Matrix {
    type Error = &'static str;

    fn try_from(packed: Packed) -> Result<Matrix, Self::Error> {
        const DAMAGED: &str = "a matrix of the blend is damaged";
        let bytes = STANDARD.decode(packed.values).map_err(|_| DAMAGED)?;
        let (numbers, stray) = bytes.as_chunks();
        let values: Vec<f32> = numbers.iter().copied().map(f32::from_le_bytes).collect();
        let whole = stray.is_empty()
            && !values.is_empty()
            && values.len().is_multiple_of(packed.columns)
            && packed.columns.is_multiple_of(LANES);
        if !whole || !values.iter().all(|value| value.is_finite()) {
            return Err(DAMAGED);
        }
        let mut matrix = Matrix::default();
        matrix.gather(packed.columns, values.chunks_exact(packed.columns));
        Ok(matrix)
    }
}
