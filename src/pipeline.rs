//! The order of the stages. Every front end runs this, so they cannot disagree.
//!
//! package → sites → wiring → edits → checks → findings

use crate::check::{self, Context, Evidence, Inventory};
use crate::diagnostic::{Diagnostic, Diagnostics, Finding, Severity, raise_warnings};
use crate::explain::{self, Wire};
use crate::knative::cluster::Cluster;
use crate::mapping::{self, Layer, Mapping};
use crate::object::{Index, Kinds, Package, SecretCopies};
use crate::record::observed::Observed;
use crate::resolve::{self, Facts};
use crate::rules::RuleSet;
use crate::yaml::Splice;
use crate::{rewrite, site};

/// One run over one package.
pub(crate) struct Job<'a> {
    pub(crate) package: &'a Package<'a>,
    pub(crate) layers: &'a [Layer<'a>],
    pub(crate) observed: Option<&'a Observed<'a>>,
    pub(crate) goal: Goal,
    pub(crate) strict: bool,
    /// Nothing runs after this, so no record is kept.
    pub(crate) is_final: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Work out the edits, and judge the result.
    Render,
    /// As `Render`, but the edits will not be made, so a URL that they would change is a finding.
    Check,
    /// Report only such URLs.
    JudgeUrls,
    /// As `Render`, and describe each Destination too.
    Explain,
    /// A host has yet to patch the objects, so judge only what holds for them as they are written.
    JudgeAsWritten,
    /// Report only the mapping's own mistakes.
    JudgeMapping,
}

#[derive(Default)]
pub(crate) struct Outcome {
    /// For each source. They are to be made only if there is no error.
    pub(crate) splices: Vec<Vec<Splice>>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) wires: Vec<Wire>,
    /// A host that runs several packages uses it to drop findings about what another one has.
    pub(crate) inventory: Inventory,
}

impl Outcome {
    /// As [`Self::has_errors`], but for those that another package of the run may refute.
    pub(crate) fn has_certain_errors(&self) -> bool {
        let mut findings = self.findings.iter();
        findings.any(|it| it.severity == Severity::Error && it.absence.is_none())
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity == Severity::Error)
    }
}

/// The outcome of a run that could not start.
impl From<Diagnostics> for Outcome {
    fn from(diagnostics: Diagnostics) -> Self {
        Self {
            findings: diagnostics.into_findings(),
            ..Self::default()
        }
    }
}

/// `from_host` is what the host itself has found in the package.
pub(crate) fn run(job: &Job<'_>, from_host: Diagnostics) -> Outcome {
    let package = job.package;
    // What is in `certain` holds even if the mapping has mistakes. What is in `derived` may not.
    let (mut certain, mut derived) = (from_host, Diagnostics::default());

    let mapping = mapping::load(job.layers, &package.objects, &mut certain);
    let size = site::Size::of(package, &mapping);
    if let Err(refusal) = size.check() {
        return Diagnostics::from(refusal).into();
    }
    let kinds = Kinds::new(&package.objects, mapping.scopes());
    let mut index = Index::new(
        &package.objects,
        kinds,
        mapping.spec.default_namespace.as_deref(),
    );
    index.questions = package.questions.as_ref();
    if job.is_final {
        index.require_every_object();
    }
    let cluster = Cluster::new(mapping.installation(), &index);
    let rules = RuleSet::compile(&mapping, &cluster, &index, &mut certain);
    if job.goal == Goal::JudgeMapping {
        certain.keep_only_errors();
        return Outcome {
            findings: findings(certain, job, &mapping, &index),
            ..Outcome::default()
        };
    }

    let (sites, mistakes) = site::find(package, &mapping, &index);
    for mistake in mistakes.malformed {
        certain.push(check::excuse_annotation(mistake, &index, &sites));
    }
    derived.extend(mistakes.dangling);
    let facts = Facts {
        package,
        index: &index,
        mapping: &mapping,
        cluster: &cluster,
        rules: &rules,
        sites: &sites,
        observed: job.observed,
        traces_reads: job.goal == Goal::Explain,
        is_final: job.is_final,
    };
    let wiring = resolve::all(&facts, &mut derived);
    if let Err(refusal) = size.with_tokens(wiring.hole_count()).check() {
        return Diagnostics::from(refusal).into();
    }
    let (edits, splices) = rewrite::plan(&facts, &wiring, &mut derived);
    // Whatever its code, an error of these stages leaves a URL unwritten.
    let derived = derived
        .into_iter()
        .map(|it| if it.is_error() { it.blocking() } else { it });

    let evidence = Evidence {
        has_mapping: !mapping.is_broken,
        has_final_objects: job.goal != Goal::JudgeAsWritten,
    };
    let context = Context {
        facts: &facts,
        wiring: &wiring,
        edits: &edits,
    };
    let mut diagnostics = Diagnostics::default();
    if matches!(job.goal, Goal::Check | Goal::JudgeUrls) {
        diagnostics = check::outdated_urls(&context, evidence);
    }
    if job.goal != Goal::JudgeUrls {
        diagnostics.extend(check::run(&context, evidence));
        if evidence.has_final_objects {
            diagnostics.extend(certain);
            if evidence.has_mapping {
                diagnostics.extend(derived);
            }
        }
    }

    if diagnostics.is_full() {
        return Diagnostics::from(Diagnostics::refusal()).into();
    }

    let diagnostics = check::excuse_encrypted(&context, diagnostics);

    let mut wires = Vec::new();
    if job.goal == Goal::Explain && evidence.has_mapping {
        wires = explain::wires(&context, &diagnostics);
    }
    let mut findings = findings(diagnostics, job, &mapping, &index);
    if !findings.is_empty() || !wires.is_empty() {
        let secrets = SecretCopies::in_package(package);
        findings.iter_mut().for_each(|it| secrets.hide_in(it));
        wires.iter_mut().for_each(|it| it.hide(&secrets));
    }
    Outcome {
        splices,
        findings,
        wires,
        inventory: check::inventory(&context),
    }
}

/// Undoes everything that the records list. It needs no mapping.
pub(crate) fn restore(package: &Package<'_>) -> Outcome {
    let mut diagnostics = Diagnostics::default();
    let splices = rewrite::restore(package, &mut diagnostics);
    let findings = diagnostics
        .into_iter()
        .map(|diagnostic| locate(diagnostic, package));
    Outcome {
        splices,
        findings: findings.collect(),
        ..Outcome::default()
    }
}

/// Drops what the mapping ignores, locates the rest, and applies `strict`.
fn findings(
    diagnostics: Diagnostics,
    job: &Job<'_>,
    mapping: &Mapping<'_>,
    index: &Index<'_>,
) -> Vec<Finding> {
    let mut findings = Vec::with_capacity(diagnostics.len());
    let wanted = diagnostics
        .into_iter()
        .filter(|diagnostic| !mapping.ignores(diagnostic, index));
    findings.extend(wanted.map(|diagnostic| locate(diagnostic, job.package)));
    if job.strict || mapping.spec.strict {
        raise_warnings(&mut findings);
    }
    findings
}

fn locate(diagnostic: Diagnostic, package: &Package<'_>) -> Finding {
    diagnostic.located(|anchor| {
        package.objects[anchor.object.position()].located(&anchor.field, &anchor.mark)
    })
}
