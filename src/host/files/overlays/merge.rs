//! A mistake in a base shows in every overlay of it. It is given once, with their names.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Finding, Location};

const NAMES_SHOWN: usize = 10;

/// Names and namespaces differ between overlays, so the message is no part of this.
#[derive(PartialEq, Eq, Hash, Clone)]
struct Mistake {
    code: Code,
    location: Option<Location>,
    kind: Option<String>,
    field: Option<String>,
}

#[derive(Default)]
pub(super) struct Merged<'n> {
    findings: Vec<(Finding, Vec<&'n str>)>,
    /// One line can be wrong in several ways, or for several objects, so each key also counts repeats.
    positions: FxHashMap<(Mistake, usize), usize>,
}

impl<'n> Merged<'n> {
    pub(super) fn add(&mut self, overlay: &'n str, findings: Vec<Finding>) {
        let mut repeats: FxHashMap<Mistake, usize> = FxHashMap::default();
        for finding in findings {
            let mistake = Mistake {
                code: finding.code,
                location: finding.location.clone(),
                kind: finding.object.as_ref().map(|object| object.kind.clone()),
                field: finding.field.clone(),
            };
            let repeat = repeats.entry(mistake.clone()).or_default();
            *repeat += 1;
            let position = *self
                .positions
                .entry((mistake, *repeat))
                .or_insert(self.findings.len());
            match self.findings.get_mut(position) {
                Some((first, overlays)) => {
                    // One overlay's mapping may be strict.
                    first.severity = first.severity.min(finding.severity);
                    overlays.push(overlay);
                }
                None => self.findings.push((finding, vec![overlay])),
            }
        }
    }

    /// The rest of each message is that of the first overlay.
    pub(super) fn into_findings(self) -> impl Iterator<Item = Finding> {
        self.findings.into_iter().map(|(mut finding, overlays)| {
            finding
                .message
                .push_str(&format!(" ({})", in_words(&overlays)));
            finding
        })
    }
}

fn in_words(overlays: &[&str]) -> String {
    match overlays {
        [one] => format!("overlay {one}"),
        few if few.len() <= NAMES_SHOWN => format!("overlays {}", few.join(", ")),
        many => {
            let (shown, others) = many.split_at(NAMES_SHOWN);
            format!("overlays {} and {} more", shown.join(", "), others.len())
        }
    }
}
