//! `action: address`: the URL that Knative itself would send to.

use super::facts::Facts;
use super::target::Target;
use super::{known, live};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::addresses::{self, Addressable, Addressee};
use crate::knative::{published, service};
use crate::mapping::OnDeferred;
use crate::object::known::SERVICE;
use crate::object::{Key, is_built_in};
use crate::path::{FieldPath, Filter, Query, Step};
use crate::record::observed::{Live, Observations};
use crate::template::{Provenance, Rendered};
use crate::url::{self, DeferredField, PartialText};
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

/// With `https`, the Destination has `CACerts`.
pub(super) fn of(
    facts: &Facts<'_>,
    target: &Target<'_>,
    https: bool,
    observations: &mut Observations,
    diagnostics: &mut Diagnostics,
) -> Result<Address, Diagnostic> {
    let key = target.key;
    let addressee = Addressee {
        key,
        object: target.object(facts.index),
        address_name: target.reference.address,
    };
    require_known_inputs(facts, &addressee)?;
    if key.kind == SERVICE {
        let url = service::address(&addressee, https, facts.cluster)?;
        return checked(
            key,
            Addressable {
                url,
                ..Addressable::default()
            },
            "the Service's DNS name",
        );
    }
    if is_built_in(key.kind) {
        let message = format!(
            "{key} can never be addressable: of Kubernetes' own kinds only a Service has an address"
        );
        return Err(Diagnostic::new(
            Code::NotAddressable,
            message,
            "add a rule with a `url` for it, or point the ref at a Service",
        ));
    }
    let is_local_config = addressee
        .object
        .is_some_and(|object| object.is_local_config());
    let live = if is_local_config {
        Live::NotAsked
    } else {
        live::state(facts, key)
    };
    if let Some(observed) = observed(facts, &addressee, &live, observations)? {
        return checked(key, observed, "the observed address");
    }
    if let Some(predicted) = addresses::predict(&addressee, facts.cluster, diagnostics)? {
        return checked(key, predicted, "Knative's address format");
    }
    if matches!(live, Live::Ready(_)) && facts.mapping.spec.on_deferred != Some(OnDeferred::Keep) {
        let message = format!("the observed {key} has no address in its status");
        return Err(Diagnostic::new(
            Code::NoAddress,
            message,
            "observe it again once it has one, or add a rule with a `url` for it",
        ));
    }
    deferred(facts, target)
}

fn require_known_inputs(
    facts: &Facts<'_>,
    Addressee { key, object, .. }: &Addressee<'_>,
) -> Result<(), Diagnostic> {
    if let Some(object) = object {
        if object.awaits_hash_suffix() {
            return Err(known::name_not_final(*key));
        }
        known::require(
            facts,
            object.id,
            &addresses::inputs(object),
            "make an address",
        )?;
    }
    let mut bytes = key
        .name
        .bytes()
        .chain(key.namespace.unwrap_or_default().bytes());
    if !bytes.all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte)) {
        let message = format!("{key} has a name that cannot stand in an address");
        return Err(Diagnostic::new(
            Code::UnsafeValue,
            message,
            "correct the ref",
        ));
    }
    Ok(())
}

/// The address in observed state, in the record, or in a local-config copy of the live object.
fn observed(
    facts: &Facts<'_>,
    target: &Addressee<'_>,
    live: &Live,
    observations: &mut Observations,
) -> Result<Option<Addressable>, Diagnostic> {
    let chosen = match target.object.filter(|object| object.is_local_config()) {
        Some(copy) => published::choose(copy.node.into(), target)?,
        None => {
            let name = target
                .address_name
                .map_or_else(|| "address".to_owned(), |name| format!("address {name}"));
            observations.recall(&target.key.to_identity(), live, name, |object| {
                published::choose(object, target)
            })?
        }
    };
    let Some(mut address) = chosen.as_ref().map(published::read) else {
        return Ok(None);
    };
    if address.audience.is_none()
        && let Ok(Some(predicted)) =
            addresses::predict(target, facts.cluster, &mut Diagnostics::default())
    {
        address.audience = predicted.audience;
    }
    Ok(Some(address))
}

/// The address that the applier is to read from the target's status.
fn deferred(facts: &Facts<'_>, target: &Target<'_>) -> Result<Address, Diagnostic> {
    let (key, path) = (target.key, status_path(target.reference.address));
    let Some(object) = target.object(facts.index) else {
        let help = "its address cannot be predicted, so add the target to the package, or a rule with a `url` for it";
        return Err(target.not_found(facts.index, help));
    };
    if object.is_local_config() {
        let message = format!("{key} is local-config, and has no `{path}`");
        return Err(Diagnostic::new(
            Code::NoAddress,
            message,
            "copy the live object's status into it, or add a rule with a `url` for it",
        ));
    }
    if facts
        .index
        .kinds
        .crd(key.kind)
        .is_some_and(|crd| crd.rules_out(&path))
    {
        let message = format!("{key} can never be addressable: its CRD rules out `{path}`");
        return Err(Diagnostic::new(
            Code::NotAddressable,
            message,
            "add a rule with a `url` for it",
        ));
    }
    let field = format!("{key} {path} (deferred)");
    let url = PartialText::hole(DeferredField {
        object: object.id,
        path,
    });
    Ok(rendered(url, "the published address", field).into())
}

fn status_path(address_name: Option<&str>) -> Query {
    let Some(name) = address_name else {
        return Query::from(&FieldPath::of(&["status", "address", "url"]));
    };
    let mut path = Query::from(&FieldPath::of(&["status", "addresses"]));
    path.0.extend([
        Step::Filter(Filter::new(&format!(
            "@.name=={}",
            serde_json::Value::from(name)
        ))),
        Step::Key("url".to_owned()),
    ]);
    path
}

/// `how` says for `explain` how the address is known.
fn checked(target: Key<'_>, address: Addressable, how: &str) -> Result<Address, Diagnostic> {
    let url = PartialText::known(&address.url);
    if let Err(why) = url::check_made(&url) {
        let message = format!(
            "the address of {target}, `{}`, is not a URL: {why}",
            clip(&address.url)
        );
        return Err(Diagnostic::new(
            Code::InvalidUrl,
            message,
            "correct the ref",
        ));
    }
    Ok(Address {
        url: rendered(url, how, target.to_string()),
        audience: address.audience.map(PartialText::known),
        ca_certs: address.ca_certs.map(PartialText::known),
    })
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
