//! Checks on a ref that is left to Knative. A false alarm costs more than a missed hint.

use super::decide::Case;
use super::rules::Rule;
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::webhook::has_placeholder;
use crate::knative::{PING_SOURCE, addresses, positions};
use crate::object::{Key, Lookup, Object, SERVICE, is_built_in};
use crate::path::{FieldPath, Query};
use crate::wording;

const WRITE_A_RULE: &str = "add a rule with a `url` for it, or point the ref at a Service";

impl Case<'_> {
    pub(super) fn check_kept(
        &mut self,
        target: &Target<'_>,
        rule: Option<&Rule<'_>>,
    ) -> Result<(), Diagnostic> {
        let own_namespace = self.resolver.index.namespace(self.holder.id);
        let crosses = !may_share_namespace(
            target.key,
            Key {
                namespace: own_namespace,
                ..target.key
            },
        );
        if crosses && positions::of(self.holder.kind).traits.same_namespace {
            let message = format!(
                "Knative refuses a {}'s ref into another namespace, as this one to {}",
                self.holder.kind.kind, target.key
            );
            return Err(Diagnostic::new(
                Code::InvalidDestination,
                message,
                "move the target, or resolve the ref with `action: address`",
            ));
        }
        if self.destination.uri.is_some() {
            self.check_own_ca_certs()?;
        }
        let mut knatives_rules = self.resolver.mapping.left_to_knative.iter();
        // Only that one controller reads Knative's mapping.
        if self.holder.kind == PING_SOURCE
            && knatives_rules.any(|rule| {
                rule.matcher
                    .matches_kind(target.key.kind, target.reference.api_version)
            })
        {
            return Ok(());
        }
        let unknown = self.check_addressable(target.key)?;
        self.warnings.extend(unknown.filter(|_| rule.is_none()));
        if target.lookup == Lookup::Absent && rule.is_some_and(|rule| rule.external) {
            return Ok(());
        }
        let index = self.resolver.index;
        let alike = if target.lookup == Lookup::Absent {
            index.alike(target.key)
        } else {
            target.lookup.ids().to_vec()
        };
        // Where one of the two has no namespace, they may well end up in the same one.
        let may_be_it = |id: &usize| {
            let other = index.key(*id);
            other.kind == target.key.kind
                && other.name == target.key.name
                && may_share_namespace(other, target.key)
        };
        let found: Vec<&Object<'_>> = alike
            .iter()
            .filter(|id| may_be_it(id))
            .map(|&id| &index.objects[id])
            .collect();
        if found.is_empty() {
            self.warnings.extend(alike.iter().find_map(|&id| {
                near_miss(target.key, index.key(id), index.objects[id].api_version)
            }));
        } else if target.key.kind == SERVICE {
            let port = if self.destination.has_ca_certs() {
                "443"
            } else {
                "80"
            };
            let warnings: Option<Vec<Diagnostic>> = found
                .iter()
                .map(|service| wrong_port(service, target.key, port))
                .collect();
            self.warnings.extend(warnings.into_iter().flatten().take(1));
        }
        Ok(())
    }

    /// An error if the kind never has an address, a warning if that is not known.
    fn check_addressable(&self, key: Key<'_>) -> Result<Option<Diagnostic>, Diagnostic> {
        if addresses::is_addressable(key.kind) {
            return Ok(None);
        }
        let known =
            addresses::known_kinds().find(|known| known.kind.eq_ignore_ascii_case(key.kind.kind));
        let meant = known.map(|known| {
            format!("if you mean a {known}, correct the ref's `apiVersion` and `kind`")
        });
        let crd = self.resolver.index.kinds.crd(key.kind);
        let paths =
            ["address", "addresses"].map(|key| Query::from(&FieldPath::of(&["status", key])));
        let why_never = match crd {
            _ if is_built_in(key.kind) => "of Kubernetes' own kinds only a Service has one",
            Some(crd) if paths.iter().all(|path| crd.rules_out(path)) => {
                "its CRD rules out `status.address`"
            }
            Some(crd)
                if paths.iter().any(|path| crd.declares(path))
                    || crd.object.label("duck.knative.dev/addressable").is_some() =>
            {
                return Ok(None);
            }
            _ => {
                let message = format!(
                    "{key} is left to Knative, but {} is not known to publish an address",
                    key.kind
                );
                let help = meant.unwrap_or_else(|| {
                    "add a rule for it: a `url`, or `action: keep` if it does publish one"
                        .to_owned()
                });
                return Ok(Some(Diagnostic::new(
                    Code::UnknownAddressable,
                    message,
                    help,
                )));
            }
        };
        let message = format!(
            "{key} can never be addressable, so Knative finds no address for it: {why_never}"
        );
        Err(Diagnostic::new(
            Code::NotAddressable,
            message,
            meant.unwrap_or_else(|| WRITE_A_RULE.to_owned()),
        ))
    }
}

fn may_share_namespace(a: Key<'_>, b: Key<'_>) -> bool {
    a.namespace
        .zip(b.namespace)
        .is_none_or(|(a, b)| a == b || has_placeholder(a) || has_placeholder(b))
}

fn near_miss(wanted: Key<'_>, other: Key<'_>, api_version: &str) -> Option<Diagnostic> {
    let same = (
        other.kind == wanted.kind,
        may_share_namespace(other, wanted),
        other.name == wanted.name,
    );
    let help = match same {
        (true, true, false) if is_typo(wanted.name, other.name) => {
            format!("if you mean that one, write `name: {}`", other.name)
        }
        (true, false, true) => format!(
            "if you mean that one, write `namespace: {}`",
            other.namespace?
        ),
        (false, true, true) => {
            format!(
                "if you mean that one, write `apiVersion: {api_version}` and `kind: {}`",
                other.kind.kind
            )
        }
        _ => return None,
    };
    Some(Diagnostic::new(
        Code::NearMiss,
        format!(
            "{wanted} ({}) is not in the input, but {other} ({}) is",
            wanted.kind, other.kind
        ),
        help,
    ))
}

/// Names such as `sink-1` and `sink-2`, or `broker-a` and `broker-b`, differ on purpose.
fn is_typo(a: &str, b: &str) -> bool {
    let stem = |name: &str| -> String {
        let words = name.split(['-', '.']).filter(|word| word.len() > 1);
        words
            .flat_map(str::chars)
            .filter(|c| !c.is_ascii_digit())
            .collect()
    };
    let shorter = a.len().min(b.len());
    let without_marks = |name: &str| name.replace(['-', '.', '_'], "");
    match wording::distance(a, b) {
        0 => true,
        _ if without_marks(a) == without_marks(b) => !a.ends_with(|c: char| c.is_ascii_digit()),
        _ if stem(a) == stem(b) => false,
        1 => shorter >= 4,
        2 => shorter >= 12,
        _ => false,
    }
}

fn wrong_port(service: &Object<'_>, key: Key<'_>, port: &str) -> Option<Diagnostic> {
    let ports = addresses::service_ports(service);
    let is_alias = service
        .node
        .get("spec")
        .and_then(|spec| spec.get_str("type"))
        == Some("ExternalName");
    if is_alias
        || ports.is_empty()
        || ports
            .iter()
            .any(|(_, number)| *number == port || has_placeholder(number))
    {
        return None;
    }
    let message = format!(
        "Knative will send to port {port} of {key}, which has only {}",
        addresses::list_ports(&ports)
    );
    Some(Diagnostic::new(
        Code::ServicePort,
        message,
        format!("add port {port} to the Service, or resolve the ref with `action: address`"),
    ))
}
