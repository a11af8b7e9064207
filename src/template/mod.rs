//! Templates. Only this module knows a template engine.
//!
//! A template reads [`ObjectView`]s and gives an [`Output`], from which text or a URL is made.

pub(crate) mod actions;
mod blocked;
mod compile_error;
mod disputes;
mod external_url;
mod go;
mod jinja;
mod nearest;
mod output;
mod sprig;
mod values;
mod view;
mod walk;

pub(crate) use blocked::Blocked;
pub(crate) use compile_error::{CompileError, Spot};
pub(crate) use go::{GoTemplate, GoVariables, Uid, fill_go};
pub(crate) use jinja::{Binding, Engine, Template, Trace};
pub(crate) use output::{FoundAddress, Output, Provenance, Rendered};
pub(crate) use sprig::normalized;
pub(crate) use values::Values;
pub(crate) use view::{Content, Hole, ObjectView};
