//! `action: address`: the URL that Knative itself would send to, or the one that the catalogue finds.

use serde_json::Value as Json;

use super::facts::Facts;
use super::{certainty, live, status};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::addresses::{self, Addressable, Addressee};
use crate::knative::implied;
use crate::object::known::SERVICE;
use crate::object::{Key, Object, ObjectId, is_built_in};
use crate::path::{FieldPath, Query};
use crate::record::observed::Observations;
use crate::rules::catalogue::{self, Certainty, Inquiry};
use crate::template::{Blocked, Provenance, Rendered};
use crate::url::{self, PartialText};
use crate::wording::clip;

/// A URL before the `uri` is joined to it, with what came with it.
pub(super) struct Address {
    pub(super) url: Rendered,
    pub(super) audience: Option<PartialText>,
    pub(super) ca_certs: Option<PartialText>,
}

impl From<Rendered> for Address {
    fn from(url: Rendered) -> Self {
        Self {
            url,
            audience: None,
            ca_certs: None,
        }
    }
}

/// What the holder says, beyond the ref, that bears on the address.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage<'u> {
    /// It has `CACerts`.
    pub(super) https: bool,
    /// The relative `uri`, which may settle a route's path. The caller joins it.
    pub(super) uri: &'u str,
    /// The URL is for a field that a program reads, and not for a Destination.
    pub(super) is_for_program: bool,
}

pub(super) fn of(
    facts: &Facts<'_>,
    target: &Addressee<'_>,
    usage: Usage<'_>,
    observations: &mut Observations,
    diagnostics: &mut Diagnostics,
) -> Result<Address, Blocked> {
    if let Some(listener) = listener_behind(facts, target) {
        return of(facts, &listener, usage, observations, diagnostics);
    }
    let key = target.key;
    let is_catalogued = catalogue::knows(key.kind);
    if !is_catalogued && is_built_in(key.kind) {
        let message = format!(
            "{key} can never be addressable: of Kubernetes' own kinds only a Service has an address"
        );
        let help = "point the ref at a Service, or add a rule with a `url` for it";
        return Err(Diagnostic::new(Code::NotAddressable, message, help).into());
    }
    let mut published = None;
    if !is_catalogued {
        if let Some(object) = target.object {
            certainty::require(facts, object.id, &addresses::inputs(), PURPOSE)?;
        }
        require_final_name(key, target.object)?;
        published = status::observed(facts, target, observations)?;
    }

    let mut observe = |source: Key<'_>, path: &Query| {
        let live = live::state_with(facts, source, |object| {
            let found = path.select(object).unwrap_or_default();
            found
                .iter()
                .any(|(_, value)| value.as_str().is_some_and(|text| !text.is_empty()))
        });
        let value = observations.recall_field(&source.to_identity(), &live, path)?;
        Ok(value.as_ref().and_then(Json::as_str).map(str::to_owned))
    };
    let mut inquiry = Inquiry {
        index: facts.index,
        cluster: facts.cluster,
        certainty: facts,
        unsettled: &facts.rules.unsettled_selectors,
        observe: &mut observe,
        key,
        object: target.object,
        has_ca_certs: usage.https,
        uri: usage.uri,
        is_for_program: usage.is_for_program,
        doubts: diagnostics,
    };
    let address = match published {
        Some(mut address) => {
            if address.audience.is_none() && !usage.is_for_program {
                address.audience = addresses::audience(target, facts.cluster, inquiry.doubts);
            }
            address.url = catalogue::correct_published(&inquiry, address.url)?;
            known_address(key, address, "the observed address")
        }
        None => unpublished(facts, target, &mut inquiry)?,
    };
    if let Err(why) = url::check_made(&address.url.text) {
        let url = clip(&address.url.text.to_string());
        let message = format!("the address of {key}, `{url}`, is not a URL: {why}");
        return Err(Diagnostic::new(Code::InvalidUrl, message, "correct the ref").into());
    }
    Ok(address)
}

/// The Service of an EventListener has no manifest, and is the listener's own address.
fn listener_behind<'f>(facts: &Facts<'f>, target: &Addressee<'_>) -> Option<Addressee<'f>> {
    if target.key.kind != SERVICE || target.object.is_some() {
        return None;
    }
    let listener = implied::sure_maker(facts.index, target.key)?;
    implied::listener_port(listener).map(|_| Addressee {
        key: facts.index.key(listener.id),
        object: Some(listener),
        address_name: None,
    })
}

/// The address of a target whose `status.address` has not been seen.
fn unpublished(
    facts: &Facts<'_>,
    target: &Addressee<'_>,
    inquiry: &mut Inquiry<'_>,
) -> Result<Address, Blocked> {
    if let Some(url) = catalogue::address(inquiry)? {
        return Ok(url.into());
    }
    if target.address_name.is_none()
        && let Some(url) = catalogue::predict(inquiry)?
    {
        return Ok(url.into());
    }
    if let Some(predicted) = addresses::predict(target, facts.cluster, inquiry.doubts)? {
        let how = "Knative's address format";
        return Ok(known_address(target.key, predicted, how));
    }
    let field = status::deferred(facts, target)?;
    let source = format!("{} {} (deferred)", target.key, field.path);
    let url = if catalogue::publishes_no_path(target.key.kind) {
        PartialText::origin(field)
    } else {
        PartialText::hole(field)
    };
    Ok(rendered(url, "the published address", source).into())
}

const PURPOSE: &str = "make an address";

fn require_final_name(key: Key<'_>, object: Option<&Object<'_>>) -> Result<(), Diagnostic> {
    if object.is_some_and(Object::awaits_hash_suffix) {
        return Err(certainty::name_not_final(key));
    }
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    let namespace = key.namespace.unwrap_or_default();
    if !key.name.bytes().chain(namespace.bytes()).all(is_safe) {
        let message = format!("{key} has a name that cannot stand in an address");
        let help = "correct the name, or fill it in before this function runs";
        return Err(Diagnostic::new(Code::UnsafeValue, message, help));
    }
    Ok(())
}

impl Certainty for Facts<'_> {
    fn require_field(&self, object: ObjectId, field: &FieldPath) -> Result<(), Diagnostic> {
        certainty::require(self, object, std::slice::from_ref(field), PURPOSE)
    }

    fn require_name<'k>(
        &self,
        key: Key<'k>,
        object: Option<&Object<'_>>,
    ) -> Result<&'k str, Diagnostic> {
        require_final_name(key, object)?;
        addresses::namespace_of(key)
    }
}

/// `how` says for `explain` how the address is known.
fn known_address(target: Key<'_>, address: Addressable, how: &str) -> Address {
    Address {
        url: rendered(PartialText::known(address.url), how, target.to_string()),
        audience: address.audience.map(PartialText::known),
        ca_certs: address.ca_certs.map(PartialText::known),
    }
}

fn rendered(text: PartialText, how: &str, field: String) -> Rendered {
    let provenance = Provenance {
        expression: how.to_owned(),
        fields: vec![field],
    };
    let parts = text
        .pieces()
        .iter()
        .map(|piece| (piece.clone(), Some(provenance.clone())));
    Rendered {
        parts: parts.collect(),
        text,
    }
}
