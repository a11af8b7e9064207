//! The stages that one package goes through. Every front end runs these, so they cannot disagree.
//!
//! package → sites → wiring → edits

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use crate::check::{self, Context, Deployment, Needs};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::knative::cluster::Cluster;
use crate::mapping::{self, Layer, Mapping};
use crate::object::{Index, Kinds, Package};
use crate::record::observed::Observed;
use crate::resolve::{self, Decision, Facts, Wiring};
use crate::rewrite::{self, Edits};
use crate::rules::RuleSet;
use crate::site::{self, Sites};
use crate::yaml::Splice;

/// One package, and what it is run with.
pub(crate) struct Job<'a> {
    pub(crate) package: Package<'a>,
    pub(crate) layers: Vec<Layer<'a>>,
    pub(crate) observed: Option<&'a Observed<'a>>,
    pub(crate) deployment: Deployment,
    pub(crate) is_strict: bool,
    /// Nothing runs after this, so no record is kept.
    pub(crate) is_final: bool,
    /// Note where each part of a URL comes from.
    pub(crate) traces_reads: bool,
}

/// Room for what each stage makes. Each borrows from those before it, and the graph from them all.
#[derive(Default)]
pub(crate) struct Stages<'a> {
    job: OnceLock<Job<'a>>,
    mapping: OnceLock<Mapping<'a>>,
    index: OnceLock<Index<'a>>,
    cluster: OnceLock<Cluster<'a>>,
    rules: OnceLock<RuleSet<'a>>,
    sites: OnceLock<Sites<'a>>,
    facts: OnceLock<Facts<'a>>,
    wiring: OnceLock<Wiring<'a>>,
    edits: OnceLock<Edits<'a>>,
}

pub(crate) struct Plan<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) is_strict: bool,
    /// For each source. They are to be made only if there is no error.
    pub(crate) splices: Vec<Vec<Splice>>,
    /// What the stages themselves found. The checks come later.
    pub(crate) diagnostics: Diagnostics,
}

/// `memory` counts the bytes that the run's packages have taken.
pub(crate) fn plan<'a>(
    job: Job<'a>,
    stages: &'a Stages<'a>,
    memory: &AtomicUsize,
) -> Result<Plan<'a>, Diagnostic> {
    let job = keep(&stages.job, job);
    let package = &job.package;
    // What is in `certain` holds even if the mapping has mistakes. What is in `derived` may not.
    let (mut certain, mut derived) = (Diagnostics::default(), Diagnostics::default());

    let mapping = mapping::load(&job.layers, &package.objects, &mut certain);
    let mapping = keep(&stages.mapping, mapping);
    let size = site::Size::of(package, mapping);
    size.reserve(memory)?;
    let kinds = Kinds::new(&package.objects, mapping.scopes());
    let namespace = mapping.spec.default_namespace.as_deref();
    let index = keep(
        &stages.index,
        Index::new(&package.objects, kinds, namespace),
    );
    let cluster = keep(&stages.cluster, Cluster::new(mapping.installation(), index));
    let rules = RuleSet::compile(mapping, cluster, index, &mut certain);
    if !job.deployment.has_final_objects {
        certain.keep_only_errors();
    }

    let (sites, mistakes) = site::find(package, mapping, index);
    let facts = Facts {
        package,
        index,
        mapping,
        cluster,
        rules: keep(&stages.rules, rules),
        sites: keep(&stages.sites, sites),
        observed: job.observed,
        traces_reads: job.traces_reads,
        is_final: job.is_final,
    };
    let facts = keep(&stages.facts, facts);
    derived.extend(mistakes.dangling);
    let wiring = keep(&stages.wiring, resolve::all(facts, &mut derived));
    size.of_tokens(wiring.hole_count()).reserve(memory)?;
    let (edits, splices) = rewrite::plan(facts, wiring, &mut derived);

    let context = Context {
        deployment: &job.deployment,
        facts,
        wiring,
        edits: keep(&stages.edits, edits),
    };
    if context.meets(Needs::FinalObjects) {
        let excuse = |mistake| check::excuse_annotation(mistake, index, facts.sites);
        certain.extend(mistakes.malformed.into_iter().map(excuse));
    }
    if context.meets(Needs::Both) && !job.deployment.is_rendered_elsewhere {
        // Whatever its code, an error of these stages leaves a URL unwritten.
        let blocking = |it: Diagnostic| if it.is_error() { it.blocking() } else { it };
        certain.extend(derived.into_iter().map(blocking));
    }
    Ok(Plan {
        context,
        is_strict: job.is_strict || mapping.spec.strict,
        splices,
        diagnostics: certain,
    })
}

fn keep<T>(room: &OnceLock<T>, value: T) -> &T {
    room.get_or_init(|| value)
}

impl Plan<'_> {
    /// True if any link has a URL of ours, or was to get one.
    pub(crate) fn has_urls(&self) -> bool {
        let objects = self.context.index.objects.iter();
        let mut links = objects.flat_map(|it| self.context.wiring.of(it.id));
        links.any(|link| match link.decision {
            Decision::Resolved(_) => true,
            Decision::Failed if link.rule.is_some() => true,
            _ => link.destination.has_our_uri(),
        })
    }
}
