//! The links that are not Destinations. They never become URLs.

use super::kinds::{BROKER, EVENTING, MESSAGING, SOURCES};
use crate::object::GroupKind;

/// What the holder has to do with the object that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It takes its events from this Broker.
    Broker,
    /// It takes its events from this channel.
    Channel,
    /// It gives this workload its sink.
    Subject,
    /// It reads its settings there.
    Config,
}

impl Role {
    /// True if events travel from the named object to the holder.
    pub(crate) fn feeds_holder(self) -> bool {
        matches!(self, Self::Broker | Self::Channel)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    /// The name of an object of this kind, in the holder's namespace.
    Name(GroupKind<'static>),
    /// `apiVersion`, `kind` and `name`. Knative refuses a `namespace` unless a feature flag is on.
    LocalReference,
    /// As that, with an optional `namespace`.
    Reference,
}

/// One key of a kind's `spec` that names another object.
#[derive(Debug)]
pub(crate) struct PointerField {
    pub(crate) holder: GroupKind<'static>,
    pub(crate) key: &'static str,
    pub(crate) role: Role,
    pub(crate) notation: Notation,
}

const fn row(
    group: &'static str,
    kind: &'static str,
    key: &'static str,
    role: Role,
    notation: Notation,
) -> PointerField {
    PointerField {
        holder: GroupKind::new(group, kind),
        key,
        role,
        notation,
    }
}

#[rustfmt::skip]
pub(crate) const POINTER_FIELDS: &[PointerField] = &[
    row(EVENTING, "Trigger", "broker", Role::Broker, Notation::Name(BROKER)),
    row(EVENTING, "Trigger", "brokerRef", Role::Broker, Notation::LocalReference),
    row(MESSAGING, "Subscription", "channel", Role::Channel, Notation::LocalReference),
    row(SOURCES, "SinkBinding", "subject", Role::Subject, Notation::Reference),
    row(EVENTING, "Broker", "config", Role::Config, Notation::Reference),
];
