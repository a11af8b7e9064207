//! Data that templates read, with holes where they may not.

use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use super::blocked::Blocked;
use super::nearest::SortedKeys;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{self, Identity, Object, ObjectId};
use crate::parallel::Memo;
use crate::path::{FieldPath, Segment};
use crate::record::observed::Live;
use crate::yaml::{self, IsText, Patch, Tree};

pub(crate) struct ObjectView {
    /// How messages name it: `Service demo/runner`, or `values`.
    pub(crate) label: String,
    /// Its number and identity, if it is an object of the package.
    pub(crate) object: Option<(ObjectId, Identity)>,
    pub(crate) content: Content,
    /// Where several hold for one field, the first counts.
    pub(crate) holes: Vec<(FieldPath, Hole)>,
    pub(crate) live: Live,
    /// The keys of each map, once an error has needed them.
    pub(crate) keys: Memo<FieldPath, Arc<SortedKeys>>,
}

pub(crate) enum Content {
    /// A node of a parsed file, as `patch` changes it. Nothing is copied.
    Written {
        tree: Arc<Tree>,
        node: u32,
        patch: Patch,
    },
    Given(Json),
}

/// Why a field, and all inside it, cannot simply be read.
#[derive(Debug, Clone)]
pub(crate) enum Hole {
    /// It exists only after creation.
    Deferred,
    /// Reading it is this error.
    Forbidden(Diagnostic),
    /// It is absent, and this is the error if no default is given.
    Absent(Diagnostic),
    /// It can be printed, but testing it is this error.
    Doubtful(Diagnostic),
    /// Whether it is deferred depends on this holder's own resolution.
    Unsettled(ObjectId),
    /// It is a copy of another view's field.
    Link(Arc<ObjectView>, FieldPath),
}

impl Content {
    pub(crate) fn of(object: &Object<'_>, patch: Patch) -> Self {
        Self::Written {
            tree: Arc::clone(&object.source.tree),
            node: object.node.id(),
            patch,
        }
    }

    /// All of it, with no regard for holes.
    pub(crate) fn root(&self) -> yaml::Value<'_> {
        match self {
            Self::Written { tree, node, patch } => yaml::Value::new(tree.node(*node), patch),
            Self::Given(json) => json.into(),
        }
    }

    /// JSON has its types already.
    pub(super) fn is_text(&self) -> IsText {
        match self {
            Self::Written { .. } => object::is_text,
            Self::Given(_) => |_: &[Segment]| false,
        }
    }
}

impl ObjectView {
    /// A view with no holes, of something that is not an object of the package.
    pub(crate) fn new(label: impl Into<String>, content: Content) -> Self {
        Self {
            label: label.into(),
            object: None,
            content,
            holes: Vec::new(),
            live: Live::NotAsked,
            keys: Memo::default(),
        }
    }

    pub(crate) fn plain(label: impl Into<String>, data: Json) -> Self {
        Self::new(label, Content::Given(data))
    }

    /// The field at `path`, unless it, or anything in or around it, is a hole.
    pub(crate) fn known(&self, path: &FieldPath) -> Result<Option<yaml::Value<'_>>, Blocked> {
        self.forbid_holes(|at| at.overlaps(path))?;
        Ok(self.content.root().at(path))
    }

    /// The holes that stand for content which we do not have.
    pub(super) fn hidden(&self) -> impl Iterator<Item = &(FieldPath, Hole)> {
        let holes = self.holes.iter();
        holes.filter(|(_, hole)| !matches!(hole, Hole::Absent(_) | Hole::Doubtful(_)))
    }

    /// Refuses to go on if there is a hole for which `reaches` is true.
    pub(super) fn forbid_holes(&self, reaches: impl Fn(&FieldPath) -> bool) -> Result<(), Blocked> {
        match self.hidden().find(|(at, _)| reaches(at)) {
            None => Ok(()),
            Some((
                _,
                Hole::Forbidden(problem) | Hole::Absent(problem) | Hole::Doubtful(problem),
            )) => Err(problem.clone().into()),
            Some((_, Hole::Unsettled(holder))) => Err(Blocked::WaitsFor(*holder)),
            Some((at, Hole::Deferred | Hole::Link(..))) => Err(self.misuse(at)),
        }
    }

    /// The error for doing more with the deferred field at `path` than printing it.
    pub(super) fn misuse(&self, path: &dyn fmt::Display) -> Blocked {
        let message = format!(
            "`{path}` of {} exists only after creation, so it can only be printed as it is",
            self.label
        );
        let help = "print it with a plain `{{ … }}` and use it no other way, or supply the live object with `--observed`";
        Blocked::NeedsLiveValue(Diagnostic::new(Code::DeferredMisuse, message, help))
    }
}

/// Only the label, since the content may be a Secret's.
impl fmt::Debug for ObjectView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}
