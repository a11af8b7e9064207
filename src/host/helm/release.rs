//! A chart with its values, and the arguments that render it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::chart::{Chart, VALUES};
use super::{failure, unknown};
use crate::diagnostic::Location;
use crate::host::gap::Gap;
use crate::host::workspace::{Builder, Workspace};
use crate::knative::versions::served;
use crate::object::File;

#[derive(Clone)]
pub(crate) struct Release {
    pub(crate) chart: Arc<Chart>,
    /// These two are unknown if no deployer names it.
    pub(crate) name: Option<String>,
    pub(crate) namespace: Option<String>,
    /// Weakest first.
    pub(crate) values: Vec<Values>,
    /// The chart's own values.yaml is not read.
    pub(crate) replaces_defaults: bool,
    /// Each is about values that we cannot see, such as a Secret's, and has the number of those that are weaker.
    pub(crate) unseen_values: Vec<(Gap, usize)>,
    /// What keeps its deployer from rendering it.
    pub(crate) obstacle: Option<Gap>,
    /// kustomize will choose its namespace, so a link that has it is unknown.
    pub(crate) is_placed_later: bool,
}

#[derive(Clone)]
pub(crate) enum Values {
    File(File),
    /// YAML that another object holds, at this place.
    Inline(String, Option<Location>),
    /// An argument such as `--set=a.b=c`. Helm applies these after all files.
    Setting(String, Option<Location>),
}

impl Release {
    pub(crate) fn of(chart: Arc<Chart>) -> Self {
        Self {
            chart,
            name: None,
            namespace: None,
            values: Vec::new(),
            replaces_defaults: false,
            unseen_values: Vec::new(),
            obstacle: None,
            is_placed_later: false,
        }
    }

    pub(crate) fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or(unknown::NAMESPACE)
    }

    /// Says that the next values are those in `what`, which we cannot see.
    pub(crate) fn add_unseen(&mut self, what: &str, named_at: Option<Location>) {
        self.unseen_values
            .push((Gap::new(what, named_at), self.values.len()));
    }

    pub(crate) fn gap(&self, reason: impl Into<String>) -> Gap {
        Gap::new(reason, Some(Location::file(&self.chart.definition())))
    }

    pub(crate) fn value_files(&self) -> impl Iterator<Item = &File> {
        self.values.iter().filter_map(|values| match values {
            Values::File(file) => Some(file),
            Values::Inline(..) | Values::Setting(..) => None,
        })
    }

    /// True if the chart or any of its values passes the test.
    pub(crate) fn mentions(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.chart.mentions(test) || self.values.iter().any(|values| test(&values.text()))
    }

    /// What `helm template` prints. Every path that it gets is a name of our own.
    ///
    /// A cache takes each `turn` for another build, so random values still differ between two.
    pub(super) fn print(&self, workspace: &dyn Workspace, turn: u8) -> Result<String, Gap> {
        if let Some(obstacle) = &self.obstacle {
            return Err(obstacle.clone());
        }
        let mut files = vec![File::new("turn", [turn])];
        for (path, file) in &self.chart.files {
            if path != VALUES || !self.replaces_defaults {
                files.push(File::new(format!("chart/{path}"), file.bytes.clone()));
            }
        }
        let mut arguments = vec![
            "--skip-schema-validation".to_owned(),
            "--skip-tests".to_owned(),
            "--include-crds".to_owned(),
            format!("--namespace={}", self.namespace()),
            format!("--api-versions={}", api_versions()),
        ];
        for (number, values) in self.values.iter().enumerate() {
            let name = format!("values-{number}.yaml");
            let bytes = match values {
                Values::File(file) => &file.bytes,
                Values::Inline(text, _) => text.as_bytes(),
                Values::Setting(argument, _) => {
                    arguments.push(argument.clone());
                    continue;
                }
            };
            arguments.push(format!("--values=./{name}"));
            files.push(File::new(name, bytes));
        }
        let name = self.name.as_deref().unwrap_or(unknown::RELEASE);
        arguments.extend(["--", name, "./chart"].map(str::to_owned));
        match workspace.build(Builder::Helm(&arguments), &files) {
            Ok(printed) => Ok(String::from_utf8_lossy(&printed).into_owned()),
            Err(error) => Err(self.gap(failure::reason(&error.to_string())).after(&error)),
        }
    }
}

impl Values {
    pub(crate) fn text(&self) -> std::borrow::Cow<'_, str> {
        match self {
            Self::File(file) => file.text(),
            Self::Inline(text, _) | Self::Setting(text, _) => text.into(),
        }
    }
}

/// A chart may ask whether the cluster has Knative, by a version alone or with a kind.
fn api_versions() -> String {
    let mut versions = BTreeSet::new();
    for (kind, version) in served() {
        versions.insert(format!("{}/{version}", kind.group));
        versions.insert(format!("{}/{version}/{}", kind.group, kind.kind));
    }
    Vec::from_iter(versions).join(",")
}
