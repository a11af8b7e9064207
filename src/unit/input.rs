//! What the PATHs of the command line stand for.

use crate::host::kpt::kptfile;
use crate::host::kustomize::kustomization;
use crate::object::File;

/// One PATH, or all those that are files.
#[derive(Debug, Clone)]
pub enum Input {
    /// A directory.
    Directory(Listing),
    /// Files that together are one package. For [`Task::Check`](crate::Task::Check) and
    /// [`Task::Explain`](crate::Task::Explain), a kustomization among them stands for its overlay.
    Files(Vec<File>),
    /// A ResourceList or a stream, as the function takes it. It is never changed.
    Stream(File),
}

/// What is below a directory. Every name starts with the directory's.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    /// The directory. The working directory is `""`.
    pub root: String,
    /// The files that [`is_input_file`] takes.
    pub files: Vec<File>,
    /// The names of the other files. Templates and a chart's files are read from among them.
    pub others: Vec<String>,
    /// A walk does not follow these.
    pub symlinks: Vec<Symlink>,
}

/// A symlink to a file or a directory.
#[derive(Debug, Clone)]
pub struct Symlink {
    /// Its own name.
    pub name: String,
    /// The names of the files that it leads to. There is no list if it leads out of the repository.
    pub files: Option<Vec<String>>,
}

/// True for the name of a file that may hold manifests.
pub fn is_input_file(file_name: &str) -> bool {
    file_name == kptfile::FILE_NAME
        || kustomization::is_kustomization(file_name)
        || [".yaml", ".yml", ".json"]
            .iter()
            .any(|ending| file_name.ends_with(ending))
}

/// True for the name of a file from which some tool makes manifests.
pub(super) fn is_template_file(file_name: &str) -> bool {
    const ENDINGS: [&str; 15] = [
        "j2", "jinja", "jinja2", "tpl", "tmpl", "gotmpl", "template", "erb", "tftpl", "envsubst",
        "mustache", "hbs", "njk", "ftl", "ejs",
    ];
    file_name.rsplit_once('.').is_some_and(|(stem, ending)| {
        ENDINGS.contains(&ending) || (ending == "in" && is_input_file(stem))
    })
}
