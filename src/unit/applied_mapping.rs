//! A deployer would apply our mapping to the cluster.

use super::after_build::{AfterBuild, Applier};
use super::judge::{Judge, Judged};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Object;
use crate::object::known::SINK_MAPPING;

impl AfterBuild {
    /// A cluster has no CRD for a mapping, so the whole apply fails.
    pub(super) fn refuse_mappings<'a>(&self, judge: Judge<'a>, judged: &mut Judged<'a>) {
        let (deployer, help) = match self.applier {
            Applier::Unknown | Applier::OurPlugin => return,
            Applier::Flux => ("Flux", MARK),
            Applier::ArgoCd => ("Argo CD", MARK),
            Applier::ArgoCdDirectory => (
                "Argo CD",
                "name its file in the Application's `directory.exclude`, or serve the directory with the resolve-sinks plugin",
            ),
        };
        let is_applied = |object: &Object<'_>| {
            object.kind == SINK_MAPPING
                && (self.applier == Applier::ArgoCdDirectory || !object.is_local_config())
        };
        for (pass, diagnostics) in &mut judged.passes {
            for mapping in pass.nodes().filter(|it| is_applied(it)) {
                let message =
                    format!("{deployer} would apply this mapping, which no cluster takes");
                let error = Diagnostic::new(Code::CannotDeploy, message, help);
                diagnostics.push(error.anchored(mapping.name_anchor()));
            }
            judge.replace(pass, is_applied);
        }
    }
}

const MARK: &str = "give it the annotation `config.kubernetes.io/local-config: \"true\"`";
