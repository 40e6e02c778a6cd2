//! Each learner's way through its evidence.

use super::gauge::{Gauge, Point};
use super::{Contrast, Ending, Entry, Evidence, School};
use crate::experiment::gold::{
    GuesserKind, Identification, IdentificationError, Mdl, Presentation,
};
use crate::gold::{Guesser, Verdict};
use crate::language::sets::SentenceSet;
use crate::language::{Model, Predictor};
use crate::learn::{LearnError, Learner, LearnerKind, Settings};
use crate::query::regular::{self, Method, Teacher};
use crate::query::{Manner, Teaching};

/// Errors are measured each time the evidence has grown by this factor. A learner that has
/// probabilities is dearer to measure.
const GROWTH_FOR_SETS: f64 = 1.4;
const GROWTH_FOR_MODELS: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) enum Trial {
    /// `mdl`, with `mixture` and `ngram` hearing the same text.
    Probabilistic,
    Guesser(GuesserKind),
    Queries,
}

impl Trial {
    pub const ALL: [Trial; 8] = [
        Trial::Probabilistic,
        Trial::Guesser(GuesserKind::Enumeration),
        Trial::Guesser(GuesserKind::Memorizer),
        Trial::Guesser(GuesserKind::Testable),
        Trial::Guesser(GuesserKind::Reversible),
        Trial::Guesser(GuesserKind::Substitutable),
        Trial::Guesser(GuesserKind::Rpni),
        Trial::Queries,
    ];

    pub fn run(
        self,
        contrast: &Contrast,
        evidence: Evidence,
        gauge: &Gauge,
    ) -> Result<Vec<Entry>, IdentificationError> {
        let entry = |learner: String, school, (curve, ending)| Entry {
            learner,
            school,
            evidence,
            curve,
            ending,
        };
        Ok(match self {
            Trial::Probabilistic => {
                let courses = predict(&contrast.plan(GuesserKind::Mdl, evidence), gauge)?;
                let named = PREDICTORS.iter().map(LearnerKind::to_string).zip(courses);
                named
                    .map(|(name, course)| entry(name, School::Probabilistic, course))
                    .collect()
            }
            Trial::Guesser(kind) => {
                let school = if kind == GuesserKind::Rpni {
                    School::Informed
                } else {
                    School::Gold
                };
                vec![entry(
                    kind.to_string(),
                    school,
                    guess(&contrast.plan(kind, evidence), gauge)?,
                )]
            }
            Trial::Queries => {
                let course = ask(contrast.base.settings.seed, evidence, gauge);
                vec![entry("query".to_owned(), School::Informed, course)]
            }
        })
    }
}

impl Contrast {
    pub(super) fn plan(&self, learner: GuesserKind, evidence: Evidence) -> Identification {
        let presentation = match (evidence, learner) {
            (Evidence::Rigged, _) => Presentation::Rigged,
            (Evidence::Typical, GuesserKind::Rpni) => Presentation::Informant,
            (Evidence::Typical, _) => Presentation::Random,
        };
        Identification {
            learner,
            k: learner.default_k(),
            presentation,
            ..self.base.clone()
        }
    }
}

type Course = (Vec<Point>, Ending);

fn excused(reason: &str) -> Course {
    (Vec::new(), Ending::Excused(reason.to_owned()))
}

/// The course of a learner whose text ended before its first sentence.
fn without_evidence(verdict: &Verdict) -> Option<Course> {
    let dear = "even the shortest sentence is too dear to find";
    (verdict.sentences == 0).then(|| excused(verdict.gave_up.as_deref().unwrap_or(dear)))
}

fn is_due(curve: &[Point], evidence: usize, growth: f64) -> bool {
    curve
        .last()
        .is_none_or(|last| evidence as f64 >= growth * last.evidence as f64)
}

/// Adds a point, in place of one for the same evidence.
fn extend(curve: &mut Vec<Point>, point: Point) {
    curve.pop_if(|last| last.evidence == point.evidence);
    curve.push(point);
}

fn guess(plan: &Identification, gauge: &Gauge) -> Result<Course, IdentificationError> {
    match (plan.learner, &plan.presentation) {
        (GuesserKind::Enumeration, _) if plan.family.is_empty() => {
            return Ok(excused(
                "it needs a list of languages to try; give each with --hypothesis",
            ));
        }
        (GuesserKind::Rpni, Presentation::Rigged) => {
            return Ok(excused(
                "it needs ungrammatical examples, and a text has none",
            ));
        }
        _ => {}
    }
    let (mut learner, mut session) = (plan.guesser()?, plan.session()?);
    let mut curve: Vec<Point> = Vec::new();
    let mut is_measured = false;
    let measure = |curve: &mut Vec<Point>, evidence, is_measured, learner: &dyn Guesser| {
        let same = curve
            .last()
            .filter(|_| is_measured)
            .map(|&last| Point { evidence, ..last });
        extend(
            curve,
            same.unwrap_or_else(|| gauge.of_set(evidence, &learner.guess())),
        );
    };
    while session.step(&mut *learner)?.is_some() {
        is_measured &= !session.has_new_guess();
        if is_due(&curve, session.sentences(), GROWTH_FOR_SETS) {
            measure(&mut curve, session.sentences(), is_measured, &*learner);
            is_measured = true;
        }
    }
    let verdict = session.verdict(&mut *learner);
    if let Some(course) = without_evidence(&verdict) {
        return Ok(course);
    }
    measure(&mut curve, verdict.sentences, is_measured, &*learner);
    Ok((curve, Ending::Guessed(Box::new(verdict))))
}

const PREDICTORS: [LearnerKind; 3] = [LearnerKind::Ngram, LearnerKind::Mixture, LearnerKind::Mdl];

/// The courses of [`PREDICTORS`].
fn predict(plan: &Identification, gauge: &Gauge) -> Result<[Course; 3], IdentificationError> {
    let vocabulary = plan.source.vocabulary();
    let baseline = Settings {
        kind: LearnerKind::Ngram,
        ..Settings::default()
    };
    let mut ngram = Learner::new(vocabulary, &baseline)?;
    let mut mdl = Mdl::new(vocabulary, &plan.settings)?;
    let everything = gauge.census(&SentenceSet::everything(vocabulary));
    let measure = |evidence, ngram: &Learner, mdl: &mut Mdl| -> Result<_, LearnError> {
        let guessed = gauge.census(&mdl.guess());
        Ok([
            gauge.of_model(evidence, &everything, ngram),
            mdl.seen_as(LearnerKind::Mixture, |it| {
                gauge.of_model(evidence, &everything, it)
            })?,
            mdl.seen_as(LearnerKind::Mdl, |it| {
                gauge.of_model(evidence, &guessed, it)
            })?,
        ])
    };
    let mut curves = [const { Vec::new() }; 3];
    let extend_all = |curves: &mut [Vec<Point>; 3], points: [Point; 3]| {
        curves
            .iter_mut()
            .zip(points)
            .for_each(|(curve, point)| extend(curve, point));
    };
    let mut session = plan.session()?;
    while let Some(example) = session.step(&mut mdl)? {
        ngram.observe_sentence(&example.sentence);
        if is_due(&curves[0], session.sentences(), GROWTH_FOR_MODELS) {
            extend_all(&mut curves, measure(session.sentences(), &ngram, &mut mdl)?);
        }
    }
    let verdict = session.verdict(&mut mdl);
    if let Some(course) = without_evidence(&verdict) {
        return Ok(PREDICTORS.map(|_| course.clone()));
    }
    extend_all(&mut curves, measure(verdict.sentences, &ngram, &mut mdl)?);
    let [of_ngram, of_mixture, of_mdl] = curves;
    Ok([
        (of_ngram, Ending::Predicted),
        (of_mixture, Ending::Predicted),
        (of_mdl, Ending::Guessed(Box::new(verdict))),
    ])
}

/// A teacher cannot rig a text, but it can choose its counterexamples to help the least.
fn ask(seed: u64, evidence: Evidence, gauge: &Gauge) -> Course {
    let target = gauge.target();
    let max_length = target.acceptor().is_none().then(|| gauge.length());
    let Some(acceptor) = target.acceptor().or(gauge.short_target().acceptor()) else {
        return excused(
            "it learns automata, and even this language's short sentences need a huge one",
        );
    };
    if max_length.is_some() && !gauge.counts_a_sentence() {
        return excused(&format!(
            "it learns automata, and this language has no sentence within the {} words counted",
            gauge.length()
        ));
    }
    let teaching = Teaching {
        manner: match evidence {
            Evidence::Typical => Manner::Shortest,
            Evidence::Rigged => Manner::Adversarial,
        },
        seed,
        ..Teaching::default()
    };
    let mut teacher = Teacher::new(acceptor, teaching);
    let mut curve = Vec::new();
    let learned = regular::learn(Method::default(), &mut teacher, |hypothesis, counts| {
        if is_due(&curve, counts.total(), GROWTH_FOR_SETS) {
            let guess = SentenceSet::from(&hypothesis.to_dfa(target.vocabulary()));
            curve.push(gauge.of_set(counts.total(), &guess));
        }
    });
    let counts = teacher.record().counts;
    let Ok(learned) = learned else {
        let reason = format!(
            "it reached its limit of work after {} queries",
            counts.total()
        );
        return (curve, Ending::Excused(reason));
    };
    extend(&mut curve, gauge.of_set(counts.total(), &(&learned).into()));
    let ending = Ending::Taught {
        counts,
        states: acceptor.states().len(),
        max_length,
    };
    (curve, ending)
}
