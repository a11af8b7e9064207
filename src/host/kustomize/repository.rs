//! All the kustomizations of a run, and which of them are overlays.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{self, Manifest};
use super::parts::{Addition, Kustomization, MappingInFile, Pending, Register};
use super::{copy, kustomization, probe};
use crate::diagnostic::Location;
use crate::host::disk::{Disk, Place};
use crate::host::gap::Gap;
use crate::host::helm::chart::Charts;
use crate::host::outline;
use crate::host::paths::shown;
use crate::limits::{MAX_NESTING, MAX_OVERLAY_BYTES, MAX_OVERLAY_PARTS};
use crate::object::{File, Source};
use crate::parallel;
use crate::yaml::NodeBudget;

#[derive(Default)]
pub(crate) struct Repository {
    pub(crate) register: Register,
    pub(crate) kustomizations: Vec<Arc<Kustomization>>,
    pub(crate) manifests: Vec<Arc<Manifest>>,
    pub(crate) mappings: Vec<MappingInFile>,
    /// The kustomization files that do not parse.
    pub(crate) unparsed: Vec<File>,
}

/// A kustomization that is built, with all that it reaches.
pub(crate) struct Overlay {
    pub(crate) number: usize,
    /// Each comes after those that it includes, so the overlay's own is last.
    pub(crate) kustomizations: Vec<usize>,
    pub(crate) manifests: Vec<usize>,
    pub(crate) left_out: Vec<Gap>,
    pub(crate) obstacle: Option<Gap>,
    /// It is an obstacle too, but not for Flux.
    pub(crate) reaches_outside: Option<Gap>,
}

impl Repository {
    /// Gives the number of a kustomization that is the directory's own with `addition` laid over it.
    pub(crate) fn add_variant(
        &mut self,
        directory: &Place,
        addition: Addition,
        disk: &Disk<'_>,
    ) -> usize {
        let own = || kustomization::of_directory(directory, disk);
        self.register.directories.add_unshared(Pending {
            directory: directory.clone(),
            file: addition.release.is_none().then(own).flatten(),
            addition: Some(addition),
        })
    }

    /// Reads the kustomizations that were added since, and all that they include.
    pub(crate) fn read_new(&mut self, disk: &Disk<'_>, charts: &Charts, budget: &NodeBudget) {
        // Reading one can add others.
        while let batch @ [_, ..] = &mut self.register.directories.take_new()[..] {
            for pending in batch {
                let source = pending.file.as_ref().map(|it| manifest::parse(it, budget));
                let is_unparsed = matches!(source, Some(None));
                let source = source.flatten();
                let mut read =
                    copy::read(pending, source.as_ref(), (disk, charts), &mut self.register);
                if let Some(file) = pending.file.take().filter(|_| is_unparsed) {
                    read.obstacles.insert(0, invalid(&file.name));
                    self.unparsed.push(file);
                }
                self.kustomizations.push(Arc::new(read));
            }
        }
        let unread = self.register.manifests.take_new();
        let manifests = parallel::map(unread, |it| Arc::new(Manifest::read(it, budget)));
        self.manifests.extend(manifests);
        self.mappings.extend(self.register.mappings.take_new());
    }

    /// Of the `walked` kustomizations, those that are `asked_for` or that no other includes.
    pub(crate) fn overlays(&self, walked: &[usize], asked_for: &[usize]) -> Vec<Overlay> {
        let all = self.kustomizations.iter();
        let included: FxHashSet<usize> = all
            .flat_map(|it| it.includes.iter().chain(&it.plugin_directories))
            .copied()
            .collect();
        let asked_for: FxHashSet<usize> = asked_for.iter().copied().collect();
        let is_top = |number: &usize| asked_for.contains(number) || !included.contains(number);
        let (tops, others): (Vec<usize>, Vec<usize>) = walked.iter().copied().partition(is_top);

        let (mut overlays, mut reached) = (Vec::new(), FxHashSet::default());
        let mut built = FxHashSet::default();
        // What only a circle or an unused Component includes would otherwise never be checked.
        for number in tops.into_iter().chain(others) {
            let is_wanted = is_top(&number) || !reached.contains(&number);
            if is_wanted && !self.kustomizations[number].is_component && built.insert(number) {
                let overlay = self.overlay(number);
                for &inner in &overlay.kustomizations {
                    reached.insert(inner);
                    reached.extend(&self.kustomizations[inner].plugin_directories);
                }
                overlays.push(overlay);
            }
        }
        overlays
    }

    pub(crate) fn overlay(&self, number: usize) -> Overlay {
        let mut descent = Descent {
            repository: self,
            sizes: FxHashMap::default(),
            order: Vec::new(),
        };
        let mut obstacle = match descent.size(number, 0) {
            Some(size) if size <= MAX_OVERLAY_PARTS => None,
            Some(_) => Some(self.gap(number, "it includes the same files too many times")),
            None => Some(self.gap(number, "its bases include each other, or nest too deep")),
        };
        let (mut manifests, mut left_out, mut reaches_outside) = (Vec::new(), Vec::new(), None);
        for kustomization in descent
            .order
            .iter()
            .map(|&inner| &self.kustomizations[inner])
        {
            manifests.extend(&kustomization.manifests);
            left_out.extend(kustomization.left_out.iter().cloned());
            obstacle = obstacle.or_else(|| kustomization.obstacles.first().cloned());
            reaches_outside = reaches_outside.or_else(|| kustomization.reaches_outside.clone());
        }
        manifests.sort_unstable();
        manifests.dedup();
        let broken = manifests
            .iter()
            .map(|&it: &usize| &self.manifests[it])
            .find(|it| it.is_broken());
        let obstacle = obstacle.or(broken.map(|manifest| invalid(&manifest.place.name)));
        let files = manifests.iter().filter_map(|&it| self.manifests[it].file());
        let bytes: usize = files.map(|it| it.tree.text().len()).sum();
        let too_large = || {
            let limit = MAX_OVERLAY_BYTES >> 20;
            self.gap(
                number,
                format!("its files are over the limit of {limit} MiB"),
            )
        };
        let obstacle = obstacle.or((bytes > MAX_OVERLAY_BYTES).then(too_large));
        Overlay {
            number,
            kustomizations: descent.order,
            manifests,
            left_out,
            obstacle,
            reaches_outside,
        }
    }

    /// A reason that lies with a kustomization as a whole.
    pub(crate) fn gap(&self, number: usize, reason: impl Into<String>) -> Gap {
        Gap::new(reason, self.kustomizations[number].location.clone())
    }

    pub(crate) fn directory(&self, overlay: &Overlay) -> &Place {
        &self.kustomizations[overlay.number].directory
    }

    /// What findings call the overlay.
    pub(crate) fn name(&self, overlay: &Overlay) -> &str {
        shown(&self.directory(overlay).name)
    }

    /// The overlay's own comes first.
    pub(crate) fn kustomizations_of<'r>(
        &'r self,
        overlay: &'r Overlay,
    ) -> impl Iterator<Item = &'r Arc<Kustomization>> {
        overlay
            .kustomizations
            .iter()
            .rev()
            .map(|&number| &self.kustomizations[number])
    }

    /// The namespaces that what is left out of the overlay is known to go to.
    pub(crate) fn namespaces_of_left_out<'r>(&'r self, overlay: &'r Overlay) -> Vec<&'r String> {
        if overlay.left_out.is_empty() {
            return Vec::new();
        }
        if let Some(own) = &self.kustomizations[overlay.number].namespace {
            return vec![own];
        }
        self.kustomizations_of(overlay)
            .flat_map(|it| it.namespace.iter().chain(&it.chart_namespaces))
            .collect()
    }

    pub(crate) fn manifests_of<'r>(
        &'r self,
        overlay: &'r Overlay,
    ) -> impl Iterator<Item = &'r Arc<Manifest>> {
        overlay.manifests.iter().map(|&it| &self.manifests[it])
    }

    pub(crate) fn sources_of<'r>(&'r self, overlay: &'r Overlay) -> Vec<&'r Source> {
        self.manifests_of(overlay)
            .filter_map(|it| it.source())
            .collect()
    }

    /// True if the text of any of the overlay's files passes the test.
    pub(crate) fn mentions(&self, overlay: &Overlay, test: &dyn Fn(&str) -> bool) -> bool {
        self.manifests_of(overlay).any(|it| it.mentions(test)) || self.copies_mention(overlay, test)
    }

    fn copies_mention(&self, overlay: &Overlay, test: &dyn Fn(&str) -> bool) -> bool {
        let mut files = self.kustomizations_of(overlay).flat_map(|it| &it.copy);
        files.any(|file| test(&file.text()))
    }

    /// False if building the overlay would give nothing to check.
    pub(crate) fn may_link(&self, overlay: &Overlay) -> bool {
        self.manifests_of(overlay).any(|it| it.may_link)
            || self
                .kustomizations_of(overlay)
                .any(|it| !it.mappings.is_empty())
            || self.copies_mention(overlay, &outline::may_link)
    }

    /// The files to build in the overlay's stead.
    pub(crate) fn safe_copy(&self, overlay: &Overlay) -> Vec<File> {
        let mut files = probe::around(&self.register.directory_in_copy(overlay.number));
        for &number in &overlay.kustomizations {
            let (directory, kustomization) = (
                self.register.directory_in_copy(number),
                &self.kustomizations[number],
            );
            for file in &kustomization.copy {
                files.push(File::new(
                    format!("{directory}/{}", file.name),
                    file.bytes.clone(),
                ));
            }
            for &manifest in &kustomization.manifests {
                let name = format!("{directory}/{}", self.register.manifest_in_copy(manifest));
                files.push(File::new(
                    name,
                    self.manifests[manifest].stamped(self.register.manifests.label(manifest)),
                ));
            }
        }
        files
    }
}

/// Goes through an overlay's bases and components, each once.
struct Descent<'r> {
    repository: &'r Repository,
    /// Zero for a kustomization that is still being gone through.
    sizes: FxHashMap<usize, usize>,
    order: Vec<usize>,
}

impl Descent<'_> {
    /// How many files kustomize would read. It reads a base again each time that it is included, so a
    /// few files can make that number huge. `None` if it would never finish.
    fn size(&mut self, number: usize, depth: usize) -> Option<usize> {
        if let Some(&size) = self.sizes.get(&number) {
            return Some(size).filter(|size| *size > 0);
        }
        if depth > MAX_NESTING {
            return None;
        }
        self.sizes.insert(number, 0);
        let kustomization = &self.repository.kustomizations[number];
        let (mut size, mut ends) = (1 + kustomization.manifests.len(), true);
        for &inner in &kustomization.includes {
            match self.size(inner, depth + 1) {
                Some(inner) => size = size.saturating_add(inner),
                None => ends = false,
            }
        }
        self.sizes.insert(number, size);
        self.order.push(number);
        ends.then_some(size)
    }
}

fn invalid(name: &str) -> Gap {
    let reason = format!("kustomize cannot read `{name}`");
    Gap::new(reason, Some(Location::file(name)))
}
