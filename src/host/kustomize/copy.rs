//! Reads one kustomization, and makes the copy of it that is safe to build.
//!
//! The copy is written afresh from the keys that we know, so that kustomize cannot read anything in
//! it that we did not. Its paths are names of our own, for files that we have read.

use std::sync::Arc;

use super::keys::{BUILTIN_HEADER, KUSTOMIZATION, Keys, Shape};
use super::kustomization::{self, is_remote};
use super::manifest::Unread;
use super::parts::{
    Addition, Kustomization, MappingInFile, Patch, PatchTarget, Pending, Register, STAND_INS,
};
use super::plugins::{self, ConfigSearch, Plugin, classify};
use super::{charts, inline, probe};
use crate::diagnostic::Location;
use crate::host::disk::{Disk, Place};
use crate::host::flow;
use crate::host::gap::Gap;
use crate::host::helm::chart::Charts;
use crate::host::helm::release::Release;
use crate::host::paths::{file_name, is_below};
use crate::object::{File, Object, Source};
use crate::wording::clip;
use crate::yaml::Node;

/// Each value of a generated Secret.
const STAND_IN: &str = "hidden";

/// `source` is the parsed file of `pending`.
pub(super) fn read(
    pending: &mut Pending,
    source: Option<&Source>,
    (disk, charts): (&Disk<'_>, &Charts),
    register: &mut Register,
) -> Kustomization {
    let mut copier = Copier {
        directory: &pending.directory,
        disk,
        charts,
        register,
        entries: Vec::new(),
        found: Kustomization::default(),
    };
    if let Some(source) = source {
        copier.lay(source, None);
        let text = File::new(&source.name, source.tree.text());
        copier.found.inputs.push(text);
    }
    if let Some(addition) = pending.addition.take() {
        copier.add(addition);
    }
    if !copier.found.patches.is_empty() {
        copier.set("resources", flow::list(&[STAND_INS.to_owned()]));
        copier.found.copy.push(File::new(STAND_INS, ""));
    }
    // kustomize refuses an empty kustomization, and we may have left everything out.
    copier.set("metadata", "{name: copy}".to_owned());
    let text = flow::document(&flow::map(&copier.entries));
    let mut found = copier.found;
    found.copy.push(File::new("kustomization.yaml", text));
    found.directory = pending.directory.clone();
    found
}

/// A value in a kustomization, or in a plugin's config.
#[derive(Clone, Copy)]
struct Field<'s> {
    source: &'s Source,
    node: Node<'s>,
    /// The nearest map around it.
    parent: Node<'s>,
    /// Where it is written, if `source` is no file.
    written_at: Option<&'s Location>,
}

impl<'s> Field<'s> {
    fn text(self) -> &'s str {
        self.node.as_str().unwrap_or_default()
    }

    fn location(self) -> Location {
        let in_source = || self.source.locate(self.node.span());
        self.written_at.cloned().unwrap_or_else(in_source)
    }

    fn gap(self, reason: String) -> Gap {
        Gap::new(reason, Some(self.location()))
    }
}

struct Copier<'c> {
    directory: &'c Place,
    disk: &'c Disk<'c>,
    charts: &'c Charts,
    register: &'c mut Register,
    /// The keys of the copy.
    entries: flow::Entries<'static>,
    found: Kustomization,
}

impl Copier<'_> {
    /// Lays a kustomization's keys over those so far.
    fn lay(&mut self, source: &Source, written_at: Option<&Location>) {
        let Some(root) = source.tree.documents().find(|it| !it.is_null()) else {
            return;
        };
        let field = Field {
            source,
            node: root,
            parent: root,
            written_at,
        };
        self.found.is_component |= root.get_str("kind") == Some("Component");
        if let Some(namespace) = root.get_str("namespace").filter(|it| !it.is_empty()) {
            self.found.namespace = Some(namespace.to_owned());
        }
        for key in ["configMapGenerator", "secretGenerator"] {
            let names = root.items_in(&[key]).filter_map(|it| it.get_str("name"));
            self.found.generated.extend(names.map(str::to_owned));
        }
        self.found.location.get_or_insert_with(|| field.location());
        for (key, value) in self.entries(field, &[KUSTOMIZATION]) {
            self.set(key, value);
        }
    }

    fn add(&mut self, addition: Addition) {
        if let Ok(source) = Source::parse(File::new("", addition.keys)) {
            self.lay(&source, addition.location.as_ref());
        }
        if let Some(release) = addition.release {
            self.add_release(release);
        }
        if let Some(mapping) = addition.mapping {
            let number = self.register.mappings.add_unshared(mapping);
            self.found.mappings.push(number);
            let name = self.add_file(
                probe::in_place_of_transformer(self.register.mappings.label(number)).into(),
            );
            self.set("transformers", flow::list(&[name]));
        }
    }

    /// A list is appended to the one that the copy has.
    fn set(&mut self, key: &'static str, mut value: String) {
        let earlier = self.entries.iter().find(|(other, _)| *other == key);
        if let Some(items) = earlier
            .and_then(|(_, it)| it.strip_suffix(']'))
            .filter(|it| *it != "[")
        {
            value = format!("{items}, {}", value.strip_prefix('[').unwrap_or("]"));
        }
        flow::set(&mut self.entries, key, value);
    }

    fn add_release(&mut self, release: Release) {
        let number = self.register.manifests.add_unshared(Unread::Chart(release));
        self.found.manifests.push(number);
        self.set(
            "resources",
            flow::list(&[self.register.manifest_in_copy(number)]),
        );
    }

    fn chart(&mut self, field: Field<'_>) {
        let node = field.node;
        let name = node.get_str("name").or(node.get_str("chartName"));
        let what = format!("the chart `{}`", clip(name.unwrap_or_default()));
        self.found
            .needs_plugin
            .get_or_insert_with(|| field.gap(what.clone()));
        let (entry, sources) = ((node, field.location()), (self.disk, self.charts));
        if let Some(release) = charts::release(entry, field.parent, self.directory, sources) {
            return self.add_release(release);
        }
        let namespace = node
            .get_str("namespace")
            .or(node.get_str("releaseNamespace"));
        self.found
            .chart_namespaces
            .extend(namespace.map(str::to_owned));
        self.found.left_out.push(field.gap(what));
    }

    fn entries(&mut self, map: Field<'_>, keys: &[Keys]) -> flow::Entries<'static> {
        let mut copied = Vec::new();
        for (written, node) in map.node.entries() {
            let field = Field {
                node,
                parent: map.node,
                ..map
            };
            // kustomize takes a key in any letter case.
            let mut known = keys.iter().copied().flatten();
            let Some(&(key, shape)) = known.find(|(key, _)| key.eq_ignore_ascii_case(written))
            else {
                self.found
                    .obstacles
                    .push(field.gap(format!("the key `{}` is unknown", clip(written))));
                continue;
            };
            if !node.is_null()
                && let Some(value) = self.value(field, shape)
            {
                flow::set(&mut copied, key, value);
            }
        }
        copied
    }

    /// The value for the copy, unless the copy goes without.
    fn value(&mut self, field: Field<'_>, shape: Shape) -> Option<String> {
        let node = field.node;
        match shape {
            Shape::Data => Some(flow::value(node)),
            Shape::Unneeded => None,
            Shape::Map(keys) if node.is_map() => Some(flow::map(&self.entries(field, &[keys]))),
            Shape::List(shape) if node.is_list() => {
                let items = node.items().filter(|item| !item.is_null());
                let copied = items.filter_map(|node| self.value(Field { node, ..field }, *shape));
                Some(flow::list(&copied.collect::<Vec<_>>()))
            }
            Shape::Chart => {
                self.chart(field);
                None
            }
            Shape::Map(_) | Shape::List(_) => {
                self.obstacle(field, "kustomize takes no value of this type here".into())
            }
            _ if node.as_str().is_none() => self.obstacle(field, "a value is not a string".into()),
            Shape::Resource => self.resource(field),
            Shape::File => {
                let file = self.read(field, field.text())?;
                Some(self.add_file(file.bytes))
            }
            Shape::Input => self.input(field, field.text()),
            Shape::KeyedInput => {
                let (key, path) = key_and_path(field.text());
                let name = self.input(field, path)?;
                Some(flow::string(&format!("{key}={name}")))
            }
            Shape::SecretLiteral => match field.text().split_once('=') {
                Some((key, _)) => Some(flow::string(&format!("{key}={STAND_IN}"))),
                None => self.obstacle(field, "a Secret's literal is not `KEY=VALUE`".into()),
            },
            Shape::SecretFile => {
                let (key, path) = key_and_path(field.text());
                self.note_secret_input(field, path);
                let name = self.add_file(STAND_IN.into());
                Some(flow::string(&format!("{key}={name}")))
            }
            Shape::SecretInput => {
                self.note_secret_input(field, field.text());
                None
            }
            Shape::PatchText => {
                self.note_inline_patch(field);
                Some(flow::string(field.text()))
            }
            // kustomize would take the text for a path if it did not parse, so it goes into a file.
            Shape::PatchPathOrText if inline::is_yaml(field.text()) => {
                self.note_inline_patch(field);
                Some(self.add_file(field.text().into()))
            }
            Shape::PatchPath | Shape::PatchPathOrText => {
                let file = self.read(field, field.text())?;
                self.note_patch(field, Source::parse(file.clone()).ok(), None);
                Some(self.add_file(file.bytes))
            }
            Shape::Plugins => self.plugins(field),
        }
    }

    fn resource(&mut self, field: Field<'_>) -> Option<String> {
        let path = field.text();
        let place = self.disk.place(self.directory, path).ok();
        if let Some(number) = place
            .as_ref()
            .and_then(|place| self.kustomization_in(place))
        {
            self.found.includes.push(number);
            return Some(format!("../{}", self.register.directory_in_copy(number)));
        }
        if is_remote(path) && place.is_none_or(|place| self.disk.read(&place).is_err()) {
            return self.leave_out(field, format!("the remote base `{}`", clip(path)));
        }
        let (place, file) = self.read_with_place(field, path)?;
        let number = self
            .register
            .manifests
            .add(place.real.clone(), Unread::File(place, file));
        self.found.manifests.push(number);
        Some(self.register.manifest_in_copy(number))
    }

    fn kustomization_in(&mut self, directory: &Place) -> Option<usize> {
        self.register
            .directories
            .number(&directory.real)
            .or_else(|| {
                let file = kustomization::of_directory(directory, self.disk)?;
                Some(self.register.add_directory(directory, file))
            })
    }

    fn input(&mut self, field: Field<'_>, path: &str) -> Option<String> {
        let file = self.read(field, path)?;
        self.found.inputs.push(file.clone());
        Some(self.add_file(file.bytes))
    }

    fn note_secret_input(&mut self, field: Field<'_>, path: &str) {
        if is_remote(path) {
            let gap = field.gap("a Secret's remote file".to_owned());
            self.found.left_out.push(gap);
        } else if let Ok(place) = self.disk.place(self.directory, path) {
            self.register.auxiliary.insert(place.real);
        }
    }

    fn note_inline_patch(&mut self, field: Field<'_>) {
        let location = Some(field.location()).filter(|_| !field.node.is_literal_block());
        self.note_patch(field, inline::parse(field.source, field.node), location);
    }

    /// A patch is parsed only so that findings can point into it. kustomize is the judge of it.
    fn note_patch(&mut self, field: Field<'_>, source: Option<Source>, location: Option<Location>) {
        let Some(source) = source else { return };
        let target = field.parent.get("target").map(|target| PatchTarget {
            kind: target.get_str("kind").map(str::to_owned),
            name: target.get_str("name").map(str::to_owned),
        });
        self.found.patches.push(Patch {
            source,
            location,
            target,
        });
    }

    /// All the configs of one entry go into one file.
    fn plugins(&mut self, field: Field<'_>) -> Option<String> {
        let (sources, are_altered) = self.plugin_configs(field)?;
        let mut copied = String::new();
        for source in &sources {
            for config in &Object::all_of(&[source]) {
                let in_config = Field {
                    source,
                    node: config.node,
                    parent: config.node,
                    written_at: field.written_at,
                };
                let what = clip(&format!(
                    "the plugin {} `{}`",
                    config.kind.kind, config.name
                ));
                let plugin = classify(config);
                if config.api_version != "builtin" {
                    self.found
                        .needs_plugin
                        .get_or_insert_with(|| field.gap(what.clone()));
                }
                match plugin {
                    Plugin::Ours => {
                        let number = self.note_mapping(source, config);
                        copied.push_str(&probe::in_place_of_transformer(
                            self.register.mappings.label(number),
                        ));
                        if are_altered {
                            self.found
                                .obstacles
                                .push(field.gap("a kustomization alters the mapping".to_owned()));
                        }
                    }
                    Plugin::Builtin(keys) if !are_altered => {
                        let entries = self.entries(in_config, &[BUILTIN_HEADER, keys]);
                        copied.push_str(&flow::document(&flow::map(&entries)));
                    }
                    Plugin::Builtin(_) | Plugin::Foreign => {
                        self.found.left_out.push(field.gap(what))
                    }
                }
            }
        }
        if copied.is_empty() {
            None
        } else {
            Some(self.add_file(copied.into()))
        }
    }

    /// The files of configs, and whether a kustomization alters them on their way here.
    fn plugin_configs(&mut self, field: Field<'_>) -> Option<(Vec<Arc<Source>>, bool)> {
        let text = field.text();
        if inline::is_yaml(text) {
            let Some(source) = inline::parse(field.source, field.node) else {
                return self.obstacle(field, "a plugin's config does not parse".to_owned());
            };
            return Some((vec![Arc::new(source)], false));
        }
        if is_remote(text) {
            return self.leave_out(field, format!("the remote plugin `{}`", clip(text)));
        }
        let mut search = ConfigSearch::new(self.disk, self.register);
        let followed = search.follow(self.directory, text);
        let ConfigSearch {
            sources,
            directories,
            are_altered,
            ..
        } = search;
        self.found.plugin_directories.extend(directories);
        match followed {
            Ok(()) => Some((sources, are_altered)),
            Err(reason) => self.obstacle(field, reason),
        }
    }

    fn note_mapping(&mut self, source: &Arc<Source>, config: &Object<'_>) -> usize {
        let key = (source.name.clone(), config.node.span().start);
        let mapping = MappingInFile::new(source, config);
        let number = self.register.mappings.add(key, mapping);
        self.found.mappings.push(number);
        number
    }

    fn read(&mut self, field: Field<'_>, path: &str) -> Option<File> {
        let (place, file) = self.read_with_place(field, path)?;
        self.register.auxiliary.insert(place.real);
        Some(file)
    }

    fn read_with_place(&mut self, field: Field<'_>, path: &str) -> Option<(Place, File)> {
        match self.disk.read_at(self.directory, path) {
            Ok((place, file)) => {
                if !is_below(&place.real, &self.directory.real)
                    && !self.disk.builds_in_place(self.directory)
                {
                    // Flux would read it, but we read nothing that is not the user's input.
                    if !self.disk.is_in_reach(&place.real) {
                        return self.obstacle(field, plugins::outside(path));
                    }
                    let gap = || field.gap(plugins::outside(path));
                    self.found.reaches_outside.get_or_insert_with(gap);
                }
                Some((place, file))
            }
            Err(_) if is_remote(path) => {
                self.obstacle(field, format!("`{}` would have to be fetched", clip(path)))
            }
            Err(reason) => self.obstacle(field, reason),
        }
    }

    fn add_file(&mut self, bytes: Vec<u8>) -> String {
        let name = format!("copy-f{}", self.found.copy.len());
        self.found.copy.push(File::new(&name, bytes));
        name
    }

    fn leave_out<T>(&mut self, field: Field<'_>, what: String) -> Option<T> {
        self.found.left_out.push(field.gap(what));
        None
    }

    fn obstacle<T>(&mut self, field: Field<'_>, reason: String) -> Option<T> {
        self.found.obstacles.push(field.gap(reason));
        None
    }
}

/// For an entry of a generator's `files`.
fn key_and_path(entry: &str) -> (&str, &str) {
    entry.split_once('=').unwrap_or((file_name(entry), entry))
}
