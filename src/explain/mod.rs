//! Describes the wiring for `explain`.

mod merge;
mod naming;
mod pointer;
mod wire;

pub(crate) use merge::merge_overlays;
use naming::{name, target_absence, target_name};
use rustc_hash::FxHashSet;
pub use wire::{Deferral, Fate, LinkKind, Part, Wire};

use crate::check::{Context, Implied};
use crate::diagnostic::{Diagnostic, Diagnostics, Mark};
use crate::knative::links::Role;
use crate::object::Index;
use crate::password;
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
    let implied = Implied::new(context.index);
    let mut wires = Vec::new();
    for object in context
        .index
        .objects
        .iter()
        .filter(|object| !object.is_owned_below())
    {
        for pointer in context.wiring.pointers(object.id) {
            wires.push(pointer::wire(context, &implied, pointer));
        }
        let Some(edits) = &context.edits[object.id] else {
            continue;
        };
        for (link, tokens) in context.wiring.of(object.id).iter().zip(&edits.tokens) {
            let mut wire = ends_of(context, &implied, link);
            if !faulty.contains(&(object.id, &link.destination.path)) {
                describe_decision(&mut wire, link, tokens, context.index);
            }
            wire.uri = wire.uri.map(|uri| password::hide(&uri).into_owned());
            wires.push(wire);
        }
    }
    wires
}

/// What is known of a Destination even if it fails.
fn ends_of(context: &Context<'_>, implied: &Implied, link: &Link<'_>) -> Wire {
    let (index, holder, path) = (context.index, link.holder, &link.destination.path);
    let holder_name = name(index, index.key(holder.id), None);
    let mut wire = Wire::new(LinkKind::Destination, holder_name, path.dotted());
    wire.location = holder.location(path, &Mark::Field);
    wire.rule = link.rule.map(|rule| rule.name.clone());
    for pointer in context.wiring.pointers(holder.id) {
        if matches!(pointer.site.field.role, Role::Broker | Role::Channel)
            && let Some(upstream) = &pointer.target
        {
            wire.upstream = Some(target_name(index, upstream));
        }
    }
    if let Some(target) = &link.target {
        wire.target = Some(target_name(index, target));
        wire.absence = target_absence(context, implied, holder, target);
    }
    wire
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
