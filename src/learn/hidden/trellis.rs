//! The forward-backward algorithm in vector instructions chosen at run time.

use pulp::{Arch, Simd, WithSimd};

use super::counts::OUTSIDE;
use super::network::{BACKGROUND, Network};
use super::vectors::{add_scaled, dot, set_scaled, sum};
use crate::learn::lanes::Aligned;

/// One sentence's vectors over states: one before each label, and one after the last.
#[derive(Default)]
pub struct Trellis {
    /// P(state | the labels before).
    pub forward: Aligned,
    /// P(the labels after | state) / P(the labels after | the labels before).
    pub backward: Aligned,
    /// 1 / P(label | the labels before), for each label.
    pub scales: Vec<f32>,
}

impl Trellis {
    /// Fills the trellis, and adds `times` the derivative of the sentence's log probability with
    /// respect to each weight to `gradient`.
    pub fn fill(&mut self, network: &Network, labels: &[u32], times: f32, gradient: &mut [f32]) {
        let length = (labels.len() + 1) * network.width;
        if self.forward.len() < length {
            self.forward = Aligned::zeros(2 * length);
            self.backward = Aligned::zeros(2 * length);
        }
        self.scales.resize(labels.len(), 0.0);
        Arch::new().dispatch(Pass {
            trellis: self,
            network,
            labels,
            times,
            gradient,
        });
    }
}

struct Pass<'a> {
    trellis: &'a mut Trellis,
    network: &'a Network,
    labels: &'a [u32],
    times: f32,
    gradient: &'a mut [f32],
}

impl WithSimd for Pass<'_> {
    type Output = ();

    /// A constant width lets the compiler keep a whole vector over states in registers.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        match self.network.width {
            16 => self.run::<16>(simd),
            32 => self.run::<32>(simd),
            48 => self.run::<48>(simd),
            64 => self.run::<64>(simd),
            80 => self.run::<80>(simd),
            96 => self.run::<96>(simd),
            128 => self.run::<128>(simd),
            _ => self.run::<192>(simd),
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn run<const WIDTH: usize>(mut self, simd: impl Simd) {
        self.forward::<WIDTH>(simd);
        self.backward::<WIDTH>(simd);
    }

    #[inline(always)]
    fn forward<const WIDTH: usize>(&mut self, simd: impl Simd) {
        let network = self.network;
        let (weights, usual) = (
            network.weights.as_chunks::<WIDTH>().0,
            network.usual.as_chunks::<WIDTH>().0,
        );
        let forward = self.trellis.forward.as_chunks_mut::<WIDTH>().0;
        forward[0] = [0.0; WIDTH];
        forward[0][OUTSIDE] = 1.0;
        for (place, &label) in self.labels.iter().enumerate() {
            let rows = network.rows_of(label as usize);
            let mut next = [0.0; WIDTH];
            set_scaled(simd, &mut next, BACKGROUND, &usual[label as usize]);
            for (&(_, state), row) in network.rows[rows.clone()].iter().zip(&weights[rows]) {
                add_scaled(simd, &mut next, forward[place][state], row);
            }
            let scale = 1.0 / sum(simd, &next);
            self.trellis.scales[place] = scale;
            set_scaled(simd, &mut forward[place + 1], scale, &next);
        }
    }

    #[inline(always)]
    fn backward<const WIDTH: usize>(&mut self, simd: impl Simd) {
        let network = self.network;
        let (weights, usual) = (
            network.weights.as_chunks::<WIDTH>().0,
            network.usual.as_chunks::<WIDTH>().0,
        );
        let gradient = self.gradient.as_chunks_mut::<WIDTH>().0;
        let forward = self.trellis.forward.as_chunks::<WIDTH>().0;
        let backward = self.trellis.backward.as_chunks_mut::<WIDTH>().0;
        backward[self.labels.len()] = [1.0; WIDTH];
        for (place, &label) in self.labels.iter().enumerate().rev() {
            let rows = network.rows_of(label as usize);
            let mut after = [0.0; WIDTH];
            set_scaled(
                simd,
                &mut after,
                self.trellis.scales[place],
                &backward[place + 1],
            );
            let before = &mut backward[place];
            let background = BACKGROUND * dot(simd, &usual[label as usize], &after);
            *before = [background; WIDTH];
            let rows = network.rows[rows.clone()]
                .iter()
                .zip(&weights[rows.clone()])
                .zip(&mut gradient[rows]);
            for ((&(_, state), row), gradient) in rows {
                before[state] = background + dot(simd, row, &after);
                add_scaled(simd, gradient, self.times * forward[place][state], &after);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::counts::{Arc, BEGIN, Counts, END};
    use super::super::network::Estimator;
    use super::*;
    use crate::language::Structure;
    use crate::random::stream;
    use crate::text::{Vocabulary, Word};

    const LABELS: [u32; 6] = [BEGIN as u32, 2, 3, 3, 2, END as u32];

    /// Every arc over two words, with random counts.
    fn dense_counts(states: usize) -> Counts {
        let mut random = stream(1, "trellis", 0);
        let mut arcs = Vec::new();
        let mut add = |label, from, to| {
            arcs.push(Arc {
                label,
                from,
                to,
                count: random.random_range(1.0..50.0),
            })
        };
        for state in 1..states {
            add(BEGIN, OUTSIDE, state);
            add(END, state, OUTSIDE);
            (1..states).for_each(|to| (2..4).for_each(|label| add(label, state, to)));
        }
        Counts {
            arcs,
            tied: vec![false; states],
        }
    }

    #[test]
    fn vector_and_scalar_passes_agree_exactly_and_match_the_plain_automaton() {
        for states in [3, 17, 70] {
            let counts = dense_counts(states);
            let network = Network::new(
                &counts,
                4,
                Estimator {
                    smoothing: 0.0,
                    shrinkage: 0.0,
                },
            );
            let mut trellis = Trellis::default();
            let [mut vector, mut scalar] = [(); 2].map(|()| vec![0.0; network.weights.len()]);
            trellis.fill(&network, &LABELS, 2.0, &mut vector);
            let pass = Pass {
                trellis: &mut trellis,
                network: &network,
                labels: &LABELS,
                times: 2.0,
                gradient: &mut scalar,
            };
            pass.with_simd(pulp::Scalar);
            assert_eq!(vector, scalar);

            let automaton = counts.automaton(&Vocabulary::new(["a", "b"])).unwrap();
            let expected = automaton.expectation(&[(&[1, 2, 2, 1].map(Word::new), 2.0)]);
            let uses = vector
                .iter()
                .zip(&*network.weights)
                .map(|(slope, weight)| f64::from(slope * weight));
            let sorted = |mut uses: Vec<f64>| {
                uses.retain(|&uses| uses > 0.0);
                uses.sort_by(f64::total_cmp);
                uses
            };
            let (found, expected) = (sorted(uses.collect()), sorted(expected.counts));
            assert_eq!(found.len(), expected.len());
            for (found, expected) in found.into_iter().zip(expected) {
                approx::assert_relative_eq!(found, expected, max_relative = 1e-3);
            }
        }
    }
}
