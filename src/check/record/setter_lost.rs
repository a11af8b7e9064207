//! A kpt setter reaches a resolved ref only through a comment on one of its annotations.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::Object;
use crate::record::{self, Record, SETTER, SinkRecord};

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let (Some(edits), Some(holder)) = (&context.edits[object.id], &context.sites[object.id]) else {
        return;
    };
    for sink in &edits.sinks_with_setters {
        let text = sink.authored().map_or("", |it| &it.excerpt.text);
        let edit = if has_alias(text, object) {
            "write out each alias of this ref with a comment of its own"
        } else if working_setters(sink, object) < text.matches(SETTER).count() {
            "write `metadata` and the ref without braces, with one key on each line"
        } else {
            continue;
        };
        let help = if holder.record.is_empty() {
            edit.to_owned()
        } else {
            format!("run `resolve-sinks restore`, {edit}, and render again")
        };
        let message = "this ref has a `# kpt-set:` comment, which the setter cannot reach once the ref is replaced";
        diagnostics.push(object.flag(&sink.path, Diagnostic::new(Code::SetterLost, message, help)));
    }
}

fn working_setters(sink: &SinkRecord, object: &Object<'_>) -> usize {
    let alone = Record {
        sinks: vec![sink.clone()],
        ..Record::default()
    };
    let comments = record::annotations(&alone, object)
        .into_iter()
        .filter_map(|it| it.comment);
    comments.filter(|comment| comment.contains(SETTER)).count()
}

/// The aliases of a replaced ref each get a copy of its fields, without their comments. Once they
/// have, the record spells them.
fn has_alias(reference: &str, object: &Object<'_>) -> bool {
    let is_reached = |line: &&str| line.starts_with("ref:") || line.contains(SETTER);
    let code = reference
        .lines()
        .filter(is_reached)
        .filter_map(|line| line.split('#').next());
    let mut anchors = code
        .flat_map(str::split_whitespace)
        .filter_map(|word| word.strip_prefix('&'));
    anchors.any(|name| object.document().source().contains(&format!("*{name}")))
}
