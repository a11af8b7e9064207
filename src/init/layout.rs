//! What is where in the repository.

use std::collections::{BTreeMap, BTreeSet};

use crate::host::kustomize::kustomization::{self, is_kustomization};
use crate::host::paths::{joined, parent_directory};
use crate::host::workspace::Workspace;
use crate::object::known::SINK_MAPPING;
use crate::object::{File, Object, Source};
use crate::unit::Listing;

pub(super) struct Layout<'l> {
    pub(super) workspace: &'l dyn Workspace,
    pub(super) listing: &'l Listing,
    /// Those that parse, by their directories.
    kustomizations: BTreeMap<&'l str, Source>,
    direct_includers: BTreeMap<String, Vec<&'l str>>,
}

impl<'l> Layout<'l> {
    pub(super) fn new(workspace: &'l dyn Workspace, listing: &'l Listing) -> Self {
        let files = listing.files.iter().filter(|it| is_kustomization(&it.name));
        let parsed =
            |it: &'l File| Some((parent_directory(&it.name), Source::parse(it.clone()).ok()?));
        let kustomizations: BTreeMap<_, _> = files.filter_map(parsed).collect();
        let mut direct_includers: BTreeMap<String, Vec<&'l str>> = BTreeMap::new();
        for (&own, source) in &kustomizations {
            let paths = kustomization::included(source).map(|it| joined(own, it));
            for real in paths.flat_map(|it| workspace.real_path(&it)) {
                direct_includers.entry(real).or_default().push(own);
            }
        }
        Self {
            workspace,
            listing,
            kustomizations,
            direct_includers,
        }
    }

    /// The first of `names` that the directory has.
    pub(super) fn file(&self, directory: &str, names: &[&str]) -> Option<File> {
        let read = |name: String| {
            let real = self.workspace.real_path(&name).ok()?;
            Some(File::new(name, self.workspace.read(&real).ok()?))
        };
        names.iter().map(|it| joined(directory, it)).find_map(read)
    }

    pub(super) fn mappings_in(&self, directory: &str) -> Vec<&'l File> {
        let files = self.listing.files.iter();
        let own = files.filter(|it| parent_directory(&it.name) == directory);
        let is_mapping = |it: &Object<'_>| it.kind == SINK_MAPPING;
        own.filter(|it| has_object(it, is_mapping)).collect()
    }

    /// The directories of the kustomizations that include this one, however far above it.
    pub(super) fn includers(&self, directory: &str) -> BTreeSet<&'l str> {
        let (mut found, mut next) = (BTreeSet::new(), vec![directory.to_owned()]);
        while let Some(inner) = next.pop() {
            let outer = self.direct_includers.get(&inner).into_iter().flatten();
            let new = outer.filter(|it| found.insert(**it));
            next.extend(new.map(ToString::to_string));
        }
        found
    }

    pub(super) fn alters_objects(&self, directory: &str) -> bool {
        let source = self.kustomizations.get(directory);
        source.is_some_and(kustomization::alters_objects)
    }

    /// A real path, as seen from the working directory.
    pub(super) fn shown(&self, real: &str) -> String {
        let here = self.workspace.real_path("").unwrap_or_default();
        let [from, to] = [&here, real].map(|it| Vec::from_iter(it.split_terminator('/')));
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let steps = [&vec![".."; from.len() - shared], &to[shared..]].concat();
        match steps.join("/") {
            path if path.is_empty() => ".".to_owned(),
            like_a_flag if like_a_flag.starts_with('-') => format!("./{like_a_flag}"),
            path => path,
        }
    }
}

pub(super) fn has_object(file: &File, test: impl Fn(&Object<'_>) -> bool) -> bool {
    Source::parse(file.clone()).is_ok_and(|it| Object::all_of(&[&it]).iter().any(test))
}
