//! A finding on its way through the pipeline.

use super::anchor::{Anchor, FieldAnchor};
use super::code::{Code, FormerCode, Severity};
use super::finding::{Finding, KnownPlace, Location};
use super::remedy::{Remedy, Safety, Step};
use crate::password;
use crate::path::FieldPath;

#[derive(Debug, Clone)]
pub(crate) struct Diagnostic {
    code: Code,
    is_blocking: bool,
    pub(crate) message: String,
    pub(crate) help: String,
    /// Boxed, so that a `Result` stays small.
    places: Box<Places>,
}

#[derive(Debug, Clone, Default)]
struct Places {
    anchor: Anchor,
    template: Option<Location>,
    related: Anchor,
    former_code: Option<FormerCode>,
    remedy: Option<Remedy<Anchor>>,
}

impl Diagnostic {
    /// A diagnostic with no place yet.
    pub(crate) fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            code,
            is_blocking: false,
            message: message.into(),
            help: help.into(),
            places: Box::default(),
        }
    }

    pub(crate) fn code(&self) -> Code {
        self.code
    }

    pub(crate) fn with_code(mut self, code: Code) -> Self {
        self.code = code;
        self
    }

    /// Says that it stands in the way of a URL of ours. Whatever its code, it is then an error that
    /// cannot be silenced.
    pub(crate) fn blocking(mut self) -> Self {
        self.is_blocking = true;
        self
    }

    fn severity(&self) -> Severity {
        if self.is_blocking {
            Severity::Error
        } else {
            self.code.severity()
        }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    pub(crate) fn is_warning(&self) -> bool {
        self.severity() == Severity::Warning
    }

    pub(crate) fn can_be_silenced(&self) -> bool {
        !self.is_blocking && self.code.can_be_silenced()
    }

    pub(crate) fn anchored(mut self, anchor: Anchor) -> Self {
        self.places.anchor = anchor;
        self
    }

    /// Points at the other object that it is about.
    pub(crate) fn also_at(mut self, anchor: Anchor) -> Self {
        self.places.related = anchor;
        self
    }

    /// Attaches the edit that its help names. With no steps, it has none.
    pub(crate) fn fixed_by(
        mut self,
        safety: Safety,
        steps: impl IntoIterator<Item = (Anchor, Step)>,
    ) -> Self {
        let steps = Vec::from_iter(steps);
        self.places.remedy = (!steps.is_empty()).then_some(Remedy { safety, steps });
        self
    }

    /// Says what code it had before that one was merged into its own.
    pub(crate) fn formerly(mut self, code: FormerCode) -> Self {
        self.places.former_code = Some(code);
        self
    }

    /// True if a comment or an entry of `ignore` with this code is about it.
    pub(crate) fn answers_to(&self, code: &str) -> bool {
        let former = self.places.former_code;
        code == self.code.as_str() || former.is_some_and(|it| it.as_str() == code)
    }

    /// Gives it this place, unless it has one.
    pub(crate) fn or_anchored(self, anchor: impl FnOnce() -> Anchor) -> Self {
        match self.places.anchor {
            Anchor::Nowhere => self.anchored(anchor()),
            _ => self,
        }
    }

    /// Says that it is about text that holds no object.
    pub(crate) fn at(self, location: Location) -> Self {
        self.anchored(Anchor::at(location))
    }

    /// The field of the package that it is about.
    pub(crate) fn field(&self) -> Option<&FieldAnchor> {
        match &self.places.anchor {
            Anchor::Field(anchor) => Some(anchor),
            _ => None,
        }
    }

    /// The file that it is about, if it is about no field of a package.
    pub(crate) fn file(&self) -> Option<&str> {
        Some(&self.location()?.file)
    }

    /// Its place in that file.
    pub(crate) fn location(&self) -> Option<&Location> {
        match &self.places.anchor {
            Anchor::Located(place) => place.location.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn has_template(&self) -> bool {
        self.places.template.is_some()
    }

    /// Says where in the mapping a template stopped.
    pub(crate) fn in_template(mut self, location: Location) -> Self {
        self.places.template = Some(location);
        self
    }

    /// As [`Self::at`], if the place is known.
    pub(crate) fn near(self, location: Option<Location>) -> Self {
        location.into_iter().fold(self, Self::at)
    }

    /// `locate` finds the place of a field of the package.
    pub(crate) fn located(mut self, locate: impl Fn(&FieldAnchor) -> Anchor) -> Self {
        let places = &mut *self.places;
        let steps = places.remedy.iter_mut().flat_map(|it| &mut it.steps);
        let shown = [&mut places.anchor, &mut places.related];
        for place in shown.into_iter().chain(steps.map(|(place, _)| place)) {
            if let Anchor::Field(anchor) = place {
                *place = locate(anchor);
            }
        }
        self
    }
}

/// For a diagnostic that is about no object of a package.
impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        let severity = diagnostic.severity();
        let places = *diagnostic.places;
        let (object, field, location) = match places.anchor {
            Anchor::Located(place) => (place.object, place.field, place.location),
            Anchor::Field(anchor) => (None, anchor.field, None),
            Anchor::Nowhere => (None, FieldPath::default(), None),
        };
        Self {
            code: diagnostic.code,
            severity,
            message: password::hide(&diagnostic.message).into_owned(),
            help: password::hide(&diagnostic.help).into_owned(),
            object,
            field: (!field.0.is_empty()).then(|| field.dotted()),
            location,
            template: places.template,
            related: places.related.into_related(),
            fix: None,
            remedy: places.remedy.and_then(with_known_places),
            value: 0,
            sightings: Vec::new(),
        }
    }
}

fn with_known_places(remedy: Remedy<Anchor>) -> Option<Remedy<KnownPlace>> {
    let known = |(anchor, step): (Anchor, Step)| Some((anchor.into_known()?, step));
    Some(Remedy {
        safety: remedy.safety,
        steps: remedy.steps.into_iter().map(known).collect::<Option<_>>()?,
    })
}
