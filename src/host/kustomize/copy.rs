//! Reads one kustomization, and makes the copy of it that is safe to build.
//!
//! The copy is written afresh from the keys that we know, so that kustomize cannot read anything in
//! it that we did not. Its paths are names of our own, for files that we have read.

use std::sync::Arc;

use super::disk::{Disk, Place, is_remote};
use super::keys::{BUILTIN_HEADER, KUSTOMIZATION, Keys, Shape};
use super::parts::{
    Gap, Kustomization, MappingInFile, Patch, PatchTarget, Register, directory_in_copy,
    manifest_in_copy,
};
use super::plugins::{ConfigSearch, Plugin, classify, flags};
use super::{flow, inline, probe};
use crate::diagnostic::Location;
use crate::host::paths::file_name;
use crate::object::{File, Object, Source};
use crate::wording::clip;
use crate::yaml::Node;

/// Each value of a generated Secret.
const STAND_IN: &str = "hidden";

/// `source` is the kustomization file of `directory`.
pub(super) fn read(
    directory: &Place,
    source: &Source,
    disk: &Disk<'_>,
    register: &mut Register,
) -> Kustomization {
    let mut copier = Copier {
        directory,
        disk,
        register,
        found: Kustomization::default(),
    };
    let mut entries = Vec::new();
    if let Some(root) = source.tree.documents().find(|document| !document.is_null()) {
        copier.found.is_component = root.get_str("kind") == Some("Component");
        copier.found.namespace = root
            .get_str("namespace")
            .filter(|it| !it.is_empty())
            .map(str::to_owned);
        copier.found.location = Some(source.locate(root.span()));
        entries = copier.entries(
            Field {
                source,
                node: root,
                parent: root,
            },
            &[KUSTOMIZATION],
        );
    }
    // kustomize refuses an empty kustomization, and we may have left everything out.
    entries.push(("metadata", "{name: copy}".to_owned()));
    let mut found = copier.found;
    found.copy.push(File::new(
        "kustomization.yaml",
        flow::document(&flow::map(&entries)),
    ));
    found
        .inputs
        .push(File::new(&source.name, source.tree.text()));
    found
}

/// A value in a kustomization, or in a plugin's config.
#[derive(Clone, Copy)]
struct Field<'s> {
    source: &'s Source,
    node: Node<'s>,
    /// The nearest map around it.
    parent: Node<'s>,
}

impl<'s> Field<'s> {
    fn text(self) -> &'s str {
        self.node.as_str().unwrap_or_default()
    }

    fn location(self) -> Location {
        self.source.locate(self.node.span())
    }

    fn gap(self, reason: String) -> Gap {
        Gap {
            reason,
            location: Some(self.location()),
        }
    }
}

struct Copier<'c> {
    directory: &'c Place,
    disk: &'c Disk<'c>,
    register: &'c mut Register,
    found: Kustomization,
}

impl Copier<'_> {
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
                let name = node
                    .get_str("name")
                    .or(node.get_str("chartName"))
                    .unwrap_or_default();
                let namespace = node
                    .get_str("namespace")
                    .or(node.get_str("releaseNamespace"));
                self.found
                    .chart_namespaces
                    .extend(namespace.map(str::to_owned));
                self.leave_out(field, format!("the chart `{}`", clip(name)))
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
            return Some(format!("../{}", directory_in_copy(number)));
        }
        if is_remote(path) && place.is_none_or(|place| self.disk.read(&place).is_err()) {
            return self.leave_out(field, format!("the remote base `{}`", clip(path)));
        }
        let (place, file) = self.read_with_place(field, path)?;
        let number = self
            .register
            .manifests
            .add(place.real.clone(), (place, file));
        self.found.manifests.push(number);
        Some(manifest_in_copy(number))
    }

    fn kustomization_in(&mut self, directory: &Place) -> Option<usize> {
        let directories = &mut self.register.directories;
        if let Some(number) = directories.number(&directory.real) {
            return Some(number);
        }
        let file = self.disk.kustomization(directory)?;
        Some(directories.add(directory.real.clone(), (directory.clone(), file)))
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
            for (position, config) in Object::all_of(&[source]).iter().enumerate() {
                let in_config = Field {
                    source,
                    node: config.node,
                    parent: config.node,
                };
                match classify(config) {
                    Plugin::Ours => {
                        let number = self.note_mapping(source, position, config);
                        let is_final = flags(config).is_some_and(|flags| flags.is_final);
                        let here = self.register.directories.number(&self.directory.real);
                        copied.push_str(&probe::in_place_of_transformer(
                            number,
                            here.filter(|_| is_final),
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
                        let what = format!("the plugin {} `{}`", config.kind.kind, config.name);
                        self.found.left_out.push(field.gap(clip(&what)));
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

    fn note_mapping(
        &mut self,
        source: &Arc<Source>,
        position: usize,
        config: &Object<'_>,
    ) -> usize {
        let key = (source.name.clone(), config.node.span().start);
        let mapping = MappingInFile {
            source: Arc::clone(source),
            position,
        };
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
        let place = self.disk.file_place(self.directory, path);
        match place.and_then(|place| Ok((self.disk.read(&place)?, place))) {
            Ok((file, place)) => Some((place, file)),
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
