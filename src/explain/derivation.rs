//! How a Destination's URL came about.

use rustc_hash::FxHashSet;

use super::naming::name;
use super::route::{Deferral, Derivation, Fate, Part};
use crate::check::Context;
use crate::resolve::{Decision, Link, Resolution};
use crate::rewrite::Tokens;
use crate::url::Piece;

/// With the link's `uri` after a render. A link with no `tokens` is shown as failed.
pub(super) fn of(
    context: &Context<'_>,
    link: &Link<'_>,
    tokens: Option<&Tokens>,
) -> (Derivation, Option<String>) {
    let mut derivation = Derivation {
        upstream: None,
        fate: Fate::Failed,
        rule: link.rule.map(|rule| rule.name.clone()),
        parts: Vec::new(),
        reads: Vec::new(),
        deferred: Vec::new(),
    };
    let Some(tokens) = tokens else {
        return (derivation, None);
    };
    let written_uri = link.destination.written_uri().map(str::to_owned);
    let uri;
    (derivation.fate, uri) = match &link.decision {
        Decision::Failed => (Fate::Failed, None),
        Decision::Kept(_) => (Fate::Kept, link.destination.uri.clone()),
        Decision::Literal | Decision::Released => (Fate::Literal, written_uri),
        Decision::Unmatched | Decision::LeftToSubpackage => (Fate::Resolved, written_uri),
        Decision::Resolved(resolution) => (Fate::Resolved, Some(tokens.spell(&resolution.uri))),
    };
    if let Some(resolution) = link.resolution() {
        derivation.parts = parts(link, resolution, tokens);
        let mut seen = FxHashSet::default();
        let reads = resolution.reads.iter().filter(|read| seen.insert(*read));
        derivation.reads = reads.cloned().collect();
        for field in tokens.fields() {
            let source = context.index.object(field.object);
            derivation.deferred.push(Deferral {
                token: tokens.of(field),
                source: name(context.index.key(source.id), Some(source.api_version)),
                path: field.path.to_string(),
            });
        }
    }
    (derivation, uri)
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
