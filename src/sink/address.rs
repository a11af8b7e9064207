//! `action: address`: the URL that Knative itself would send to.

use super::decide::Case;
use super::resolve::Made;
use super::rules::Rule;
use super::subjects::name_not_final;
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::addresses::{self, Address};
use crate::knative::names::MAX_LABEL;
use crate::mapping::OnDeferred;
use crate::object::{SERVICE, is_built_in};
use crate::path::{FieldPath, Query, Step};
use crate::record::observed::{Live, Observations};
use crate::template::{Provenance, Rendered};
use crate::url::{self, DeferredField, PartialText, Url};
use crate::wording::clip;

impl Case<'_> {
    pub(super) fn address(
        &mut self,
        rule: &Rule<'_>,
        target: &Target<'_>,
        rule_gives_ca_certs: bool,
        memory: &mut Observations,
    ) -> Result<Made, Diagnostic> {
        let object = target
            .lookup
            .any()
            .map(|id| &self.resolver.index.objects[id]);
        if object.is_some_and(|object| object.awaits_hash_suffix()) {
            return Err(name_not_final(target.key));
        }
        if let Some(object) = object {
            self.resolver.require_known(
                object.id,
                &addresses::inputs(object),
                "make an address",
            )?;
        }
        let known = addresses::Target {
            key: target.key,
            object,
            address_name: target.reference.address,
        };
        let https = rule_gives_ca_certs || self.destination.has_ca_certs();
        let Some((address, how)) = self.known_address(&known, https, memory)? else {
            let path = status_path(target.reference.address);
            let field = DeferredField {
                object: self.unpredictable(target, &path)?,
                path,
            };
            let origin = format!("{} {} (deferred)", target.key, field.path);
            return Ok(Made {
                url: rendered(PartialText::hole(field), "the published address", origin),
                ..Made::default()
            });
        };
        if object.is_none() && !rule.external {
            self.warn_absent(target, "correct the ref, or match it with a rule that has `external: true` if the target lives outside the package");
        }
        let invalid = |why| {
            Diagnostic::new(
                Code::InvalidUrl,
                format!(
                    "the address of {}, `{}`, is not a URL: {why}",
                    target.key,
                    clip(&address.url)
                ),
                "correct the ref",
            )
        };
        let text = PartialText::known(&address.url);
        url::check_made(&text).map_err(invalid)?;
        if let Some(label) = Url::split(&address.url)
            .host_and_port()
            .0
            .split('.')
            .find(|label| label.len() > MAX_LABEL)
        {
            let message = format!(
                "Knative's address for {} holds `{label}`, which is too long for DNS, so it names no Service",
                target.key
            );
            self.warnings.push(Diagnostic::new(
                Code::LongHostName,
                message,
                "give the target a shorter name",
            ));
        }
        Ok(Made {
            url: rendered(text, how, target.key.to_string()),
            audience: address.audience.map(PartialText::known),
            ca_certs: address.ca_certs.map(PartialText::known),
        })
    }

    /// The address, and how it is known.
    fn known_address(
        &mut self,
        target: &addresses::Target<'_>,
        https: bool,
        memory: &mut Observations,
    ) -> Result<Option<(Address, &'static str)>, Diagnostic> {
        let (resolver, key) = (self.resolver, target.key);
        if !key
            .name
            .bytes()
            .chain(key.namespace.unwrap_or_default().bytes())
            .all(|b| b.is_ascii_alphanumeric() || b"-._".contains(&b))
        {
            return Err(Diagnostic::new(
                Code::UnsafeValue,
                format!("{key} has a name that cannot stand in an address"),
                "correct the ref",
            ));
        }
        if key.kind == SERVICE {
            return Ok(Some((
                Address {
                    url: addresses::of_service(target, https, resolver.cluster)?,
                    ..Address::default()
                },
                "the Service's DNS name",
            )));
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
        let live = match target.object.filter(|object| object.is_local_config()) {
            Some(_) => Live::NotAsked,
            None => resolver.live(key),
        };
        let published = match target.object.filter(|object| object.is_local_config()) {
            Some(object) => addresses::published(&object.node.to_json(), target)?,
            None => {
                let path = target
                    .address_name
                    .map_or_else(|| "address".to_owned(), |name| format!("address {name}"));
                memory.recall(&key.to_identity(), &live, path, |live| {
                    addresses::published(live, target)
                })?
            }
        };
        if let Some(mut address) = published.as_ref().map(Address::from_published) {
            let predicted = || {
                addresses::predict(target, resolver.cluster, &mut Vec::new())
                    .ok()??
                    .audience
            };
            address.audience = address.audience.or_else(predicted);
            return Ok(Some((address, "the observed address")));
        }
        let predicted = addresses::predict(target, resolver.cluster, &mut self.warnings)?;
        if predicted.is_none()
            && matches!(live, Live::Ready(_))
            && resolver.mapping.spec.on_deferred != Some(OnDeferred::Keep)
        {
            let message = format!("the observed {key} has no address in its status");
            return Err(Diagnostic::new(
                Code::NoAddress,
                message,
                "observe it again once it has one, or add a rule with a `url` for it",
            ));
        }
        Ok(predicted.map(|address| (address, "Knative's address format")))
    }

    /// The object whose status the applier is to read.
    fn unpredictable(&self, target: &Target<'_>, path: &Query) -> Result<usize, Diagnostic> {
        let index = self.resolver.index;
        let help = "its address cannot be predicted, so add the target to the package, or a rule with a `url` for it";
        let id = target
            .lookup
            .any()
            .ok_or_else(|| self.not_found(target, help))?;
        if index.objects[id].is_local_config() {
            let message = format!("{} is local-config, and has no `{path}`", target.key);
            return Err(Diagnostic::new(
                Code::NoAddress,
                message,
                "copy the live object's status into it, or add a rule with a `url` for it",
            ));
        }
        if index
            .kinds
            .crd(target.key.kind)
            .is_some_and(|crd| crd.rules_out(path))
        {
            let message = format!(
                "{} can never be addressable: its CRD rules out `{path}`",
                target.key
            );
            return Err(Diagnostic::new(
                Code::NotAddressable,
                message,
                "add a rule with a `url` for it",
            ));
        }
        Ok(id)
    }
}

fn status_path(address_name: Option<&str>) -> Query {
    let Some(name) = address_name else {
        return Query::from(&FieldPath::of(&["status", "address", "url"]));
    };
    let mut path = Query::from(&FieldPath::of(&["status", "addresses"]));
    path.0.extend([
        Step::Filter(format!("@.name=={}", serde_json::Value::from(name))),
        Step::Key("url".to_owned()),
    ]);
    path
}

fn rendered(text: PartialText, how: &str, field: String) -> Rendered {
    let provenance = Provenance {
        expression: how.to_owned(),
        fields: vec![field],
    };
    Rendered {
        parts: text
            .pieces()
            .iter()
            .map(|piece| (piece.clone(), Some(provenance.clone())))
            .collect(),
        text,
    }
}
