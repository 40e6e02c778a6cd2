//! A structured hypothesis, held twice: strict, and with an escape.

use serde::{Deserialize, Serialize};

use crate::language::{Expectation, Structure};
use crate::learn::fitted::{Fitted, by_choice};
use crate::learn::noise::Noise;
use crate::learn::strain::{Endurance, expectation};
use crate::learn::{HeardSentence, Proposal, description_bits};
use crate::math;
use crate::text::Word;

/// One bit says that a hypothesis is structured, and one which of its two copies it is.
pub const SEAT_BITS: f64 = 2.0;
/// The Beta prior on explaining a sentence and on escaping. With ½ for both, the lenient copy
/// would fall so far behind the strict one that a first surprise cost 1.5 log₂ n bits.
const OUTCOME_PRIOR: [f64; 2] = [0.5, 0.125];

#[derive(Clone, Serialize, Deserialize)]
pub struct Seat {
    pub family: String,
    pub fitted: Fitted,
    pub signature: Signature,
    /// L(h) − log₂ P_h(finished sentences) of the strict copy, infinite once it has been refuted.
    #[serde(deserialize_with = "math::unbounded")]
    pub strict_bits: f64,
    /// The same for the copy that escapes.
    pub lenient_bits: f64,
    /// How many sentences it explained, and how many escaped.
    pub outcomes: [f64; 2],
}

/// Equal for any two spellings of one structure, so that none is held twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub description_bits: f64,
    options: usize,
    noise: Noise,
}

impl Signature {
    pub fn of(
        Proposal {
            language, noise, ..
        }: &Proposal,
    ) -> Signature {
        let noise = *noise;
        Signature {
            description_bits: description_bits(language) + noise.description_bits(),
            options: language.choices().iter().sum(),
            noise,
        }
    }
}

impl PartialEq for Signature {
    fn eq(&self, other: &Signature) -> bool {
        (self.options, self.noise) == (other.options, other.noise)
            && (self.description_bits - other.description_bits).abs() < 1e-7
    }
}

impl Seat {
    /// Charges a newcomer for the text so far with a variational bound on its Bayesian code.
    ///
    /// With q the posterior over derivations under the proposed weights, the bound is the Dirichlet
    /// code of the expected counts less the entropy of q. It is exact where nothing is hidden.
    /// Sentences that it cannot derive are then coded through its noise, or by the escape.
    pub fn charge(family: &str, proposal: &Proposal, heard: &[HeardSentence]) -> Seat {
        let (language, signature) = (&proposal.language, Signature::of(proposal));
        let Expectation { counts, bits } = expectation(language, heard);
        let taken = counts
            .iter()
            .zip(language.weights())
            .filter(|&(&count, weight)| count > 0.0 && weight > 0.0);
        let proposed_bits: f64 = taken
            .map(|(count, weight)| count * math::bits(weight))
            .sum();
        let learned_bits: f64 = by_choice(language, &counts).map(math::dirichlet_bits).sum();
        let words = heard
            .iter()
            .map(|sentence| sentence.count as usize * (sentence.words.len() + 1))
            .sum();
        let choices = counts.iter().sum();
        let fitted = Fitted::new(language, signature.noise, counts, words);

        let mut total = SEAT_BITS + signature.description_bits + learned_bits - proposed_bits;
        let noisy_reader = (fitted.noise() > 0.0).then(|| fitted.frozen());
        let mut endurance = Endurance::new(language);
        let (mut outcomes, mut clean_words) = ([0.0; 2], 0.0);
        for (sentence, bits) in heard.iter().zip(bits) {
            if bits.is_finite() {
                clean_words += sentence.count * sentence.words.len() as f64;
            }
            let bits = match &noisy_reader {
                Some(reader) if bits.is_infinite() => endurance.bits(reader.fork(), sentence.words),
                _ => bits,
            };
            outcomes[usize::from(bits.is_infinite())] += sentence.count;
            total += if bits.is_finite() {
                sentence.count * bits
            } else {
                sentence.escape_bits
            };
        }
        total += signature.noise.quiet_bits(language, clean_words, choices);
        Seat {
            family: family.to_owned(),
            fitted,
            signature,
            strict_bits: if outcomes[1] == 0.0 {
                total
            } else {
                f64::INFINITY
            },
            lenient_bits: total + outcome_bits(outcomes),
            outcomes,
        }
    }

    /// For a newcomer that is an automaton, the same hypothesis with slips.
    pub fn slipping(&self) -> Option<Seat> {
        let (fitted, steady_bits) = self.fitted.slipping()?;
        let noise = Noise::Slips;
        let further_bits = noise.description_bits() + steady_bits;
        Some(Seat {
            family: self.family.clone(),
            fitted,
            signature: Signature {
                description_bits: self.signature.description_bits + noise.description_bits(),
                noise,
                ..self.signature
            },
            strict_bits: self.strict_bits + further_bits,
            lenient_bits: self.lenient_bits + further_bits,
            outcomes: self.outcomes,
        })
    }

    /// The code length of the better copy.
    pub fn total_bits(&self) -> f64 {
        self.strict_bits.min(self.lenient_bits)
    }

    /// About how many sentences the better copy has left to the escape.
    pub fn escaped_sentences(&self) -> f64 {
        if self.strict_bits <= self.lenient_bits {
            0.0
        } else {
            self.outcomes[1]
        }
    }

    /// Whether it leaves most sentences to the escape. Its code is then little but the context
    /// models', and says nothing for its structure.
    pub fn is_idle(&self) -> bool {
        self.escaped_sentences() > self.outcomes[0]
    }

    /// The bits that the lenient copy pays to explain the next sentence itself, and to escape.
    pub fn choice_bits(&self) -> [f64; 2] {
        let weights = with_prior(self.outcomes);
        weights.map(|weight| math::bits(weight / (weights[0] + weights[1])))
    }

    /// Books a sentence that cost the structure `own_bits` and the online models `escape_bits`.
    /// Returns the probability that it escaped.
    pub fn settle(&mut self, sentence: &[Word], own_bits: f64, escape_bits: f64) -> f64 {
        let [stay, escape] = self.choice_bits();
        let paid = math::bits_of_sum([stay + own_bits, escape + escape_bits].into_iter());
        let explained = math::probability(stay + own_bits - paid);
        self.strict_bits += own_bits;
        self.lenient_bits += paid;
        self.outcomes[0] += explained;
        self.outcomes[1] += 1.0 - explained;
        self.fitted.finish_sentence(
            sentence,
            if self.strict_bits.is_finite() {
                1.0
            } else {
                explained
            },
        );
        1.0 - explained
    }
}

fn with_prior(outcomes: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|outcome| outcomes[outcome] + OUTCOME_PRIOR[outcome])
}

/// The sum of [`Seat::choice_bits`] along any sequence with these outcomes.
fn outcome_bits(outcomes: [f64; 2]) -> f64 {
    let beta_bits = |[stay, escape]: [f64; 2]| {
        math::log2_gamma(stay + escape) - math::log2_gamma(stay) - math::log2_gamma(escape)
    };
    beta_bits(with_prior(outcomes)) - beta_bits(OUTCOME_PRIOR)
}
