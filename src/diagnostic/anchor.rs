//! What a diagnostic is about.

use std::ops::Range;

use super::finding::{KnownPlace, Location, Related};
use crate::path::FieldPath;

/// The number of an object in its package.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectId(usize);

impl ObjectId {
    pub(crate) fn new(position: usize) -> Self {
        Self(position)
    }

    pub(crate) fn position(self) -> usize {
        self.0
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Anchor {
    #[default]
    Nowhere,
    /// A field of an object of the package.
    Field(FieldAnchor),
    /// A place that is already known, such as a line of a file that does not parse.
    Located(Box<KnownPlace>),
}

impl Anchor {
    /// A place in a text that holds no object.
    pub(crate) fn at(location: Location) -> Self {
        Self::Located(Box::new(KnownPlace {
            location: Some(location),
            ..KnownPlace::default()
        }))
    }

    pub(super) fn into_known(self) -> Option<KnownPlace> {
        match self {
            Self::Located(place) => Some(*place),
            _ => None,
        }
    }

    /// As the second place of a finding, if it is a known place of an object.
    pub(crate) fn into_related(self) -> Option<Related> {
        let place = self.into_known()?;
        Some(Related {
            object: place.object?,
            field: place.field.dotted(),
            location: place.location,
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct FieldAnchor {
    pub(crate) object: ObjectId,
    pub(crate) field: FieldPath,
    pub(crate) mark: Mark,
}

/// What to underline.
#[derive(Debug, Clone)]
pub(crate) enum Mark {
    Field,
    /// This key inside the field, such as the `ref` of a Destination.
    Key(&'static str),
    /// These bytes of the object's file, such as a comment.
    Bytes(Range<usize>),
}
