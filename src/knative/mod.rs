//! What we know of Knative, mostly as tables.

pub(crate) mod addressable;
pub(crate) mod addresses;
mod certificate;
pub(crate) mod classes;
pub(crate) mod cluster;
mod config_maps;
pub(crate) mod delivery;
pub(crate) mod domains;
pub(crate) mod implied;
pub(crate) mod kinds;
pub(crate) mod links;
pub(crate) mod names;
mod network;
mod operator;
pub(crate) mod positions;
pub(crate) mod published;
pub(crate) mod reference;
pub(crate) mod replies;
pub(crate) mod service;
pub(crate) mod settings;
pub(crate) mod sugar;
pub(crate) mod versions;
pub(crate) mod webhook;
