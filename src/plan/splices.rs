//! Turns the edits of each object into checked splices of its source.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::MAX_ANNOTATION_BYTES;
use crate::object::{Object, Source, is_host_annotation};
use crate::path::FieldPath;
use crate::yaml::{self, Edit, Spelling, Splice};

pub(super) struct Rewrite {
    object: usize,
    splices: Vec<Splice>,
    /// What an object that shares nodes with others needs. That is done for them together, on their document.
    edits: Vec<Edit>,
    spellings: Vec<(FieldPath, Spelling)>,
}

fn refusal(object: &Object<'_>, span: Range<usize>) -> Diagnostic {
    let message = "this cannot be edited without changing something else, because of an alias, a merge key or unusual syntax";
    object.flag_at(
        &FieldPath::default(),
        span,
        Diagnostic::new(
            Code::EditRefused,
            message,
            "write the value out in plain `key: value` form",
        ),
    )
}

impl Rewrite {
    pub(super) fn new(
        object: &Object<'_>,
        edits: Vec<Edit>,
        spellings: Vec<(FieldPath, Spelling)>,
    ) -> Result<Self, Diagnostic> {
        let patch = yaml::Patch::new(&edits);
        let annotations = yaml::Value::new(object.node, &patch)
            .at(&FieldPath::of(&["metadata", "annotations"]))
            .into_iter()
            .flat_map(yaml::Value::entries)
            .filter(|(key, _)| !is_host_annotation(key));
        let bytes: usize = annotations
            .map(|(key, text)| key.len() + text.as_str().map_or(0, str::len))
            .sum();
        if bytes > MAX_ANNOTATION_BYTES {
            let message = format!(
                "the annotations would take {bytes} bytes, and Kubernetes' limit is {} KiB",
                MAX_ANNOTATION_BYTES >> 10
            );
            let too_large = Diagnostic::new(
                Code::AnnotationsTooLarge,
                message,
                "split the object, or shorten its annotations",
            );
            return Err(object.flag(&FieldPath::of(&["metadata", "annotations"]), too_large));
        }
        if !object.node.is_self_contained() {
            return Ok(Self::with_others(object, edits, spellings));
        }
        let splices =
            yaml::rewrite(object.node, &edits, &spellings).map_err(|span| refusal(object, span))?;
        Ok(Self {
            object: object.id,
            splices,
            edits: Vec::new(),
            spellings: Vec::new(),
        })
    }

    /// For an object that shares nodes with others of its document, or is about to.
    pub(super) fn with_others(
        object: &Object<'_>,
        edits: Vec<Edit>,
        spellings: Vec<(FieldPath, Spelling)>,
    ) -> Self {
        Self {
            object: object.id,
            splices: Vec::new(),
            edits,
            spellings,
        }
    }
}

/// The splices of each source. `rewrites` are in the order of the objects.
pub(super) fn by_source(
    sources: &[&Source],
    objects: &[Object<'_>],
    rewrites: Vec<Rewrite>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Vec<Splice>> {
    let mut rewrites = rewrites.into_iter().peekable();
    let of_source = sources.iter().map(|source| {
        let (mut splices, mut entangled) = (Vec::new(), Vec::new());
        while let Some(mut rewrite) =
            rewrites.next_if(|rewrite| std::ptr::eq(objects[rewrite.object].source, *source))
        {
            splices.append(&mut rewrite.splices);
            entangled
                .extend((!rewrite.edits.is_empty()).then(|| (&objects[rewrite.object], rewrite)));
        }
        for rewrites in entangled.chunk_by(|(a, _), (b, _)| a.document().id() == b.document().id())
        {
            splices.extend(
                in_document(rewrites)
                    .map_err(|problem| problems.push(problem))
                    .unwrap_or_default(),
            );
        }
        splices
    });
    of_source.collect()
}

fn in_document(rewrites: &[(&Object<'_>, Rewrite)]) -> Result<Vec<Splice>, Diagnostic> {
    let (first, document) = (rewrites[0].0, rewrites[0].0.document());
    let (mut edits, mut spellings) = (Vec::new(), Vec::new());
    for (object, rewrite) in rewrites {
        let place = document
            .path_to(object.node)
            .ok_or_else(|| refusal(object, object.node.span()))?;
        edits.extend(rewrite.edits.iter().map(|edit| Edit {
            path: place.join(&edit.path.0),
            change: edit.change.clone(),
        }));
        spellings.extend(
            rewrite
                .spellings
                .iter()
                .map(|(path, spelling)| (place.join(&path.0), spelling.clone())),
        );
    }
    yaml::rewrite(document, &edits, &spellings).map_err(|span| refusal(first, span))
}
