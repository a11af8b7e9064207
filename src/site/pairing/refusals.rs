//! The errors for a place that could belong to several entries.

use rustc_hash::FxHashSet;

use super::Pairing;
use crate::diagnostic::{Code, Diagnostic};
use crate::path::FieldPath;
use crate::record::{Original, SinkRecord, is_one_ref};
use crate::wording::{self, clip};

const WRITE_THE_REF: &str = "write the `ref` that you mean in place of this `uri`";

impl Pairing<'_, '_> {
    fn refuse(&mut self, field: &FieldPath, message: &str, help: &str) {
        let error = Diagnostic::new(Code::AmbiguousRecord, message, help);
        self.diagnostics.push(self.object.flag(field, error));
    }

    /// Reports each of `places` that could be any of several refs.
    pub(super) fn refuse_a_guess(&mut self, sinks: &[&SinkRecord], places: &[usize]) {
        if sinks.iter().all(|sink| sink.is_field()) {
            return self.refuse_a_guessed_value(sinks, places);
        }
        if is_one_ref(sinks) {
            return;
        }
        let targets = wording::list(sinks.iter().map(|sink| match sink.original {
            Original::Literal => "a `uri` of your own".to_owned(),
            _ => sink.target.key().to_string(),
        }));
        for place in places.iter().map(|&at| &self.candidates[at]) {
            if !place.names_a_target() {
                let message = format!(
                    "`{}` stood for each of {targets}, and the Destinations have changed, so it is not clear which this one is",
                    clip(&sinks[0].uri)
                );
                self.refuse(&place.path.key("uri"), &message, WRITE_THE_REF);
            }
        }
    }

    /// The mapping says what belongs in a field, so only the old values are at stake.
    fn refuse_a_guessed_value(&mut self, sinks: &[&SinkRecord], places: &[usize]) {
        if sinks.iter().all(|sink| sink.original == sinks[0].original) {
            return;
        }
        for place in places.iter().map(|&at| &self.candidates[at]) {
            let message = format!(
                "`{}` took the place of several values, and the fields have changed, so it is not clear which one was here",
                clip(&sinks[0].uri)
            );
            let help = "write the value that this field had before it was rendered";
            self.refuse(&place.path, &message, help);
        }
    }

    /// Every object numbers its tokens from 0, so a copy of one of `uris` may be from another object.
    pub(super) fn refuse_copied_tokens(&mut self, uris: &FxHashSet<&str>) {
        for place in self.candidates.iter().filter(|it| !it.names_a_target()) {
            if let Some(uri) = place.uri.filter(|uri| uris.contains(uri)) {
                let message = format!(
                    "`{}` has been copied, and a token does not say which object it stands for",
                    clip(uri)
                );
                self.refuse(&place.path.key("uri"), &message, WRITE_THE_REF);
            }
        }
    }
}
