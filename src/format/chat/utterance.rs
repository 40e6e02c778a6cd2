//! The words of one utterance on a main tier of CHAT.

use crate::format::problem::Fault;
use crate::language::MAX_SENTENCE_WORDS;

/// Marks the two ends of a link to a recording.
const BULLET: char = '\u{15}';
/// Marks the two ends of a stuttered segment.
const STUTTER: char = '↫';
/// What transcribers write for speech that they could not, or did not, transcribe.
const UNINTELLIGIBLE: [&str; 5] = ["xxx", "yyy", "www", "xx", "yy"];
/// Codes that say that the speaker took back or repeated the words before them.
const RETRACINGS: [&str; 5] = ["/", "//", "///", "/-", "/?"];
/// Marks of stress and length that Unicode counts as letters.
const LETTERLIKE_MARKS: [char; 3] = ['ˈ', 'ˌ', 'ː'];
const MOST_REPETITIONS: usize = 100;

/// The words said, or nothing if some were unintelligible.
pub fn words(tier: &str, keep_retraces: bool) -> Result<Option<Vec<String>>, Fault<'_>> {
    let mut utterance = Utterance {
        keep_retraces,
        ..Utterance::default()
    };
    let mut rest = tier.trim_start();
    while !rest.is_empty() {
        rest = utterance.take(rest)?.trim_start();
    }
    if let Some(&(opening, _)) = utterance.open_groups.last() {
        return Err(unclosed(opening));
    }
    let unintelligible = |word: &String| {
        UNINTELLIGIBLE
            .iter()
            .any(|mark| word.eq_ignore_ascii_case(mark))
    };
    Ok(Some(utterance.words).filter(|words| !words.iter().any(unintelligible)))
}

#[derive(Default)]
struct Utterance<'a> {
    keep_retraces: bool,
    words: Vec<String>,
    /// Each `<` still open, with the number of words before it.
    open_groups: Vec<(&'a str, usize)>,
    /// The first of the words that a code in square brackets would apply to.
    scope: usize,
}

impl<'a> Utterance<'a> {
    /// Reads the first item of `text`, and returns what follows it.
    fn take(&mut self, text: &'a str) -> Result<&'a str, Fault<'a>> {
        if let Some(rest) = text.strip_prefix('[') {
            let closed = rest.split_once(']').filter(|(code, _)| !code.contains('['));
            let (code, rest) = closed.ok_or_else(|| unclosed(&text[..1]))?;
            self.apply(code.trim())?;
            Ok(rest)
        } else if let Some(rest) = text.strip_prefix(BULLET) {
            Ok(rest.split_once(BULLET).map_or("", |(_, rest)| rest))
        } else if let Some(rest) = text.strip_prefix("+<") {
            Ok(rest)
        } else if let Some(rest) = text.strip_prefix('<') {
            self.open_groups.push((&text[..1], self.words.len()));
            Ok(rest)
        } else if let Some(rest) = text.strip_prefix('>') {
            (_, self.scope) = self.open_groups.pop().ok_or_else(|| unclosed(&text[..1]))?;
            Ok(rest)
        } else if text.starts_with(']') {
            Err(unclosed(&text[..1]))
        } else {
            let ends_word =
                |c: char| c.is_whitespace() || ['[', ']', '<', '>', BULLET].contains(&c);
            let (token, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
            // A code after a pause or a comma still applies to the word before that.
            if token.contains(char::is_alphabetic) || spoken(token).is_some() {
                self.scope = self.words.len();
            }
            self.words.extend(spoken(token));
            Ok(rest)
        }
    }

    fn apply(&mut self, code: &'a str) -> Result<(), Fault<'a>> {
        self.scope = self.scope.min(self.words.len());
        if code == "e" || !self.keep_retraces && RETRACINGS.contains(&code) {
            self.words.truncate(self.scope);
        } else if let Some(standard) = code
            .strip_prefix(':')
            .filter(|rest| !rest.starts_with([':', '=']))
        {
            if self.scope < self.words.len() {
                self.words.truncate(self.scope);
                self.words
                    .extend(standard.split_whitespace().filter_map(spoken));
            }
        } else if let Some(Ok(times)) = code
            .strip_prefix("x ")
            .map(|times| times.trim().parse::<usize>())
        {
            if self.keep_retraces {
                self.repeat(times.min(MOST_REPETITIONS), code)?;
            }
            self.scope = self.words.len();
        }
        Ok(())
    }

    /// Groups can nest, and their repetitions then multiply.
    fn repeat(&mut self, times: usize, code: &'a str) -> Result<(), Fault<'a>> {
        let repeated = self.scope..self.words.len();
        if repeated.start + times * repeated.len() > MAX_SENTENCE_WORDS {
            let message = format!(
                "this passes the limit of {MAX_SENTENCE_WORDS} words, so the utterance is left out"
            );
            return Err(Fault::new(code, message, "use fewer repetitions"));
        }
        for _ in 1..times {
            self.words.extend_from_within(repeated.clone());
        }
        Ok(())
    }
}

/// The word in a token, without its marks. Omitted words, fragments, fillers, events, pauses and
/// punctuation hold none.
fn spoken(token: &str) -> Option<String> {
    let token =
        token.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() && c != STUTTER);
    let is_pause = token.starts_with('(') && !token.contains(char::is_alphabetic);
    if is_pause || token.starts_with(['0', '&', '+', '#']) {
        return None;
    }
    let form = token.split(['@', '$']).next()?;
    let letters = form.split(STUTTER).step_by(2).flat_map(str::chars);
    let word: String = letters.filter_map(spelled).collect();
    let word = word.trim_matches(['_', '-']);
    word.contains(char::is_alphanumeric)
        .then(|| word.to_owned())
}

/// Older transcripts join compounds with `+` and newer ones with `_`.
fn spelled(character: char) -> Option<char> {
    match character {
        '+' | '_' => Some('_'),
        '\'' | '’' => Some('\''),
        '-' => Some('-'),
        _ if LETTERLIKE_MARKS.contains(&character) => None,
        _ if character.is_alphanumeric()
            || unicode_normalization::char::is_combining_mark(character) =>
        {
            Some(character)
        }
        _ => None,
    }
}

fn unclosed(bracket: &str) -> Fault<'_> {
    Fault::new(
        bracket,
        "this bracket has no partner, so the utterance is left out",
        "close or remove it",
    )
}
