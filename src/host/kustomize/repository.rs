//! All the kustomizations of a run, and which of them are overlays.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::disk::{Disk, Place};
use super::parts::{
    Gap, Kustomization, MappingInFile, Register, directory_in_copy, manifest_in_copy,
};
use super::{copy, probe};
use crate::diagnostic::Location;
use crate::limits::{MAX_NESTING, MAX_OVERLAY_PARTS};
use crate::object::{File, Source};
use crate::parallel;
use crate::url::{UrlInText, urls_in};
use crate::yaml::NodeBudget;

pub(crate) struct Repository {
    /// One for each of `kustomizations`.
    pub(crate) directories: Vec<Place>,
    pub(crate) kustomizations: Vec<Kustomization>,
    pub(crate) manifests: Vec<Manifest>,
    pub(crate) mappings: Vec<MappingInFile>,
    /// The real paths of the patches, and of the other files that are listed but are no manifests.
    pub(crate) auxiliary: FxHashSet<String>,
    /// The kustomizations and manifests that do not parse.
    pub(crate) unparsed: Vec<File>,
}

pub(crate) struct Manifest {
    pub(crate) place: Place,
    /// Absent if it holds no object, or does not parse.
    pub(crate) source: Option<Source>,
    /// kustomize would refuse it.
    is_broken: bool,
    may_link: bool,
    stamped: OnceLock<String>,
}

/// A kustomization that is built, with all that it reaches.
pub(crate) struct Overlay {
    pub(crate) number: usize,
    /// Each comes after those that it includes, so the overlay's own is last.
    pub(crate) kustomizations: Vec<usize>,
    pub(crate) manifests: Vec<usize>,
    pub(crate) left_out: Vec<Gap>,
    pub(crate) obstacle: Option<Gap>,
}

impl Repository {
    /// Reads the kustomizations of `register`, and all that they include.
    pub(crate) fn read(mut register: Register, disk: &Disk<'_>, budget: &NodeBudget) -> Self {
        let (mut kustomizations, mut unparsed) = (Vec::new(), Vec::new());
        // Reading one can add others to the end of the list.
        while let Some(next) = register.directories.items.get(kustomizations.len()) {
            let (directory, file) = next.clone();
            if let Some(source) = parse(&file, budget) {
                kustomizations.push(copy::read(&directory, &source, disk, &mut register));
            } else {
                let obstacles = vec![invalid(&file.name)];
                kustomizations.push(Kustomization {
                    obstacles,
                    ..Kustomization::default()
                });
                unparsed.push(file);
            }
        }
        let mut manifests = Vec::new();
        let parsed = parallel::map(&register.manifests.items, |(_, file)| parse(file, budget));
        for ((place, file), source) in register.manifests.items.into_iter().zip(parsed) {
            if source.is_none() {
                unparsed.push(file);
            }
            manifests.push(Manifest::new(place, source));
        }
        Self {
            directories: register
                .directories
                .items
                .into_iter()
                .map(|(place, _)| place)
                .collect(),
            kustomizations,
            manifests,
            mappings: register.mappings.items,
            auxiliary: register.auxiliary,
            unparsed,
        }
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

    fn overlay(&self, number: usize) -> Overlay {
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
        let (mut manifests, mut left_out) = (Vec::new(), Vec::new());
        for kustomization in descent
            .order
            .iter()
            .map(|&inner| &self.kustomizations[inner])
        {
            manifests.extend(&kustomization.manifests);
            left_out.extend(kustomization.left_out.iter().cloned());
            obstacle = obstacle.or_else(|| kustomization.obstacles.first().cloned());
        }
        manifests.sort_unstable();
        manifests.dedup();
        let broken = manifests
            .iter()
            .map(|&it: &usize| &self.manifests[it])
            .find(|it| it.is_broken);
        let obstacle = obstacle.or(broken.map(|manifest| invalid(&manifest.place.name)));
        Overlay {
            number,
            kustomizations: descent.order,
            manifests,
            left_out,
            obstacle,
        }
    }

    /// A reason that lies with a kustomization as a whole.
    pub(crate) fn gap(&self, number: usize, reason: impl Into<String>) -> Gap {
        Gap {
            reason: reason.into(),
            location: self.kustomizations[number].location.clone(),
        }
    }

    /// What findings call the overlay.
    pub(crate) fn name(&self, overlay: &Overlay) -> &str {
        match self.directories[overlay.number].name.as_str() {
            "" => ".",
            name => name,
        }
    }

    /// The overlay's own comes first.
    pub(crate) fn kustomizations_of<'r>(
        &'r self,
        overlay: &'r Overlay,
    ) -> impl Iterator<Item = &'r Kustomization> {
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

    pub(crate) fn sources_of(&self, overlay: &Overlay) -> Vec<&Source> {
        let manifests = overlay
            .manifests
            .iter()
            .map(|&number| &self.manifests[number]);
        manifests
            .filter_map(|manifest| manifest.source.as_ref())
            .collect()
    }

    /// False if building the overlay would give nothing to check.
    pub(crate) fn may_link(&self, overlay: &Overlay) -> bool {
        overlay
            .manifests
            .iter()
            .any(|&number| self.manifests[number].may_link)
            || self.kustomizations_of(overlay).any(|kustomization| {
                !kustomization.mappings.is_empty()
                    || kustomization
                        .copy
                        .iter()
                        .any(|file| may_link(&String::from_utf8_lossy(&file.bytes)))
            })
    }

    /// The files to build in the overlay's stead.
    pub(crate) fn safe_copy(&self, overlay: &Overlay) -> Vec<File> {
        let mut files = probe::around(&directory_in_copy(overlay.number));
        for &number in &overlay.kustomizations {
            let (directory, kustomization) =
                (directory_in_copy(number), &self.kustomizations[number]);
            for file in &kustomization.copy {
                files.push(File::new(
                    format!("{directory}/{}", file.name),
                    file.bytes.clone(),
                ));
            }
            for &manifest in &kustomization.manifests {
                let name = format!("{directory}/{}", manifest_in_copy(manifest));
                files.push(File::new(name, self.stamped(manifest)));
            }
        }
        files
    }

    fn stamped(&self, number: usize) -> &str {
        let Manifest {
            source, stamped, ..
        } = &self.manifests[number];
        stamped.get_or_init(|| {
            source
                .iter()
                .map(|source| probe::stamped(source, number))
                .collect()
        })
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

impl Manifest {
    fn new(place: Place, source: Option<Source>) -> Self {
        let is_broken = source.as_ref().is_none_or(|source| {
            let mut documents = source
                .tree
                .documents()
                .filter(|document| !document.is_null());
            documents.any(|it| it.get_str("apiVersion").is_none() || it.get_str("kind").is_none())
        });
        let source = source.filter(|source| source.has_objects() && !source.is_resource_list);
        let may_link = source.as_ref().is_some_and(|it| may_link(it.tree.text()));
        Self {
            place,
            source,
            is_broken,
            may_link,
            stamped: OnceLock::new(),
        }
    }
}

/// A map as a key is how an unquoted template parses.
fn parse(file: &File, budget: &NodeBudget) -> Option<Source> {
    Source::parse_within(file.clone(), budget)
        .ok()
        .filter(|source| !source.tree.has_collection_keys())
}

/// False if the text has no link, no mutation and no cluster-local URL. A patch can bring one in, so
/// this looks at words and not at objects.
pub(crate) fn may_link(text: &str) -> bool {
    const WORDS: [&str; 8] = [
        "knative.dev",
        "sink:",
        "sink\"",
        "/sink",
        ".svc",
        "apply-time-mutation",
        "ApplyTimeMutation",
        "depends-on",
    ];
    // Without `.svc`, a host is a Service's name, with or without its namespace.
    let is_local = |url: &UrlInText<'_>| match url.host.matches('.').count() {
        0 => url.host != "localhost",
        dots => dots == 1 && url.scheme == "http",
    };
    WORDS.iter().any(|word| text.contains(word)) || urls_in(text).iter().any(is_local)
}

fn invalid(name: &str) -> Gap {
    Gap {
        reason: format!("kustomize cannot read `{name}`"),
        location: Some(Location::file(name)),
    }
}
