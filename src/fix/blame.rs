//! Compares the findings before and after some fixes, and says which of those did no good.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Finding, Location, ObjectRef, Severity};
use crate::host::workspace::Workspace;
use crate::report::Report;

/// What stays the same about a finding in one unit, when lines move.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'f> {
    code: Code,
    severity: Severity,
    file: Option<&'f str>,
    object: Option<&'f ObjectRef>,
    field: Option<&'f str>,
    unit: Option<&'f str>,
}

fn identities(finding: &Finding) -> impl Iterator<Item = Identity<'_>> {
    finding.sightings.iter().map(|sighting| Identity {
        code: finding.code,
        severity: finding.severity,
        file: finding.location.as_ref().map(|it| it.file.as_str()),
        object: sighting.object.as_ref(),
        field: finding.field.as_deref(),
        unit: sighting.unit.as_deref(),
    })
}

/// What is the same about a finding in two runs on the same text, whatever their PATHs are.
#[derive(PartialEq, Eq, Hash, Clone)]
pub(super) struct Spot {
    code: Code,
    real: String,
    line_and_column: (usize, usize),
    field: Option<String>,
}

impl Spot {
    pub(super) fn of(finding: &Finding, workspace: &dyn Workspace) -> Option<Self> {
        let location = finding.location.as_ref()?;
        Some(Self {
            code: finding.code,
            real: workspace.real_path(&location.file).ok()?,
            line_and_column: location.line_and_column()?,
            field: finding.field.clone(),
        })
    }
}

/// What some fixes have done to the findings.
#[derive(Default)]
pub(super) struct Outcome<'f> {
    /// The spots that they were to mend, at which a finding is left.
    pub(super) stayed: FxHashSet<Spot>,
    /// The findings that are new.
    came: Vec<&'f Finding>,
    /// Less wiring was judged.
    is_blinder: bool,
}

impl<'f> Outcome<'f> {
    /// Adds what two runs on the same PATHs show. The fixes were for `spots`.
    pub(super) fn add(
        &mut self,
        (before, after): (&Report, &'f Report),
        spots: &[&Spot],
        workspace: &dyn Workspace,
    ) {
        let mut allowed: FxHashMap<Identity<'_>, usize> = FxHashMap::default();
        let mut mended: FxHashMap<Identity<'_>, Vec<Spot>> = FxHashMap::default();
        // Several findings can share a spot, and each fix answers for one.
        let mut open: FxHashMap<&Spot, usize> = FxHashMap::default();
        for spot in spots {
            *open.entry(spot).or_default() += 1;
        }
        for finding in &before.findings {
            let spot = Spot::of(finding, workspace).filter(|it| take_one(open.get_mut(it)));
            for identity in identities(finding) {
                match &spot {
                    Some(spot) => mended.entry(identity).or_default().push(spot.clone()),
                    None => *allowed.entry(identity).or_default() += 1,
                }
            }
        }
        let is_shown = |it: &&Finding| it.severity != Severity::Info;
        for finding in after.findings.iter().filter(is_shown) {
            for identity in identities(finding) {
                if take_one(allowed.get_mut(&identity)) {
                    continue;
                }
                if let Some([only]) = mended.get(&identity).map(Vec::as_slice) {
                    self.stayed.insert(only.clone());
                } else {
                    self.came.push(finding);
                }
            }
        }
        self.is_blinder |= after.skipped.len() > before.skipped.len()
            || (after.units.is_empty() && !before.units.is_empty());
    }

    pub(super) fn is_good(&self) -> bool {
        self.stayed.is_empty() && self.came.is_empty() && !self.is_blinder
    }

    /// What the new findings are about. A fix of the same is the likely cause.
    pub(super) fn subjects(&self) -> FxHashSet<Subject<'f>> {
        let own = self.came.iter().flat_map(|it| Subject::all_of(it));
        let related = self.came.iter().flat_map(|it| &it.related);
        own.chain(related.map(|it| Subject::object(&it.object)))
            .collect()
    }
}

fn take_one(count: Option<&mut usize>) -> bool {
    let count = count.filter(|it| **it > 0);
    count.map(|it| *it -= 1).is_some()
}

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
pub(super) enum Subject<'f> {
    /// Its kind and its name. Overlays differ in its namespace.
    Object(&'f str, &'f str),
    /// For an object that overlays rename.
    Line(&'f str, usize),
}

impl<'f> Subject<'f> {
    fn object(object: &'f ObjectRef) -> Self {
        Self::Object(&object.kind, &object.name)
    }

    pub(super) fn all_of(finding: &'f Finding) -> impl Iterator<Item = Self> {
        let line = |it: &'f Location| Some(Self::Line(&it.file, it.position.as_ref()?.line));
        let object = finding.object.iter().map(Self::object);
        object.chain(finding.location.as_ref().and_then(line))
    }
}
