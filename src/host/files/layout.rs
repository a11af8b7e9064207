//! Divides a directory into packages, and into the parts that are kustomize's.

use std::collections::{BTreeMap, BTreeSet};

use super::package::Tree;
use super::reading::{self, KUSTOMIZATIONS, file_name, is_kustomization, joined};
use super::{PartialReport, Run, Task};
use crate::diagnostic::{Code, Diagnostic};
use crate::mapping::Layer;
use crate::object::{File, Object, SINK_MAPPING, Source, ancestors, parent_directory};
use crate::parallel;
use crate::plan::Trust;

const KEPT_REF_CHECKS: &[Code] = &[
    Code::NotAddressable,
    Code::UnknownAddressable,
    Code::NearMiss,
    Code::ServicePort,
];

fn directories(files: &[File], wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    files
        .iter()
        .filter(|file| wanted(&file.name))
        .map(|file| parent_directory(&file.name).to_owned())
        .collect()
}

/// The members of `set` that hold the file or directory at `path`, innermost first.
pub(super) fn enclosing<'s>(
    set: &'s BTreeSet<String>,
    path: &str,
) -> impl Iterator<Item = &'s str> {
    ancestors(parent_directory(path))
        .filter_map(|directory| set.get(directory))
        .map(String::as_str)
}

pub(super) fn holds_mapping(source: &Source) -> bool {
    source.tree.text().contains(SINK_MAPPING.kind)
        && source
            .objects()
            .iter()
            .any(|object| object.kind == SINK_MAPPING)
}

impl Run<'_> {
    pub(super) fn loose_files(&self, files: Vec<File>) -> PartialReport {
        let mut harvest = PartialReport::default();
        let sources = reading::parse_all(files, &mut harvest.problems);
        // An ApplyTimeMutation may be in a file that was not named.
        harvest.absorb(self.tree(Tree::flat(
            "",
            sources,
            Trust {
                comments: true,
                objects: false,
            },
        )));
        harvest
    }

    pub(super) fn directory(&self, root: &str, mut files: Vec<File>) -> PartialReport {
        let mut harvest = PartialReport::default();
        let above = self.kustomizations_above(root);
        let patches = reading::patches(files.iter().chain(&above));
        files.retain(|file| !patches.contains(&file.name));
        let kptfiles = directories(&files, |name| file_name(name) == "Kptfile");
        let mut kustomized = &directories(&files, is_kustomization) - &kptfiles;
        let is_below_one =
            |file: &File| (self.read)(&joined(parent_directory(&file.name), "Kptfile")).is_err();
        match self.task {
            Task::Restore => kustomized.clear(),
            Task::Render | Task::Explain if self.options.has_config() => {
                kustomized.retain(|directory| directory != root)
            }
            _ if !kptfiles.contains(root) && above.iter().any(is_below_one) => {
                kustomized.extend([root.to_owned()])
            }
            _ => {}
        }
        let (theirs, ours): (Vec<File>, Vec<File>) = files
            .into_iter()
            .partition(|file| enclosing(&kustomized, &file.name).next().is_some());
        if self.task == Task::Check {
            self.check_kept_refs(theirs, &kustomized, &mut harvest);
        } else {
            let outermost: BTreeSet<&str> = theirs
                .iter()
                .filter_map(|file| enclosing(&kustomized, &file.name).last())
                .collect();
            harvest.left_to_kustomize.extend(
                outermost
                    .into_iter()
                    .map(|directory| if directory.is_empty() { "." } else { directory }.to_owned()),
            );
        }

        let sources = reading::parse_all(ours, &mut harvest.problems);
        let trees = match self.task == Task::Restore || self.options.has_config() {
            true => vec![Tree::flat(root, sources, Trust::all(true))],
            false => trees(root, sources, &kptfiles),
        };
        parallel::map_owned(trees, |tree| self.tree(tree))
            .into_iter()
            .for_each(|found| harvest.absorb(found));
        harvest
    }

    /// The kustomizations in the directories that `root` passes through.
    fn kustomizations_above(&self, root: &str) -> Vec<File> {
        let is_on_the_way = |directory: &&str| {
            !directory.ends_with("..") && (!directory.is_empty() || !root.starts_with(['/', '.']))
        };
        let directories = ancestors(root).skip(1).take_while(is_on_the_way);
        let names =
            directories.flat_map(|directory| KUSTOMIZATIONS.map(|name| joined(directory, name)));
        names
            .filter_map(|name| Some(File::new(&name, (self.read)(&name).ok()?)))
            .collect()
    }

    /// The objects of a kustomization are not final, so only the refs that no mapping resolves are judged.
    fn check_kept_refs(
        &self,
        files: Vec<File>,
        kustomized: &BTreeSet<String>,
        harvest: &mut PartialReport,
    ) {
        let sources = reading::parse_all(files, &mut harvest.problems);
        harvest.found_objects |= !sources.is_empty();
        let mut units: BTreeMap<&str, Vec<&Source>> = BTreeMap::new();
        for source in &sources {
            units
                .entry(
                    enclosing(kustomized, &source.name)
                        .next()
                        .unwrap_or_default(),
                )
                .or_default()
                .push(source);
        }
        let is_mapping = |object: &Object<'_>| object.kind == SINK_MAPPING;
        let mappings: Vec<Object<'_>> = sources
            .iter()
            .filter(|source| holds_mapping(source))
            .flat_map(Source::objects)
            .filter(is_mapping)
            .collect();
        // A base cannot tell which overlays use it, so a finding must hold under each of their mappings.
        let choices: Vec<Option<Object<'_>>> = if mappings.is_empty() {
            vec![None]
        } else {
            mappings.into_iter().map(Some).collect()
        };
        for mapping in choices.iter().filter(|_| !units.is_empty()) {
            let problems = self
                .plan_flat(&[], &self.options.layers(mapping.map(Layer::Object)))
                .problems
                .into_iter();
            harvest.problems.extend(problems.filter(|problem| {
                matches!(problem.code, Code::InvalidMapping | Code::InvalidTemplate)
            }));
        }
        let units: Vec<Vec<&Source>> = units.into_values().collect();
        let found = parallel::map(&units, |sources| {
            let under = |mapping: &Option<Object<'_>>| {
                let plan =
                    self.plan_flat(sources, &self.options.layers(mapping.map(Layer::Object)));
                plan.problems
                    .into_iter()
                    .filter(|problem| KEPT_REF_CHECKS.contains(&problem.code))
                    .collect::<Vec<Diagnostic>>()
            };
            choices[1..]
                .iter()
                .fold(under(&choices[0]), |mut common, mapping| {
                    if !common.is_empty() {
                        let others: BTreeSet<_> = under(mapping)
                            .into_iter()
                            .map(|other| (other.code, other.about, other.0.field))
                            .collect();
                        common.retain(|problem| {
                            others.contains(&(problem.code, problem.about, problem.field.clone()))
                        });
                    }
                    common
                })
        });
        harvest.problems.extend(found.into_iter().flatten());
    }
}

/// Each outermost package with all below it, and the files that are in none.
fn trees(root: &str, sources: Vec<Source>, kptfiles: &BTreeSet<String>) -> Vec<Tree> {
    let outside_kpt = sources
        .iter()
        .filter(|source| enclosing(kptfiles, &source.name).next().is_none());
    let mut packages = kptfiles.clone();
    packages.extend(
        outside_kpt
            .filter(|source| holds_mapping(source))
            .map(|source| parent_directory(&source.name).to_owned()),
    );
    let mut grouped: BTreeMap<Option<&str>, Vec<Source>> = BTreeMap::new();
    for source in sources {
        grouped
            .entry(enclosing(&packages, &source.name).last())
            .or_default()
            .push(source);
    }
    let trees = grouped
        .into_iter()
        .map(|(outermost, sources)| match outermost {
            Some(outermost) => {
                let inside = sources
                    .iter()
                    .flat_map(|source| enclosing(&packages, &source.name))
                    .collect::<BTreeSet<_>>();
                let packages = inside.into_iter().map(str::to_owned).collect();
                Tree {
                    root: outermost.to_owned(),
                    sources,
                    packages,
                    trust: Trust::all(true),
                }
            }
            None => Tree::flat(root, sources, Trust::all(true)),
        });
    trees.collect()
}
