//! Finds the places of an object where we may write a URL, and gives each its record.

use rustc_hash::FxHashSet;

use super::commented::CommentedOut;
use super::destination::Destination;
use super::pairing::{Candidate, pair};
use super::variables;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::positions::{self, SinkShape};
use crate::mapping::Mapping;
use crate::object::{Kinds, Object};
use crate::path::{FieldPath, Query};
use crate::record::{Record, SinkRecord};

#[derive(Default)]
pub(crate) struct Found<'a> {
    /// In document order.
    pub(crate) destinations: Vec<Destination<'a>>,
    /// The entries of the record whose place has gone.
    pub(crate) removed: Vec<SinkRecord>,
    /// Those whose Destination is in a comment now.
    pub(crate) commented_out: Vec<SinkRecord>,
}

/// With no mapping and no CRDs, it finds only what Knative or the record knows of.
pub(super) fn find<'a>(
    object: &Object<'a>,
    declarers: Option<(&Mapping<'_>, &Kinds<'_>)>,
    mut fields: Vec<Candidate<'a>>,
    record: &Record,
    diagnostics: &mut Diagnostics,
) -> Found<'a> {
    let mut found = Found::default();
    found.add_destinations(object, declarers, record, diagnostics);
    fields.retain(|field| diagnostics.ok(found.require_apart(object, field)).is_some());
    found.add_fields(object, fields, record, diagnostics);
    found
        .destinations
        .sort_by_key(|destination| destination.node.id());
    found
}

/// For `restore`.
pub(crate) fn find_recorded<'a>(
    object: &Object<'a>,
    record: &Record,
    diagnostics: &mut Diagnostics,
) -> Found<'a> {
    find(object, None, Vec::new(), record, diagnostics)
}

impl<'a> Found<'a> {
    fn add_destinations(
        &mut self,
        object: &Object<'a>,
        declarers: Option<(&Mapping<'_>, &Kinds<'_>)>,
        record: &Record,
        diagnostics: &mut Diagnostics,
    ) {
        let recorded: Vec<_> = record.sinks.iter().filter(|it| !it.is_field()).collect();
        let positions = positions::of(object.kind);
        let at = |query| object.node.matches(query);
        let mut declared: Vec<_> = positions.queries.iter().flat_map(at).collect();
        match declarers.and_then(|(_, kinds)| positions::sink_shape(object, kinds)) {
            Some(SinkShape::Flat | SinkShape::Unrelated) => declared.clear(),
            None if positions.is_guess => {
                declared.retain(|(_, node)| node.get("ref").is_some() || node.get("uri").is_some());
            }
            _ => {}
        }
        if let Some((mapping, _)) = declarers {
            declared.extend(mapping.destinations(object.kind).flat_map(at));
        }
        let declared = declared.into_iter();
        let declared = declared.map(|(path, node)| Candidate::new(path, node, false, true));
        let mut candidates = candidates(object, declared.collect(), &recorded);
        candidates.retain(|candidate| !is_absent(object, candidate));

        let (paired, unpaired) = pair(object, &candidates, recorded, record.version, diagnostics);
        for (candidate, sink) in candidates.into_iter().zip(paired) {
            if candidate.is_declared || sink.is_some() {
                let destination = Destination::read(object, candidate, sink.as_deref());
                self.destinations.extend(diagnostics.ok(destination));
            }
        }
        let commented_out = CommentedOut::new(object);
        self.commented_out = commented_out.entries(&unpaired);
        let is_removed = |sink: &&SinkRecord| sink.authored().is_some() && !commented_out.has(sink);
        self.removed = unpaired.into_iter().filter(is_removed).cloned().collect();
    }

    /// A Destination that has a ref, or had one, is resolved by the rules.
    fn require_apart(&self, object: &Object<'_>, field: &Candidate<'_>) -> Result<(), Diagnostic> {
        let holds_it =
            |it: &Destination<'_>| it.reference.is_some() && field.path.starts_with(&it.path);
        if !self.destinations.iter().any(holds_it) {
            return Ok(());
        }
        let message = "an entry of the mapping's `fields` sets this field, which is part of a Destination with a `ref`";
        let help = "remove the entry, and let a rule resolve the ref";
        let error = Diagnostic::new(Code::InvalidMapping, message, help);
        Err(object.flag(&field.path, error))
    }

    fn add_fields(
        &mut self,
        object: &Object<'a>,
        fields: Vec<Candidate<'a>>,
        record: &Record,
        diagnostics: &mut Diagnostics,
    ) {
        let recorded: Vec<_> = record.sinks.iter().filter(|it| it.is_field()).collect();
        let mut candidates = candidates(object, fields, &recorded);
        for candidate in &mut candidates {
            candidate.variable = variables::name_at(object, &candidate.path);
        }
        let (paired, _) = pair(object, &candidates, recorded, record.version, diagnostics);
        for (candidate, sink) in candidates.into_iter().zip(paired) {
            // With no entry, a value that is no longer ours is the author's own.
            if candidate.is_declared || sink.iter().any(|it| candidate.uri == Some(&it.uri)) {
                let field = Destination::of_field(candidate, sink.as_deref());
                self.destinations.push(field);
            }
        }
    }
}

/// Adds to the declared places the recorded ones, at any index of their lists. All are in order of path.
fn candidates<'a>(
    object: &Object<'a>,
    mut places: Vec<Candidate<'a>>,
    recorded: &[&SinkRecord],
) -> Vec<Candidate<'a>> {
    let (mut others, mut patterns) = (Vec::new(), FxHashSet::default());
    for pattern in recorded.iter().map(|sink| Query::any_index(&sink.path)) {
        if patterns.insert(pattern.to_string()) {
            others.extend(object.node.matches(&pattern));
        }
    }
    // A variable may have gone to another list of containers.
    if recorded.iter().any(|sink| sink.variable.is_some()) {
        let variables = variables::all(object).into_iter();
        others.extend(variables.filter_map(variables::value_of));
    }
    for (path, node) in others {
        places.push(Candidate::new(path, node, recorded[0].is_field(), false));
    }
    // Items of a list that are aliases have their anchor's node, so paths give the order in a list.
    places.sort_by(|a, b| a.path.cmp(&b.path));
    places.dedup_by(|repeat, first| repeat.path == first.path);
    places
}

fn is_absent(object: &Object<'_>, Candidate { path, node, .. }: &Candidate<'_>) -> bool {
    node.is_null()
        || (node.is_map()
            && *path == FieldPath::of(&["spec", "reply"])
            && node.entries().is_empty()
            && positions::of(object.kind).traits.empty_reply_is_absent)
}
