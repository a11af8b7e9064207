//! The files that are applied as they are: plain directories and kpt packages.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::groups::FileGroups;
use super::unbuilt::manifests_among;
use crate::host::disk::Place;
use crate::host::kustomize::plugins;
use crate::host::kustomize::repository::Overlay;
use crate::host::paths::ancestors;
use crate::object::known::SINK_MAPPING;
use crate::object::{Object, Source, Trust};
use crate::unit::coverage::reading::{self, UnreadFile};
use crate::unit::coverage::{Coverage, symlinks};
use crate::unit::deployer::TakenOver;
use crate::unit::input::Symlink;
use crate::unit::kpt::PackageTree;
use crate::unit::mappings::has_other_object;
use crate::unit::part::Unit;
use crate::unit::pass::Standing;
use crate::unit::run::{Run, Task};
use crate::unit::survey::Survey;

/// The packages of each group of plain files, with what cannot be read among them.
pub(super) fn read(
    run: &Run<'_>,
    survey: &Survey<'_>,
    coverage: &mut Coverage,
    groups: &mut FileGroups,
    overlays: &[Overlay],
) -> Vec<Vec<PackageTree>> {
    let mut packages = Vec::new();
    for plain in &mut groups.plain {
        let files = std::mem::take(&mut plain.files);
        let (sources, unread) = reading::parse_all(files, &run.budget, coverage);
        let mut trees = match &plain.root {
            Some(root) if run.task == Task::Restore || run.options.has_config() => {
                vec![PackageTree::flat(root, sources, Trust::ALL)]
            }
            Some(root) => PackageTree::all_in(root, sources, &plain.kptfiles),
            None => Vec::from_iter(of_named_files(
                run,
                survey,
                sources,
                &groups.named,
                overlays,
            )),
        };
        trees.retain(|it| !it.sources.is_empty());
        distribute(unread, &mut trees);
        packages.push(trees);
    }
    let templates = read_templates(&groups.templates, survey, coverage);
    for trees in &mut packages {
        distribute(templates.clone(), trees);
    }
    packages
}

/// Takes note of the templates that no overlay lists, and of those of charts. Gives the former.
fn read_templates(all: &[Place], survey: &Survey<'_>, coverage: &mut Coverage) -> Vec<UnreadFile> {
    let listed = &survey.repository.register.manifests;
    let unlisted = all.iter().filter(|it| listed.number(&it.real).is_none());
    let files = unlisted.flat_map(|it| survey.disk.read(it));
    let unread = Vec::from_iter(files.map(|it| reading::template(&it.name, &it.text(), coverage)));
    for file in survey.charts.values().flat_map(|it| it.files_with_wiring()) {
        coverage.add_chart_file(&file.name);
    }
    unread
}

/// `render` takes all the named files together, so its mapping may make a URL of an object that no
/// overlay has. The files inside the overlays then belong to this package too.
fn of_named_files(
    run: &Run<'_>,
    survey: &Survey<'_>,
    mut sources: Vec<Source>,
    inside: &[Place],
    overlays: &[Overlay],
) -> Option<PackageTree> {
    let repository = &survey.repository;
    let manifests = overlays.iter().flat_map(|it| repository.manifests_of(it));
    let included: FxHashSet<&str> = manifests.map(|it| it.place.name.as_str()).collect();
    let inside = manifests_among(inside, survey).into_iter();
    let inside: Vec<Source> = inside.flat_map(Source::parse).collect();

    let has =
        |source: &Source, test: fn(&Object<'_>) -> bool| Object::all_of(&[source]).iter().any(test);
    let is_for_render = |it: &Object<'_>| it.kind == SINK_MAPPING && !plugins::names_a_function(it);
    let is_stand_in = |it: &Source| {
        !included.contains(it.name.as_str())
            && has(it, |it| it.kind != SINK_MAPPING && it.is_local_config())
    };
    let has_manifest = sources.iter().any(has_other_object);
    let mut all = sources.iter().chain(&inside);
    let has_mapping = run.options.has_config() || all.any(|it| has(it, is_for_render));
    if has_mapping && (has_manifest || inside.iter().any(is_stand_in)) {
        sources.extend(inside.into_iter().filter(|it| it.has_objects()));
        sources.sort_by(|a, b| a.name.cmp(&b.name));
    } else if !has_manifest && !overlays.is_empty() {
        // A mapping is judged with the overlays. Alone, it would lack the objects that it reads.
        return None;
    }
    // An ApplyTimeMutation may be in a file that was not named.
    let trust = Trust {
        comments: true,
        objects: false,
    };
    let mut tree = PackageTree::flat("", sources, trust);
    tree.set_standings(|name| included.contains(name).then_some(Standing::Replaced));
    Some(tree)
}

/// For the packages of one PATH, once all that reads through a symlink has done so.
pub(super) fn units(
    mut trees: Vec<PackageTree>,
    links: &[Symlink],
    taken_over: &TakenOver,
    survey: &Survey<'_>,
    coverage: &mut Coverage,
) -> Vec<Unit> {
    let disk = &survey.disk;
    let behind = |link| symlinks::account_for(link, disk, coverage);
    distribute(links.iter().flat_map(behind).collect(), &mut trees);
    for tree in &mut trees {
        let mut unread = std::mem::take(&mut tree.unread);
        // A symlink to a file of the same package hides nothing.
        unread.retain(|it| {
            let listed = disk.listed(&disk.place_of(&it.name).real);
            listed.is_none_or(|it| tree.source(&it.name).is_none())
        });
        tree.unread = unread;
        tree.set_standings(|name| taken_over.standing(name));
    }
    trees.into_iter().map(PackageTree::into_unit).collect()
}

/// Gives each file to the package whose directory is the nearest above it.
fn distribute(files: Vec<UnreadFile>, trees: &mut [PackageTree]) {
    let roots: BTreeMap<String, usize> = trees.iter().map(|it| it.root.clone()).zip(0..).collect();
    for file in files {
        let nearest = ancestors(&file.name).find_map(|it| roots.get(it));
        if let Some(&number) = nearest {
            trees[number].unread.push(file);
        }
    }
}
