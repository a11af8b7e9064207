//! A kept ref's target is absent, but something close is there.

use super::kept;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::object::{Key, may_be_one_namespace};
use crate::resolve::Link;
use crate::wording::is_typo;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    let Some(target) = kept::looked_up(context, link).filter(|target| target.is_absent()) else {
        return;
    };
    if link.is_external() || !kept::possible_objects(index, target).is_empty() {
        return;
    }
    let wanted = target.key;
    for id in index.alike(wanted) {
        let other = index.key(id);
        if let Some(correction) = correction(wanted, other, index.object(id).api_version) {
            let message = format!(
                "{wanted} ({}) is not in the input, but {other} ({}) is",
                wanted.kind, other.kind
            );
            return diagnostics.report(
                Code::NearMiss,
                message,
                format!("if you mean that one, write {correction}"),
            );
        }
    }
}

/// What to write instead, if `other` differs from `wanted` in just one way.
fn correction(wanted: Key<'_>, other: Key<'_>, api_version: &str) -> Option<String> {
    let same_kind = other.kind == wanted.kind;
    let same_namespace = may_be_one_namespace(other.namespace, wanted.namespace);
    let same_name = other.name == wanted.name;
    if same_kind && same_namespace && is_typo(wanted.name, other.name) {
        Some(format!("`name: {}`", other.name))
    } else if same_kind && same_name {
        Some(format!("`namespace: {}`", other.namespace?))
    } else if same_namespace && same_name {
        Some(format!(
            "`apiVersion: {api_version}` and `kind: {}`",
            other.kind.kind
        ))
    } else {
        None
    }
}
