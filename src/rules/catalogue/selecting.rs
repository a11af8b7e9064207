//! Chooses the Service that selects a set of pods.

use super::inquiry::{Field, Inquiry};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::SERVICE;
use crate::object::pods::{self, Selected};
use crate::object::selectors::{SelectorTree, Term};
use crate::object::{Lookup, Object, ObjectId, has_placeholder};
use crate::path::FieldPath;
use crate::wording::{self, clip};

/// More than a message lists. Looking no further keeps the work for each ref constant.
pub(super) const ENOUGH: usize = 32;

pub(super) struct Wanted<'w> {
    /// The labels of the pods, sorted.
    pub(super) labels: &'w [Term<'w>],
    /// False for a Service that does not count.
    pub(super) counts: &'w dyn Fn(&Object<'_>) -> bool,
}

/// The Service, and why it is the one.
pub(super) fn choose<'q>(
    inquiry: &Inquiry<'q>,
    wanted: &Wanted<'_>,
) -> Result<(Field<'q>, &'static str), Diagnostic> {
    let index = inquiry.index;
    let selectors = index
        .selectors()
        .satisfied_by(inquiry.key.namespace, wanted.labels);
    let first_of = |list: fn(&Selected) -> &[ObjectId]| {
        let ids = selectors.iter().flat_map(|selected| list(selected));
        let ids = ids.copied().filter(|&id| (wanted.counts)(index.object(id)));
        let mut ids: Vec<ObjectId> = ids.take(ENOUGH).collect();
        ids.sort_unstable();
        ids
    };
    let with_cluster_ip = first_of(|selected| &selected.with_cluster_ip);
    let headless = first_of(|selected| &selected.headless);
    let namesake = namesake(inquiry, wanted);

    // Nothing could outrank a namesake with a cluster IP, whatever other selectors turn out to be.
    if namesake.is_none_or(pods::is_headless) {
        refuse_unsettled_rivals(inquiry, wanted)?;
    }
    let best = if with_cluster_ip.is_empty() {
        &headless
    } else {
        &with_cluster_ip
    };
    let is_among_best =
        |service: &&Object<'_>| with_cluster_ip.is_empty() || !pods::is_headless(service);
    let (id, why) = match (&best[..], namesake.filter(is_among_best)) {
        ([], _) => return Err(not_found(inquiry, wanted)),
        (&[id], _) if with_cluster_ip.len() + headless.len() == 1 => {
            (id, "the only Service that selects its pods")
        }
        (&[id], _) => (
            id,
            "of the Services that select its pods, the only one with a cluster IP",
        ),
        (_, Some(service)) => (
            service.id,
            "of the Services that select its pods, the one with its name",
        ),
        (several, None) => return Err(ambiguous(inquiry, several)),
    };
    let service = inquiry.read(index.object(id));
    service.at(&["spec", "selector"]).require()?;
    Ok((service, why))
}

/// The Service with the target's name, if it selects the pods.
fn namesake<'q>(inquiry: &Inquiry<'q>, wanted: &Wanted<'_>) -> Option<&'q Object<'q>> {
    let key = SERVICE.named(inquiry.key.namespace, inquiry.key.name);
    let Lookup::One(id) = inquiry.index.find_unrenamed(key) else {
        return None;
    };
    let service = inquiry.index.object(id);
    let selector = pods::selector_of(service);
    let selects = !selector.is_empty() && selector.iter().all(|term| wanted.labels.contains(term));
    (selects && (wanted.counts)(service)).then_some(service)
}

/// Refuses to choose while another Service may come to select the pods.
fn refuse_unsettled_rivals(inquiry: &Inquiry<'_>, wanted: &Wanted<'_>) -> Result<(), Diagnostic> {
    let has_label = |key: &str| wanted.labels.iter().any(|(label, _)| *label == key);
    let unsettled = inquiry
        .unsettled
        .get_or_init(|| unsettled_selectors(inquiry));
    for ids in unsettled.satisfied_by(inquiry.key.namespace, wanted.labels) {
        for &id in ids.iter().take(ENOUGH) {
            let service = inquiry.read(inquiry.index.object(id));
            let entries = service.at(&["spec", "selector"]).entries();
            if !(wanted.counts)(service.object) || !entries.iter().all(|(key, _)| has_label(key)) {
                continue;
            }
            for (key, field) in entries {
                field.require()?;
                // One placeholder on both sides gets one value.
                if !wanted.labels.contains(&(key, field.written())) {
                    return Err(field.placeholder());
                }
            }
        }
    }
    Ok(())
}

fn unsettled_selectors(inquiry: &Inquiry<'_>) -> SelectorTree<Vec<ObjectId>> {
    let mut tree = SelectorTree::<Vec<ObjectId>>::default();
    for service in inquiry.index.of_kind(SERVICE) {
        let mut selector = pods::selector_of(service);
        let whole = selector.len();
        selector.retain(|(key, value)| {
            let field = FieldPath::of(&["spec", "selector"]).named(key);
            !has_placeholder(value) && inquiry.certainty.require_field(service.id, &field).is_ok()
        });
        if selector.len() < whole {
            let namespace = inquiry.index.namespace(service.id);
            tree.entry(namespace, &selector).push(service.id);
        }
    }
    tree
}

fn not_found(inquiry: &Inquiry<'_>, wanted: &Wanted<'_>) -> Diagnostic {
    let labels = wanted.labels.iter();
    let labels = wording::list(labels.map(|(key, value)| clip(&format!("{key}={value}"))));
    let message = format!(
        "no Service in the namespace of {} selects its pods, whose labels are {{{labels}}}",
        inquiry.key
    );
    let help =
        "add a Service whose `spec.selector` is among those labels, or a local-config copy of one";
    Diagnostic::new(Code::SiblingNotFound, message, help)
}

fn ambiguous(inquiry: &Inquiry<'_>, services: &[ObjectId]) -> Diagnostic {
    let names = services.iter().map(|&id| inquiry.index.key(id).to_string());
    let message = format!(
        "several Services select the pods of {}: {}",
        inquiry.key,
        wording::list(names)
    );
    let help = "point the ref at the Service that you mean";
    Diagnostic::new(Code::AmbiguousObject, message, help)
}
