//! Seeds, runs, sweeps and contrasts: the only place where a source meets a learner.

mod changes;
pub mod contrast;
pub mod gold;
pub mod learnability;
pub mod novelty;
pub mod run;
pub mod sweep;
pub mod theorem;

pub use changes::{ChangeError, Changes};

/// The first value that equals an earlier one.
fn repeated<T: PartialEq>(values: &[T]) -> Option<&T> {
    let is_repeat = |&(index, value): &(usize, &T)| values[..index].contains(value);
    values
        .iter()
        .enumerate()
        .find(is_repeat)
        .map(|(_, value)| value)
}
