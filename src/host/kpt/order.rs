//! Warns of the steps of a Kptfile that should come before ours, but come after.

use super::kptfile::{KPTFILE, OUR_NAME, our_steps, steps};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Owner, Package};

/// Catalog functions that can change what a URL was made from.
const MUST_RUN_FIRST: &[&str] = &[
    "set-namespace",
    "ensure-name-substring",
    "apply-setters",
    "apply-replacements",
    "search-replace",
];

pub(crate) fn check(package: &Package<'_>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for kptfile in &package.objects {
        if kptfile.kind != KPTFILE || kptfile.origin.owner != Owner::ThisPackage {
            continue;
        }
        let Some(last) = our_steps(kptfile).pop() else {
            continue;
        };
        for step in steps(kptfile).skip(last.index + 1) {
            if let Some(function) = MUST_RUN_FIRST.iter().find(|function| step.runs(function)) {
                let message = format!(
                    "`{function}` runs after {OUR_NAME}, so the URLs will not follow what it changes"
                );
                let help = format!("move {OUR_NAME} to the end of `mutators`");
                diagnostics.push(kptfile.flag(
                    &step.path(),
                    Diagnostic::new(Code::RunsTooEarly, message, help),
                ));
            }
        }
    }
    diagnostics
}
