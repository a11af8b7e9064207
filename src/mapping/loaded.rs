//! The mapping of one run, with all of its layers laid.

use super::fields::{FieldPlace, FieldSpec};
use super::matcher::Matcher;
use super::shortlist::{Feature, Shortlist};
use super::spec::{KindFacts, OnDeferred, Spec, Unmapped};
use crate::diagnostic::Diagnostic;
use crate::knative::settings::Installation;
use crate::object::{GroupKind, Index, Object, Scope};
use crate::path::{FieldPath, Query};

#[derive(Default)]
pub(crate) struct Mapping<'a> {
    pub(crate) spec: Spec,
    /// The SinkMapping that `spec` was read from.
    pub(crate) origin: Option<&'a Object<'a>>,
    /// They follow `spec.rules`.
    pub(crate) knative_rules: Vec<KnativeRule<'a>>,
    /// The rules of a `config-kreference-mapping` that is left to Knative.
    pub(crate) left_to_knative: Vec<KnativeRule<'a>>,
    /// It has mistakes, so nothing that depends on it can be judged.
    pub(crate) is_broken: bool,
    /// These two find the entries of `spec.fields` and `spec.ignore` that may be about an object.
    fields: Shortlist,
    ignore: Shortlist,
}

/// Where a part of the mapping is written.
#[derive(Clone)]
pub(crate) struct MappingField<'a> {
    pub(crate) object: &'a Object<'a>,
    pub(crate) path: FieldPath,
}

/// A rule in Knative's own format.
pub(crate) struct KnativeRule<'a> {
    pub(crate) key: &'a str,
    pub(crate) matcher: Matcher,
    pub(crate) template: &'a str,
    /// Absent for one from `--set`.
    pub(crate) field: Option<MappingField<'a>>,
}

impl<'a> KnativeRule<'a> {
    /// `key` is `Kind.version.group` or `Kind.version`.
    pub(super) fn new(key: &'a str, template: &'a str, field: Option<MappingField<'a>>) -> Self {
        let (kind, rest) = key.split_once('.').unwrap_or((key, ""));
        let api_version = match rest.split_once('.') {
            Some((version, group)) => format!("{group}/{version}"),
            None => rest.to_owned(),
        };
        let matcher = Matcher {
            kind: Some(kind.to_owned()),
            api_version: Some(api_version),
            ..Matcher::default()
        };
        Self {
            key,
            matcher,
            template,
            field,
        }
    }
}

impl<'a> Mapping<'a> {
    pub(super) fn new(spec: Spec, origin: &'a Object<'a>) -> Self {
        let fields = spec.fields.iter().map(|entry| &entry.matcher);
        let ignore = spec.ignore.iter().map(|entry| entry.matcher.as_ref());
        Self {
            fields: Shortlist::new(fields.map(Feature::required_by)),
            ignore: Shortlist::new(ignore.map(|it| it.map_or(Vec::new(), Feature::required_by))),
            spec,
            origin: Some(origin),
            ..Self::default()
        }
    }

    /// This field of the SinkMapping.
    pub(crate) fn field(&self, path: FieldPath) -> Option<MappingField<'a>> {
        self.origin.map(|object| MappingField { object, path })
    }

    pub(crate) fn unmapped(&self) -> Unmapped {
        self.spec.unmapped.unwrap_or(Unmapped::Keep)
    }

    pub(crate) fn on_deferred(&self) -> OnDeferred {
        self.spec.on_deferred.unwrap_or(OnDeferred::Annotate)
    }

    /// The entries of `spec.fields`, each with its number.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (usize, &FieldSpec, &FieldPlace)> {
        let entries = self.spec.fields.iter().enumerate();
        entries.filter_map(|(number, entry)| Some((number, entry, entry.place.as_ref()?)))
    }

    /// Those of [`Self::fields`] that match the object.
    pub(crate) fn fields_of(
        &self,
        object: &Object<'_>,
        index: &Index<'_>,
    ) -> Vec<(usize, &FieldSpec, &FieldPlace)> {
        let mut entries = Vec::new();
        for number in self.fields.candidates_for(object, index) {
            let entry = &self.spec.fields[number];
            if let Some(place) = &entry.place
                && entry.matcher.matches_object(object, index)
            {
                entries.push((number, entry, place));
            }
        }
        entries
    }

    pub(crate) fn installation(&self) -> Installation<'_> {
        Installation {
            cluster_domain: self
                .spec
                .cluster_domain
                .as_deref()
                .unwrap_or("cluster.local"),
            system_namespace: self.spec.system_namespace.as_deref(),
            settings: &self.spec.knative,
        }
    }

    pub(crate) fn scopes(&self) -> Vec<(GroupKind<'_>, Scope)> {
        self.spec
            .kinds
            .iter()
            .filter_map(|facts| Some((facts.kind(), facts.scope?)))
            .collect()
    }

    fn facts_of<'m>(&'m self, kind: GroupKind<'m>) -> impl Iterator<Item = &'m KindFacts> {
        self.spec.kinds.iter().filter(move |it| it.kind() == kind)
    }

    pub(crate) fn destinations<'m>(
        &'m self,
        kind: GroupKind<'m>,
    ) -> impl Iterator<Item = &'m Query> {
        self.facts_of(kind).flat_map(|it| &it.destination_paths)
    }

    pub(crate) fn deferred_fields<'m>(
        &'m self,
        kind: GroupKind<'m>,
    ) -> impl Iterator<Item = &'m Query> {
        self.facts_of(kind).flat_map(|it| &it.deferred_paths)
    }

    /// The numbers of the entries of `spec.ignore` that are about this diagnostic.
    pub(crate) fn ignore_entries(&self, diagnostic: &Diagnostic, index: &Index<'_>) -> Vec<usize> {
        let object = diagnostic.field().map(|anchor| index.object(anchor.object));
        let is_about =
            |matcher: &Matcher| object.is_some_and(|it| matcher.matches_object(it, index));
        let features = object.map(|it| Feature::of(it, index)).unwrap_or_default();
        let numbers = self.ignore.candidates(&features);
        let applies = |&at: &usize| {
            let ignore = &self.spec.ignore[at];
            diagnostic.answers_to(&ignore.code) && ignore.matcher.as_ref().is_none_or(is_about)
        };
        numbers.filter(applies).collect()
    }
}
