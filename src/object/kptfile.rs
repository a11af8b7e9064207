//! The pipeline of a Kptfile.

use super::Object;
use crate::diagnostic::{Code, Diagnostic};
use crate::path::FieldPath;
use crate::yaml::Node;

const OUR_NAME: &str = "resolve-sinks";
/// Catalog functions that can change what a URL was made from.
const MUST_RUN_FIRST: &[&str] = &[
    "set-namespace",
    "ensure-name-substring",
    "apply-setters",
    "apply-replacements",
    "search-replace",
];

/// One of `pipeline.mutators`.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) index: usize,
    pub(crate) node: Node<'a>,
}

impl<'a> Step<'a> {
    pub(crate) fn path(&self) -> FieldPath {
        FieldPath::of(&["pipeline", "mutators"]).index(self.index)
    }

    /// The words of `exec`, or the image.
    fn words(&self) -> Vec<String> {
        match self.node.get_str("exec") {
            Some(command) => shlex::split(command).unwrap_or_default(),
            None => self
                .node
                .get_str("image")
                .into_iter()
                .map(str::to_owned)
                .collect(),
        }
    }

    /// The words after the one that names `function`, if the step runs it.
    fn arguments_of(&self, function: &str) -> Option<Vec<String>> {
        let names_it = |word: &String| {
            word.rsplit(['/', '\\'])
                .next()
                .is_some_and(|file| file.contains(function))
        };
        let words = self.words();
        Some(words[words.iter().position(names_it)? + 1..].to_vec())
    }

    pub(crate) fn arguments(&self) -> Vec<String> {
        self.arguments_of(OUR_NAME).unwrap_or_default()
    }

    pub(crate) fn config_path(&self) -> Option<&'a str> {
        self.node.get_str("configPath")
    }

    pub(crate) fn config_map(&self) -> Option<Node<'a>> {
        self.node.get("configMap").filter(|map| map.is_map())
    }

    /// True if the step says how, or on what, the function is to work.
    pub(super) fn is_configured(&self) -> bool {
        let configures = |word: &String| word.starts_with("--config") || word.starts_with("--set");
        self.config_path().is_some()
            || self.config_map().is_some()
            || self.is_selective()
            || self.arguments().iter().any(configures)
    }

    /// The value that `--set` or `configMap` gives a setting.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        let value = |word: &String| {
            Some(
                word.trim_start_matches("--set=")
                    .strip_prefix(key)?
                    .strip_prefix('=')?
                    .to_owned(),
            )
        };
        self.arguments()
            .iter()
            .rev()
            .find_map(value)
            .or_else(|| self.config_map()?.get_str(key).map(str::to_owned))
    }

    /// True if kpt shows the step only some of the objects.
    pub(crate) fn is_selective(&self) -> bool {
        ["selectors", "exclude"]
            .iter()
            .any(|key| self.node.items_in(&[key]).next().is_some())
    }
}

fn steps<'a>(kptfile: &Object<'a>) -> impl Iterator<Item = Step<'a>> + use<'a> {
    kptfile
        .node
        .items_in(&["pipeline", "mutators"])
        .enumerate()
        .map(|(index, node)| Step { index, node })
}

/// The steps that run this function.
pub(crate) fn our_steps<'a>(kptfile: &Object<'a>) -> Vec<Step<'a>> {
    steps(kptfile)
        .filter(|step| step.arguments_of(OUR_NAME).is_some())
        .collect()
}

/// Warns of the steps that should come before ours, but come after.
pub(crate) fn check_order(kptfile: &Object<'_>) -> Vec<Diagnostic> {
    let Some(last) = our_steps(kptfile).pop() else {
        return Vec::new();
    };
    let late = steps(kptfile).skip(last.index + 1).filter_map(|step| {
        let function = MUST_RUN_FIRST
            .iter()
            .find(|function| step.arguments_of(function).is_some())?;
        let message = format!(
            "`{function}` runs after {OUR_NAME}, so the URLs will not follow what it changes"
        );
        Some(kptfile.flag(
            &step.path(),
            Diagnostic::new(
                Code::RunsTooEarly,
                message,
                format!("move {OUR_NAME} to the end of `mutators`"),
            ),
        ))
    });
    late.collect()
}
