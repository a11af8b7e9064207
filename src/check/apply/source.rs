//! The applier refuses the whole package for one source or dependency that it does not apply.

use super::applier;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::known::DEPENDS_ON;
use crate::object::{Index, Key, Lookup, Object, Scope};
use crate::path::FieldPath;

/// How many objects of a kind to look at, to tell whether it has namespaces.
const SAMPLE: usize = 16;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    for line in context.mutations(object) {
        if let Some(fault) = fault(line.entry.source_ref.key(), "the source", context.index) {
            diagnostics.push(line.flag(fault));
        }
    }
    for key in applier::dependencies(context, object).flatten() {
        if let Some(fault) = fault(key, "the dependency", context.index) {
            diagnostics.push(object.flag(&FieldPath::annotation(DEPENDS_ON), fault));
        }
    }
}

fn fault(key: Key<'_>, role: &str, index: &Index<'_>) -> Option<Diagnostic> {
    let report = |code, why: &str, help: &str| {
        Some(Diagnostic::new(code, format!("{role} {key} {why}"), help))
    };
    if key.kind.group == "core" {
        return report(
            Code::InvalidSource,
            "says `group: core`, which the applier does not know",
            "leave the group empty",
        );
    }
    let scope = index.kinds.scope(key.kind);
    if scope == Some(Scope::Cluster) && key.namespace.is_some() {
        return report(
            Code::InvalidSource,
            "is cluster-scoped, but names a namespace",
            "remove the namespace",
        );
    }
    let is_absent = index.find_unrenamed(key) == Lookup::Absent;
    let has_namespaces = || {
        index
            .of_kind(key.kind)
            .take(SAMPLE)
            .any(|object| object.namespace.is_some())
    };
    let is_namespaced = scope.map_or_else(
        || is_absent && has_namespaces(),
        |scope| scope == Scope::Namespaced,
    );
    if is_namespaced && key.namespace.is_none() {
        return report(
            Code::InvalidSource,
            "names no namespace, and the applier does not default it",
            "add the namespace",
        );
    }
    if is_absent {
        let why = format!("is not in the input ({})", index.nearest_advice(key));
        return report(
            Code::SourceNotFound,
            &why,
            "correct it, unless it is in a parent package that is applied with this one",
        );
    }
    if applier::find(key, index).is_none() {
        let help = "remove that annotation from it, or copy the value another way";
        return report(
            Code::InvalidSource,
            "is local-config, so it is never applied",
            help,
        );
    }
    if scope.is_none() && key.namespace.is_none() {
        let why = "names no namespace, which is right only if its kind is cluster-scoped";
        return report(
            Code::UnknownScope,
            why,
            "add the namespace, or give the kind's `scope` under `kinds`",
        );
    }
    None
}
