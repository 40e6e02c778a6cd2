//! Searching again and again, on other samples, for scripts that together give the whole text.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::beam::{self, Breadth};
use super::lessons::{Lesson, Lessons, sample};
use super::matching;
use super::pruning::prunings;
use super::script::Script;
use crate::learn::Work;
use crate::math;
use crate::random::Random;

const SAMPLE: usize = 16;
/// A sample this small may well come from one branch of a union, and hold no stray sentence.
const SMALL_SAMPLE: usize = 5;
/// Scripts are compared on at most this many distinct sentences.
const MOST_LESSONS: usize = 400;
/// What a sentence that no script gives costs beyond the flat rate.
const MISFIT_BITS: f64 = 6.0;
const MOST_OF_THE_TEXT: f64 = 0.7;
/// How many prunings are tried at a time, and the overdraft after which no more are.
const MOST_PRUNINGS: usize = 40;
const PRUNING_WORK: f64 = 2e7;
const RIVALS: usize = 3;
/// Breadth grows with the rounds, up to this many times the first.
const MOST_ZEAL: f64 = 8.0;
/// A text with more letters than this is seldom a script's. Its search ends after this share of
/// the work, unless it has by then come within this multiple of the context models' bits.
const MANY_LETTERS: usize = 10;
const TRIAL_SHARE: f64 = 0.2;
const PROMISING_RELATIVE_BITS: f64 = 1.1;

/// Scripts of which one is chosen for each sentence.
pub struct Union {
    pub scripts: Vec<Script>,
    /// The share of the sentences heard that it gives.
    pub coverage: f64,
    /// Its bits under fixed weights, as a multiple of what the context models paid.
    pub relative_bits: f64,
    /// The work of matching it with a letter of the text, which grows with its ambiguity.
    pub work_per_letter: f64,
}

/// A script that gives some of the text.
struct Branch {
    script: Script,
    code_bits: f64,
    /// By lesson.
    probabilities: Vec<f64>,
    /// What finding those took.
    work: f64,
}

/// Some branches, and their bits with those of the text under fixed weights.
struct Rival {
    branches: Vec<usize>,
    bits: f64,
}

struct Search<'a> {
    text: &'a Lessons,
    lessons: Vec<&'a Lesson>,
    branches: Vec<Branch>,
    /// Best first.
    rivals: Vec<Rival>,
    /// The sentences on which the best script for a sample has failed.
    stumbling_blocks: Vec<&'a Lesson>,
    random: &'a mut Random,
    work: &'a mut Work,
}

/// The best few unions with memory that the work suffices to find, best first.
pub fn search(text: &Lessons, random: &mut Random, work: &mut Work) -> Vec<Union> {
    let all: Vec<_> = text.all.iter().collect();
    let mut lessons: Vec<_> = all.sample(random, MOST_LESSONS).copied().collect();
    lessons.sort_by_key(|lesson| lesson.length());
    let mut search = Search {
        text,
        lessons,
        branches: Vec::new(),
        rivals: Vec::new(),
        stumbling_blocks: Vec::new(),
        random,
        work,
    };
    let after_trial = (1.0 - TRIAL_SHARE) * search.work.remaining();
    let mut round = 0;
    while !search.work.is_spent() && (search.work.remaining() > after_trial || search.has_hope()) {
        search.work.spend(20_000.0);
        search.explore(round);
        round += 1;
    }
    search.prune();
    search
        .rivals
        .iter()
        .map(|rival| search.union(rival))
        .collect()
}

impl<'a> Search<'a> {
    /// One beam search. They take turns at the whole text, either way round, at revising the end of
    /// a good script, and at parts of the text.
    fn explore(&mut self, round: usize) {
        let zeal = (1.0 + round as f64 / 8.0).min(MOST_ZEAL);
        let breadth = Breadth {
            scripts: self.random.random_range(1.5..2.0 + 1.5 * zeal) as usize,
            trials: self.random.random_range(60.0..100.0 + 40.0 * zeal) as usize,
        };
        let mut stem = Script::default();
        let chosen = match round % 8 {
            3 => self.like_sentences(),
            7 => self.leftovers(),
            _ => self.representatives(),
        };
        match (round % 8, self.rivals.choose(self.random)) {
            (2, _) => stem.mirrored = true,
            (5, Some(rival)) => {
                let script = &self.branches[rival.branches[0]].script;
                stem.steps =
                    script.steps[..self.random.random_range(1..=script.steps.len())].to_vec();
                stem.mirrored = script.mirrored;
            }
            _ => {}
        }
        let found = beam::search(&stem, &chosen, self.text, breadth, self.random, self.work);
        for (rank, script) in found.into_iter().enumerate() {
            if let Some(branch) = self.add(script)
                && rank == 0
                && round % 4 != 3
            {
                self.stumbling_blocks
                    .extend(self.misfits(&[branch]).first());
            }
        }
    }

    fn has_hope(&self) -> bool {
        let is_promising = |best: &Rival| self.relative_bits(best) < PROMISING_RELATIVE_BITS;
        self.text.words.len() <= MANY_LETTERS || self.rivals.first().is_some_and(is_promising)
    }

    fn relative_bits(&self, rival: &Rival) -> f64 {
        rival.bits
            / self
                .lessons
                .iter()
                .map(|lesson| lesson.escape_bits)
                .sum::<f64>()
    }

    /// Prunes the scripts of the best rival for as long as that improves it.
    fn prune(&mut self) {
        let mut bits = f64::INFINITY;
        while let Some(best) = self.rivals.first().filter(|best| best.bits < bits) {
            bits = best.bits;
            let scripts = best
                .branches
                .iter()
                .map(|&branch| &self.branches[branch].script);
            let mut pruned: Vec<_> = scripts.flat_map(prunings).collect();
            pruned.truncate(MOST_PRUNINGS);
            for script in pruned {
                self.add(script);
            }
            if self.work.remaining() < -PRUNING_WORK {
                return;
            }
        }
    }

    fn representatives(&mut self) -> Vec<&'a Lesson> {
        let mut chosen = sample(&self.lessons, SAMPLE, self.random);
        if self.random.random_bool(0.7) {
            chosen.splice(
                ..0,
                self.stumbling_blocks
                    .iter()
                    .rev()
                    .take(SMALL_SAMPLE)
                    .copied(),
            );
        }
        chosen
    }

    /// Sentences with the same letters, or the same first one, or else just a few.
    fn like_sentences(&mut self) -> Vec<&'a Lesson> {
        let trait_of: fn(&Lesson) -> u64 = match self.random.random_range(0..3) {
            0 => Lesson::alphabet,
            1 => |lesson| lesson.letters(false).first().map_or(0, |&first| 1 << first),
            _ => |_| 0,
        };
        let wanted = self
            .lessons
            .choose(self.random)
            .map(|lesson| trait_of(lesson));
        let mut like = self.lessons.clone();
        like.retain(|lesson| Some(trait_of(lesson)) == wanted);
        let count = match like.len() < self.lessons.len() {
            true => SAMPLE,
            false => self.random.random_range(3..=SMALL_SAMPLE),
        };
        sample(&like, count, self.random)
    }

    /// Sentences that are left over by the best of the branches that leave many.
    fn leftovers(&mut self) -> Vec<&'a Lesson> {
        let partial =
            (0..self.branches.len()).filter(|&branch| self.coverage(&[branch]) < MOST_OF_THE_TEXT);
        let ranked = partial.map(|branch| (branch, self.bits(&[branch])));
        match ranked.min_by(|first, second| first.1.total_cmp(&second.1)) {
            Some((branch, _)) if self.random.random_bool(0.8) => {
                sample(&self.misfits(&[branch]), SAMPLE, self.random)
            }
            _ => self.like_sentences(),
        }
    }

    /// Keeps a new script as a branch, and tries it alone, with each other and with the best rival.
    fn add(&mut self, script: Script) -> Option<usize> {
        if self.branches.iter().any(|branch| branch.script == script) {
            return None;
        }
        let before = self.work.remaining();
        let probability = |lesson: &&Lesson| {
            matching::probability(&script, lesson.letters(script.mirrored), self.work)
        };
        let branch = Branch {
            probabilities: self
                .lessons
                .iter()
                .map(probability)
                .collect::<Option<_>>()?,
            work: before - self.work.remaining(),
            code_bits: script.bits(self.text.words.len()),
            script,
        };
        let newcomer = self.branches.len();
        let complements = |other: &Branch| {
            let pairs = || branch.probabilities.iter().zip(&other.probabilities);
            pairs().any(|(&own, &others)| own > 0.0 && others == 0.0)
                && pairs().any(|(&own, &others)| own == 0.0 && others > 0.0)
        };
        let partners = (0..newcomer).filter(|&other| complements(&self.branches[other]));
        let mut companies: Vec<_> = partners.map(|other| vec![other]).collect();
        companies.extend(self.rivals.first().map(|best| best.branches.clone()));
        companies.push(Vec::new());
        self.branches.push(branch);
        for mut branches in companies {
            branches.push(newcomer);
            self.offer(branches);
        }
        Some(newcomer)
    }

    fn offer(&mut self, branches: Vec<usize>) {
        self.work.spend(30.0 * self.lessons.len() as f64);
        let bits = self.bits(&branches);
        let is_new = self
            .rivals
            .iter()
            .all(|rival| (rival.bits - bits).abs() > 1e-6);
        if is_new
            && branches
                .iter()
                .any(|&branch| self.branches[branch].script.has_memory())
        {
            let place = self.rivals.partition_point(|rival| rival.bits < bits);
            self.rivals.insert(place, Rival { branches, bits });
            self.rivals.truncate(RIVALS);
        }
    }

    /// Each lesson with its probability when the branches are equally likely.
    fn probabilities(&self, branches: &[usize]) -> impl Iterator<Item = (&'a Lesson, f64)> {
        self.lessons.iter().enumerate().map(|(index, &lesson)| {
            let own = branches
                .iter()
                .map(|&branch| self.branches[branch].probabilities[index]);
            (lesson, own.sum::<f64>() / branches.len() as f64)
        })
    }

    fn bits(&self, branches: &[usize]) -> f64 {
        let letter_bits = self.text.letter_bits();
        let text_bits = self.probabilities(branches).map(|(lesson, probability)| {
            lesson.count
                * match probability {
                    0.0 => MISFIT_BITS + letter_bits * (lesson.length() + 1) as f64,
                    _ => math::bits(probability),
                }
        });
        text_bits
            .chain(
                branches
                    .iter()
                    .map(|&branch| self.branches[branch].code_bits),
            )
            .sum()
    }

    fn misfits(&self, branches: &[usize]) -> Vec<&'a Lesson> {
        let impossible = self
            .probabilities(branches)
            .filter(|&(_, probability)| probability == 0.0);
        impossible.map(|(lesson, _)| lesson).collect()
    }

    fn coverage(&self, branches: &[usize]) -> f64 {
        let heard = |lessons: &[&Lesson]| lessons.iter().map(|lesson| lesson.count).sum::<f64>();
        1.0 - heard(&self.misfits(branches)) / heard(&self.lessons)
    }

    fn union(&self, rival: &Rival) -> Union {
        let branches = || rival.branches.iter().map(|&branch| &self.branches[branch]);
        let letters: usize = self.lessons.iter().map(|lesson| lesson.length() + 1).sum();
        Union {
            scripts: branches().map(|branch| branch.script.clone()).collect(),
            relative_bits: self.relative_bits(rival),
            work_per_letter: branches().map(|branch| branch.work).sum::<f64>() / letters as f64,
            coverage: self.coverage(&rival.branches),
        }
    }
}
