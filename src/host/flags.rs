//! The flags of the function.
//!
//! A Kptfile's step and a transformer are parsed with these too, so they mean on disk what they mean under their hosts.

use std::path::{Path, PathBuf};

use clap::{Args, Command, FromArgMatches, ValueHint};

use super::options::Options;
use crate::object::File;

/// What the command line says of the mapping.
#[derive(Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct Flags {
    /// The mapping, which says what refs become what URLs: a SinkMapping, or a ConfigMap of settings and Knative rules
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
    /// The output of `kubectl get -o yaml` or `-o json`, for URLs that need a UID or a status field; `-` reads stdin
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub observed: Option<PathBuf>,
    /// Override a setting of the mapping, such as `defaultNamespace=demo`
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
    /// Count warnings as errors
    #[arg(long)]
    pub strict: bool,
    /// Prepare the output to be applied as it is: keep no record of the replaced refs
    #[arg(long = "final")]
    pub is_final: bool,
}

impl Flags {
    /// `words` are what a host would pass, without the program's name.
    pub(super) fn parse<'w>(words: impl Iterator<Item = &'w str>) -> Result<Self, clap::Error> {
        let command = Self::augment_args(Command::new("resolve-sinks"));
        let command = command.no_binary_name(true).disable_help_flag(true);
        Self::from_arg_matches(&command.try_get_matches_from(words)?)
    }

    /// Reads the files that they name.
    pub fn load<E>(self, read: impl Fn(&Path) -> Result<File, E>) -> Result<Options, E> {
        Ok(Options {
            config: self.config.as_deref().map(&read).transpose()?,
            observed: self.observed.as_deref().map(&read).transpose()?,
            settings: self.set,
            strict: self.strict,
            is_final: self.is_final,
            ..Options::default()
        })
    }
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}
