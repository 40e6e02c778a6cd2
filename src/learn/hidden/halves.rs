//! Explaining a table of counts by two hidden halves, within which rows and columns are independent.

use crate::learn::Work;
use crate::learn::contingency::{Cell, Table};
use crate::math;
use crate::random::Random;

const STEPS: usize = 25;

pub struct Halves<'a> {
    table: &'a Table,
    /// The new half's share of each row.
    pub row_shares: Vec<f64>,
    /// The old and the new half's count of each column, and of all.
    columns: Vec<[f64; 2]>,
    totals: [f64; 2],
}

impl<'a> Halves<'a> {
    /// Fits them by EM, from the table's strongest contrast.
    pub fn fit(table: &'a Table, work: &mut Work, random: &mut Random) -> Halves<'a> {
        work.spend(2000.0 + 300.0 * table.cells.len() as f64);
        let contrast = table.contrast(random).into_iter();
        let start = Halves {
            table,
            row_shares: contrast
                .map(|score| (0.5 + 0.4 * score).clamp(0.1, 0.9))
                .collect(),
            columns: vec![[1.0; 2]; table.column_totals.len()],
            totals: [1.0; 2],
        };
        (0..STEPS).fold(start, |halves, _| halves.refitted())
    }

    /// The bits that two halves save on the table, beyond what they would save on noise.
    pub fn promise(&self) -> f64 {
        let total: f64 = self.table.row_totals.iter().sum();
        let gain = |cell: &Cell| {
            let [old, new] = self.likelihoods(cell);
            cell.count * math::bits(self.table.column_totals[cell.column] / total / (old + new))
        };
        // Half the largest eigenvalue of a table of noise, in nats.
        let root = (self.row_shares.len() as f64).sqrt() + (self.columns.len() as f64).sqrt();
        self.table.cells.iter().map(gain).sum::<f64>()
            - root * root / 2.0 * std::f64::consts::LOG2_E
    }

    /// The new half's share of each column.
    pub fn column_shares(&self) -> impl Iterator<Item = f64> {
        self.columns.iter().map(|[old, new]| new / (old + new))
    }

    /// The new half's share of one cell.
    pub fn share_of(&self, cell: &Cell) -> f64 {
        let [old, new] = self.likelihoods(cell);
        new / (old + new)
    }

    /// The new half's share of the whole table.
    pub fn share(&self) -> f64 {
        self.totals[1] / (self.totals[0] + self.totals[1])
    }

    fn refitted(&self) -> Halves<'a> {
        let mut row_shares = vec![0.0; self.row_shares.len()];
        let mut columns = vec![[1e-9; 2]; self.columns.len()];
        for cell in &self.table.cells {
            let moved = cell.count * self.share_of(cell);
            row_shares[cell.row] += moved / self.table.row_totals[cell.row];
            columns[cell.column][0] += cell.count - moved;
            columns[cell.column][1] += moved;
        }
        let totals = [0, 1].map(|half| columns.iter().map(|counts| counts[half]).sum());
        Halves {
            table: self.table,
            row_shares,
            columns,
            totals,
        }
    }

    fn likelihoods(&self, cell: &Cell) -> [f64; 2] {
        let share = self.row_shares[cell.row].min(1.0);
        let [old, new] = self.columns[cell.column];
        [
            (1.0 - share) * old / self.totals[0],
            share * new / self.totals[1],
        ]
    }
}
