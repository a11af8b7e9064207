//! The findings for recorded refs whose Destinations have gone.

use super::destination::{Destination, unplaced};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Object;
use crate::object::known::MUTATIONS;
use crate::path::{FieldPath, Query, Segment, Step};
use crate::record::{self, SinkRecord};
use crate::wording::clip;
use crate::yaml::{self, Value};

/// Every string of an object with its place, but for our own annotations.
pub(crate) fn strings_in(object: Value<'_>) -> Vec<(FieldPath, &str)> {
    let is_ours = |path: &FieldPath| matches!(path.0.last(), Some(Segment::Key(key)) if key == MUTATIONS || record::is_annotation(key));
    let everything = Query(vec![Step::Descend])
        .select(object)
        .unwrap_or_default();
    let strings = everything
        .into_iter()
        .filter_map(|(path, value)| Some((path, value.as_str()?)));
    strings.filter(|(path, _)| !is_ours(path)).collect()
}

/// A finding for each removed Destination whose `uri` is still somewhere in the object, or that a
/// merge has removed.
pub(crate) fn of_removed(
    object: &Object<'_>,
    removed: &[SinkRecord],
    destinations: &[Destination<'_>],
) -> Vec<Diagnostic> {
    if removed.is_empty() {
        return Vec::new();
    }
    let mut strings = strings_in(object.node.into());
    let accounted = |path: &FieldPath| {
        destinations
            .iter()
            .any(|it| it.recorded.is_some() && path.starts_with(&it.path))
    };
    strings.retain(|(path, text)| !text.is_empty() && !accounted(path));
    let mut findings = Vec::new();
    for sink in removed {
        let reference = shown_ref(sink);
        if sink.is_adopted() {
            let annotations = FieldPath::of(&["metadata", "annotations"]);
            let list = Query::any_index(&sink.path);
            let may_be_its = |it: &&Destination<'_>| {
                it.reference.is_none() && Query::any_index(&it.path) == list
            };
            findings.push(match destinations.iter().find(may_be_its) {
                Some(item) => unplaced(sink, &reference).anchored(item.anchor(object)),
                None => object.flag(&annotations, without_destination(sink, &reference)),
            });
            continue;
        }
        let Some((path, _)) = strings.iter().find(|(_, text)| *text == sink.uri) else {
            continue;
        };
        let message = format!(
            "this URL was written at `{}` for the ref {reference}, which is forgotten now that no Destination has it",
            sink.path.dotted(),
        );
        let help = "if this is a Destination, check its key and indent, or list it under `kinds[].destinations`";
        findings.push(object.flag(path, Diagnostic::new(Code::RefForgotten, message, help)));
    }
    findings
}

/// The warning for a Destination that is commented out when its record goes.
pub(crate) fn of_commented_out(object: &Object<'_>, sink: &SinkRecord) -> Diagnostic {
    let message = format!(
        "`{}` is commented out, so its ref {} cannot be put back",
        clip(&sink.uri),
        shown_ref(sink)
    );
    let help = "write that ref in the comment, in place of the `uri`";
    Diagnostic::new(Code::RefForgotten, message, help).anchored(object.name_anchor())
}

fn shown_ref(sink: &SinkRecord) -> String {
    let reference = sink.authored().map(|it| clip(&yaml::flow(&it.reference)));
    reference.unwrap_or_default()
}

fn without_destination(sink: &SinkRecord, reference: &str) -> Diagnostic {
    let message = format!(
        "the ref {reference} was at `{}`, and is forgotten now that no Destination has it",
        sink.path.dotted()
    );
    let help = "`kpt pkg update` replaces a whole list that upstream has changed; if you had added this item, write it again";
    Diagnostic::new(Code::RefForgotten, message, help)
}
