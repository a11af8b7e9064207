//! Turns the edits of each object into checked splices of its source.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Object, Source};
use crate::path::FieldPath;
use crate::site::Changes;
use crate::yaml::{self, Edit, Node, Patch, Remark, Splice};

pub(super) struct ObjectRewrite<'a> {
    object: &'a Object<'a>,
    work: Work,
}

enum Work {
    Done(Vec<Splice>),
    /// The object shares nodes with others of its document, so they are edited together.
    Shared(Changes),
}

impl<'a> ObjectRewrite<'a> {
    pub(super) fn new(
        object: &'a Object<'a>,
        changes: Changes,
        patch: &Patch,
    ) -> Result<Self, Diagnostic> {
        if !object.node.is_self_contained() {
            return Ok(Self::with_others(object, changes));
        }
        match yaml::rewrite(object.node, &changes.edits, patch, &changes.spellings) {
            Ok(splices) => Ok(Self {
                object,
                work: Work::Done(with_comments(object, object.node, splices, &changes)),
            }),
            Err(obstacle) => Err(refusal(object, obstacle)),
        }
    }

    /// For an object that shares nodes with others of its document, or is about to.
    pub(super) fn with_others(object: &'a Object<'a>, changes: Changes) -> Self {
        Self {
            object,
            work: Work::Shared(changes),
        }
    }
}

/// `splices` are edits to `root`, which is `object` or its document.
fn with_comments(
    object: &Object<'_>,
    root: Node<'_>,
    mut splices: Vec<Splice>,
    changes: &Changes,
) -> Vec<Splice> {
    yaml::keep_comments(
        object.source.tree.text(),
        &mut splices,
        &changes.kept_comments,
    );
    yaml::with_remarks(root, splices, &changes.remarks)
}

fn refusal(object: &Object<'_>, obstacle: Range<usize>) -> Diagnostic {
    let message = "this cannot be edited without changing something else, because of an alias, a merge key or unusual syntax";
    let help = "write the value out in plain `key: value` form";
    object.flag_at(
        &FieldPath::default(),
        obstacle,
        Diagnostic::new(Code::EditRefused, message, help),
    )
}

fn encrypted(object: &Object<'_>) -> Diagnostic {
    let message =
        "this object needs an edit, but SOPS has encrypted it, and any edit breaks its signature";
    let help = "decrypt the file, run this again and encrypt it; or move what is secret to a file of its own";
    Diagnostic::new(Code::EditRefused, message, help).anchored(object.name_anchor())
}

/// The splices of each source. `rewrites` are in the order of the objects.
pub(super) fn by_source(
    sources: &[&Source],
    rewrites: Vec<ObjectRewrite<'_>>,
    diagnostics: &mut Diagnostics,
) -> Vec<Vec<Splice>> {
    let mut rewrites = rewrites.into_iter().peekable();
    let mut by_source = Vec::new();
    for &source in sources {
        let (mut splices, mut shared) = (Vec::new(), Vec::new());
        while let Some(rewrite) =
            rewrites.next_if(|rewrite| std::ptr::eq(rewrite.object.source, source))
        {
            match rewrite.work {
                _ if rewrite.object.is_encrypted() => diagnostics.push(encrypted(rewrite.object)),
                Work::Done(done) => splices.extend(done),
                Work::Shared(changes) => shared.push((rewrite.object, changes)),
            }
        }
        for of_document in shared.chunk_by(|(a, _), (b, _)| a.document().id() == b.document().id())
        {
            splices.extend(diagnostics.ok(in_document(of_document)).unwrap_or_default());
        }
        by_source.push(splices);
    }
    by_source
}

fn in_document(shared: &[(&Object<'_>, Changes)]) -> Result<Vec<Splice>, Diagnostic> {
    let (first, _) = shared[0];
    let document = first.document();
    let mut all = Changes::default();
    for (object, changes) in shared {
        let place = document
            .path_to(object.node)
            .ok_or_else(|| refusal(object, object.node.span()))?;
        for edit in &changes.edits {
            all.edits.push(Edit {
                path: place.join(&edit.path.0),
                change: edit.change.clone(),
            });
        }
        for remark in &changes.remarks {
            all.remarks.push(Remark {
                path: place.join(&remark.path.0),
                comment: remark.comment.clone(),
            });
        }
        all.kept_comments.extend_from_slice(&changes.kept_comments);
        for (path, spelling) in &changes.spellings {
            all.spellings.push((place.join(&path.0), spelling.clone()));
        }
    }
    let splices = yaml::rewrite(
        document,
        &all.edits,
        &Patch::new(&all.edits),
        &all.spellings,
    )
    .map_err(|obstacle| refusal(first, obstacle))?;
    Ok(with_comments(first, document, splices, &all))
}
