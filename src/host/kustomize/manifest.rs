//! What a kustomization takes objects from: a file, or a chart that we render for it.

use std::sync::OnceLock;

use super::probe;
use crate::host::disk::Place;
use crate::host::gap::Gap;
use crate::host::helm::release::Release;
use crate::host::helm::rendering::Rendering;
use crate::host::outline;
use crate::host::workspace::Workspace;
use crate::object::{File, Object, Source, Whereabouts, is_manifest};
use crate::yaml::NodeBudget;

pub(crate) enum Unread {
    File(Place, File),
    Chart(Release),
}

pub(crate) struct Manifest {
    pub(crate) place: Place,
    content: Content,
    pub(super) may_link: bool,
    stamped: OnceLock<String>,
}

enum Content {
    Parsed(Source),
    Unparsed(File),
    Chart(Box<Release>, Box<OnceLock<Result<Rendering, Gap>>>),
}

impl Manifest {
    pub(super) fn read(unread: Unread, budget: &NodeBudget) -> Self {
        let (place, content) = match unread {
            Unread::File(place, file) => match parse(&file, budget) {
                Some(source) => (place, Content::Parsed(source)),
                None => (place, Content::Unparsed(file)),
            },
            Unread::Chart(release) => (
                release.chart.directory.clone(),
                Content::Chart(Box::new(release), Box::default()),
            ),
        };
        let mut manifest = Self {
            place,
            content,
            may_link: false,
            stamped: OnceLock::new(),
        };
        manifest.may_link = match manifest.release() {
            Some(_) => manifest.mentions(&outline::may_link_once_filled),
            None => manifest.mentions(&outline::may_link),
        };
        manifest
    }

    pub(crate) fn mentions(&self, test: &dyn Fn(&str) -> bool) -> bool {
        match &self.content {
            Content::Parsed(source) => test(source.tree.text()),
            Content::Unparsed(file) => test(&file.text()),
            Content::Chart(release, _) => release.mentions(test),
        }
    }

    /// True if kustomize would refuse it.
    pub(super) fn is_broken(&self) -> bool {
        match &self.content {
            Content::Parsed(source) => {
                let mut documents = source.tree.documents();
                documents.any(|it| !it.is_null() && !is_manifest(it))
            }
            Content::Unparsed(_) => true,
            Content::Chart(..) => false,
        }
    }

    pub(crate) fn unparsed(&self) -> Option<&File> {
        match &self.content {
            Content::Unparsed(file) => Some(file),
            _ => None,
        }
    }

    /// Its text, if it is a file that parses.
    pub(crate) fn file(&self) -> Option<&Source> {
        match &self.content {
            Content::Parsed(source) => Some(source),
            _ => None,
        }
    }

    pub(crate) fn release(&self) -> Option<&Release> {
        match &self.content {
            Content::Chart(release, _) => Some(release),
            _ => None,
        }
    }

    /// Renders it, if it is a chart. Overlays that share it may each do so, rather than wait for a lock.
    pub(crate) fn render(&self, workspace: &dyn Workspace) -> Option<&Result<Rendering, Gap>> {
        let Content::Chart(release, rendering) = &self.content else {
            return None;
        };
        if rendering.get().is_none() {
            drop(rendering.set(Rendering::of(release, workspace)));
        }
        rendering.get()
    }

    fn rendering(&self) -> Option<&Rendering> {
        match &self.content {
            Content::Chart(_, rendering) => rendering.get()?.as_ref().ok(),
            _ => None,
        }
    }

    /// There is none if it holds no object, or is a chart that has not been rendered.
    pub(crate) fn source(&self) -> Option<&Source> {
        let source = self.file().or_else(|| Some(&self.rendering()?.source));
        source.filter(|source| source.has_objects() && !source.is_resource_list)
    }

    pub(super) fn object(&self, position: usize) -> Option<Object<'_>> {
        let mut object = self.source()?.object(position)?;
        if let Some(rendering) = self.rendering() {
            object.origin.whereabouts = Whereabouts::Built(rendering);
        }
        Some(object)
    }

    /// Its text for the copy, in which it has this label.
    pub(super) fn stamped(&self, label: &str) -> &str {
        if self.stamped.get().is_none() {
            let stamped = self.source().map(|it| probe::stamped(it, label));
            drop(self.stamped.set(stamped.unwrap_or_default()));
        }
        self.stamped.get().map_or("", String::as_str)
    }
}

/// A map as a key is how an unquoted template parses.
pub(super) fn parse(file: &File, budget: &NodeBudget) -> Option<Source> {
    Source::parse_within(file.clone(), budget)
        .ok()
        .filter(|source| !source.tree.has_collection_keys())
}
