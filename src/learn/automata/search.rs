//! One search: the rivals are brought up to date, then kicked and settled while that helps.

use rand::RngExt;

use super::classes::generalize;
use super::descent::Descent;
use super::folding::Folding;
use super::prices::{Gammas, Prices};
use super::tree::{Node, prefix_tree};
use crate::language::{Automaton, Language};
use crate::learn::pacing::is_far_behind;
use crate::learn::{Occasion, Work, description_bits};
use crate::random::Random;

const MOST_RIVALS: usize = 4;
/// A rival further behind the best than this is dropped.
const RIVAL_BITS: f64 = 60.0;
/// A search ends after so many attempts in a row have failed.
const PATIENCE: usize = 16;
const CLOSING_PATIENCE: usize = 400;
/// The share of the allowance that attempts may take when more occasions are to come, and at last.
const ATTEMPT_SHARE: f64 = 0.3;
const CLOSING_SHARE: f64 = 0.9;
/// The largest prefix tree from which a search may start afresh.
const LARGEST_UNFOLDED: usize = 400;

/// An automaton with the real length of its code for the text.
#[derive(Clone)]
pub struct Rival {
    pub automaton: Automaton,
    /// How often the text visits each state.
    pub visits: Vec<f64>,
    pub bits: f64,
}

impl Rival {
    /// The work of finding an automaton's description length.
    pub fn pricing_work(automaton: &Automaton) -> f64 {
        1.2e4 + 900.0 * automaton.transitions().len() as f64
    }
}

struct Search<'a> {
    occasion: &'a Occasion<'a>,
    tree: &'a [Node],
    gammas: &'a Gammas,
    /// Best first.
    rivals: Vec<Rival>,
}

/// The best automata for the text, best first, and whether any beats those `carried` over.
pub fn search(
    occasion: &Occasion,
    carried: &[Automaton],
    work: &mut Work,
    random: &mut Random,
) -> (Vec<Rival>, bool) {
    let tree = prefix_tree(occasion.sentences);
    work.spend(50.0 * tree.len() as f64);
    let gammas = Gammas::new(occasion.words + occasion.vocabulary.size());
    let mut search = Search {
        occasion,
        tree: &tree,
        gammas: &gammas,
        rivals: Vec::new(),
    };
    let one_state = Automaton::numbered(occasion.vocabulary.clone(), 1, Vec::new());
    for automaton in carried.iter().chain(&one_state) {
        search.enter(&search.fold(automaton, 1.0), work);
    }
    let carried_bits = search.rivals[0].bits;
    let mut folding = search.fold(&search.rivals[0].automaton, 1.0);
    let states = folding.used_states();
    Descent {
        folding: &mut folding,
        work,
        random,
    }
    .settle(states, None);
    search.enter(&folding, work);
    let share = if occasion.closing {
        CLOSING_SHARE
    } else {
        ATTEMPT_SHARE
    };
    work.limited(share * work.remaining(), |work| {
        search.persevere(work, random)
    });
    let improved = search.rivals[0].bits < carried_bits - 0.5;
    let mut rivals = search.rivals;
    let general = rivals
        .iter()
        .filter(|rival| !is_far_behind(occasion, rival.bits));
    let general: Vec<Rival> = general
        .filter_map(|rival| generalize(rival, work))
        .collect();
    rivals.extend(general);
    rivals.sort_by(|left, right| left.bits.total_cmp(&right.bits));
    rivals.truncate(MOST_RIVALS + 1);
    (rivals, improved)
}

impl<'a> Search<'a> {
    fn persevere(&mut self, work: &mut Work, random: &mut Random) {
        let mut failures = 0;
        while failures < self.patience() && !work.is_spent() {
            let best = self.rivals[0].bits;
            self.attempt(work, random);
            let gain = best - self.rivals[0].bits;
            let catching_up = !is_far_behind(self.occasion, best - 20.0 * gain);
            failures = if gain > 0.5 && catching_up {
                0
            } else {
                failures + 1
            };
        }
    }

    fn patience(&self) -> usize {
        if is_far_behind(self.occasion, self.rivals[0].bits) {
            2
        } else if self.occasion.closing {
            CLOSING_PATIENCE.min(PATIENCE + 2_000_000 / self.tree.len())
        } else {
            PATIENCE
        }
    }

    /// Kicks a rival, or starts again from the prefix tree, under prices drawn at random.
    fn attempt(&mut self, work: &mut Work, random: &mut Random) {
        let thrift = random.random_range(0.2..1.1);
        if self.tree.len() <= LARGEST_UNFOLDED && random.random_bool(0.08) {
            let mut folding = Folding::unfolded(self.tree, self.prices(1, 0.0));
            for thrift in [0.0, thrift] {
                let states = folding.used_states();
                folding.reprice(self.prices(states.len().min(4), thrift));
                Descent {
                    folding: &mut folding,
                    work,
                    random,
                }
                .settle(states, None);
            }
            return self.enter(&folding, work);
        }
        let [first, second] = [(); 2].map(|()| random.random_range(0..self.rivals.len()));
        let mut folding = self.fold(&self.rivals[first.min(second)].automaton, thrift);
        Descent {
            folding: &mut folding,
            work,
            random,
        }
        .kick();
        self.enter(&folding, work);
    }

    fn prices(&self, states: usize, thrift: f64) -> Prices<'a> {
        Prices::new(
            self.gammas,
            self.occasion.vocabulary.words().len(),
            states,
            thrift,
        )
    }

    fn fold(&self, automaton: &Automaton, thrift: f64) -> Folding<'a> {
        Folding::new(
            self.tree,
            automaton,
            self.prices(automaton.names().len(), thrift),
        )
    }

    /// Prices an automaton with the real code, and keeps it if it is among the best.
    fn enter(&mut self, folding: &Folding, work: &mut Work) {
        let (automaton, visits, text_bits) = folding.automaton(self.occasion.vocabulary);
        let arcs = automaton.transitions().len() as f64;
        work.spend(folding.work + 100.0 * arcs);
        if self.rivals.iter().any(|rival| rival.automaton == automaton) {
            return;
        }
        work.spend(Rival::pricing_work(&automaton));
        let bits = text_bits + description_bits(&Language::Automaton(automaton.clone()));
        let place = self.rivals.partition_point(|rival| rival.bits <= bits);
        self.rivals.insert(
            place,
            Rival {
                automaton,
                visits,
                bits,
            },
        );
        let limit = self.rivals[0].bits + RIVAL_BITS;
        self.rivals.retain(|rival| rival.bits <= limit);
        self.rivals.truncate(MOST_RIVALS);
    }
}
