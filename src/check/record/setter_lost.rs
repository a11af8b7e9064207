//! A kpt setter reaches a resolved ref only through a comment on one of its annotations.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::Object;
use crate::record::{self, Record};

const SETTER: &str = "kpt-set:";

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let Some(edits) = &context.edits[object.id] else {
        return;
    };
    let is_version_1 = !edits.is_changed
        && context.sites[object.id]
            .as_ref()
            .is_some_and(|holder| holder.record.is_version_1);
    for sink in &edits.sinks_with_comments {
        let Some(authored) = sink
            .authored()
            .filter(|authored| authored.excerpt.text.contains(SETTER))
        else {
            continue;
        };
        let help = if is_version_1 {
            "run `resolve-sinks restore` and render again, which gives the comment an annotation of its own"
        } else if has_anchor(&authored.excerpt.text) {
            "run `resolve-sinks restore`, write out each alias of this ref with a comment of its own, and render again"
        } else {
            let stored = record::annotations(
                &Record {
                    sinks: vec![sink.clone()],
                    ..Record::default()
                },
                object,
            );
            let alive = stored.iter().filter(|it| {
                it.comment
                    .as_ref()
                    .is_some_and(|comment| comment.contains(SETTER))
            });
            if alive.count() >= authored.excerpt.text.matches(SETTER).count() {
                continue;
            }
            "run `resolve-sinks restore`, write `metadata` and the ref with one key on each line, and render again"
        };
        let message =
            "the replaced ref has a `# kpt-set:` comment, which the setter no longer reaches";
        diagnostics.push(object.flag(&sink.path, Diagnostic::new(Code::SetterLost, message, help)));
    }
}

/// The aliases of a replaced ref each get a copy of its fields, without their comments.
fn has_anchor(reference: &str) -> bool {
    let code = reference.lines().filter_map(|line| line.split('#').next());
    code.flat_map(str::split_whitespace)
        .any(|word| word.starts_with('&'))
}
