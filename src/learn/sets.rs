//! Sets of up to 128 small numbers, each one machine integer.

pub type Set = u128;

/// The members of a set, in increasing order.
pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

#[inline]
pub fn only(number: usize) -> Set {
    1 << number
}

pub fn set_of(numbers: impl Iterator<Item = usize>) -> Set {
    numbers.fold(0, |set, member| set | only(member))
}

/// Widens each number's set to itself and all that it reaches in any number of steps.
pub fn close(steps: &mut [Set]) {
    for middle in 0..steps.len() {
        steps[middle] |= only(middle);
        let onward = steps[middle];
        for set in steps.iter_mut().filter(|set| **set & only(middle) != 0) {
            *set |= onward;
        }
    }
}
