//! Follows keys, indices and JSONPaths through an [`ObjectView`], and stops at its holes.

use std::sync::Arc;

use serde_json::Value as Json;

use super::blocked::Blocked;
use super::nearest::SortedKeys;
use super::view::{Hole, ObjectView};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::{Data, FieldPath, Query, Segment, Step};
use crate::wording::{clip, is_slip};
use crate::yaml;

/// What [`Step::names_in`] gives for a negative index that is before the start of its list.
const BEFORE_START: Segment = Segment::Index(usize::MAX);

/// A field of a view.
#[derive(Debug, Clone)]
pub(super) struct Cursor {
    pub(super) view: Arc<ObjectView>,
    pub(super) path: FieldPath,
}

/// Where a walk ends.
#[derive(Debug, Clone)]
pub(super) enum Reached {
    Known(Cursor),
    /// At or inside a deferred field. The applier finds it by this path.
    Deferred(Arc<ObjectView>, Query),
    /// Nowhere, which is an error unless the template gives a default.
    Missing(Absence),
}

#[derive(Debug, Clone)]
pub(super) enum Absence {
    /// The field has no such child. Finding the nearest key waits until an error needs it.
    Child(Cursor, Segment),
    Explained(Diagnostic),
}

impl Absence {
    pub(super) fn new(message: String, help: &str) -> Self {
        Self::Explained(Diagnostic::new(Code::MissingField, message, help))
    }

    /// Its error, if a key that is nearly the missing one is there.
    pub(super) fn as_misspelling(&self) -> Option<Diagnostic> {
        let Self::Child(parent, segment @ Segment::Key(key)) = self else {
            return None;
        };
        is_slip(key, parent.keys().nearest(key)?).then(|| parent.lacks(segment.clone()))
    }
}

impl From<Absence> for Blocked {
    fn from(absence: Absence) -> Self {
        Self::Missing(match absence {
            Absence::Child(parent, segment) => parent.lacks(segment),
            Absence::Explained(problem) => problem,
        })
    }
}

impl Cursor {
    pub(super) fn root(view: Arc<ObjectView>) -> Self {
        let path = FieldPath::default();
        Self { view, path }
    }

    fn moved_to(&self, path: FieldPath) -> Self {
        let view = Arc::clone(&self.view);
        Self { view, path }
    }

    /// It is absent if only a hole below it made the walk go on.
    pub(super) fn value(&self) -> Option<yaml::Value<'_>> {
        self.view.content.root().at(&self.path)
    }

    /// The value, with its type, unless it is a map or a list.
    pub(super) fn scalar(&self) -> Option<Json> {
        self.value()?
            .scalar(self.view.content.is_text()(&self.path.0))
    }

    fn hole(&self) -> Option<&Hole> {
        let (_, hole) = self.view.holes.iter().find(|(at, _)| *at == self.path)?;
        Some(hole)
    }

    /// The error for testing this field, if appliers disagree on its type.
    pub(super) fn doubt(&self) -> Option<Diagnostic> {
        if let Some(Hole::Doubtful(problem)) = self.hole() {
            return Some(problem.clone());
        }
        self.view.doubtful_boolean(&self.path, self.value()?)
    }

    /// The error for reading this field, which is a number, if that is not what was written.
    pub(super) fn respelling(&self) -> Option<Diagnostic> {
        let value = self.value()?;
        let own = || self.view.respelt_number(&self.path, value);
        self.doubt().or_else(own)
    }

    fn holes_below(&self) -> impl Iterator<Item = &FieldPath> {
        let places = self.view.hidden().map(|(at, _)| at);
        places.filter(|at| at.starts_with(&self.path))
    }

    /// Refuses to go on if a hole lies below for which `reaches` is true, given the way to it from here.
    pub(super) fn forbid_holes(&self, reaches: impl Fn(&[Segment]) -> bool) -> Result<(), Blocked> {
        self.view
            .forbid_holes(|at| at.0.strip_prefix(&self.path.0[..]).is_some_and(&reaches))
    }

    /// Refuses to list the keys or items if one of them is a hole, or is there only for a hole.
    pub(super) fn forbid_child_holes(&self) -> Result<(), Blocked> {
        self.forbid_holes(|way| match way {
            [] | [_] => true,
            [first, ..] => self.value().and_then(|value| value.child(first)).is_none(),
        })
    }

    /// `spelling` is how the applier would name the child, if not by its plain path.
    fn child(self, segment: Segment, spelling: Option<&Query>) -> Result<Reached, Blocked> {
        let child = self.moved_to(self.path.child(segment.clone()));
        let Some(hole) = child.hole().cloned() else {
            let parent = self.value();
            let exists = parent.is_some_and(|parent| parent.child(&segment).is_some());
            if !exists && child.holes_below().next().is_none() {
                return Ok(Reached::Missing(Absence::Child(self, segment)));
            }
            return match parent.and_then(|it| self.view.overridden_key(&child.path, it)) {
                Some(problem) => Err(problem.into()),
                None => Ok(Reached::Known(child)),
            };
        };
        match hole {
            Hole::Doubtful(_) => Ok(Reached::Known(child)),
            Hole::Deferred => {
                let path = spelling.map_or_else(|| Query::from(&child.path), Query::clone);
                Ok(Reached::Deferred(child.view, path))
            }
            Hole::Forbidden(problem) => Err(problem.into()),
            Hole::Absent(problem) => Ok(Reached::Missing(Absence::Explained(problem))),
            Hole::Unsettled(holder) => Err(Blocked::WaitsFor(holder)),
            Hole::Link(source, path) => Self::root(source).follow(&Query::from(&path)),
        }
    }

    fn lacks(&self, segment: Segment) -> Diagnostic {
        let nearest = match &segment {
            Segment::Key(key) => self.keys().nearest(key).map(clip),
            Segment::Index(_) => None,
        };
        let there = match (nearest, self.value()) {
            (Some(nearest), _) => format!("the nearest key is `{nearest}`"),
            (None, Some(list)) if list.is_list() => {
                let length = list.items().count();
                format!("`{}` is a list of {length}", self.path.dotted())
            }
            (None, _) => "there are no keys at that place".to_owned(),
        };
        let label = &self.view.label;
        let message = if segment == BEFORE_START {
            format!("{label} has no item that far from the end: {there}")
        } else {
            let path = clip(&self.path.child(segment).dotted());
            format!("{label} has no `{path}`: {there}")
        };
        let help = "correct the path, or give a fallback with `| default(…)`";
        Diagnostic::new(Code::MissingField, message, help)
    }

    /// Those of holes too. A large map is not listed again for each message.
    pub(super) fn keys(&self) -> Arc<SortedKeys> {
        self.view.keys.answer(self.path.clone(), || {
            let entries = self.value().map(yaml::Value::entries).unwrap_or_default();
            let mut keys: Vec<String> = entries.iter().map(|(key, _)| (*key).into()).collect();
            for hole in self.holes_below() {
                if let Some(Segment::Key(key)) = hole.0.get(self.path.0.len()) {
                    keys.push(key.to_string());
                }
            }
            Arc::new(SortedKeys::new(keys))
        })
    }

    /// What one step of a JSONPath selects here. `spelling` is the JSONPath so far.
    fn select(self, step: &Step, spelling: &Query) -> Result<Vec<Reached>, Blocked> {
        if let Some(segment) = step.names_in(self.value()) {
            return Ok(vec![self.child(segment, Some(spelling))?]);
        }
        let reads = step.reads();
        let is_read = |way: &[Segment]| {
            let in_candidate = FieldPath(way.get(1..).unwrap_or_default().to_vec());
            reads.iter().any(|read| in_candidate.overlaps(read))
        };
        self.forbid_child_holes()?;
        self.forbid_holes(|way| *step == Step::Descend || is_read(way))?;
        let Some(value) = self.value() else {
            return Ok(Vec::new());
        };
        let paths = if let Step::Filter(_) = step {
            self.forbid_disputed_reads(value, &reads)?;
            // A filter compares values, so it needs their types.
            let typed = value.to_json_at(&self.path, self.view.content.is_text());
            step.places_in(&self.path, &typed)
        } else {
            step.places_in(&self.path, value)
        };
        let paths = paths.map_err(|why| unusable(spelling, &why))?;
        let known = |path| Reached::Known(self.moved_to(path));
        Ok(paths.into_iter().map(known).collect())
    }

    /// Takes each step of `way` as a key or an index, with every check that a lookup has.
    pub(super) fn follow(&self, way: &Query) -> Result<Reached, Blocked> {
        Reached::Known(self.clone()).steps(way)
    }

    /// Refuses a JSONPath filter that tests, in any child of `value`, a field that appliers disagree on.
    fn forbid_disputed_reads(
        &self,
        value: yaml::Value<'_>,
        reads: &[FieldPath],
    ) -> Result<(), Blocked> {
        for (candidate, _) in value.children() {
            for read in reads {
                let way = FieldPath(vec![candidate.clone()]).join(&read.0);
                if let Reached::Known(field) = self.follow(&Query::from(&way))?
                    && let Some(problem) = field.doubt()
                {
                    return Err(problem.into());
                }
            }
        }
        Ok(())
    }

    /// How many items `step` will look at here.
    fn items_scanned_by(&self, step: &Step) -> usize {
        match self.value() {
            Some(value) if step.segment().is_none() => value.items().count(),
            _ => 0,
        }
    }
}

pub(super) fn unusable(path: &dyn std::fmt::Display, why: &str) -> Blocked {
    let path = clip(&path.to_string());
    let message = format!("the JSONPath `{path}` cannot be used: {why}");
    Diagnostic::new(Code::TemplateFailed, message, "correct it").into()
}

impl Reached {
    /// Takes a key or an index.
    pub(super) fn step(self, step: &Step) -> Result<Self, Blocked> {
        match self {
            Self::Known(cursor) => {
                let segment = step.names_in(cursor.value()).unwrap_or(BEFORE_START);
                cursor.child(segment, None)
            }
            Self::Deferred(view, mut path) => {
                path.0.push(step.clone());
                Ok(Self::Deferred(view, path))
            }
            Self::Missing(_) => Ok(self),
        }
    }

    fn steps(self, query: &Query) -> Result<Self, Blocked> {
        query.0.iter().try_fold(self, Self::step)
    }

    /// Takes a JSONPath, which must match one field. `charge` is told of the work done.
    pub(super) fn query(
        self,
        query: &Query,
        mut charge: impl FnMut(usize) -> Result<(), Blocked>,
    ) -> Result<Self, Blocked> {
        let Self::Known(start) = &self else {
            return self.steps(query);
        };
        let view = Arc::clone(&start.view);
        let mut spelling = Query::from(&start.path);
        let mut matches = vec![self];
        let mut last_absence = None;
        for step in &query.0 {
            spelling.0.push(step.clone());
            for before in std::mem::take(&mut matches) {
                let selected = match before {
                    Self::Known(cursor) => {
                        charge(cursor.items_scanned_by(step))?;
                        cursor.select(step, &spelling)?
                    }
                    other => vec![other.step(step)?],
                };
                charge(selected.len())?;
                for reached in selected {
                    match reached {
                        Self::Missing(absence) => last_absence = Some(absence),
                        reached => matches.push(reached),
                    }
                }
            }
        }
        let matches_text = |count: &str| {
            let query = clip(&query.to_string());
            format!("the JSONPath `{query}` matches {count} of {}", view.label)
        };
        if matches.len() > 1 {
            let message = matches_text(&format!("{} fields", matches.len()));
            return Err(Diagnostic::new(Code::TemplateFailed, message, "narrow it to one").into());
        }
        let found = matches.pop().or(last_absence.map(Self::Missing));
        // A wildcard or a filter may have led through a key that appliers disagree on.
        if let Some(Self::Known(field)) = found {
            return Cursor::root(field.view).follow(&Query::from(&field.path));
        }
        Ok(found.unwrap_or_else(|| {
            let help = "correct it, or give a fallback with `| default(…)`";
            Self::Missing(Absence::new(matches_text("no field"), help))
        }))
    }
}
