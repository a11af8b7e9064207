//! Describes a decided Destination for `explain`.

use super::decide::{Decision, Outcome};
use super::{Destination, Resolver};
use crate::diagnostic::ObjectRef;
use crate::explain::{Deferral, Fate, Part, Wire};
use crate::knative::positions;
use crate::object::{Key, Object};
use crate::url::{Piece, token};

pub(crate) fn wire(
    resolver: &Resolver<'_>,
    holder: &Object<'_>,
    destination: &Destination<'_>,
    outcome: &Outcome,
) -> Wire {
    let index = resolver.index;
    // A ref may name a version other than the object's, or none.
    let named = |key: Key<'_>, api_version: Option<&str>| ObjectRef {
        api_version: match index
            .find_unrenamed(key)
            .any()
            .map(|id| index.objects[id].api_version)
            .or(api_version)
        {
            Some(api_version) => api_version.to_owned(),
            None => format!("{}/v1", key.kind.group)
                .trim_start_matches('/')
                .to_owned(),
        },
        kind: key.kind.kind.to_owned(),
        namespace: key.namespace.map(str::to_owned),
        name: key.name.to_owned(),
    };
    let ref_version = destination
        .reference
        .as_ref()
        .and_then(|reference| reference.get("apiVersion")?.as_str());
    let mut wire = Wire {
        holder: named(index.key(holder.id), None),
        field: destination.path.dotted(),
        location: holder.locate(holder.node.pointer(&destination.path)),
        upstream: positions::upstream(holder, index.namespace(holder.id)).map(|key| {
            named(
                index
                    .find(key, holder)
                    .any()
                    .map_or(key, |id| index.key(id)),
                None,
            )
        }),
        target: outcome
            .target
            .as_ref()
            .map(|target| named(target.key(), ref_version)),
        fate: Fate::Literal,
        rule: outcome.rule.clone(),
        uri: destination.written_uri().map(str::to_owned),
        parts: Vec::new(),
        reads: Vec::new(),
        deferred: Vec::new(),
    };
    match &outcome.decision {
        Decision::Failed => (wire.fate, wire.uri) = (Fate::Failed, None),
        Decision::Kept(_) => (wire.fate, wire.uri) = (Fate::Kept, destination.uri.clone()),
        Decision::Untouched if destination.recorded.is_some() => wire.fate = Fate::Resolved,
        Decision::Untouched if destination.reference.is_some() => wire.fate = Fate::Kept,
        Decision::Untouched | Decision::Released => {}
        Decision::Resolved(resolution) => {
            (wire.fate, wire.uri) = (Fate::Resolved, Some(resolution.written(&resolution.uri)));
            let parts = resolution
                .parts
                .iter()
                .cloned()
                .map(|(piece, origin)| match piece {
                    Piece::Known(text) => (text, origin),
                    Piece::Hole(field) => (resolution.token(&field), origin),
                })
                .filter(|(text, _)| !text.is_empty())
                .map(|(text, origin)| match origin {
                    Some(origin) => Part {
                        text,
                        expression: Some(origin.expression),
                        fields: origin.fields,
                    },
                    None => Part {
                        text,
                        expression: None,
                        fields: Vec::new(),
                    },
                });
            let relative = destination.uri.clone().filter(|uri| !uri.is_empty());
            let joined = relative.map(|text| Part {
                text,
                expression: Some("the relative uri, joined".to_owned()),
                fields: Vec::new(),
            });
            wire.parts = parts.chain(joined).collect();
            let mut seen = rustc_hash::FxHashSet::default();
            wire.reads = resolution
                .reads
                .iter()
                .filter(|read| seen.insert(*read))
                .cloned()
                .collect();
            let deferred = resolution
                .deferred
                .iter()
                .zip(resolution.first_token..)
                .map(|(field, number)| Deferral {
                    token: token(number),
                    source: named(index.key(field.object), None),
                    path: field.path.to_string(),
                });
            wire.deferred = deferred.collect();
        }
    }
    wire
}
