//! Turns the edits of each object into checked splices of its source.

use std::ops::Range;

use serde_json::Value as Json;

use crate::diagnostic::{Code, Problem, problem};
use crate::limits::MAX_ANNOTATION_BYTES;
use crate::path::FieldPath;
use crate::resource::{Object, Source, is_host_annotation};
use crate::yaml::{self, Edit, Spelling, Splice};

pub(super) struct Rewrite {
    object: usize,
    splices: Vec<Splice>,
    /// The edits of an object that shares nodes with others. Those are made together, on their document.
    entangled: Vec<Edit>,
}

fn refusal(object: &Object<'_>, span: Range<usize>) -> Problem {
    let message = "this cannot be edited without changing something else, because of an alias, a merge key or unusual syntax";
    object.flag_at(
        &FieldPath::default(),
        span,
        problem(Code::EditRefused, message, "write the value out in plain `key: value` form"),
    )
}

impl Rewrite {
    /// `value` is what the edits make of the object.
    pub(super) fn new(
        object: &Object<'_>,
        edits: Vec<Edit>,
        spellings: &[(FieldPath, Spelling)],
        value: &Json,
    ) -> Result<Self, Problem> {
        let annotations = value["metadata"]["annotations"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !is_host_annotation(key));
        let bytes: usize = annotations.map(|(key, text)| key.len() + text.as_str().map_or(0, str::len)).sum();
        if bytes > MAX_ANNOTATION_BYTES {
            let message = format!(
                "the annotations would take {bytes} bytes, and Kubernetes' limit is {} KiB",
                MAX_ANNOTATION_BYTES >> 10
            );
            let too_large =
                problem(Code::AnnotationsTooLarge, message, "split the object, or shorten its annotations");
            return Err(object.flag(&FieldPath::of(&["metadata", "annotations"]), too_large));
        }
        if !object.node.is_self_contained() {
            return Ok(Self { object: object.id, splices: Vec::new(), entangled: edits });
        }
        let splices =
            yaml::rewrite(object.node, &edits, spellings, value).map_err(|span| refusal(object, span))?;
        Ok(Self { object: object.id, splices, entangled: Vec::new() })
    }
}

/// The splices of each source. `rewrites` are in the order of the objects.
pub(super) fn by_source(
    sources: &[&Source],
    objects: &[Object<'_>],
    rewrites: Vec<Rewrite>,
    problems: &mut Vec<Problem>,
) -> Vec<Vec<Splice>> {
    let mut rewrites = rewrites.into_iter().peekable();
    let of_source = sources.iter().map(|source| {
        let (mut splices, mut entangled) = (Vec::new(), Vec::new());
        while let Some(rewrite) =
            rewrites.next_if(|rewrite| std::ptr::eq(objects[rewrite.object].source, *source))
        {
            splices.extend(rewrite.splices);
            entangled.extend(rewrite.entangled.into_iter().map(|edit| (&objects[rewrite.object], edit)));
        }
        for edits in entangled.chunk_by(|(a, _), (b, _)| a.document().id() == b.document().id()) {
            splices.extend(in_document(edits).map_err(|problem| problems.push(problem)).unwrap_or_default());
        }
        splices
    });
    of_source.collect()
}

fn in_document(edits: &[(&Object<'_>, Edit)]) -> Result<Vec<Splice>, Problem> {
    let (first, document) = (edits[0].0, edits[0].0.document());
    let mut rooted: Vec<Edit> = Vec::new();
    for edits in edits.chunk_by(|(a, _), (b, _)| a.id == b.id) {
        let object = edits[0].0;
        let place = document.path_to(object.node).ok_or_else(|| refusal(object, object.node.span()))?;
        rooted.extend(
            edits
                .iter()
                .map(|(_, edit)| Edit { path: place.join(&edit.path.0), change: edit.change.clone() }),
        );
    }
    let mut expected = document.to_json();
    yaml::apply_to_json(&mut expected, &rooted);
    yaml::rewrite(document, &rooted, &[], &expected).map_err(|span| refusal(first, span))
}
