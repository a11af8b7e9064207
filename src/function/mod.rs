//! The function: a ResourceList or a plain stream in, the same out.

mod local_config;
mod results;

use std::sync::Arc;

use crate::diagnostic::{self, Finding, ObjectRef};
use crate::host::options::Options;
use crate::object::File;
use crate::run;
use crate::unit::stream;
use crate::yaml::NodeBudget;

/// What [`run_function`] gives.
#[derive(Debug, Clone)]
pub struct FunctionOutput {
    /// What to write to stdout. It is never empty when `exit_code` is 0.
    pub stdout: Vec<u8>,
    /// Errors first.
    pub findings: Vec<Finding>,
    /// 0 with no errors, 1 with errors, 2 if the input could not be read.
    pub exit_code: u8,
    /// The `local-config` objects that a plain stream has lost.
    pub dropped: Vec<ObjectRef>,
    /// True if the host shows the findings that are in `stdout`, so that printing them would repeat them.
    pub host_shows_findings: bool,
}

/// Resolves a ResourceList, or a plain stream of manifests.
///
/// With any error, a ResourceList comes back with its items unchanged, and a stream gives no output.
pub fn run_function(input: File, options: Options) -> FunctionOutput {
    let source = match stream::read(input, &NodeBudget::default()) {
        Ok(source) => Arc::new(source),
        Err(diagnostics) => {
            return output(Vec::new(), diagnostic::sort(diagnostics.into_findings()));
        }
    };
    let (mut findings, mut splices) = run::on_stream(&source, options);
    let has_failed = diagnostic::exit_code(&findings) != 0;
    if has_failed {
        splices.clear();
    }
    match source.resource_list() {
        Some(list) => splices.extend(results::splices(list, &findings)),
        None if has_failed => return output(Vec::new(), findings),
        None => {}
    }
    let host_shows_findings = source.resource_list().is_some_and(results::are_shown);
    let encoding = source.encoding;
    let result = match source.is_resource_list {
        true => source
            .into_spliced(&mut splices)
            .map(|text| (text, Vec::new())),
        false => {
            (source.spliced(&mut splices)).and_then(|text| local_config::dropped(&source, text))
        }
    };
    match result {
        Ok((text, dropped)) => FunctionOutput {
            dropped,
            host_shows_findings,
            ..output(encoding.encode(text), findings)
        },
        Err(error) => {
            findings.insert(0, error.into());
            output(Vec::new(), findings)
        }
    }
}

fn output(stdout: Vec<u8>, findings: Vec<Finding>) -> FunctionOutput {
    FunctionOutput {
        stdout,
        exit_code: diagnostic::exit_code(&findings),
        findings,
        dropped: Vec::new(),
        host_shows_findings: false,
    }
}
