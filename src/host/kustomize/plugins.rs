//! Finds the configs that an entry of `generators`, `transformers` or `validators` stands for.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::keys::{BUILTINS, Keys};
use super::kustomization;
use super::parts::{MappingInFile, Register};
use crate::host::disk::{Disk, Place};
use crate::host::flags::Flags;
use crate::host::paths::is_below;
use crate::limits::MAX_NESTING;
use crate::object::known::SINK_MAPPING;
use crate::object::{Object, Source};
use crate::yaml::Tree;

const FUNCTION: &str = "config.kubernetes.io/function";

pub(super) enum Plugin {
    Ours,
    Builtin(Keys),
    Foreign,
}

pub(super) fn classify(config: &Object<'_>) -> Plugin {
    if config.api_version == "builtin" {
        let known = BUILTINS.iter().find(|(kind, _)| *kind == config.kind.kind);
        return known.map_or(Plugin::Foreign, |(_, keys)| Plugin::Builtin(keys));
    }
    let function = config.annotation(FUNCTION).unwrap_or_default();
    match function.contains("resolve-sinks") || config.kind == SINK_MAPPING {
        true => Plugin::Ours,
        false => Plugin::Foreign,
    }
}

pub(crate) fn is_ours(config: &Object<'_>) -> bool {
    matches!(classify(config), Plugin::Ours)
}

/// True if the config says how kustomize is to run it.
pub(crate) fn names_a_function(config: &Object<'_>) -> bool {
    config.annotation(FUNCTION).is_some()
}

/// The flags that kustomize would give to our transformer. Arguments that are not ours are a wrapper's.
fn flags(config: &Object<'_>) -> Option<Flags> {
    let function = Tree::parse_unambiguous(config.annotation(FUNCTION)?).ok()?;
    let words = function
        .documents()
        .flat_map(|it| it.items_in(&["exec", "args"]));
    Flags::parse(words.filter_map(|word| word.as_str())).ok()
}

impl MappingInFile {
    pub(crate) fn new(source: &Arc<Source>, object: &Object<'_>) -> Self {
        Self {
            source: Arc::clone(source),
            position: object.id.position(),
            flags: flags(object).unwrap_or_default(),
        }
    }
}

/// Collects the files of configs behind a path.
pub(super) struct ConfigSearch<'s> {
    disk: &'s Disk<'s>,
    register: &'s mut Register,
    visited: FxHashSet<String>,
    pub(super) sources: Vec<Arc<Source>>,
    /// The numbers of the directories on the way.
    pub(super) directories: Vec<usize>,
    /// A kustomization on the way does more than list them. It could patch a URL into a safe one.
    pub(super) are_altered: bool,
}

impl<'s> ConfigSearch<'s> {
    pub(super) fn new(disk: &'s Disk<'s>, register: &'s mut Register) -> Self {
        Self {
            disk,
            register,
            visited: FxHashSet::default(),
            sources: Vec::new(),
            directories: Vec::new(),
            are_altered: false,
        }
    }

    /// The error is the reason, as a clause.
    pub(super) fn follow(&mut self, from: &Place, path: &str) -> Result<(), String> {
        if let Ok(directory) = self.disk.place(from, path)
            && let Some(file) = kustomization::of_directory(&directory, self.disk)
        {
            self.directories
                .push(self.register.add_directory(&directory, file.clone()));
            let source = Source::parse(file).map_err(|_| unparsed(path))?;
            return self.follow_kustomization(&directory, &source);
        }
        let (place, file) = self.disk.read_at(from, path)?;
        if !is_below(&place.real, &from.real) && !self.disk.builds_in_place(from) {
            return Err(outside(path));
        }
        let source = Source::parse(file).map_err(|_| unparsed(path))?;
        self.register.auxiliary.insert(place.real);
        self.sources.push(Arc::new(source));
        Ok(())
    }

    fn follow_kustomization(&mut self, directory: &Place, source: &Source) -> Result<(), String> {
        if !self.visited.insert(directory.real.clone()) || self.visited.len() > MAX_NESTING {
            let name = &directory.name;
            return Err(format!("`{name}` is included twice, or too deep"));
        }
        for (key, value) in source.tree.documents().flat_map(|it| it.entries()) {
            match key {
                "apiVersion" | "kind" | "metadata" => {}
                "resources" | "bases" => {
                    for path in value.items().filter_map(|item| item.as_str()) {
                        self.follow(directory, path)?;
                    }
                }
                _ => self.are_altered = true,
            }
        }
        Ok(())
    }
}

fn unparsed(path: &str) -> String {
    format!("`{path}` does not parse")
}

pub(super) fn outside(path: &str) -> String {
    format!("`{path}` is outside the kustomization's directory, which kustomize refuses")
}
