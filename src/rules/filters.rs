//! The template filters that know Knative's kinds.

use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::knative::domains::Domains;
use crate::knative::names::child_name;
use crate::object::Key;
use crate::path::FieldPath;
use crate::template::{Blocked, CustomFilter, HostTemplate, HostVariables, ObjectView};

/// Each domain template, compiled, by its text.
type HostTemplates = BTreeMap<String, Result<HostTemplate, Diagnostic>>;

pub(super) fn knative_filters(domains: Domains) -> Vec<(&'static str, CustomFilter)> {
    let compile = |source: &str| (source.to_owned(), HostTemplate::compile(source));
    let templates: HostTemplates = domains.templates().map(compile).collect();
    let external_url = CustomFilter::OfObject {
        requires: vec![in_metadata("name"), in_metadata("namespace")],
        apply: Box::new(move |key, view| external_url(&domains, &templates, key, view)),
    };
    vec![
        ("child_name", CustomFilter::OfText(child_name)),
        ("external_url", external_url),
    ]
}

fn in_metadata(key: &'static str) -> FieldPath {
    FieldPath::of(&["metadata", key])
}

/// The public URL of a Knative Service or Route.
fn external_url(
    domains: &Domains,
    templates: &HostTemplates,
    key: Key<'_>,
    view: &ObjectView,
) -> Result<String, Blocked> {
    let labels = texts_in(view, "labels")?;
    let annotations = texts_in(view, "annotations")?;
    let site = domains.site(key, labels, &annotations)?;
    let variables = HostVariables {
        name: key.name,
        namespace: key.namespace.unwrap_or_default(),
        domain: site.domain,
        labels: &site.labels,
        annotations: &annotations,
    };
    let template = templates[site.template].as_ref().map_err(Clone::clone)?;
    let host = template.render(&variables)?;
    Ok(format!("{}://{host}", site.scheme))
}

fn texts_in<'v>(
    view: &'v ObjectView,
    map: &'static str,
) -> Result<Vec<(&'v str, &'v str)>, Blocked> {
    let Some(map) = view.known(&in_metadata(map))? else {
        return Ok(Vec::new());
    };
    let entries = map.entries().into_iter();
    Ok(entries
        .map(|(key, value)| (key, value.as_str().unwrap_or_default()))
        .collect())
}
