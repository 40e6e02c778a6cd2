//! A bound on the length of a finite program's sentences.

use crate::language::{Layout, MAX_COMPONENTS, Piece, Program, Symbol};

/// The greatest length of each string of a tuple.
type Lengths = [usize; MAX_COMPONENTS];

/// A length that no sentence passes, unless the program's strings can keep growing.
pub fn of_program(program: &Program) -> Option<usize> {
    let (rules, reachable) = (program.skeleton().rules(), program.reachable());
    let mut longest: Vec<Lengths> = vec![[0; _]; reachable.len()];
    // Without growth, each round settles one more level of the derivations.
    for _ in 0..=longest.len() {
        let before = longest.clone();
        for (index, rule) in rules.iter().enumerate().rev() {
            if rule.weight == 0.0 || !reachable[rule.left.index()] {
                continue;
            }
            let of_piece = |piece: Piece| match rule.right[piece.place] {
                Symbol::Word(_) => 1,
                Symbol::Nonterminal(child) => longest[child.index()][piece.component],
            };
            let lengths: Vec<_> = match program.layout() {
                Layout::Tuples(tuples) => (tuples[index].iter())
                    .map(|pieces| total(pieces.iter().copied().map(of_piece)))
                    .collect(),
                // Bags only reorder the words of a rule.
                Layout::Bags(_) => {
                    let whole = |place| Piece {
                        place,
                        component: 0,
                    };
                    vec![total((0..rule.right.len()).map(whole).map(of_piece))]
                }
            };
            for (known, length) in longest[rule.left.index()].iter_mut().zip(lengths) {
                *known = length.max(*known);
            }
        }
        match longest[0][0] {
            usize::MAX => return None,
            length if longest == before => return Some(length),
            _ => {}
        }
    }
    None
}

fn total(lengths: impl Iterator<Item = usize>) -> usize {
    lengths.fold(0, usize::saturating_add)
}
