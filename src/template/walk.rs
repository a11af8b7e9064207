//! Follows keys, indices and JSONPaths through a [`ObjectView`], and stops at its holes.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Blocked, Hole, ObjectView};
use crate::diagnostic::{Code, Diagnostic};
use crate::path::{FieldPath, Query, Segment, Step};
use crate::wording::{self, clip};

/// A field of a subject.
#[derive(Debug, Clone)]
pub(super) struct Cursor {
    pub(super) subject: Arc<ObjectView>,
    pub(super) path: FieldPath,
}

/// Where a walk ends.
#[derive(Debug, Clone)]
pub(super) enum Place {
    Known(Cursor),
    /// At or inside a deferred field. The applier finds it by this path.
    Deferred(Arc<ObjectView>, Query),
    /// Nowhere, which is this error unless the template gives a default.
    Missing(Diagnostic),
}

pub(super) fn misuse(subject: &ObjectView, path: &dyn std::fmt::Display) -> Blocked {
    let message = format!(
        "`{path}` of {} exists only after creation, so it can only be printed as it is",
        subject.label
    );
    let help =
        "print it with a plain `{{ … }}` and use it no other way, or supply it with `--observed`";
    Blocked::NeedsLiveValue(Diagnostic::new(Code::DeferredMisuse, message, help))
}

impl Cursor {
    pub(super) fn root(subject: Arc<ObjectView>) -> Self {
        Self {
            subject,
            path: FieldPath::default(),
        }
    }

    /// It is absent if only a hole below it made the walk go on.
    pub(super) fn value(&self) -> Option<&Json> {
        self.path.get(&self.subject.data)
    }

    /// Refuses to go on if a hole for which `reaches` is true lies below.
    pub(super) fn forbid_holes(&self, reaches: impl Fn(&FieldPath) -> bool) -> Result<(), Blocked> {
        let Some((at, hole)) = self
            .subject
            .holes_within(&self.path)
            .find(|(at, _)| reaches(at))
        else {
            return Ok(());
        };
        Err(match hole {
            Hole::Forbidden(problem) | Hole::Absent(problem) => problem.clone().into(),
            Hole::Unsettled(holder) => Blocked::WaitsFor(*holder),
            Hole::Deferred | Hole::Link(..) => misuse(&self.subject, at),
        })
    }

    /// Refuses to list the keys or items if one of them is a hole.
    pub(super) fn forbid_child_holes(&self) -> Result<(), Blocked> {
        let is_absent = |at: &FieldPath| {
            at.0.get(self.path.0.len())
                .zip(self.value())
                .is_none_or(|(child, value)| child.of(value).is_none())
        };
        self.forbid_holes(|at| at.0.len() == self.path.0.len() + 1 || is_absent(at))
    }

    /// `spelt` is how the applier would name the child.
    fn child(&self, segment: Segment, spelt: impl FnOnce() -> Query) -> Result<Place, Blocked> {
        let subject = &self.subject;
        let child = Self {
            subject: Arc::clone(subject),
            path: self.path.child(segment),
        };
        Ok(
            match subject
                .holes
                .iter()
                .find(|(at, _)| *at == child.path)
                .map(|(_, hole)| hole)
            {
                Some(Hole::Deferred) => Place::Deferred(child.subject, spelt()),
                Some(Hole::Forbidden(problem)) => return Err(problem.clone().into()),
                Some(Hole::Absent(problem)) => Place::Missing(problem.clone()),
                Some(Hole::Unsettled(holder)) => return Err(Blocked::WaitsFor(*holder)),
                Some(Hole::Link(source, path)) => {
                    let steps = Query::from(path).0;
                    return steps
                        .iter()
                        .try_fold(Place::Known(Self::root(Arc::clone(source))), Place::step);
                }
                None if child.value().is_some()
                    || subject.holes_within(&child.path).next().is_some() =>
                {
                    Place::Known(child)
                }
                None => Place::Missing(self.missing(&child.path)),
            },
        )
    }

    fn missing(&self, child: &FieldPath) -> Diagnostic {
        let depth = self.path.0.len();
        let holes =
            self.subject
                .holes_within(&self.path)
                .filter_map(|(at, _)| match at.0.get(depth)? {
                    Segment::Key(key) => Some(key.as_ref()),
                    Segment::Index(_) => None,
                });
        let keys = self
            .value()
            .and_then(Json::as_object)
            .into_iter()
            .flat_map(|map| map.keys().map(String::as_str));
        let nearest = match child.0.last() {
            Some(Segment::Key(key)) => wording::nearest(key, keys.chain(holes)),
            _ => None,
        };
        let there = match (nearest, self.value()) {
            (Some(nearest), _) => format!("the nearest key is `{}`", clip(nearest)),
            (None, Some(Json::Array(items))) => {
                format!("`{}` is a list of {}", self.path.dotted(), items.len())
            }
            (None, _) => "there are no keys at that place".to_owned(),
        };
        let message = match child.0.last() {
            Some(Segment::Index(usize::MAX)) => {
                format!(
                    "{} has no item that far from the end: {there}",
                    self.subject.label
                )
            }
            _ => format!(
                "{} has no `{}`: {there}",
                self.subject.label,
                clip(&child.dotted())
            ),
        };
        Diagnostic::new(
            Code::MissingField,
            message,
            "correct the path, or give a fallback with `| default(…)`",
        )
    }

    /// What one step of a JSONPath selects here.
    fn select(&self, step: &Step, spelt: &Query) -> Result<Vec<Place>, Blocked> {
        if let Some(segment) = step.names(self.value()) {
            return Ok(vec![self.child(segment, || spelt.clone())?]);
        }
        let depth = self.path.0.len();
        let reads = step.reads();
        let is_read = |at: &FieldPath| {
            reads.iter().any(|read| {
                FieldPath(at.0.get(depth + 1..).unwrap_or_default().to_vec()).overlaps(read)
            })
        };
        self.forbid_child_holes()?;
        self.forbid_holes(|at| *step == Step::Descend || is_read(at))?;
        let mut found = Vec::new();
        if let Some(value) = self.value() {
            step.select(&self.path, value, &mut found)
                .map_err(|why| unusable(spelt, &why))?;
        }
        Ok(found
            .into_iter()
            .map(|(path, _)| {
                Place::Known(Self {
                    subject: Arc::clone(&self.subject),
                    path,
                })
            })
            .collect())
    }
}

pub(super) fn unusable(path: &dyn std::fmt::Display, why: &str) -> Blocked {
    Diagnostic::new(
        Code::TemplateFailed,
        format!(
            "the JSONPath `{}` cannot be used: {why}",
            clip(&path.to_string())
        ),
        "correct it",
    )
    .into()
}

impl Place {
    /// Takes a key or an index.
    pub(super) fn step(self, step: &Step) -> Result<Self, Blocked> {
        match self {
            Self::Known(cursor) => {
                let segment = step
                    .names(cursor.value())
                    .unwrap_or(Segment::Index(usize::MAX));
                cursor.child(segment.clone(), || Query::from(&cursor.path.child(segment)))
            }
            Self::Deferred(subject, mut path) => {
                path.0.push(step.clone());
                Ok(Self::Deferred(subject, path))
            }
            Self::Missing(_) => Ok(self),
        }
    }

    /// Takes a JSONPath, which must match one field. `charge` is told of the work done.
    pub(super) fn query(
        self,
        query: &Query,
        mut charge: impl FnMut(usize) -> Result<(), Blocked>,
    ) -> Result<Self, Blocked> {
        let Self::Known(start) = &self else {
            return query.0.iter().try_fold(self, Self::step);
        };
        let (label, mut spelt) = (start.subject.label.clone(), Query::from(&start.path));
        let (mut places, mut missing) = (vec![self], None);
        for step in &query.0 {
            spelt.0.push(step.clone());
            let mut next = Vec::new();
            for place in places {
                let found = match place {
                    Self::Known(cursor) => {
                        let is_scan = step.names(None).is_none();
                        charge(
                            cursor
                                .value()
                                .and_then(Json::as_array)
                                .filter(|_| is_scan)
                                .map_or(0, Vec::len),
                        )?;
                        cursor.select(step, &spelt)?
                    }
                    other => vec![other.step(step)?],
                };
                charge(found.len())?;
                for place in found {
                    match place {
                        Self::Missing(problem) => missing = Some(problem),
                        place => next.push(place),
                    }
                }
            }
            places = next;
        }
        let count = |count: &str| {
            format!(
                "the JSONPath `{}` matches {count} of {label}",
                clip(&query.to_string())
            )
        };
        match (places.pop(), places.len()) {
            (Some(place), 0) => Ok(place),
            (Some(_), others) => Err(Diagnostic::new(
                Code::TemplateFailed,
                count(&format!("{} fields", others + 1)),
                "narrow it to one",
            )
            .into()),
            (None, _) => Ok(Self::Missing(missing.unwrap_or_else(|| {
                Diagnostic::new(
                    Code::MissingField,
                    count("no field"),
                    "correct it, or give a fallback with `| default(…)`",
                )
            }))),
        }
    }
}
