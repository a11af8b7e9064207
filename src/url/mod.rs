//! URLs as Knative reads them.

pub(crate) mod join;
mod parts;

pub(crate) use parts::{
    Url, check_absolute, check_made, check_syntax, starts_with_hex_pair, starts_with_whole_url,
};
