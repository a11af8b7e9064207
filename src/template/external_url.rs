//! The public URL of a Knative Service or Route, from Serving's `domain-template`.

use std::collections::BTreeMap;

use gotmpl::{MissingKey, tmap};

use super::blocked::Blocked;
use super::go::GoTemplate;
use super::view::ObjectView;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::domains::Domains;
use crate::knative::names::MAX_LABEL;
use crate::object::Key;
use crate::path::FieldPath;
use crate::wording::clip;

pub(super) struct ExternalUrls {
    domains: Domains,
    /// Each domain template, compiled, by its text.
    templates: BTreeMap<String, Result<GoTemplate, Diagnostic>>,
}

impl ExternalUrls {
    pub(super) fn new(domains: Domains) -> Self {
        // As in Serving, it may test a label that is absent.
        let compile = |source: &str| {
            let compiled = GoTemplate::with_options(source, MissingKey::Invalid, &[])
                .map_err(|error| unusable(&format!("is wrong: {}", error.problem.message)));
            (source.to_owned(), compiled)
        };
        let templates = domains.templates().map(compile).collect();
        Self { domains, templates }
    }

    pub(super) fn of(&self, key: Key<'_>, view: &ObjectView) -> Result<String, Blocked> {
        let labels = texts_in(view, "labels")?;
        let annotations = texts_in(view, "annotations")?;
        let site = self.domains.site(key, labels, &annotations)?;
        let data = tmap! {
            "Name" => key.name,
            "Namespace" => key.namespace.unwrap_or_default(),
            "Domain" => site.domain,
            "Labels" => BTreeMap::from_iter(site.labels),
            "Annotations" => BTreeMap::from_iter(annotations),
        };
        let template = self.templates[site.template].as_ref();
        let host = template.map_err(Clone::clone)?.text(&data);
        let host = host.map_err(|error| unusable(&format!("fails: {error}")))?;
        if !is_qualified_domain(&host) {
            let why = format!("gives `{}`, which is not a host name", clip(&host));
            return Err(unusable(&why).into());
        }
        Ok(format!("{}://{host}", site.scheme))
    }
}

fn texts_in<'v>(
    view: &'v ObjectView,
    map: &'static str,
) -> Result<Vec<(&'v str, &'v str)>, Blocked> {
    let map = view.known(&FieldPath::of(&["metadata", map]))?;
    let entries = map.into_iter().flat_map(|map| map.entries());
    Ok(entries
        .map(|(key, value)| (key, value.as_str().unwrap_or_default()))
        .collect())
}

fn unusable(why: &str) -> Diagnostic {
    let message = format!("`domain-template` of config-network {why}");
    let help = "correct that ConfigMap, or the object's name and labels";
    Diagnostic::new(Code::UnknownSetting, message, help)
}

/// Serving gives a Route no URL unless its host passes this test.
fn is_qualified_domain(host: &str) -> bool {
    let is_label = |label: &str| {
        (1..=MAX_LABEL).contains(&label.len())
            && label.trim_matches('-') == label
            && label
                .bytes()
                .all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let name = host.strip_suffix('.').unwrap_or(host);
    name.len() <= 253 && name.contains('.') && name.split('.').all(is_label)
}
