//! What all the units of a run share.

use std::sync::atomic::AtomicUsize;

use crate::host::options::ParsedOptions;
use crate::host::workspace::Workspace;
use crate::limits::MAX_PACKAGE_BYTES;
use crate::record::observed::Observed;
use crate::yaml::NodeBudget;

/// What to do with the files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Resolve refs and compile mutations.
    Render,
    /// Judge the wiring as it will be deployed.
    Check,
    /// Describe each link, and how each URL is made.
    Explain,
    /// Undo what a render did.
    Restore,
}

impl Task {
    pub(crate) fn changes_files(self) -> bool {
        matches!(self, Self::Render | Self::Restore)
    }
}

pub(crate) struct Run<'r> {
    pub(crate) task: Task,
    pub(crate) options: &'r ParsedOptions,
    pub(super) observed: Option<Observed<'r>>,
    pub(super) workspace: &'r dyn Workspace,
    pub(crate) budget: NodeBudget,
    /// The bytes that its packages have taken.
    pub(super) memory: AtomicUsize,
}

impl<'r> Run<'r> {
    pub(crate) fn new(
        task: Task,
        options: &'r ParsedOptions,
        workspace: &'r dyn Workspace,
    ) -> Self {
        let set_aside = match task {
            _ if options.is_compared => MAX_PACKAGE_BYTES / 2,
            // For the description of each link.
            Task::Explain => MAX_PACKAGE_BYTES / 4,
            _ => 0,
        };
        Self {
            task,
            options,
            observed: options.observed(),
            workspace,
            budget: NodeBudget::sharing(options.shared_trees.clone()),
            memory: AtomicUsize::new(set_aside),
        }
    }

    /// The help that has `paths` rendered with this run's options. `config` is a mapping that
    /// `render` would not find by itself.
    pub(super) fn render_command(&self, config: Option<&str>, paths: &[&str]) -> String {
        let mut words = vec!["resolve-sinks".to_owned(), "render".to_owned()];
        if let Some(config) = self.options.config().map(|it| it.name.as_str()).or(config) {
            words.extend(["--config".to_owned(), config.to_owned()]);
        }
        for (key, value) in self.options.settings() {
            words.extend(["--set".to_owned(), format!("{key}={value}")]);
        }
        words.extend(paths.iter().map(|&path| match path {
            "" => ".".to_owned(),
            like_a_flag if like_a_flag.starts_with('-') => format!("./{path}"),
            _ => path.to_owned(),
        }));
        let command = shlex::try_join(words.iter().map(String::as_str));
        format!("run `{}`", command.unwrap_or_default())
    }
}
