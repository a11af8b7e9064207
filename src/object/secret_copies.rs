//! Recognises a Secret's value outside the Secret, where a host such as kustomize has copied it.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::package::Package;
use super::secrets::{open_scalars, secret_values};
use super::source::Source;
use crate::diagnostic::Finding;
use crate::wording::clip;

/// The longest value comes first.
pub(crate) struct SecretCopies<'v>(pub(crate) Vec<&'v str>);

impl<'v> SecretCopies<'v> {
    /// Those of `values` that `sources` have outside their Secrets.
    pub(crate) fn among(mut values: Vec<&'v str>, sources: &[&Source]) -> Self {
        if !values.is_empty() {
            let scalars = sources.iter().flat_map(|it| open_scalars(&it.tree));
            let open: Vec<&str> = scalars.filter_map(|node| node.as_str()).collect();
            let open = open.join("\n");
            values.sort_unstable_by_key(|value| (std::cmp::Reverse(value.len()), *value));
            values.dedup();
            values.retain(|value| memmem::find(open.as_bytes(), value.as_bytes()).is_some());
        }
        Self(values)
    }

    /// Here a copy cannot be told from a coincidence, so a short word or an object's name is none.
    pub(crate) fn in_package(package: &Package<'v>) -> Self {
        let is_word = |text: &str| text.len() < 12 && text.bytes().all(|b| b.is_ascii_lowercase());
        let names = package
            .objects
            .iter()
            .flat_map(|it| [Some(it.name), it.namespace]);
        let names: FxHashSet<&str> = names.flatten().collect();
        let values = package
            .sources
            .iter()
            .flat_map(|it| secret_values(&it.tree));
        let values = values.filter(|it| it.len() >= 6 && !is_word(it) && !names.contains(it));
        Self::among(values.collect(), &package.sources)
    }

    pub(crate) fn are_in(&self, text: &str) -> bool {
        self.0.iter().any(|value| text.contains(value))
    }

    pub(crate) fn hide(&self, text: &mut String) {
        for value in &self.0 {
            // A message has a value as `clip` gives it.
            *text = text.replace(value, "***").replace(&clip(value), "***");
        }
    }

    pub(crate) fn hide_in(&self, finding: &mut Finding) {
        self.hide(&mut finding.message);
        self.hide(&mut finding.help);
        let related = finding.related.iter_mut().flat_map(|it| &mut it.location);
        let places = finding.location.iter_mut().chain(related);
        for position in places.flat_map(|place| &mut place.position) {
            // The line may be cut short, or have its password masked.
            let shows = |value: &&str| position.text.contains(clip(value).trim_end_matches('…'));
            if self.0.iter().any(shows) {
                position.hide_text();
            }
        }
    }
}
