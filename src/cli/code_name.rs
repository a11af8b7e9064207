//! A finding's code as an argument.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command, Error};
use resolve_sinks::Code;

/// Offers the codes to shell completion. clap's own parser would list them all in every error.
#[derive(Clone)]
pub struct CodeName;

impl TypedValueParser for CodeName {
    type Value = Code;

    fn parse_ref(&self, command: &Command, _: Option<&Arg>, value: &OsStr) -> Result<Code, Error> {
        let name = value.to_string_lossy();
        if let Some(code) = Code::named(&name) {
            return Ok(code);
        }
        let codes = Code::ALL.iter().copied();
        let nearest = codes.min_by_key(|code| strsim::osa_distance(&name, code.as_str()));
        let mut message = format!("no finding has the code `{}`", name.escape_debug());
        message.extend(nearest.map(|code| format!("; the nearest is `{code}`")));
        Err(command.clone().error(ErrorKind::InvalidValue, message))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = Code::ALL.iter().map(|code| code.as_str());
        Some(Box::new(names.map(PossibleValue::new)))
    }
}
