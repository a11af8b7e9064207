//! What a package puts on the cluster, so that it can answer the links of the others in a run.

use std::ops::Range;

use super::ports;
use super::unseen;
use super::unwritten::Unwritten;
use crate::diagnostic::{Absence, Condition, Diagnostic};
use crate::knative::implied;
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Identity, Index, Key, Object, group_of};

/// As the name of a target, it stands for any object of the kind. No real object has it.
pub(super) const ANY_NAME: &str = "*";
/// With [`ANY_NAME`], it stands for whatever a part that was left out puts in a namespace.
pub(super) const ANY_KIND: GroupKind<'static> = GroupKind::new("", "*");

/// The objects of one package or overlay, with those that their controllers make.
#[derive(Default)]
pub(crate) struct Inventory {
    /// All their names end to end. Most runs never read them, so they must be cheap to keep.
    text: String,
    /// For each object, where its group, kind, namespace and name are in `text`.
    parts: Vec<[Range<usize>; 4]>,
    pub(super) overlay: OverlayFacts,
}

/// What more is known of an overlay. For any other package it is empty.
#[derive(Default)]
pub(super) struct OverlayFacts {
    /// The numbers of the files that it reaches, in order.
    pub(super) manifests: Vec<usize>,
    /// It was built with all of its parts.
    pub(super) is_whole: bool,
    /// Its sources, Triggers and Subscriptions.
    pub(super) senders: Vec<Identity>,
    pub(super) closed_ports: Vec<ClosedPort>,
    /// These two are those of [`Unwritten`].
    pub(super) sugared_brokers: Vec<Identity>,
    pub(super) stems: Vec<Identity>,
}

/// A port that Knative may send to, and that a Service lacks.
pub(super) struct ClosedPort {
    pub(super) service: Identity,
    pub(super) port: u16,
    /// The Service's ports, in words.
    pub(super) has: String,
}

impl OverlayFacts {
    fn of(index: &Index<'_>) -> Self {
        let mut facts = Self::default();
        for object in index.objects.iter().filter(|it| is_sender(it)) {
            facts.senders.push(index.key(object.id).to_identity());
        }
        for service in index.of_kind(SERVICE) {
            for port in [80, 443] {
                let lack = ports::lack(index, &[service.id], port);
                facts.closed_ports.extend(lack.map(|lack| ClosedPort {
                    service: index.key(service.id).to_identity(),
                    port,
                    has: lack.has,
                }));
            }
        }
        let Unwritten { brokers, stems, .. } = Unwritten::new(index);
        facts.sugared_brokers = brokers.into_iter().map(Key::to_identity).collect();
        facts.stems = stems.into_iter().map(Key::to_identity).collect();
        facts
    }
}

fn is_sender(object: &Object<'_>) -> bool {
    let has = |key: &&str| object.node.get_in(&["spec", key]).is_some();
    ["sink", "subscriber"].iter().any(has) && !object.is_local_config()
}

impl Inventory {
    /// A subpackage that has had a run of its own has an inventory of its own.
    pub(crate) fn of(index: &Index<'_>) -> Self {
        let mut inventory = Self::default();
        if index.objects.first().is_some_and(Object::is_built) {
            inventory.overlay = OverlayFacts::of(index);
        }
        let is_own = |it: &&Object<'_>| !it.is_owned_below() && !it.is_dropped_by_build();
        for object in index.objects.iter().filter(is_own) {
            let key = index.key(object.id);
            inventory.add(key);
            if key.kind == KNATIVE_SERVICE {
                inventory.add(SERVICE.named(key.namespace, key.name));
            }
            if let Some(release) = unseen::release(object, key) {
                inventory.add(release);
            }
            for implied in implied::objects(object, index.namespace(object.id)) {
                inventory.add(implied.key());
            }
        }
        inventory
    }

    /// The objects that a template, which does not parse, seems to make. Their namespaces are unknown.
    pub(crate) fn of_template(text: &str) -> Self {
        let keys = text.split("\n---").filter_map(|document| {
            let value = |key: &str| {
                let rest = document.lines().find_map(|line| line.strip_prefix(key))?;
                Some(rest.split_whitespace().next()?.trim_matches(['"', '\'']))
            };
            let kind = GroupKind::new(group_of(value("apiVersion:")?), value("kind:")?);
            Some(kind.named(None, value("  name:")?))
        });
        let mut inventory = Self::default();
        for key in keys {
            inventory.add(key);
        }
        inventory
    }

    /// Says that it is of an overlay that reaches these files, whose numbers are in order.
    pub(crate) fn set_overlay(&mut self, manifests: &[usize], is_whole: bool) {
        self.overlay.manifests = manifests.to_vec();
        self.overlay.is_whole = is_whole;
    }

    /// Says that a part which was left out of the overlay may put anything in the namespace.
    pub(crate) fn add_unseen_part(&mut self, namespace: &str) {
        self.add(ANY_KIND.named(Some(namespace), ANY_NAME));
    }

    pub(super) fn add(&mut self, key: Key<'_>) {
        let namespace = key.namespace.unwrap_or_default();
        let parts = [key.kind.group, key.kind.kind, namespace, key.name].map(|part| {
            let start = self.text.len();
            self.text.push_str(part);
            start..self.text.len()
        });
        self.parts.push(parts);
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        self.parts.iter().cloned().map(|parts| {
            let [group, kind, namespace, name] = parts.map(|part| &self.text[part]);
            GroupKind::new(group, kind).named(Some(namespace).filter(|it| !it.is_empty()), name)
        })
    }
}

/// Says that `diagnostic` holds only if no other package of the run has `target`.
pub(super) fn unless_supplied(
    diagnostic: Diagnostic,
    holder: Key<'_>,
    target: Key<'_>,
) -> Diagnostic {
    diagnostic.resting_on(absence(holder, target))
}

/// Says that `diagnostic` holds only if the rest of the run meets `condition`. Only the host of an
/// overlay settles one that needs more than an absence, so its holder must be a built one.
pub(super) fn only_if(
    condition: Condition,
    diagnostic: Diagnostic,
    holder: Key<'_>,
    target: Key<'_>,
) -> Diagnostic {
    diagnostic.resting_on(Absence {
        condition,
        ..absence(holder, target)
    })
}

pub(crate) fn absence(holder: Key<'_>, target: Key<'_>) -> Absence {
    Absence {
        holder: holder.to_identity().into(),
        target: target.to_identity().into(),
        condition: Condition::Unsupplied,
        overlay: None,
    }
}
