//! Reads what each object holds and asks for, before anything is resolved.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Job;
use crate::diagnostic::Diagnostic;
use crate::mapping::Mapping;
use crate::mutation::{self, Annotation, Declared, Ledger, comment, verdict};
use crate::object::{APPLY_TIME_MUTATION, Index, Object};
use crate::parallel;
use crate::record::{MutationRecord, Reason, Record};
use crate::sink::{Destination, Holder};
use crate::yaml::Edit;

/// An object that may change, or that the applier may refuse.
pub(super) struct Draft {
    pub(super) record: Record,
    pub(super) annotation: Annotation,
    /// With the entries of comments and ApplyTimeMutations settled, but not yet those of sinks.
    pub(super) ledger: Ledger,
    pub(super) edits: Vec<Edit>,
    /// It has an error that makes its edits unreliable.
    pub(super) is_broken: bool,
}

/// What comments and ApplyTimeMutations ask of each object.
#[derive(Default)]
struct Requests<'a> {
    comments: FxHashMap<usize, Vec<Range<usize>>>,
    declared: FxHashMap<usize, Vec<Declared>>,
    /// The names of the ApplyTimeMutations that were compiled, and of those left to a subpackage.
    compiled: FxHashSet<&'a str>,
    left_alone: FxHashSet<&'a str>,
}

pub(super) fn of_all<'a>(
    job: &Job<'a>,
    mapping: &Mapping<'_>,
    index: &Index<'a>,
    problems: &mut Vec<Diagnostic>,
) -> (Vec<Holder<'a>>, Vec<Option<Box<Draft>>>) {
    let requests = Requests::gather(job, index, problems);
    let drafted = parallel::map(job.objects, |object| {
        let mut problems = Vec::new();
        (
            draft(job, object, mapping, index, &requests, &mut problems),
            problems,
        )
    });
    drafted
        .into_iter()
        .map(|(drafted, found)| {
            problems.extend(found);
            drafted
        })
        .unzip()
}

impl<'a> Requests<'a> {
    fn gather(job: &Job<'a>, index: &Index<'a>, problems: &mut Vec<Diagnostic>) -> Self {
        let mut requests = Self::default();
        for objects in job
            .objects
            .chunk_by(|a, b| std::ptr::eq(a.source, b.source))
        {
            for (object, span) in comment::find(objects[0].source, objects, problems) {
                requests.comments.entry(object).or_default().push(span);
            }
        }
        for object in index.of_kind(APPLY_TIME_MUTATION) {
            if job.packages.is_owned_below(object.id) {
                requests.left_alone.insert(object.name);
            } else if let Some((target, declared)) =
                mutation::object::compile(object, index, job.packages, problems)
            {
                requests.compiled.insert(object.name);
                requests
                    .declared
                    .entry(target)
                    .or_default()
                    .extend(declared);
            } else {
                requests.left_alone.insert(object.name);
            }
        }
        requests
    }
}

fn draft<'a>(
    job: &Job<'a>,
    object: &Object<'a>,
    mapping: &Mapping<'_>,
    index: &Index<'a>,
    requests: &Requests<'_>,
    problems: &mut Vec<Diagnostic>,
) -> (Holder<'a>, Option<Box<Draft>>) {
    let Ok(record) = Record::read(object).map_err(|problem| problems.push(problem)) else {
        return Default::default();
    };
    let annotation = Annotation::read(object)
        .map_err(|problem| problems.push(problem))
        .unwrap_or_default();
    let destinations = Destination::find(object, Some(mapping), &record.sinks, problems);
    let is_owned_below = job.packages.is_owned_below(object.id);
    let comments = requests
        .comments
        .get(&object.id)
        .filter(|_| !is_owned_below)
        .map_or(&[][..], Vec::as_slice);
    let comment::Compiled {
        mut declared,
        edits,
    } = comment::compile(object, comments, &record.mutations, index, problems);
    let commented: Vec<String> = declared
        .iter()
        .map(|declared| declared.entry.target_path.clone())
        .collect();
    declared.extend(
        requests
            .declared
            .get(&object.id)
            .into_iter()
            .flatten()
            .cloned(),
    );
    if is_owned_below {
        problems.retain(|problem| problem.is_error());
    }
    let has_annotations = !annotation.entries.is_empty()
        || !record.is_empty()
        || object.annotation(verdict::DEPENDS_ON).is_some();
    if destinations.is_empty() && declared.is_empty() && !has_annotations {
        return Default::default();
    }

    let mut ledger = Ledger::open(object, &annotation, &record.mutations);
    ledger.follow_renames(object, index, problems);
    let is_gone = |entry: &MutationRecord| match &entry.from {
        Reason::Sink => false,
        Reason::Comment => {
            !is_owned_below && (job.trust.comments || commented.contains(&entry.path))
        }
        Reason::Object(name) if requests.left_alone.contains(name.as_str()) => false,
        // One further up is out of sight, not gone, when a subdirectory is rendered.
        Reason::Object(name) => {
            requests.compiled.contains(name.as_str())
                || (job.trust.objects
                    && job.packages.depth(object).unwrap_or_default() >= entry.above)
        }
    };
    ledger.settle(declared, is_gone);
    let holder = Holder::new(destinations, ledger.overwritten_fields(object));
    let is_broken = problems.iter().any(|problem| problem.is_error());
    (
        holder,
        Some(Box::new(Draft {
            record,
            annotation,
            ledger,
            edits,
            is_broken,
        })),
    )
}
