//! Fields that appliers read in different ways, so that we cannot know what the cluster will hold.

use super::view::ObjectView;
use crate::diagnostic::{Code, Diagnostic};
use crate::path::{FieldPath, Segment};
use crate::wording::clip;
use crate::yaml::Value;

impl ObjectView {
    /// The error for testing `value`, if it is a word that only YAML 1.1 takes for a boolean.
    pub(super) fn doubtful_boolean(
        &self,
        path: &FieldPath,
        value: Value<'_>,
    ) -> Option<Diagnostic> {
        let node = value.as_node()?;
        if !node.is_boolean_only_in_1_1() || self.content.is_text()(&path.0) {
            return None;
        }
        let what = format!(
            "a plain `{}`, which kubectl reads as a boolean and other tools as text, so it cannot be tested",
            node.as_str()?
        );
        let help = "write `true` or `false` there, or put the text in quotes";
        Some(self.dispute(path, &what, help))
    }

    /// The error for reading `value`, if it is a number such as `1.10`, which would print as `1.1`.
    pub(super) fn respelt_number(&self, path: &FieldPath, value: Value<'_>) -> Option<Diagnostic> {
        let spelling = value.as_node()?.as_str()?;
        let number = value.scalar(self.content.is_text()(&path.0))?;
        if !number.is_f64() || number.to_string().as_str() == spelling {
            return None;
        }
        let spelling = clip(spelling);
        let what = format!("a plain `{spelling}`, which YAML reads as the number {number}");
        let help = format!("put it in quotes if it is text, or else write `{number}`");
        Some(self.dispute(path, &what, &help))
    }

    /// The error for reading the field at `path`, a child of `parent`, if a later `<<` supplies it too.
    pub(super) fn overridden_key(&self, path: &FieldPath, parent: Value<'_>) -> Option<Diagnostic> {
        let Segment::Key(key) = path.0.last()? else {
            return None;
        };
        let what = "also set by a `<<` after it; kubectl takes that value, and kpt and kustomize the key's own";
        let is_overridden = parent.as_node()?.is_overridden_by_later_merge(key);
        is_overridden.then(|| self.dispute(path, what, "move the `<<` to the top of its map"))
    }

    fn dispute(&self, path: &FieldPath, what: &str, help: &str) -> Diagnostic {
        let message = format!("`{}` of {} is {what}", clip(&path.dotted()), self.label);
        Diagnostic::new(Code::UnknownValue, message, help)
    }
}
