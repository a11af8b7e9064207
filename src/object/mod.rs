//! Kubernetes objects in parsed text: their identity, their origin, and how to find one.

mod candidates;
mod crd;
mod encrypted;
mod hooks;
mod identity;
mod index;
mod kinds;
pub(crate) mod known;
mod label_selector;
mod manifest;
mod nearby;
mod origin;
mod package;
mod per_object;
mod placeholder;
pub(crate) mod pods;
mod secret_copies;
mod secrets;
mod selection;
pub(crate) mod selectors;
mod source;
mod stand_ins;
mod text;

pub(crate) use identity::{GroupKind, Identity, Key, group_of};
pub(crate) use index::{Index, Lookup};
pub(crate) use kinds::{Kinds, Scope, is_built_in};
pub(crate) use label_selector::LabelSelector;
pub(crate) use manifest::Object;
pub(crate) use origin::{
    Authorship, Directory, EarlierName, Following, Owner, Renames, Sighting, Whereabouts,
};
pub(crate) use package::{Package, Trust};
pub(crate) use per_object::PerObject;
pub(crate) use placeholder::{UNKNOWN, has_placeholder, may_be_one_namespace, url_has_placeholder};
pub(crate) use secret_copies::SecretCopies;
pub(crate) use secrets::{
    may_hold_secret, open_scalars, overlaps_any, secret_spans, secret_values, without_secrets,
};
pub(crate) use selection::{NamespaceFilter, Selection};
pub use source::File;
pub(crate) use source::{Source, Unparsed, is_manifest, list_kind};
pub(crate) use text::is_text;

pub(crate) use crate::diagnostic::ObjectId;
