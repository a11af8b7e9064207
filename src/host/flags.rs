//! The flags of the function.
//!
//! The binary compiles this file too, so a Kptfile step's flags mean on disk what they mean under kpt.

use std::path::PathBuf;

use clap::{Args, ValueHint};

#[derive(Args, Default)]
pub struct Flags {
    /// The mapping, which says what refs become what URLs: a SinkMapping, or a ConfigMap of settings and Knative rules
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
    /// The output of `kubectl get -o yaml` or `-o json`, for URLs that need a UID or a status field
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

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}
