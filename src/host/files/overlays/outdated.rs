//! `render` skips kustomize's directories, so a URL that was committed there can go out of date.

use super::claimed::Claimed;
use super::judge;
use super::mappings::Mappings;
use crate::diagnostic::Finding;
use crate::host::files::reading;
use crate::host::files::report::PartialReport;
use crate::host::files::run::Run;
use crate::host::package;
use crate::object::known::RECORD;
use crate::object::{File, Source, Trust};
use crate::pipeline::Goal;
use crate::yaml::NodeBudget;

pub(super) fn has_record(file: &File) -> bool {
    memchr::memmem::find(&file.bytes, RECORD.as_bytes()).is_some()
}

/// What `render --config MAPPING DIRECTORY` would change, for each directory.
pub(super) fn urls(run: &Run<'_>, claimed: &Claimed<'_>, mappings: &Mappings) -> Vec<Finding> {
    let of_directories = mappings.of_directories(claimed);
    let mut findings = Vec::new();
    for (directory, places) in &claimed.by_directory {
        let mapping = of_directories.get(directory.as_str()).copied();
        let Some(config) = run.options.config().or(mapping.map(|it| &*it.source)) else {
            continue;
        };
        let files = claimed.files(places);
        if !files.iter().any(has_record) {
            continue;
        }
        // The run counts these files where it reads them as parts of overlays.
        let budget = NodeBudget::default();
        let sources = reading::parse_all(files, &budget, &mut PartialReport::default());
        let sources: Vec<&Source> = sources.iter().collect();
        let package = package::flat(&sources, Trust::ALL);
        for mut finding in judge::with_mapping(run, &package, Ok(mapping), Goal::JudgeUrls).findings
        {
            finding.help = format!("run `{}`", command(run, &config.name, directory));
            findings.push(finding);
        }
    }
    findings
}

fn command(run: &Run<'_>, config: &str, directory: &str) -> String {
    let mut words = vec!["resolve-sinks".to_owned(), "render".to_owned()];
    words.extend(["--config".to_owned(), config.to_owned()]);
    for (key, value) in run.options.settings() {
        words.extend(["--set".to_owned(), format!("{key}={value}")]);
    }
    words.push(match directory {
        "" => ".".to_owned(),
        like_a_flag if like_a_flag.starts_with('-') => format!("./{directory}"),
        _ => directory.to_owned(),
    });
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
