//! URLs as Knative reads them, and URLs with holes that the applier will fill.

mod builder;
mod escape;
mod join;
mod partial;
mod parts;
mod resolve;
mod scan;
mod token;

pub(crate) use builder::{Following, UrlBuilder};
pub(crate) use escape::{Treatment, percent_encoded};
pub(crate) use join::{JoinError, join};
pub(crate) use partial::{DeferredField, PartialText, Piece};
pub(crate) use parts::{Url, check_absolute, check_made, check_syntax, is_host_text};
pub(crate) use scan::{UrlInText, urls_in};
pub(crate) use token::{has_token, resembles_token, token, tokens_in};
