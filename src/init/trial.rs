//! Checks the repository as a set-up would leave it. Nothing is built.

use std::io;

use super::layout::Layout;
use crate::diagnostic::{Code, Finding};
use crate::host::options::Options;
use crate::host::workspace::Workspace;
use crate::object::File;
use crate::run::run;
use crate::unit::{Input, Task};

/// These say that the mapping would not run as it should.
const OBSTACLES: [Code; 3] = [
    Code::CannotDeploy,
    Code::RunsTooEarly,
    Code::SeveralMappings,
];

/// `files` are the new and the edited ones.
pub(super) fn refuse_new_obstacles(files: Vec<File>, layout: &Layout<'_>) -> Result<(), String> {
    let after = obstacles(files, layout);
    if after.is_empty() {
        return Ok(());
    }
    let before = obstacles(Vec::new(), layout);
    let Some(new) = after.iter().find(|it| !before.contains(it)) else {
        return Ok(());
    };
    let file = new.location.as_ref().map(|it| layout.shown(&it.file));
    let place = file.map(|it| it + ": ").unwrap_or_default();
    let (message, help) = (&new.message, &new.help);
    Err(format!("with a mapping, {place}{message}; {help}"))
}

fn obstacles(files: Vec<File>, layout: &Layout<'_>) -> Vec<Finding> {
    let mut listing = layout.listing.clone();
    let is_replaced = |old: &File| files.iter().any(|it| it.name == old.name);
    listing.files.retain(|it| !is_replaced(it));
    listing.files.extend(files.iter().cloned());
    let workspace = WithFiles(layout.workspace, files);
    let inputs = vec![Input::Directory(listing)];
    let mut findings = run(&workspace, Task::Check, inputs, Options::default()).findings;
    findings.retain(|it| OBSTACLES.contains(&it.code));
    findings
}

/// A workspace with these files laid over it, and no builder.
struct WithFiles<'w>(&'w dyn Workspace, Vec<File>);

impl WithFiles<'_> {
    fn own(&self, name: &str) -> Option<&File> {
        self.1.iter().find(|it| it.name == name)
    }
}

impl Workspace for WithFiles<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let own = self.own(name).map(|it| Ok(it.bytes.clone()));
        own.unwrap_or_else(|| self.0.read(name))
    }

    fn real_path(&self, name: &str) -> io::Result<String> {
        let own = self.own(name).map(|it| Ok(it.name.clone()));
        own.unwrap_or_else(|| self.0.real_path(name))
    }

    fn repository_of(&self, real_path: &str) -> Option<String> {
        self.0.repository_of(real_path)
    }

    fn remotes(&self, root: &str) -> Vec<String> {
        self.0.remotes(root)
    }
}
