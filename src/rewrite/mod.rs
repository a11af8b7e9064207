//! Turns the wiring into edits, and the edits into checked splices of the sources.

mod annotations;
mod authored;
mod comments;
mod destinations;
mod draft;
mod edits;
mod entries;
mod pointers;
mod restore;
mod splices;
mod tokens;
mod unfilled;

use std::sync::OnceLock;

use draft::Draft;
pub(crate) use edits::{Edits, ObjectEdits};
pub(crate) use restore::restore;
use splices::ObjectRewrite;
pub(crate) use tokens::Tokens;
pub(crate) use unfilled::unfilled_tokens;

use crate::diagnostic::Diagnostics;
use crate::parallel;
use crate::resolve::{Facts, Wiring};
use crate::site::Holder;
use crate::yaml::{Patch, Splice, Value};

/// The edits of each object, and the splices of each source.
pub(crate) fn plan<'a>(
    facts: &'a Facts<'a>,
    wiring: &'a Wiring<'a>,
    diagnostics: &mut Diagnostics,
) -> (Edits<'a>, Vec<Vec<Splice>>) {
    let planned = parallel::map(facts.sites.values(), |holder| {
        holder
            .as_deref()
            .map(|holder| Box::new(plan_object(holder, facts, wiring)))
    });
    let (mut edits, mut rewrites) = (Vec::new(), Vec::new());
    for planned in planned {
        let Some(planned) = planned else {
            edits.push(None);
            continue;
        };
        edits.push(Some(planned.edits));
        rewrites.extend(planned.rewrite);
        diagnostics.extend(planned.diagnostics);
    }
    let splices = splices::by_source(&facts.package.sources, rewrites, diagnostics);
    let edits = Edits {
        facts,
        wiring,
        of_objects: edits.into_iter().collect(),
    };
    (edits, splices)
}

struct Planned<'a> {
    edits: Box<ObjectEdits>,
    rewrite: Option<ObjectRewrite<'a>>,
    diagnostics: Diagnostics,
}

fn plan_object<'a>(holder: &Holder<'a>, facts: &Facts<'_>, wiring: &Wiring<'_>) -> Planned<'a> {
    let Draft {
        changes,
        sinks_with_setters,
        ledger,
        tokens,
        mut diagnostics,
    } = draft::of(holder, facts, wiring);
    let is_changed = !changes.edits.is_empty() && !holder.is_broken;
    let mut patch = Patch::new(&changes.edits);
    let annotation_bytes = annotation_bytes(Value::new(holder.object.node, &patch), facts);
    let mut rewrite = None;
    let has_no_edits = changes.edits.is_empty();
    if is_changed {
        rewrite = diagnostics.ok(ObjectRewrite::new(holder.object, changes, &patch));
    }
    // The checks on mutations are sure to read the patch, and an empty one takes no room.
    let kept_patch = if has_no_edits || !ledger.lines.is_empty() {
        patch.shrink_to_fit();
        OnceLock::from(patch)
    } else {
        OnceLock::new()
    };
    let edits = Box::new(ObjectEdits {
        patch: kept_patch,
        is_changed,
        annotation_bytes,
        sinks_with_setters,
        ledger,
        tokens,
    });
    Planned {
        edits,
        rewrite,
        diagnostics,
    }
}

fn annotation_bytes(object: Value<'_>, facts: &Facts<'_>) -> usize {
    let annotations = object.get("metadata").and_then(|it| it.get("annotations"));
    let mut bytes = 0;
    for (key, value) in annotations.map(Value::entries).unwrap_or_default() {
        if !(facts.package.is_host_annotation)(key) {
            bytes += key.len() + value.as_str().map_or(0, str::len);
        }
    }
    bytes
}
