//! The planner that every front end calls: objects and a mapping in, splices and findings out.
//!
//! objects → index → drafts → outcomes → edits → verdict → splices

mod annotations;
mod draft;
mod finish;
mod restore;
mod splices;

use std::sync::OnceLock;

pub(crate) use restore::restore;

use crate::diagnostic::{Code, Diagnostic};
use crate::explain::Wire;
use crate::knative::cluster::{Cluster, ConfigMaps};
use crate::knative::domains::Domains;
use crate::mapping::{Layer, Mapping};
use crate::mutation::graph;
use crate::object::{Index, KPTFILE, Kinds, Object, Packages, Source, kptfile};
use crate::parallel;
use crate::record::observed::Observed;
use crate::sink::{self, Resolver, Rules, Views};
use crate::yaml::Splice;

/// With a broken mapping, only these findings can be trusted.
const INDEPENDENT_OF_MAPPING: &[Code] = &[
    Code::InvalidComment,
    Code::InvalidDestination,
    Code::InvalidMutation,
    Code::InvalidPath,
    Code::InvalidRecord,
    Code::MutationConflict,
    Code::TokenMismatch,
];

/// Whether a comment or an ApplyTimeMutation that is not in the input has really been deleted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trust {
    pub(crate) comments: bool,
    pub(crate) objects: bool,
}

impl Trust {
    pub(crate) fn all(trusted: bool) -> Self {
        Self {
            comments: trusted,
            objects: trusted,
        }
    }
}

/// One run over one package.
pub(crate) struct Job<'a> {
    pub(crate) sources: &'a [&'a Source],
    /// [`Object::all_of`] the sources.
    pub(crate) objects: &'a [Object<'a>],
    pub(crate) packages: &'a Packages<'a>,
    pub(crate) layers: &'a [Layer<'a>],
    pub(crate) observed: Option<&'a Observed<'a>>,
    pub(crate) trust: Trust,
    pub(crate) strict: bool,
    pub(crate) explains: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// For each source. They are to be made only if there is no error.
    pub(crate) splices: Vec<Vec<Splice>>,
    pub(crate) problems: Vec<Diagnostic>,
    pub(crate) wires: Vec<Wire>,
}

impl Plan {
    pub(crate) fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.is_error())
    }
}

pub(crate) fn plan(job: &Job<'_>) -> Plan {
    let (objects, packages) = (job.objects, job.packages);
    let mut problems = Vec::new();
    let own_objects = || {
        objects
            .iter()
            .filter(|object| packages.is_in_root(object.id))
    };
    let mapping = Mapping::load(job.layers, own_objects(), objects, &mut problems);
    let default_namespace = mapping.spec.default_namespace.as_deref();
    let index = Index::new(objects, Kinds::new(objects, mapping.scopes()), |object| {
        packages
            .own_default_namespace(object.id)
            .or(default_namespace)
    });
    let maps = ConfigMaps::new(&mapping.spec, &index);
    let cluster = Cluster::new(&mapping.spec, &maps);
    let rules = Rules::compile(
        &mapping,
        Domains::new(&cluster, &maps, &index),
        &mut problems,
    );
    problems.extend(
        own_objects()
            .filter(|object| object.kind == KPTFILE)
            .flat_map(kptfile::check_order),
    );
    let about_mapping = problems.len();

    let (holders, drafts) = draft::of_all(job, &mapping, &index, &mut problems);
    let resolver = Resolver {
        index: &index,
        packages,
        mapping: &mapping,
        rules: &rules,
        cluster: &cluster,
        observed: job.observed,
        holders: &holders,
        subjects: Views::new(objects.len()),
        fixed_values: OnceLock::new(),
        has_kptfile: index.of_kind(KPTFILE).next().is_some(),
        explains: job.explains,
    };
    problems.extend(resolver.prepare_values());
    let work: Vec<_> = objects
        .iter()
        .zip(drafts)
        .zip(sink::decide_all(&resolver))
        .filter_map(|((object, draft), outcomes)| Some((object, draft?, outcomes)))
        .collect();
    let finished = parallel::map_owned(work, |(object, draft, outcomes)| {
        finish::finish(&resolver, object, *draft, outcomes)
    });

    let (mut rewrites, mut wires, mut edges) =
        (Vec::new(), Vec::new(), vec![Vec::new(); objects.len()]);
    for finished in finished {
        problems.extend(finished.verdict.problems);
        wires.extend(finished.wires);
        edges[finished.object] = finished.verdict.edges;
        rewrites.extend(finished.rewrite);
    }
    problems.extend(graph::cycles(edges, &index));
    let splices = splices::by_source(job.sources, objects, rewrites, &mut problems);
    if mapping.is_broken {
        let later = problems.split_off(about_mapping);
        problems.extend(
            later
                .into_iter()
                .filter(|problem| INDEPENDENT_OF_MAPPING.contains(&problem.code)),
        );
        wires.clear();
    }
    mapping.weigh(&mut problems, &index, job.strict);
    Plan {
        splices,
        problems,
        wires,
    }
}
