//! The pipeline of a Kptfile.

use crate::diagnostic::{Code, Diagnostic};
use crate::host::flags::Flags;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::yaml::Node;

pub(crate) const KPTFILE: GroupKind<'static> = GroupKind::new("kpt.dev", "Kptfile");
pub(crate) const FILE_NAME: &str = "Kptfile";
pub(crate) const OUR_NAME: &str = "resolve-sinks";

pub(super) const MUTATORS: &str = "mutators";
const VALIDATORS: &str = "validators";

/// One of `pipeline.mutators` or `pipeline.validators`.
#[derive(Clone, Copy)]
pub(crate) struct PipelineStep<'a> {
    list: &'static str,
    pub(super) index: usize,
    node: Node<'a>,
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
        let mut files = words
            .iter()
            .flat_map(|word| word.rsplit(['/', '\\']).next());
        let program = files.position(|it| it.contains(function))?;
        Some(words.split_off(program + 1))
    }

    pub(super) fn runs(&self, function: &str) -> bool {
        self.arguments_of(function).is_some()
    }

    /// The flags that the step gives to this function.
    pub(crate) fn flags(&self) -> Result<Flags, Diagnostic> {
        let arguments = self.arguments_of(OUR_NAME).unwrap_or_default();
        // What comes before a `--` is for a launcher such as `cargo run`.
        let Some(ours @ [_, ..]) = arguments.rsplit(|word| word == "--").next() else {
            return Ok(Flags::default());
        };
        Flags::parse(ours.iter().map(String::as_str)).map_err(|error| {
            let text = error.to_string();
            let line = text.lines().next().unwrap_or_default();
            let why = line.trim_start_matches("error: ");
            let message = format!("{OUR_NAME} would refuse the step's arguments: {why}");
            Diagnostic::new(Code::InvalidInput, message, "see `resolve-sinks --help`")
        })
    }

    pub(crate) fn config_path(&self) -> Option<&'a str> {
        self.node.get_str("configPath")
    }

    pub(crate) fn config_map(&self) -> Option<Node<'a>> {
        self.node.get("configMap").filter(|map| map.is_map())
    }

    /// True if the step says how, or on what, the function is to work.
    pub(crate) fn is_configured(&self) -> bool {
        let flags = self.flags().unwrap_or_default();
        self.config_path().is_some()
            || self.config_map().is_some()
            || self.is_selective()
            || flags.config.is_some()
            || !flags.set.is_empty()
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
        let has = |key| self.node.items_in(&[key]).next().is_some();
        has("selectors") || has("exclude")
    }
}

pub(super) fn steps<'a>(kptfile: &Object<'a>, list: &'static str) -> Vec<PipelineStep<'a>> {
    let nodes = kptfile.node.items_in(&["pipeline", list]).enumerate();
    let step = |(index, node)| PipelineStep { list, index, node };
    nodes.map(step).collect()
}

/// True if this Kptfile, as the outermost, has kpt run each package before its subpackages.
pub(crate) fn runs_parents_first(kptfile: &Object<'_>) -> bool {
    let value = kptfile.annotation("kpt.dev/bfs-rendering");
    value.is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

/// All the steps that run this function, in kpt's order.
pub(crate) fn our_steps<'a>(kptfile: &Object<'a>) -> Vec<PipelineStep<'a>> {
    let mut all = [MUTATORS, VALIDATORS].map(|it| steps(kptfile, it)).concat();
    all.retain(|step| step.runs(OUR_NAME));
    all
}

/// True if a step runs this function and keeps its changes.
pub(crate) fn runs_us(kptfile: &Object<'_>) -> bool {
    steps(kptfile, MUTATORS).iter().any(|it| it.runs(OUR_NAME))
}
