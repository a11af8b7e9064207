//! The applier refuses the whole package for one source or dependency that it does not apply.

use super::applier::{self, Need};
use super::setter;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Index, Key, Lookup, Object, Scope};

/// How many objects of a kind to look at, to tell whether it has namespaces.
const SAMPLE: usize = 16;

/// What is wrong with a source, and the way out.
type Objection = (&'static str, &'static str);

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    for need in applier::needs(context, object) {
        let key = need.key;
        if let Some((why, help)) = misnamed(key, index).or_else(|| unapplied(context, &need)) {
            let error = Diagnostic::new(Code::InvalidSource, format!("{need} {why}"), help);
            diagnostics.push(setter::excused(need.flag(error), index));
        } else if key.namespace.is_none()
            && index.kinds.scope(key.kind).is_none()
            && applier::find(key, index).is_some()
        {
            diagnostics.push(need.flag(Diagnostic::new(
                Code::UnknownScope,
                format!(
                    "{need} names no namespace, which is right only if its kind is cluster-scoped"
                ),
                "add the namespace, or give the kind's `scope` under `kinds`",
            )));
        }
    }
}

/// Why no object can have this identity for the applier.
pub(super) fn misnamed(key: Key<'_>, index: &Index<'_>) -> Option<Objection> {
    if key.kind.group == "core" {
        return Some((
            "says `group: core`, which kpt does not know",
            "leave the group empty",
        ));
    }
    let scope = index.kinds.scope(key.kind);
    if key.namespace.is_some() {
        return (scope == Some(Scope::Cluster)).then_some((
            "is cluster-scoped, but names a namespace",
            "remove the namespace",
        ));
    }
    let is_namespaced = match scope {
        Some(scope) => scope == Scope::Namespaced,
        None => {
            let mut sample = index.of_kind(key.kind).take(SAMPLE);
            index.find_unrenamed(key) == Lookup::Absent
                && sample.any(|object| object.namespace.is_some())
        }
    };
    is_namespaced.then_some((
        "names no namespace, and kpt does not assume one",
        "add the namespace",
    ))
}

/// Why an object of the input will not be applied.
fn unapplied(context: &Context<'_>, need: &Need<'_>) -> Option<Objection> {
    let index = context.index;
    let copies = index.find_unrenamed(need.key);
    if copies == Lookup::Absent {
        return None;
    }
    let Some(source) = applier::find(need.key, index) else {
        return Some((
            "is local-config, so it is never applied",
            "remove that annotation from it, or copy the value another way",
        ));
    };
    // Other appliers honour `depends-on` too, and they read every file.
    let is_for_kpt = need.line.is_some() || context.package.gets_tokens_filled;
    let is_left_behind =
        source.origin.is_in_unapplied_file && !need.holder.origin.is_in_unapplied_file;
    (is_for_kpt && is_left_behind).then_some((
        "is in a file that `kpt live apply` does not read",
        "move it from its `.json` file to a `.yaml` file",
    ))
}
