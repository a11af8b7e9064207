//! A mistake in a base or a template shows in every unit that has it. It is given once, with their names.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::{Code, Finding, Location, Sighting};

const NAMES_SHOWN: usize = 10;

/// Names and namespaces differ between units, so the message is part of this only where there is no line.
#[derive(PartialEq, Eq, Hash, Clone)]
struct Mistake {
    code: Code,
    location: Option<Location>,
    kind: Option<String>,
    field: Option<String>,
    message: Option<String>,
}

#[derive(Default)]
pub(super) struct Merged {
    /// Each with the labels of its units, unless it holds in a unit that has none.
    /// One line can be wrong in several ways, or for several objects, so each key also counts repeats.
    findings: IndexMap<(Mistake, usize), (Finding, Vec<String>), FxBuildHasher>,
}

impl Merged {
    /// Adds those of one pass.
    pub(super) fn add(&mut self, label: Option<&str>, findings: Vec<Finding>) {
        let mut repeats: FxHashMap<Mistake, usize> = FxHashMap::default();
        for mut finding in findings {
            finding.sightings.push(Sighting {
                unit: label.map(str::to_owned),
                object: finding.object.clone(),
                value: finding.value,
            });
            let has_line = finding.location.iter().any(|it| it.position.is_some());
            let mistake = Mistake {
                code: finding.code,
                location: finding.location.clone(),
                kind: finding.object.as_ref().map(|object| object.kind.clone()),
                field: finding.field.clone(),
                message: (!has_line).then(|| finding.message.clone()),
            };
            let repeat = repeats.entry(mistake.clone()).or_default();
            *repeat += 1;
            match self.findings.entry((mistake, *repeat)) {
                Entry::Occupied(entry) => {
                    let (first, labels) = entry.into_mut();
                    // One unit's mapping may be strict.
                    first.severity = first.severity.min(finding.severity);
                    first.sightings.append(&mut finding.sightings);
                    let is_new = |label: &&str| labels.last().is_some_and(|last| last != label);
                    labels.extend(label.filter(is_new).map(str::to_owned));
                }
                Entry::Vacant(entry) => {
                    entry.insert((finding, Vec::from_iter(label.map(str::to_owned))));
                }
            }
        }
    }

    /// The rest of each message is that of the first unit.
    pub(super) fn into_findings(self) -> impl Iterator<Item = Finding> {
        self.findings.into_values().map(|(mut finding, labels)| {
            if !labels.is_empty() {
                finding.message += &format!(" ({})", in_words(&labels));
            }
            finding
        })
    }
}

/// "overlay dev" and "overlay prod" become "overlays dev, prod".
fn in_words(labels: &[String]) -> String {
    let (shown, others) = labels.split_at(labels.len().min(NAMES_SHOWN));
    let names: Option<Vec<&str>> = shown.iter().map(|it| it.strip_prefix("overlay ")).collect();
    let mut words = match names {
        Some(names) if names.len() > 1 => format!("overlays {}", names.join(", ")),
        _ => shown.join(", "),
    };
    if !others.is_empty() {
        words += &format!(" and {} more", others.len());
    }
    words
}
