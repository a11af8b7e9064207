//! Ignore comments and the mapping's `ignore`: what they silence, and which of them silence nothing.

mod comments;
mod could_raise;
mod directive;
mod layout;
mod silencer;
mod template;
mod unused;

pub(super) use silencer::Silencer;
pub(super) use unused::unused;
