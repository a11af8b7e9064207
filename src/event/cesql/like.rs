//! The patterns of `LIKE`: `%` is any text, `_` is one character, and `\` escapes either.

use crate::event::comparison::Operator;
use crate::event::fuel::Fuel;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Byte(u8),
    One,
    Many,
}

fn pieces(mut pattern: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    loop {
        let piece;
        (piece, pattern) = match pattern {
            [] => return pieces,
            [b'%', rest @ ..] => (Piece::Many, rest),
            [b'_', rest @ ..] => (Piece::One, rest),
            [b'\\', byte @ (b'%' | b'_'), rest @ ..] | [byte, rest @ ..] => {
                (Piece::Byte(*byte), rest)
            }
        };
        pieces.push(piece);
    }
}

/// The plain comparison that the pattern comes to, if there is one.
pub(super) fn as_comparison(pattern: &str) -> Option<(Operator, &str)> {
    let (operator, text) = match (pattern.strip_suffix('%'), pattern.strip_prefix('%')) {
        (Some(text), _) => (Operator::Prefix, text),
        (_, Some(text)) => (Operator::Suffix, text),
        _ => (Operator::Exact, pattern),
    };
    (!text.contains(['%', '_', '\\'])).then_some((operator, text))
}

/// There is no answer where the classes of Broker differ. A channel-based one counts bytes, and
/// spends a wildcard `%` on a `%` that it meets in the text.
pub(super) fn matches(text: &str, pattern: &str, fuel: &Fuel) -> Option<bool> {
    let pieces = pieces(pattern.as_bytes());
    let steps = (text.len() + 1).saturating_mul(pieces.len()) / 8;
    if (!text.is_ascii() && pieces.contains(&Piece::One)) || !fuel.spend(steps) {
        return None;
    }
    let answer = run(text.as_bytes(), &pieces, false);
    (!text.contains('%') || answer == run(text.as_bytes(), &pieces, true)).then_some(answer)
}

fn run(text: &[u8], pieces: &[Piece], percent_spends_wildcard: bool) -> bool {
    // For each length: whether the pieces so far match that much of the text.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for piece in pieces {
        let mut is_running = false;
        let mut has_taken_one = false;
        for (at, is_reached) in reached.iter_mut().enumerate() {
            let takes_one = *is_reached
                && match piece {
                    Piece::Byte(byte) => text.get(at) == Some(byte),
                    Piece::One => true,
                    Piece::Many => percent_spends_wildcard && text.get(at) == Some(&b'%'),
                };
            is_running |= *is_reached && *piece == Piece::Many && !takes_one;
            *is_reached = is_running || has_taken_one;
            has_taken_one = takes_one;
        }
    }
    reached[text.len()]
}
