//! What will run the mapping, and how it is told to.

use std::collections::BTreeSet;

use serde_json::json;

use super::append::appended;
use super::layout::{Layout, has_object};
use crate::host::helm::chart;
use crate::host::kpt::kptfile;
use crate::host::kustomize::{kustomization, plugins};
use crate::host::outline;
use crate::host::paths::{
    KUSTOMIZATION_FILES, ancestors, enclosing, file_name, is_below, joined, parent_directory,
};
use crate::object::known::LOCAL_CONFIG;
use crate::object::{File, Object, Source};
use crate::unit::Change;
use crate::wording;

const AS_TRANSFORMER: &str =
    "config.kubernetes.io/function: \"exec: {path: resolve-sinks, args: [--final]}\"";

pub(super) enum Host {
    /// `render` rewrites the files.
    Nobody,
    Kpt(Source),
    Kustomize(Source),
}

impl Host {
    pub(super) fn of(directory: &str, layout: &Layout<'_>) -> Result<Self, String> {
        let parse = |file: File| {
            let name = layout.shown(&file.name);
            Source::parse(file).map_err(|_| format!("{name} does not parse; correct it first"))
        };
        if let Some(file) = layout.file(directory, &[kptfile::FILE_NAME]) {
            return parse(file).map(Self::Kpt);
        }
        if let Some(file) = layout.file(directory, &KUSTOMIZATION_FILES) {
            let source = parse(file)?;
            refuse_base(directory, &source, layout)?;
            return Ok(Self::Kustomize(source));
        }
        refuse_part(directory, layout)?;
        refuse_collection(directory, layout)?;
        Ok(Self::Nobody)
    }

    pub(super) fn runs_us(&self, directory: &str, layout: &Layout<'_>) -> bool {
        match self {
            Self::Nobody => !layout.mappings_in(directory).is_empty(),
            Self::Kpt(source) => Object::all_of(&[source]).iter().any(kptfile::runs_us),
            Self::Kustomize(source) => transformers(source).any(|entry| {
                let path = joined(directory, entry);
                let real = layout.workspace.real_path(&path).unwrap_or(path);
                let files = layout.listing.files.iter();
                let mut named = files.filter(|it| it.name == real || is_below(&it.name, &real));
                let inline = File::new("", entry);
                has_object(&inline, plugins::is_ours)
                    || named.any(|it| has_object(it, plugins::is_ours))
            }),
        }
    }

    pub(super) fn mapping(&self) -> String {
        let annotation = match self {
            Self::Kustomize(_) => AS_TRANSFORMER.to_owned(),
            Self::Nobody | Self::Kpt(_) => format!("{LOCAL_CONFIG}: \"true\""),
        };
        format!(
            "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    {annotation}
spec:
  # A ref that Knative cannot resolve, such as one to a Deployment, becomes its target's URL.
  unmapped: auto
"
        )
    }

    /// Gives the name of a mapping that is there, if the host can run it as it is.
    pub(super) fn adopt(&self, mapping: &File, layout: &Layout<'_>) -> Result<String, String> {
        if matches!(self, Self::Kustomize(_)) && !has_object(mapping, plugins::names_a_function) {
            return Err(format!(
                "kustomize cannot run the mapping in {}; give it the annotation `{AS_TRANSFORMER}`, and run this again",
                layout.shown(&mapping.name)
            ));
        }
        Ok(mapping.name.clone())
    }

    /// The edit that has the mapping with this file name run last.
    pub(super) fn listing(
        &self,
        name: &str,
        layout: &Layout<'_>,
    ) -> Result<Option<Change>, String> {
        let (source, keys, item) = match self {
            Self::Nobody => return Ok(None),
            Self::Kpt(source) => (
                source,
                &["pipeline", "mutators"][..],
                json!({"exec": "resolve-sinks", "configPath": name}),
            ),
            Self::Kustomize(source) => (source, &["transformers"][..], json!(name)),
        };
        let new_text = appended(&source.tree, keys, &item).ok_or_else(|| {
            format!(
                "{} cannot be edited without changing something else; write `{}` as a plain list",
                layout.shown(&source.name),
                keys.join(".")
            )
        })?;
        Ok(Some(Change {
            name: source.name.clone(),
            old_text: source.tree.text().to_owned(),
            new_text,
            encoding: source.encoding,
        }))
    }

    pub(super) fn next_command(&self, directory: &str) -> String {
        let command = match self {
            Self::Nobody => "resolve-sinks render",
            Self::Kpt(_) => "kpt fn render --allow-exec",
            Self::Kustomize(_) => "kustomize build --enable-alpha-plugins --enable-exec",
        };
        let directory = shlex::try_quote(directory).unwrap_or_default();
        format!("{command} {directory}")
    }
}

fn transformers(source: &Source) -> impl Iterator<Item = &str> {
    let documents = source.tree.documents();
    let entries = documents.flat_map(|it| it.items_in(&["transformers"]));
    entries.filter_map(|it| it.as_str())
}

fn instead<'d>(directories: impl IntoIterator<Item = &'d str>, layout: &Layout<'_>) -> String {
    let quoted = |directory| format!("`{}`", layout.shown(directory));
    let names = wording::list(directories.into_iter().map(quoted));
    format!("run `resolve-sinks init` on {names} instead")
}

/// A transformer runs before the overlays above it, so their changes would leave its URLs behind.
fn refuse_base(directory: &str, source: &Source, layout: &Layout<'_>) -> Result<(), String> {
    let mut altering = layout.includers(directory);
    altering.retain(|it| layout.alters_objects(it));
    let is_last = |it: &&str| layout.includers(it).is_disjoint(&altering);
    let last: Vec<&str> = altering.iter().copied().filter(is_last).collect();
    if !last.is_empty() {
        let instead = instead(last, layout);
        return Err(format!(
            "it is a base, and its overlays can change what a URL is made from; {instead}"
        ));
    }
    if kustomization::is_component(source) {
        return Err("it is a Component, which runs before its overlay gives the final names; run `resolve-sinks init` on that overlay instead".to_owned());
    }
    Ok(())
}

/// A directory that is taken with others gets its mapping where they do.
fn refuse_part(directory: &str, layout: &Layout<'_>) -> Result<(), String> {
    let is_inside = |it: &&str| *it == layout.listing.root || is_below(it, &layout.listing.root);
    for above in ancestors(directory).take_while(is_inside) {
        if layout.file(above, &[chart::FILE_NAME]).is_some() {
            return Err("it is in a Helm chart, whose templates cannot be rewritten; write the URL as a `uri` there, or run resolve-sinks as Helm's post-renderer".to_owned());
        }
        let names = [&KUSTOMIZATION_FILES[..], &[kptfile::FILE_NAME]].concat();
        if let Some(file) = layout.file(above, &names) {
            let (name, instead) = (layout.shown(&file.name), instead([above], layout));
            return Err(format!("its files belong to {name}; {instead}"));
        }
        if let Some(mapping) = layout.mappings_in(above).first() {
            let name = layout.shown(&mapping.name);
            return match above == directory {
                true => Ok(()),
                false => Err(format!(
                    "a new mapping would hide {name}; set `unmapped: auto` there"
                )),
            };
        }
    }
    Ok(())
}

/// `render` passes overlays and charts by, so it would have nothing to do.
fn refuse_collection(directory: &str, layout: &Layout<'_>) -> Result<(), String> {
    let files = layout.listing.files.iter();
    let files = files.filter(|it| is_below(&it.name, directory));
    let is_built =
        |name: &str| kustomization::is_kustomization(name) || file_name(name) == chart::FILE_NAME;
    let definitions = files.clone().filter(|it| is_built(&it.name));
    let built: BTreeSet<String> = definitions
        .map(|it| parent_directory(&it.name).to_owned())
        .collect();
    let mut plain = files.filter(|it| enclosing(&built, &it.name).next().is_none());
    if built.is_empty() || plain.any(|it| outline::holds_wiring(&it.text())) {
        return Ok(());
    }
    let overlays = built.iter().map(String::as_str);
    let tops = overlays.filter(|it| layout.includers(it).is_empty());
    let instead = instead(tops, layout);
    Err(format!(
        "all its wiring is in overlays or charts; {instead}"
    ))
}
