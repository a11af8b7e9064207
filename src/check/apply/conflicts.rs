//! Finds the mutations of one object that would undo each other, without comparing every pair.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mutation::Line;
use crate::path::FieldPath;
use crate::wording::clip;

/// `filled` has each entry with the field that it fills.
pub(super) fn find(mut filled: Vec<(FieldPath, &Line)>, faults: &mut Diagnostics) {
    // Now each field comes right before those that are inside it.
    filled.sort_by(|a, b| a.0.cmp(&b.0));
    let mut outer: Option<&FieldPath> = None;
    for of_field in filled.chunk_by(|a, b| a.0 == b.0) {
        let (field, first) = &of_field[0];
        if outer.is_some_and(|outer| field.starts_with(outer)) {
            faults.push(first.flag(overwritten(field)));
        } else {
            outer = Some(field);
        }
        if of_field.len() > 1 {
            let lines: Vec<&Line> = of_field.iter().map(|(_, line)| *line).collect();
            in_one_field(field, &lines, faults);
        }
    }
}

fn in_one_field(field: &FieldPath, lines: &[&Line], faults: &mut Diagnostics) {
    let tokens: FxHashSet<&str> = lines.iter().filter_map(|line| line.entry.token()).collect();
    let lengths: BTreeSet<usize> = tokens.iter().map(|token| token.len()).collect();
    let mut earlier: FxHashSet<Option<&str>> = FxHashSet::default();
    for line in lines {
        let token = line.entry.token();
        // An entry with no token takes the whole field.
        let takes_from_earlier = match token {
            Some(_) => earlier.contains(&token) || earlier.contains(&None),
            None => !earlier.is_empty(),
        };
        earlier.insert(token);
        if takes_from_earlier {
            faults.push(line.flag(overwritten(field)));
        } else if let Some(token) = token
            && let Some(part) = parts(token, &lengths).find(|part| tokens.contains(part))
        {
            let message = format!(
                "the tokens `{}` and `{}` of `{field}` collide: one is part of the other",
                clip(part),
                clip(token)
            );
            let help = "end each token with a mark of its own, as in `${ref1}` and `${ref10}`";
            faults.push(line.flag(Diagnostic::new(Code::MutationConflict, message, help)));
        }
    }
}

/// Each piece of `token` that is shorter than it, and has one of these lengths.
fn parts<'t>(token: &'t str, lengths: &BTreeSet<usize>) -> impl Iterator<Item = &'t str> {
    lengths.range(..token.len()).flat_map(move |&length| {
        (0..=token.len() - length).filter_map(move |start| token.get(start..start + length))
    })
}

fn overwritten(field: &FieldPath) -> Diagnostic {
    Diagnostic::new(
        Code::MutationConflict,
        format!("two mutation entries would overwrite `{field}`"),
        "remove one, or give each a token of its own",
    )
}
