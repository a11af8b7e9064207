//! Judges offline what `kpt live apply` will make of one object's mutations and dependencies.

use serde_json::Value as Json;

use super::graph::Edge;
use super::{Entry, Line};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Index, Key, Object, Scope};
use crate::path::{FieldPath, Query};
use crate::wording::clip;

pub(crate) const DEPENDS_ON: &str = "config.kubernetes.io/depends-on";

/// Built-in kinds that kpt waits for until their status is filled.
const AWAITED_KINDS: &[&str] = &[
    "CustomResourceDefinition",
    "DaemonSet",
    "Deployment",
    "Job",
    "PersistentVolumeClaim",
    "Pod",
    "ReplicaSet",
    "StatefulSet",
];

#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) problems: Vec<Diagnostic>,
    /// What the object waits for.
    pub(crate) edges: Vec<Edge>,
}

/// `value` is the object as it will be applied.
pub(crate) fn of_mutations(lines: &[Line], value: &Json, index: &Index<'_>, verdict: &mut Verdict) {
    let mut filled: Vec<(FieldPath, &Entry)> = Vec::new();
    for line in lines {
        let mut problems = Vec::new();
        let source = find_source(line.entry.source_ref.key(), "the source", index)
            .map_err(|problem| problems.push(problem))
            .ok();
        verdict.edges.extend(source.map(|source| Edge {
            to: source.id,
            why: "reads a field of",
        }));
        problems.extend(check_source_path(&line.entry, source, index).err());
        match check_target(&line.entry, value) {
            Ok(field) => {
                problems.extend(filled.iter().find_map(|(other_field, other)| {
                    conflict((&field, &line.entry), (other_field, other))
                }));
                filled.push((field, &line.entry));
            }
            Err(problem) => problems.push(problem),
        }
        verdict.problems.extend(
            problems
                .into_iter()
                .map(|problem| line.blame.flag(index, problem)),
        );
    }
}

pub(crate) fn of_dependencies(object: &Object<'_>, index: &Index<'_>, verdict: &mut Verdict) {
    let Some(text) = object.annotation(DEPENDS_ON) else {
        return;
    };
    let mut seen = rustc_hash::FxHashSet::default();
    for item in text.split(',').map(str::trim) {
        let found = match Key::parse(item).filter(|key| !key.name.contains('/')) {
            Some(key) if seen.insert(key) => find_source(key, "the dependency", index),
            Some(key) => Err(Diagnostic::new(
                Code::InvalidMutation,
                format!("`depends-on` names {key} twice"),
                "remove one",
            )),
            None => {
                let message = format!("`depends-on` has the malformed entry `{}`", clip(item));
                Err(Diagnostic::new(
                    Code::InvalidMutation,
                    message,
                    "write `GROUP/[namespaces/NS/]KIND/NAME`, with commas between",
                ))
            }
        };
        match found {
            Ok(dependency) => verdict.edges.push(Edge {
                to: dependency.id,
                why: "depends on",
            }),
            Err(problem) => verdict
                .problems
                .push(object.flag(&FieldPath::annotation(DEPENDS_ON), problem)),
        }
    }
}

/// The applier refuses the whole package for one source that is not among the objects it applies.
fn find_source<'a>(
    key: Key<'_>,
    role: &str,
    index: &Index<'a>,
) -> Result<&'a Object<'a>, Diagnostic> {
    let refusal = |why: &str, help: &str| {
        Err(Diagnostic::new(
            Code::InvalidSource,
            format!("{role} {key} {why}"),
            help,
        ))
    };
    if key.kind.group == "core" {
        return refusal(
            "says `group: core`, which the applier does not know",
            "leave the group empty",
        );
    }
    let copies = index.find_unrenamed(key);
    let found = copies
        .ids()
        .iter()
        .map(|&id| &index.objects[id])
        .min_by_key(|object| object.is_local_config());
    let has_namespaces = || {
        index
            .of_kind(key.kind)
            .take(16)
            .any(|object| object.namespace.is_some())
    };
    match (index.kinds.scope(key.kind), key.namespace, found) {
        (Some(Scope::Cluster), Some(_), _) => refusal(
            "is cluster-scoped, but names a namespace",
            "remove the namespace",
        ),
        (scope, None, _)
            if scope == Some(Scope::Namespaced)
                || (scope.is_none() && found.is_none() && has_namespaces()) =>
        {
            refusal(
                "names no namespace, and the applier does not default it",
                "add the namespace",
            )
        }
        (_, _, Some(object)) if object.is_local_config() => refusal(
            "is local-config, so it is never applied",
            "remove that annotation from it, or copy the value another way",
        ),
        (None, None, Some(_)) => {
            let message = format!(
                "{role} {key} names no namespace, which is right only if its kind is cluster-scoped"
            );
            Err(Diagnostic::new(
                Code::UnknownScope,
                message,
                "add the namespace, or give the kind's `scope` under `kinds`",
            ))
        }
        (_, _, Some(object)) => Ok(object),
        (_, _, None) => {
            let message = format!(
                "{role} {key} is not in the input ({})",
                index.nearest_advice(key)
            );
            Err(Diagnostic::new(
                Code::SourceNotFound,
                message,
                "correct it, unless it is in a parent package that is applied with this one",
            ))
        }
    }
}

fn parse(what: &str, path: &str) -> Result<Query, Diagnostic> {
    let query = Query::parse(path).and_then(|query| query.check_for_applier().map(|()| query));
    query.map_err(|why| {
        Diagnostic::new(
            Code::InvalidPath,
            format!("the applier cannot read the `{what}` `{}`", clip(path)),
            why,
        )
    })
}

fn check_source_path(
    entry: &Entry,
    source: Option<&Object<'_>>,
    index: &Index<'_>,
) -> Result<(), Diagnostic> {
    let (query, key) = (
        parse("sourcePath", &entry.source_path)?,
        entry.source_ref.key(),
    );
    let crd = index.kinds.crd(key.kind);
    crd.map(|crd| crd.check(&query)).transpose()?;
    if query.starts_with_key("status") {
        let is_built_in =
            crate::object::is_built_in(key.kind) && AWAITED_KINDS.contains(&key.kind.kind);
        if is_built_in
            || key.kind.group.ends_with(".cnrm.cloud.google.com")
            || crd.is_some_and(|crd| crd.starts_unready())
        {
            return Ok(());
        }
        let message = format!(
            "kpt will not wait for `{}` of {key}",
            clip(&entry.source_path)
        );
        return Err(Diagnostic::new(
            Code::StatusNotAwaited,
            message,
            "if the first apply fails, apply again once the field is set",
        ));
    }
    // The server may add fields, so too few matches prove nothing. Too many do.
    let count = source
        .filter(|_| query.as_field().is_none())
        .and_then(|source| Some(query.select(&source.node.to_json()).ok()?.len()));
    match count {
        Some(count @ 2..) => {
            let message = format!(
                "the `sourcePath` `{}` matches {count} fields of {key}",
                clip(&entry.source_path)
            );
            Err(Diagnostic::new(
                Code::InvalidPath,
                message,
                "make it match exactly one",
            ))
        }
        _ => Ok(()),
    }
}

/// The one field that the entry fills.
fn check_target(entry: &Entry, value: &Json) -> Result<FieldPath, Diagnostic> {
    let shown = clip(&entry.target_path);
    let mut found = parse("targetPath", &entry.target_path)?
        .select(value)
        .map_err(|why| {
            Diagnostic::new(
                Code::UncheckedPath,
                format!("the `targetPath` `{shown}` was not checked: {why}"),
                "use keys, indices and simple filters",
            )
        })?;
    let count = found.len();
    let Some((field, target)) = found.pop().filter(|_| count == 1) else {
        let help = if count == 0 {
            "correct it, or add the field with a placeholder value"
        } else {
            "make it match exactly one"
        };
        return Err(Diagnostic::new(
            Code::InvalidPath,
            format!("the `targetPath` `{shown}` matches {count} fields"),
            help,
        ));
    };
    let mismatch = |token, why| {
        Err(Diagnostic::new(
            Code::TokenMismatch,
            format!("`{shown}` {why} the token `{}`", clip(token)),
            "put the token in its value, or remove `token`",
        ))
    };
    match (entry.token(), target.as_str()) {
        (Some(token), None) => mismatch(token, "is not a string, so it cannot hold"),
        (Some(token), Some(text)) if !text.contains(token) => mismatch(token, "does not hold"),
        _ => Ok(field),
    }
}

fn conflict(
    (field, entry): (&FieldPath, &Entry),
    (other_field, other): (&FieldPath, &Entry),
) -> Option<Diagnostic> {
    let (message, help) = match (entry.token(), other.token()) {
        _ if !field.overlaps(other_field) => return None,
        (Some(a), Some(b)) if a != b && (a.contains(b) || b.contains(a)) => {
            let message = format!(
                "the tokens `{}` and `{}` of `{field}` collide: one is part of the other",
                clip(b),
                clip(a)
            );
            (message, "close each token, as in `${ref1}` and `${ref10}`")
        }
        (Some(a), Some(b)) if a != b => return None,
        _ => (
            format!("two entries would overwrite `{field}`"),
            "remove one, or give each a token of its own",
        ),
    };
    Some(Diagnostic::new(Code::MutationConflict, message, help))
}
