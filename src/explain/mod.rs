//! Describes the wiring for `explain`.

mod wire;

use rustc_hash::FxHashSet;
pub use wire::{Deferral, Fate, Part, Wire};

use crate::check::Context;
use crate::diagnostic::{Diagnostic, Diagnostics, Mark, ObjectRef};
use crate::knative::positions;
use crate::object::{Index, Key};
use crate::resolve::{Decision, Link, Resolution};
use crate::rewrite::Tokens;
use crate::url::Piece;

/// A link that one of `diagnostics` finds an error in is shown as failed.
pub(crate) fn wires(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Wire> {
    let in_links = diagnostics
        .errors()
        .filter_map(Diagnostic::field)
        .filter(|anchor| matches!(anchor.mark, Mark::Key(_)));
    let faulty: FxHashSet<_> = in_links
        .map(|anchor| (anchor.object, &anchor.field))
        .collect();
    let mut wires = Vec::new();
    for object in context
        .index
        .objects
        .iter()
        .filter(|object| !object.is_owned_below())
    {
        let Some(edits) = &context.edits[object.id] else {
            continue;
        };
        for (link, tokens) in context.wiring.of(object.id).iter().zip(&edits.tokens) {
            let mut wire = ends_of(link, context.index);
            if !faulty.contains(&(object.id, &link.destination.path)) {
                describe_decision(&mut wire, link, tokens, context.index);
            }
            wires.push(wire);
        }
    }
    wires
}

/// What is known of a link even if it fails.
fn ends_of(link: &Link<'_>, index: &Index<'_>) -> Wire {
    let (holder, path) = (link.holder, &link.destination.path);
    let today = |key| {
        index
            .find(key, holder)
            .any()
            .map_or(key, |id| index.key(id))
    };
    let upstream = positions::upstream(holder, index.namespace(holder.id)).map(today);
    Wire {
        holder: name(index, index.key(holder.id), None),
        field: path.dotted(),
        location: holder.location(path, &Mark::Field),
        upstream: upstream.map(|key| name(index, key, None)),
        target: link
            .target
            .as_ref()
            .map(|target| name(index, target.key, target.reference.api_version)),
        fate: Fate::Failed,
        rule: link.rule.map(|rule| rule.name.clone()),
        uri: None,
        parts: Vec::new(),
        reads: Vec::new(),
        deferred: Vec::new(),
    }
}

fn describe_decision(wire: &mut Wire, link: &Link<'_>, tokens: &Tokens, index: &Index<'_>) {
    let written_uri = link.destination.written_uri().map(str::to_owned);
    (wire.fate, wire.uri) = match &link.decision {
        Decision::Failed => (Fate::Failed, None),
        Decision::Kept(_) => (Fate::Kept, link.destination.uri.clone()),
        Decision::Literal | Decision::Released => (Fate::Literal, written_uri),
        Decision::Unmatched | Decision::LeftToSubpackage => (Fate::Resolved, written_uri),
        Decision::Resolved(resolution) => (Fate::Resolved, Some(tokens.spell(&resolution.uri))),
    };
    let Some(resolution) = link.resolution() else {
        return;
    };
    wire.parts = parts(link, resolution, tokens);
    let mut seen = FxHashSet::default();
    wire.reads = resolution
        .reads
        .iter()
        .filter(|read| seen.insert(*read))
        .cloned()
        .collect();
    for field in tokens.fields() {
        wire.deferred.push(Deferral {
            token: tokens.of(field),
            source: name(index, index.key(field.object), None),
            path: field.path.to_string(),
        });
    }
}

fn parts(link: &Link<'_>, resolution: &Resolution, tokens: &Tokens) -> Vec<Part> {
    let mut parts = Vec::new();
    for (piece, provenance) in &resolution.parts {
        parts.push(Part {
            text: match piece {
                Piece::Known(text) => text.clone(),
                Piece::Hole(field) => tokens.of(field),
            },
            expression: provenance.as_ref().map(|from| from.expression.clone()),
            fields: provenance
                .as_ref()
                .map(|from| from.fields.clone())
                .unwrap_or_default(),
        });
    }
    parts.push(Part {
        text: link.destination.uri.clone().unwrap_or_default(),
        expression: Some("the relative uri, joined".to_owned()),
        fields: Vec::new(),
    });
    parts.retain(|part| !part.text.is_empty());
    parts
}

/// The object's own `apiVersion` comes first, since a ref may name another, or none.
fn name(index: &Index<'_>, key: Key<'_>, api_version: Option<&str>) -> ObjectRef {
    let own = index
        .find_unrenamed(key)
        .any()
        .map(|id| index.object(id).api_version);
    ObjectRef {
        api_version: match own.or(api_version) {
            Some(api_version) => api_version.to_owned(),
            None => format!("{}/v1", key.kind.group)
                .trim_start_matches('/')
                .to_owned(),
        },
        kind: key.kind.kind.to_owned(),
        namespace: key.namespace.map(str::to_owned),
        name: key.name.to_owned(),
    }
}
