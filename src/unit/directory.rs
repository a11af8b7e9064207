//! Files that are applied as they are, with a mapping that need not be among them.

use super::after_build::{AfterBuild, Applier};
use super::judge::{Judge, Judged};
use super::mappings::MappingLookup;
use super::part::{Part, Unit};
use super::pass::{Extent, Standing};
use super::run::Run;
use super::survey::Survey;
use super::value::UnitKind;
use crate::check::{Deployment, Runner};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::host::kustomize::parts::MappingInFile;
use crate::host::package;
use crate::host::paths::parent_directory;
use crate::object::{Following, Object, Source, Trust};

pub(super) struct Directory {
    name: String,
    pub(super) sources: Vec<Source>,
    mapping: Result<Option<MappingInFile>, Diagnostic>,
    purpose: Purpose,
    pub(super) after_build: AfterBuild,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Flux or Argo CD applies them.
    Deployed,
    /// They lie beside a kustomization, but no overlay includes them. They may be applied in another way.
    Unlisted,
    /// `render` skips kustomize's directories, so a URL that was committed there can go out of date.
    CommittedUrls,
    /// A mistake in a mapping is reported even if no unit is judged with it.
    MappingAlone,
}

impl Directory {
    pub(super) fn new(
        name: &str,
        sources: Vec<Source>,
        mapping: MappingLookup<'_>,
        purpose: Purpose,
    ) -> Self {
        Self {
            name: name.to_owned(),
            sources,
            mapping: mapping.map(Option::<&_>::cloned),
            purpose,
            after_build: AfterBuild::default(),
        }
    }

    pub(super) fn into_unit(self) -> Unit {
        Unit::new(UnitKind::Files, &self.name.clone(), self)
    }

    fn deployment(&self, judge: Judge<'_>) -> Deployment {
        let mapping = self.mapping.as_ref().ok().and_then(Option::as_ref);
        let mapping = mapping.map(|it| it.source.name.as_str());
        let way = |config, path| Runner::Nobody(judge.run.render_command(config, &[path]));
        let (runner, is_rendered_elsewhere) = match self.purpose {
            Purpose::MappingAlone => return Deployment::as_written(),
            Purpose::Unlisted => (judge.runner(|| way(mapping, &self.name)), false),
            Purpose::CommittedUrls => (way(mapping, &self.name), true),
            Purpose::Deployed if self.after_build.applier == Applier::OurPlugin => {
                (Runner::Host, false)
            }
            Purpose::Deployed => {
                let path = mapping.map_or(&*self.name, parent_directory);
                (judge.runner(|| way(None, path)), true)
            }
        };
        Deployment {
            is_rendered_elsewhere,
            ..Deployment::by(runner)
        }
    }
}

impl Part for Directory {
    fn mentions(&self, _: &Survey<'_>, test: &dyn Fn(&str) -> bool) -> bool {
        self.sources.iter().any(|it| test(it.tree.text()))
    }

    fn objects<'a>(&'a self, _: &Run<'_>, _: &'a Survey<'_>) -> Vec<Object<'a>> {
        Object::all_of(&self.sources.iter().collect::<Vec<_>>())
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a> {
        let mut package = package::flat(self.sources.iter().collect(), Trust::ALL);
        let deployment = self.deployment(judge);
        if self.purpose == Purpose::Deployed && deployment.is_rendered_elsewhere {
            for object in &mut package.objects {
                object.origin.renames.following = Following::Never;
            }
        }
        let mapping = self.mapping.as_ref().map(Option::as_ref);
        let mapping = mapping.map_err(Clone::clone);
        let mut plan = judge.plan_with(package, mapping, deployment, &self.after_build);
        let standing = match self.purpose {
            Purpose::Deployed => Standing::Deployed,
            Purpose::Unlisted => Standing::Loose,
            Purpose::CommittedUrls | Purpose::MappingAlone => Standing::Replaced,
        };
        if let (Purpose::CommittedUrls, Ok(plan)) = (self.purpose, &mut plan) {
            plan.diagnostics = Diagnostics::default();
        }
        let extent = Extent {
            // The overlays that have the mapping say which of its entries are used.
            shares_mapping_with_unread: true,
            files: self.sources.iter().map(|it| it.name.clone()).collect(),
            ..Extent::default()
        };
        let mut judged = judge.single(plan, extent, standing);
        self.after_build.refuse_mappings(judge, &mut judged);
        judged
    }
}
