//! The pipeline of a Kptfile.

use clap::Parser;

use crate::diagnostic::{Code, Diagnostic};
use crate::host::flags::Flags;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::yaml::Node;

pub(crate) const KPTFILE: GroupKind<'static> = GroupKind::new("kpt.dev", "Kptfile");
pub(crate) const FILE_NAME: &str = "Kptfile";
pub(crate) const OUR_NAME: &str = "resolve-sinks";

const MUTATORS: &str = "mutators";
const VALIDATORS: &str = "validators";

/// One of `pipeline.mutators` or `pipeline.validators`.
#[derive(Clone, Copy)]
pub(crate) struct PipelineStep<'a> {
    list: &'static str,
    pub(super) index: usize,
    node: Node<'a>,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct StepArguments {
    #[command(flatten)]
    flags: Flags,
}

impl<'a> PipelineStep<'a> {
    pub(crate) fn path(&self) -> FieldPath {
        FieldPath::of(&["pipeline", self.list]).index(self.index)
    }

    /// True if kpt discards what the step changes.
    pub(crate) fn is_validator(&self) -> bool {
        self.list == VALIDATORS
    }

    /// The words after the one that names `function`, if the step runs it.
    fn arguments_of(&self, function: &str) -> Option<Vec<String>> {
        let mut words = match self.node.get_str("exec") {
            Some(command) => shlex::split(command)?,
            None => vec![self.node.get_str("image")?.to_owned()],
        };
        let names_it = |word: &String| {
            word.rsplit(['/', '\\'])
                .next()
                .is_some_and(|file| file.contains(function))
        };
        let program = words.iter().position(names_it)?;
        Some(words.split_off(program + 1))
    }

    pub(super) fn runs(&self, function: &str) -> bool {
        self.arguments_of(function).is_some()
    }

    /// The flags that the step gives to this function.
    pub(crate) fn flags(&self) -> Result<Flags, Diagnostic> {
        let arguments = self.arguments_of(OUR_NAME).unwrap_or_default();
        // What comes before a `--` is for a launcher such as `cargo run`.
        let ours = arguments
            .rsplit(|word| word == "--")
            .next()
            .unwrap_or_default();
        if ours.is_empty() {
            return Ok(Flags::default());
        }
        match StepArguments::try_parse_from(ours) {
            Ok(parsed) => Ok(parsed.flags),
            Err(error) => {
                let text = error.to_string();
                let why = text
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ");
                let message = format!("{OUR_NAME} would refuse the step's arguments: {why}");
                Err(Diagnostic::new(
                    Code::InvalidInput,
                    message,
                    "see `resolve-sinks --help`",
                ))
            }
        }
    }

    pub(crate) fn config_path(&self) -> Option<&'a str> {
        self.node.get_str("configPath")
    }

    pub(crate) fn config_map(&self) -> Option<Node<'a>> {
        self.node.get("configMap").filter(|map| map.is_map())
    }

    /// True if the step says how, or on what, the function is to work.
    pub(crate) fn is_configured(&self) -> bool {
        self.config_path().is_some()
            || self.config_map().is_some()
            || self.is_selective()
            || self
                .flags()
                .is_ok_and(|flags| flags.config.is_some() || !flags.set.is_empty())
    }

    /// The value that `--set` or `configMap` gives a setting.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        let settings = self.flags().unwrap_or_default().set;
        match settings.into_iter().rfind(|(name, _)| name == key) {
            Some((_, value)) => Some(value),
            None => self.config_map()?.get_str(key).map(str::to_owned),
        }
    }

    /// True if kpt shows the step only some of the objects.
    pub(crate) fn is_selective(&self) -> bool {
        ["selectors", "exclude"]
            .iter()
            .any(|key| self.node.items_in(&[key]).next().is_some())
    }
}

fn steps<'a>(
    kptfile: &Object<'a>,
    list: &'static str,
) -> impl Iterator<Item = PipelineStep<'a>> + use<'a> {
    let nodes = kptfile.node.items_in(&["pipeline", list]);
    nodes
        .enumerate()
        .map(move |(index, node)| PipelineStep { list, index, node })
}

pub(super) fn mutators<'a>(
    kptfile: &Object<'a>,
) -> impl Iterator<Item = PipelineStep<'a>> + use<'a> {
    steps(kptfile, MUTATORS)
}

/// True if this Kptfile, as the outermost, has kpt run each package before its subpackages.
pub(crate) fn runs_parents_first(kptfile: &Object<'_>) -> bool {
    let value = kptfile.annotation("kpt.dev/bfs-rendering");
    value.is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

/// The steps that run this function and keep its changes.
pub(crate) fn our_mutators<'a>(kptfile: &Object<'a>) -> Vec<PipelineStep<'a>> {
    mutators(kptfile)
        .filter(|step| step.runs(OUR_NAME))
        .collect()
}

/// All the steps that run this function, in kpt's order.
pub(crate) fn our_steps<'a>(kptfile: &Object<'a>) -> Vec<PipelineStep<'a>> {
    let all = mutators(kptfile).chain(steps(kptfile, VALIDATORS));
    all.filter(|step| step.runs(OUR_NAME)).collect()
}
