//! Workloads, which are reached through a Service.

use super::inquiry::{Field, Inquiry};
use super::selecting::{self, ENOUGH, Wanted};
use super::service;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::{ROLLOUT, SERVICE};
use crate::object::selectors::terms_of;
use crate::object::{GroupKind, Key, Object, group_of, has_placeholder, pods};
use crate::template::{Blocked, Rendered};
use crate::wording::{self, clip};

pub(super) fn address(inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
    let workload = inquiry.target()?;
    if workload.key.kind == ROLLOUT {
        return rollout(inquiry, &workload);
    }
    by_selector(inquiry, &workload, &[])
}

fn rollout<'q>(inquiry: &mut Inquiry<'q>, rollout: &Field<'q>) -> Result<Rendered, Blocked> {
    let strategy = rollout.at(&["spec", "strategy"]);
    // The controller narrows the selector of a Service that is named here, so it is never shared.
    for keys in [["blueGreen", "activeService"], ["canary", "stableService"]] {
        let naming = strategy.at(&keys);
        if let Some(name) = naming.text()? {
            let service = inquiry.named(SERVICE.named(rollout.key.namespace, name), &naming)?;
            let why = format!("the Rollout's `{}`", keys[1]);
            return Ok(service::url(inquiry, &service, &why)?.spell());
        }
    }
    // These select the new pods, or take turns at selecting the old ones.
    let mut passing = Vec::new();
    for keys in [
        &["canaryService"][..],
        &["pingPong", "pingService"],
        &["pingPong", "pongService"],
    ] {
        passing.extend(strategy.get("canary").at(keys).text()?);
    }
    let reference = rollout.at(&["spec", "workloadRef"]);
    let Some(name) = reference.get("name").text()? else {
        return by_selector(inquiry, rollout, &passing);
    };
    let kind = GroupKind::new(
        reference.get("apiVersion").text()?.map_or("apps", group_of),
        reference.get("kind").text()?.unwrap_or("Deployment"),
    );
    let owner = inquiry.named(kind.named(rollout.key.namespace, name), &reference)?;
    by_selector(inquiry, &owner, &passing)
}

/// `owner` has the pod's template. The Services named in `left_out` do not count.
fn by_selector(
    inquiry: &mut Inquiry<'_>,
    owner: &Field<'_>,
    left_out: &[&str],
) -> Result<Rendered, Blocked> {
    // A Rollout may also refer to a PodTemplate, which runs nothing itself.
    let pod = owner.at(pods::pod_path(owner.key.kind).unwrap_or(&["template"]));
    let labels = pod.at(&["metadata", "labels"]);
    let terms = terms_of(labels.node);
    require_selecting_labels(inquiry, &labels)?;
    let wanted = Wanted {
        labels: &terms,
        counts: &|service| !left_out.iter().any(|name| service.answers_to_name(name)),
    };
    let (service, why) = selecting::choose(inquiry, &wanted).map_err(|mut error| {
        if !left_out.is_empty() {
            let names = wording::list(left_out.iter().map(|name| clip(name)));
            error.help += &format!("; a canary, ping or pong Service does not count: {names}");
        }
        error
    })?;
    let url = service::url(inquiry, &service, why)?;
    doubt_if_shared(inquiry, &service, owner.key);
    Ok(url.spell())
}

/// Refuses a label that is not final, if its value may decide which Service selects the pods.
fn require_selecting_labels(inquiry: &Inquiry<'_>, labels: &Field<'_>) -> Result<(), Diagnostic> {
    let selectors = inquiry.index.selectors();
    let namespace = inquiry.key.namespace;
    for (key, label) in labels.entries() {
        if !selectors.tests_key(namespace, key) {
            continue;
        }
        label.require()?;
        let value = label.written();
        // One placeholder on both sides gets one value.
        if has_placeholder(value) && !selectors.tests_term(namespace, (key, value)) {
            return Err(label.placeholder());
        }
    }
    Ok(())
}

fn doubt_if_shared(inquiry: &mut Inquiry<'_>, service: &Field<'_>, owner: Key<'_>) {
    let index = inquiry.index;
    let Some(selected) = index.selected_by(service.object) else {
        return;
    };
    // What a controller has made, such as a Deployment's ReplicaSet, is part of another workload.
    let is_made = |workload: &Object<'_>| {
        let mut owners = workload.node.items_in(&["metadata", "ownerReferences"]);
        owners.next().is_some()
    };
    let workloads = selected
        .workloads
        .iter()
        .chain(&selected.bystanders)
        .take(ENOUGH);
    let others: Vec<String> = workloads
        .filter(|&&id| ![owner, inquiry.key].contains(&index.key(id)) && !is_made(index.object(id)))
        .map(|&id| index.key(id).to_string())
        .collect();
    if others.is_empty() {
        return;
    }
    let message = format!(
        "{} also selects the pods of {}, so some events for {} would go there",
        service.key,
        wording::list(others),
        inquiry.key
    );
    let help = "narrow its selector, or point the ref at the Service if all of them are meant";
    inquiry.doubts.report(Code::SharedService, message, help);
}
