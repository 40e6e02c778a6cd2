//! The strongest dependence in a table of counts, which suggests how to split a state.

use rand::RngExt;

use crate::random::Random;

const ITERATIONS: usize = 10;
/// Added to each margin, so that a coincidence of rare events does not look like structure.
const MARGIN_PRIOR: f64 = 2.0;

/// How often a way into a state (the row) went with a way on (the column).
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub count: f64,
}

/// A sparse table whose rows and columns are numbered without gaps.
pub struct Table {
    pub cells: Vec<Cell>,
    pub row_totals: Vec<f64>,
    pub column_totals: Vec<f64>,
    /// The number that each row and each column had in the cells given.
    pub row_keys: Vec<usize>,
    pub column_keys: Vec<usize>,
}

impl Table {
    /// Adds up cells, which may repeat and have any row and column numbers.
    pub fn new(mut cells: Vec<Cell>) -> Table {
        cells.sort_unstable_by_key(|cell| (cell.row, cell.column));
        cells.dedup_by(|next, kept| {
            let same = (next.row, next.column) == (kept.row, kept.column);
            kept.count += if same { next.count } else { 0.0 };
            same
        });
        let (row_keys, row_totals) = renumber(&mut cells, |cell| &mut cell.row);
        let (column_keys, column_totals) = renumber(&mut cells, |cell| &mut cell.column);
        Table {
            cells,
            row_totals,
            column_totals,
            row_keys,
            column_keys,
        }
    }

    /// The cell that had this row and column in the cells given.
    pub fn cell(&self, row: usize, column: usize) -> Option<&Cell> {
        let key = |cell: &Cell| (self.row_keys[cell.row], self.column_keys[cell.column]);
        let place = self.cells.binary_search_by_key(&(row, column), key).ok()?;
        Some(&self.cells[place])
    }

    /// Each row's place on the first axis of a correspondence analysis, centred on zero.
    pub fn contrast(&self, random: &mut Random) -> Vec<f64> {
        let rows = self.row_totals.iter();
        let mut rows: Vec<f64> = rows.map(|_| random.random_range(-1.0..1.0)).collect();
        let mut columns = vec![0.0; self.column_totals.len()];
        standardize(&mut rows, &self.row_totals);
        for _ in 0..ITERATIONS {
            columns.fill(0.0);
            for cell in &self.cells {
                columns[cell.column] += cell.count * rows[cell.row];
            }
            standardize(&mut columns, &self.column_totals);
            rows.fill(0.0);
            for cell in &self.cells {
                rows[cell.row] += cell.count * columns[cell.column];
            }
            standardize(&mut rows, &self.row_totals);
        }
        rows
    }
}

/// Numbers one coordinate from 0, and returns its old values with their total counts.
fn renumber(cells: &mut [Cell], place: fn(&mut Cell) -> &mut usize) -> (Vec<usize>, Vec<f64>) {
    let mut keys: Vec<usize> = cells.iter_mut().map(|cell| *place(cell)).collect();
    keys.sort_unstable();
    keys.dedup();
    let mut totals = vec![0.0; keys.len()];
    for cell in cells {
        let old = *place(cell);
        *place(cell) = keys.partition_point(|&key| key < old);
        totals[*place(cell)] += cell.count;
    }
    (keys, totals)
}

/// Turns sums into means, with a weighted mean of 0 and a weighted variance of 1.
fn standardize(scores: &mut [f64], totals: &[f64]) {
    let all: f64 = totals.iter().sum();
    let (mut mean, mut square) = (0.0, 0.0);
    for (score, total) in scores.iter_mut().zip(totals) {
        *score /= total + MARGIN_PRIOR;
        mean += *score * total / all;
        square += *score * *score * total / all;
    }
    let scale = 1.0 / (square - mean * mean).max(1e-30).sqrt();
    scores
        .iter_mut()
        .for_each(|score| *score = (*score - mean) * scale);
}
