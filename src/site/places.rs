//! Finds the places of an object where we may write a URL, and gives each its record.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Candidate, claim};
use super::commented::CommentedOut;
use super::destination::Destination;
use super::variables;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::positions::{self, SinkShape};
use crate::mapping::{FieldSpec, Mapping};
use crate::object::{Kinds, Object};
use crate::path::{FieldPath, Query};
use crate::record::{Record, SinkRecord};
use crate::yaml::Node;

#[derive(Default)]
pub(crate) struct Found<'a> {
    /// In document order.
    pub(crate) destinations: Vec<Destination<'a>>,
    /// The entries of the record whose place has gone.
    pub(crate) removed: Vec<SinkRecord>,
    /// Those whose Destination is in a comment now.
    pub(crate) commented_out: Vec<SinkRecord>,
}

/// A string that an entry of `fields` keeps current.
pub(super) struct ManagedField<'a> {
    pub(super) path: FieldPath,
    pub(super) node: Node<'a>,
    pub(super) entry: &'a FieldSpec,
}

/// With no mapping and no CRDs, it finds only what Knative or the record knows of.
pub(super) fn find<'a>(
    object: &Object<'a>,
    declarers: Option<(&Mapping<'_>, &Kinds<'_>)>,
    mut fields: Vec<ManagedField<'a>>,
    record: &Record,
    diagnostics: &mut Diagnostics,
) -> Found<'a> {
    let mut found = Found::default();
    found.add_destinations(object, declarers, record, diagnostics);
    fields.retain(|field| diagnostics.ok(found.require_apart(object, field)).is_some());
    found.add_fields(object, &fields, record, diagnostics);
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
        let mut declared: Vec<_> = positions
            .queries
            .iter()
            .flat_map(|query| object.node.matches(query))
            .collect();
        match declarers.and_then(|(_, kinds)| positions::sink_shape(object, kinds)) {
            Some(SinkShape::Flat | SinkShape::Unrelated) => declared.clear(),
            None if positions.is_guess => {
                declared.retain(|(_, node)| node.get("ref").is_some() || node.get("uri").is_some());
            }
            _ => {}
        }
        for query in declarers
            .into_iter()
            .flat_map(|(mapping, _)| mapping.destinations(object.kind))
        {
            declared.extend(object.node.matches(query));
        }
        let mut candidates = candidates(object, declared, &recorded, |node| node.get_str("uri"));
        candidates.retain(|candidate| !is_absent(object, candidate));

        let claims = claim(object, &candidates, recorded, record.version, diagnostics);
        for (candidate, sink) in candidates.into_iter().zip(claims.claimed) {
            if candidate.is_declared || sink.is_some() {
                self.destinations.extend(diagnostics.ok(Destination::read(
                    object,
                    candidate.path,
                    candidate.node,
                    sink.as_deref(),
                )));
            }
        }
        let commented_out = CommentedOut::new(object);
        self.commented_out = commented_out.entries(&claims.unclaimed);
        let is_removed = |sink: &&SinkRecord| sink.authored().is_some() && !commented_out.has(sink);
        self.removed
            .extend(claims.unclaimed.into_iter().filter(is_removed).cloned());
    }

    /// A Destination that has a ref, or had one, is resolved by the rules.
    fn require_apart(
        &self,
        object: &Object<'_>,
        field: &ManagedField<'_>,
    ) -> Result<(), Diagnostic> {
        let holds_it =
            |it: &Destination<'_>| it.reference.is_some() && field.path.starts_with(&it.path);
        if !self.destinations.iter().any(holds_it) {
            return Ok(());
        }
        let message = "an entry of the mapping's `fields` sets this field, which is part of a Destination with a `ref`";
        let help = "remove the entry, and let a rule resolve the ref";
        Err(object.flag(
            &field.path,
            Diagnostic::new(Code::InvalidMapping, message, help),
        ))
    }

    fn add_fields(
        &mut self,
        object: &Object<'a>,
        fields: &[ManagedField<'a>],
        record: &Record,
        diagnostics: &mut Diagnostics,
    ) {
        let recorded: Vec<_> = record.sinks.iter().filter(|it| it.is_field()).collect();
        let declared = fields
            .iter()
            .map(|field| (field.path.clone(), field.node))
            .collect();
        let mut candidates = candidates(object, declared, &recorded, Node::as_str);
        for candidate in &mut candidates {
            candidate.variable = variables::name_at(object, &candidate.path);
        }
        let entries: FxHashMap<&FieldPath, &FieldSpec> = fields
            .iter()
            .map(|field| (&field.path, field.entry))
            .collect();
        let claims = claim(object, &candidates, recorded, record.version, diagnostics);
        for (candidate, sink) in candidates.into_iter().zip(claims.claimed) {
            // With no entry, a value that is no longer ours is the author's own.
            let sink =
                sink.filter(|sink| candidate.is_declared || candidate.uri == Some(&sink.uri));
            let entry = entries.get(&candidate.path).copied();
            if entry.is_some() || sink.is_some() {
                self.destinations
                    .push(Destination::of_field(candidate, entry, sink.as_deref()));
            }
        }
    }
}

/// The declared places, and the recorded ones at any index of their lists, in document order.
fn candidates<'a>(
    object: &Object<'a>,
    declared: Vec<(FieldPath, Node<'a>)>,
    recorded: &[&SinkRecord],
    uri_of: fn(Node<'a>) -> Option<&'a str>,
) -> Vec<Candidate<'a>> {
    let candidate = |(path, node), is_declared| Candidate {
        path,
        node,
        uri: uri_of(node),
        variable: None,
        is_declared,
    };
    let mut candidates: Vec<_> = declared
        .into_iter()
        .map(|place| candidate(place, true))
        .collect();
    let mut patterns = FxHashSet::default();
    for pattern in recorded.iter().map(|sink| Query::any_index(&sink.path)) {
        if patterns.insert(pattern.to_string()) {
            candidates.extend(
                object
                    .node
                    .matches(&pattern)
                    .into_iter()
                    .map(|place| candidate(place, false)),
            );
        }
    }
    // A variable may have gone to another list of containers.
    if recorded.iter().any(|sink| sink.variable.is_some()) {
        let values = variables::all(object)
            .into_iter()
            .filter_map(variables::value_of);
        candidates.extend(values.map(|place| candidate(place, false)));
    }
    if candidates.len() > 1 {
        let mut seen = FxHashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.path.clone()));
        // Items of a list that are aliases have their anchor's node, so paths give the order in a list.
        candidates.sort_by(|a, b| a.path.cmp(&b.path));
    }
    candidates
}

fn is_absent(object: &Object<'_>, Candidate { path, node, .. }: &Candidate<'_>) -> bool {
    node.is_null()
        || (node.is_map()
            && *path == FieldPath::of(&["spec", "reply"])
            && node.entries().is_empty()
            && positions::of(object.kind).traits.empty_reply_is_absent)
}
