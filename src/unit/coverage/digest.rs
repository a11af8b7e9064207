//! Sums up the text that a run could not judge, so that two runs can tell whether it is the same.

use std::cell::RefCell;
use std::collections::BTreeMap;

use sha2::{Digest as _, Sha256};

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::host::paths::{KUSTOMIZATION_FILES, file_name, parent_directory};
use crate::unit::part::Unit;
use crate::unit::pass::Pass;
use crate::unit::survey::Survey;
use crate::unit::value::UnitKind;

/// Of the texts alone, whatever their names, order and line ends.
pub(crate) type Digest = [u8; 32];

/// For each file that has a `not-checked`: what stands behind it, or `None` if that cannot be read.
pub(crate) type Digests = BTreeMap<String, Option<Digest>>;

pub(crate) fn digests<'d>(
    survey: &Survey<'_>,
    all: &[Unit],
    of_files: &'d Diagnostics,
    of_passes: impl Iterator<Item = (&'d Pass<'d>, &'d Diagnostics)>,
) -> Digests {
    let files_of = |diagnostics: &'d Diagnostics| {
        let unjudged = diagnostics
            .iter()
            .filter(|it| it.answers_to(Code::NotChecked.as_str()));
        unjudged
            .map(Diagnostic::file)
            .map(Option::unwrap_or_default)
    };
    let mut units: BTreeMap<&str, Vec<&Unit>> = BTreeMap::new();
    units.extend(files_of(of_files).map(|file| (file, Vec::new())));
    for (pass, diagnostics) in of_passes {
        // Plain files say nothing of each other.
        let unit = Some(&all[pass.unit.number]).filter(|it| it.kind != UnitKind::Files);
        for file in files_of(diagnostics) {
            units.entry(file).or_default().extend(unit);
        }
    }
    let digest = |(file, units): (&str, Vec<&Unit>)| (file.to_owned(), of(file, &units, survey));
    units.into_iter().map(digest).collect()
}

fn of(file: &str, units: &[&Unit], survey: &Survey<'_>) -> Option<Digest> {
    let texts = RefCell::new(Vec::<Digest>::new());
    let add = |text: &str| {
        let digest = Sha256::digest(text.replace('\r', ""));
        texts.borrow_mut().push(digest.into());
        false
    };
    let disk = &survey.disk;
    let directory = disk.place_of(parent_directory(file));
    add(&disk.read_at(&directory, file_name(file)).ok()?.1.text());
    // One that does not parse may list any of these.
    if KUSTOMIZATION_FILES.contains(&file_name(file)) {
        for (_, place) in disk.below(&directory) {
            add(&disk.read(&place).ok()?.text());
        }
    }
    // A part says yes by itself where it has a file that it cannot look into.
    let mut parts = units.iter().flat_map(|it| &it.parts);
    if parts.any(|it| it.mentions(survey, &add)) {
        return None;
    }
    let mut texts = texts.into_inner();
    texts.sort_unstable();
    Some(Sha256::digest(texts.concat()).into())
}
