//! Fields that appliers read in different ways, so that we cannot know what the cluster will hold.

use crate::diagnostic::{Code, Diagnostic};
use crate::path::{FieldPath, Segment};
use crate::wording::clip;
use crate::yaml::{self, IsText};

/// The error for testing `value`, if it is a word that only YAML 1.1 takes for a boolean.
pub(super) fn doubtful_boolean(
    label: &str,
    path: &FieldPath,
    value: yaml::Value<'_>,
    is_text: IsText,
) -> Option<Diagnostic> {
    let node = value.as_node()?;
    if !node.is_boolean_only_in_1_1() || is_text(&path.0) {
        return None;
    }
    let message = format!(
        "`{}` of {label} is a plain `{}`, which kubectl reads as a boolean and other tools as text, so it cannot be tested",
        clip(&path.dotted()),
        node.as_str()?
    );
    let help = "write `true` or `false` there, or put the text in quotes";
    Some(Diagnostic::new(Code::UnknownValue, message, help))
}

/// The error for reading `value`, if it is a number such as `1.10`, which would print as `1.1`.
pub(super) fn respelt_number(
    label: &str,
    path: &FieldPath,
    value: yaml::Value<'_>,
    is_text: IsText,
) -> Option<Diagnostic> {
    let spelling = value.as_node()?.as_str()?;
    let number = value.scalar(is_text(&path.0))?;
    if !number.is_f64() || number.to_string().as_str() == spelling {
        return None;
    }
    let message = format!(
        "`{}` of {label} is a plain `{}`, which YAML reads as the number {number}",
        clip(&path.dotted()),
        clip(spelling)
    );
    let help = format!("put it in quotes if it is text, or else write `{number}`");
    Some(Diagnostic::new(Code::UnknownValue, message, help))
}

/// The error for reading the field at `path`, a child of `parent`, if a later `<<` supplies it too.
pub(super) fn overridden_key(
    label: &str,
    path: &FieldPath,
    parent: yaml::Value<'_>,
) -> Option<Diagnostic> {
    let Segment::Key(key) = path.0.last()? else {
        return None;
    };
    if !parent.as_node()?.is_overridden_by_later_merge(key) {
        return None;
    }
    let message = format!(
        "`{}` of {label} is also set by a `<<` after it; kubectl takes that value, and kpt and kustomize the key's own",
        clip(&path.dotted())
    );
    let help = "move the `<<` to the top of its map";
    Some(Diagnostic::new(Code::UnknownValue, message, help))
}
