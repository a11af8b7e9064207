//! A value that a kpt setter has yet to fill is not what will be applied, so it causes no error.

use crate::diagnostic::{Anchor, Code, Diagnostic};
use crate::object::known::MUTATIONS;
use crate::object::{Index, Object};
use crate::path::FieldPath;
use crate::site::Sites;

/// Makes an error a warning, if a setter has yet to fill the field that it is about.
pub(super) fn excused(fault: Diagnostic, index: &Index<'_>) -> Diagnostic {
    match fault.field() {
        Some(at) if fault.is_error() && is_unfilled(index.object(at.object), &at.field) => {
            placeholder(&fault).anchored(Anchor::Field(at.clone()))
        }
        _ => fault,
    }
}

/// As [`excused`], for a mutation annotation that does not parse. If we have anything to do in
/// its object, the error stays, since we could not add to the annotation.
pub(crate) fn excuse_annotation(
    fault: Diagnostic,
    index: &Index<'_>,
    sites: &Sites<'_>,
) -> Diagnostic {
    match fault.field() {
        Some(at) if at.field == FieldPath::annotation(MUTATIONS) && sites[at.object].is_none() => {
            excused(fault, index)
        }
        _ => fault,
    }
}

/// The warning that takes the place of `fault`.
pub(super) fn placeholder(fault: &Diagnostic) -> Diagnostic {
    Diagnostic::new(
        Code::Placeholder,
        format!(
            "a kpt setter has yet to fill the value, and until then {}",
            fault.message
        ),
        "run `apply-setters` before this function",
    )
}

/// True if the field, or a value in it, has a `# kpt-set:` comment whose pattern it does not fit.
pub(super) fn is_unfilled(object: &Object<'_>, field: &FieldPath) -> bool {
    let Some(span) = object.node.at(field).map(|node| node.span()) else {
        return false;
    };
    let (text, comments) = (object.source.tree.text(), object.source.tree.comments());
    let first = comments.partition_point(|comment| comment.start < span.start);
    // The first comment after the field may stand beside its last value.
    let last = comments.partition_point(|comment| comment.start < span.end);
    for comment in comments.iter().take(last + 1).skip(first) {
        let body = text[comment.clone()].trim_start_matches(['#', ' ']);
        if let Some(pattern) = body.strip_prefix("kpt-set:")
            && let Some(value) = object.node.scalar_before_comment(comment.start)
            && value.span().start <= span.end
            && !fits(value.as_str().unwrap_or_default().trim(), pattern.trim())
        {
            return true;
        }
    }
    false
}

/// True if some text for each `${…}` of the pattern gives the value.
fn fits(value: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split("${");
    let Some(mut rest) = value.strip_prefix(pieces.next().unwrap_or_default()) else {
        return false;
    };
    let literals: Vec<&str> = pieces
        .map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after))
        .collect();
    let Some((end, middle)) = literals.split_last() else {
        return rest.is_empty();
    };
    for literal in middle {
        match rest.split_once(literal) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_fits_if_the_setters_could_have_made_it() {
        assert!(fits("any", "${a}"));
        assert!(fits("x/1/y/2/y", "x/${a}/y/${b}/y"));
        assert!(fits("x//y", "x/${a}/y"));
        assert!(!fits("x/y", "x/${a}/y"));
        assert!(!fits("1", "x/${a}"));
        assert!(!fits("x/1", "${a}-${b}"));
        assert!(!fits("xy", "x"));
    }
}
