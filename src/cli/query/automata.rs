//! `query` on a language of finite or of infinite words.

use anyhow::{Context, bail, ensure};

use super::{Args, Learner, refuse};
use crate::cli::input::DEFAULT_MAX_LENGTH;
use crate::cli::{Console, WrongCall};
use crate::language::sets::SentenceSet;
use crate::language::{Dfa, OmegaAutomaton, Source};
use crate::query::omega::{self, ColouredAutomaton, Reading};
use crate::query::regular::{self, Machine, Method, Target, TargetError};
use crate::query::small::{self, Shape, Vote};
use crate::query::{LengthStudy, Teaching};
use crate::report::exact::{
    Learned, LessonReport, MAX_DRAWN_STATES, draw_dfa, draw_fdfa, length_plot,
};
use crate::{files, format};

const MORE_WORK: &str = "the lesson was not finished; raise --budget, or use a smaller target or shorter counterexamples";

impl Learner {
    fn vote(self) -> Option<Vote> {
        match self {
            Learner::Certificate => Some(Vote::Littlestone),
            Learner::Halving => Some(Vote::Halving),
            _ => None,
        }
    }
}

impl Args {
    pub(super) fn learn_language(
        &self,
        language: &Source,
        max_length: Option<usize>,
        teaching: Teaching,
        console: &Console,
    ) -> anyhow::Result<LessonReport> {
        refuse(
            &[
                ("--concept", self.concept.is_some()),
                ("--translation", self.translation),
            ],
            "a language of finite words",
        )?;
        let learner = self.learner.unwrap_or(Learner::Guessing);
        let target = target(language, max_length, console)?;
        let machine = Machine::minimal(target.dfa());
        let (states, letters) = (machine.states().len(), machine.letters().len());
        let learned = Learned::Dfa {
            states,
            letters,
            max_length: target.max_length(),
        };
        let shape = || match self.states[..] {
            [_, _, ..] => bail!(WrongCall(
                "a DFA has one number of states, as in --states 3".into()
            )),
            _ => self.shape(letters, &[states]),
        };
        let mut teacher = regular::Teacher::new(target.dfa(), teaching);
        let (dfa, mut report) = if let Some(vote) = learner.vote() {
            let found = small::learn(shape()?, vote, teaching.budget, &mut teacher)?;
            let report = with_theorem(self.report(learner, learned, teacher.record()), &found);
            (
                found.family.progress[0].to_dfa(teacher.vocabulary()),
                report,
            )
        } else {
            refuse(
                &[("--states", !self.states.is_empty() && self.plot.is_none())],
                "this learner",
            )?;
            let method = method(learner)?;
            let dfa = regular::learn(method, &mut teacher, |_, _| ()).context(MORE_WORK)?;
            let equivalence_bound = Some(method.equivalence_bound(states, letters).into());
            (
                dfa,
                LessonReport {
                    equivalence_bound,
                    ..self.report(learner, learned, teacher.record())
                },
            )
        };
        if let Some(path) = &self.plot {
            let study = LengthStudy::run(
                &dfa,
                shape()?,
                learner.vote().unwrap_or(Vote::Halving),
                teaching,
            );
            let study = report
                .study
                .insert(study.context("--plot runs Theorem 2.24")?);
            files::write(path, length_plot(study).svg())?;
        }
        self.write(
            &dfa,
            states,
            || draw_dfa(&Machine::minimal(&dfa), dfa.vocabulary()),
            console,
        )?;
        Ok(report)
    }

    pub(super) fn learn_omega(
        &self,
        automaton: OmegaAutomaton,
        teaching: Teaching,
        console: &Console,
    ) -> anyhow::Result<LessonReport> {
        let learner = self.learner.unwrap_or(Learner::Guessing);
        let has_idle_states = !self.states.is_empty() && learner.vote().is_none();
        let unused = [
            ("--concept", self.concept.is_some()),
            ("--plot", self.plot.is_some()),
            ("--states", has_idle_states),
        ];
        refuse(&unused, "this learner on a language of infinite words")?;
        let target =
            ColouredAutomaton::new(automaton).context("this automaton cannot be taught")?;
        let reading = learner
            .vote()
            .map_or(Reading::Normalized, |_| Reading::Exact);
        let mut teacher = omega::Teacher::new(&target, reading, teaching);
        let vocabulary = teacher.vocabulary();
        let (family, found) = match (learner, learner.vote()) {
            (Learner::Guessing, _) => (omega::learn(&mut teacher).context(MORE_WORK)?, None),
            (_, Some(vote)) => {
                let found = small::learn(
                    self.family_shape(&target, teaching)?,
                    vote,
                    teaching.budget,
                    &mut teacher,
                )?;
                (found.family.clone(), Some(found))
            }
            _ => return Err(learner.unfit("infinite words", "guessing, certificate or halving")),
        };
        let translation = target.to_fdfa();
        let learned = Learned::Fdfa {
            states: family.total_states(),
            letters: vocabulary.words().len(),
            leading_states: family.size().0,
            progress_states: family
                .progress
                .iter()
                .map(|machine| machine.states().len())
                .collect(),
            reading,
            translation_size: translation.as_ref().ok().map(|family| family.size()),
            translation_bound: target.size_bound(),
        };
        let written = if self.translation {
            translation.context("this automaton cannot be translated")?
        } else {
            family
        };
        let (leading, progress) = written.size();
        self.write(
            &written.to_dfa(vocabulary),
            leading.max(progress),
            || draw_fdfa(&written, vocabulary),
            console,
        )?;
        Ok(found.iter().fold(
            self.report(learner, learned, teacher.record()),
            with_theorem,
        ))
    }

    /// The least class with the target is found in a lesson of its own, whose queries do not count.
    fn family_shape(
        &self,
        target: &ColouredAutomaton,
        teaching: Teaching,
    ) -> anyhow::Result<Shape> {
        if ![0, 2].contains(&self.states.len()) {
            bail!(WrongCall(
                "an FDFA has two numbers of states, as in --states 2,3".into()
            ));
        }
        let teaching = Teaching {
            budget: teaching.budget,
            ..Teaching::default()
        };
        let least = omega::learn(&mut omega::Teacher::new(target, Reading::Exact, teaching));
        let (leading, progress) = least
            .context("this target is too large for Theorem 2.24; use the default learner")?
            .size();
        self.shape(
            target.automaton().vocabulary().words().len(),
            &[leading, progress],
        )
    }

    /// The class that `--states` names, which must hold a target that needs these sizes.
    fn shape(&self, letters: usize, needed: &[usize]) -> anyhow::Result<Shape> {
        let given: Vec<usize> = self.states.iter().map(|&states| states.into()).collect();
        let sizes = if given.is_empty() { needed } else { &given };
        let spelled = Vec::from_iter(needed.iter().map(usize::to_string)).join(",");
        ensure!(
            sizes
                .iter()
                .zip(needed)
                .all(|(size, needed)| size >= needed),
            "the target is outside that class; it needs --states {spelled}"
        );
        Ok(match *sizes {
            [leading, progress] => Shape {
                letters,
                leading,
                progress,
            },
            _ => Shape::dfa(letters, sizes[0]),
        })
    }

    fn write(
        &self,
        dfa: &Dfa,
        states: usize,
        draw: impl FnOnce() -> String,
        console: &Console,
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.out {
            files::write(path, format::write_dfa_dot(dfa))?;
        }
        if let Some(path) = &self.svg {
            if states > MAX_DRAWN_STATES {
                console.warn(format_args!(
                    "only the first {MAX_DRAWN_STATES} states are drawn; --out writes them all"
                ));
            }
            files::write(path, draw())?;
        }
        Ok(())
    }
}

fn target(
    language: &Source,
    max_length: Option<usize>,
    console: &Console,
) -> anyhow::Result<Target> {
    let sentences = SentenceSet::from(language);
    let mut target = match max_length {
        Some(length) => Target::up_to(sentences.clone(), length),
        None => Target::new(sentences.clone(), DEFAULT_MAX_LENGTH),
    };
    // The default gives way, and the warning says to what.
    while let (None, Err(TargetError::TooVaried(length @ 2..))) = (max_length, &target) {
        target = Target::up_to(sentences.clone(), 2 * length / 3);
    }
    let target = target.context("this language cannot be taught")?;
    if let (None, Some(length)) = (max_length, target.max_length()) {
        console.warn(format_args!("this language is not regular by its form, or needs too many states, so only its sentences of up to {length} words are learned; --max-length changes that"));
    }
    Ok(target)
}

fn method(learner: Learner) -> anyhow::Result<Method> {
    match learner {
        Learner::Guessing => Ok(Method::Guessing),
        Learner::Sifting => Ok(Method::Sifting),
        Learner::Lstar => Ok(Method::LStar),
        _ => Err(learner.unfit(
            "one language",
            "guessing, sifting, lstar, certificate or halving, or give a class such as dfa:2",
        )),
    }
}

fn with_theorem(report: LessonReport, found: &small::Learned) -> LessonReport {
    LessonReport {
        class: Some(found.shape),
        class_size: Some(found.class_size),
        equivalence_bound: Some((found.equivalence_bound(), "⌊log₂ N⌋ + 1").into()),
        bound: Some((found.bound(), "c ⌊log₂ N⌋ + 1").into()),
        ..report
    }
}
