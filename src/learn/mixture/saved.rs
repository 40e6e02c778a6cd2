//! The stored form of a learner: one JSON object, from which learning resumes exactly.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Learner;
use super::pool::Pool;
use super::searches::SavedSearches;
use super::truth::Truth;
use crate::language::{Model, Source};
use crate::learn::{LearnError, LearnerKind, Parts, Settings};
use crate::text::{Vocabulary, Word};

const FORMAT: &str = "idealect learner";
/// Version 1 differs only in lacking the family `transformations`, which then starts afresh.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    format: Cow<'a, str>,
    version: u64,
    settings: Settings,
    vocabulary: Vocabulary,
    /// The loss of each view; `None` is infinite.
    loss_bits: Vec<Option<f64>>,
    pool: Cow<'a, Pool>,
    unconcluded: Cow<'a, Option<Pool>>,
    truth: Cow<'a, Option<Truth>>,
    given: Cow<'a, [Source]>,
    online: Vec<Value>,
    searches: SavedSearches,
    heard: Cow<'a, [Word]>,
}

#[derive(Deserialize)]
struct Header {
    version: u64,
}

impl Learner {
    /// Whether a file that begins so is a saved learner, whole or not, rather than a grammar.
    pub fn is_saved(bytes: &[u8]) -> bool {
        let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(64)]);
        opening
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
    }

    /// Whether JSON that might be something else says that it is a saved learner.
    pub fn is_marked_in(json: &str) -> bool {
        json.contains(&format!("\"{FORMAT}\""))
    }

    /// Writes everything that it knows, the text heard included.
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_mid_sentence() {
            return Err(io::Error::other(LearnError::MidSentence));
        }
        // An ideal learner saved as `mixture` or `mdl` must not carry the source with it.
        let knows_source = self.settings.kind == LearnerKind::Ideal;
        let saved = Saved {
            format: FORMAT.into(),
            version: VERSION,
            settings: self.settings.clone(),
            vocabulary: self.vocabulary.clone(),
            loss_bits: self.views.iter().map(|view| Some(view.loss_bits)).collect(),
            pool: Cow::Borrowed(&self.pool),
            unconcluded: Cow::Borrowed(&self.unconcluded),
            truth: Cow::Borrowed(if knows_source { &self.truth } else { &None }),
            given: Cow::Borrowed(&self.given),
            online: self.online.iter().map(|model| model.save()).collect(),
            searches: self.searches.save(),
            heard: Cow::Borrowed(&self.heard),
        };
        let mut out = io::BufWriter::new(out);
        serde_json::to_writer(&mut out, &saved)?;
        out.write_all(b"\n")?;
        out.flush()
    }

    /// Reads what [`Learner::save`] wrote.
    pub fn load(bytes: &[u8]) -> Result<Learner, LearnError> {
        Learner::load_with(bytes, Parts::new)
    }

    /// The same for a learner made by [`Learner::from_parts`]; `parts` makes them anew.
    pub fn load_with(
        bytes: &[u8],
        parts: impl FnOnce(&Vocabulary, &Settings) -> Result<Parts, LearnError>,
    ) -> Result<Learner, LearnError> {
        let saved = parse(bytes)?;
        let mut learner = if saved.settings.kind == LearnerKind::Given {
            Learner::given(&saved.given)?
        } else {
            let mut parts = parts(&saved.vocabulary, &saved.settings)?;
            // An online model that is newer than the file has not heard its text.
            parts.online.retain(|model| {
                saved
                    .pool
                    .online
                    .iter()
                    .any(|account| account.name == model.name())
            });
            if parts.online.is_empty() {
                return Err(damaged("it holds no known model"));
            }
            Learner::searching(
                &saved.vocabulary,
                &saved.settings,
                parts,
                saved.truth.clone().into_owned(),
            )?
        };
        saved.check(&learner)?;
        for (model, state) in learner.online.iter_mut().zip(saved.online) {
            model.restore(state, &saved.heard)?;
        }
        learner.searches.restore(saved.searches, &saved.heard)?;
        for (view, loss_bits) in learner.views.iter_mut().zip(saved.loss_bits) {
            view.loss_bits = loss_bits.unwrap_or(f64::INFINITY);
        }
        learner.pool = saved.pool.into_owned();
        learner.unconcluded = saved.unconcluded.into_owned();
        learner.heard = saved.heard.into_owned();
        learner.open_sentence();
        Ok(learner)
    }
}

fn parse(bytes: &[u8]) -> Result<Saved<'static>, LearnError> {
    let saved = serde_json::from_slice::<Saved>(bytes);
    // A newer file need not parse, and its version explains more than the parser can.
    let version = match &saved {
        Ok(saved) => saved.version,
        Err(_) => serde_json::from_slice::<Header>(bytes).map_or(VERSION, |header| header.version),
    };
    if version > VERSION {
        return Err(LearnError::Newer {
            found: version,
            known: VERSION,
        });
    }
    Ok(saved?)
}

impl Saved<'_> {
    /// Checks whatever could otherwise put an index out of range in `learner`.
    fn check(&self, learner: &Learner) -> Result<(), LearnError> {
        let size = self.vocabulary.size();
        if self.heard.iter().any(|word| word.index() >= size)
            || self.heard.last().is_some_and(|&word| word != Word::END)
        {
            return Err(damaged("its text does not fit its vocabulary"));
        }
        let pools = || [&*self.pool].into_iter().chain(self.unconcluded.as_ref());
        let seated = pools()
            .flat_map(|pool| &pool.seats)
            .map(|seat| &seat.fitted);
        let mut fitted = seated.chain(self.truth.iter().filter_map(Truth::fitted));
        let sound = self.format == FORMAT
            && learner.vocabulary == self.vocabulary
            && learner
                .views
                .iter()
                .any(|view| view.kind == self.settings.kind)
            && self.online.len() == learner.online.len()
            && pools().all(|pool| pool.online.len() == learner.online.len())
            && fitted.all(|fitted| {
                fitted.is_sound(size) && *fitted.structure().vocabulary() == self.vocabulary
            });
        if sound {
            Ok(())
        } else {
            Err(damaged("its parts do not fit together"))
        }
    }
}

fn damaged(reason: &str) -> LearnError {
    LearnError::Damaged(reason.to_owned())
}
