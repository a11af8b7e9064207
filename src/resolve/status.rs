//! The address that a target publishes in its status: as it was observed, or as the applier is to read it.

use super::facts::Facts;
use super::live;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::addresses::{Addressable, Addressee};
use crate::knative::published;
use crate::path::{FieldPath, Filter, Query, Step};
use crate::record::observed::Observations;
use crate::url::DeferredField;

/// The address in observed state, in the record, or in a local-config copy of the live object.
pub(super) fn observed(
    facts: &Facts<'_>,
    target: &Addressee<'_>,
    observations: &mut Observations,
) -> Result<Option<Addressable>, Diagnostic> {
    let chosen = match target.object.filter(|object| object.is_local_config()) {
        Some(copy) => published::choose(copy.node.into(), target)?,
        None => {
            let name = target
                .address_name
                .map_or_else(|| "address".to_owned(), |name| format!("address {name}"));
            let live = live::state_with(facts, target.key, published::has_address);
            observations.recall(&target.key.to_identity(), &live, name, |object| {
                published::choose(object, target)
            })?
        }
    };
    Ok(chosen.as_ref().map(published::read))
}

/// The field of the target's status that the applier is to read.
pub(super) fn deferred(
    facts: &Facts<'_>,
    target: &Addressee<'_>,
) -> Result<DeferredField, Diagnostic> {
    let (key, path) = (target.key, path(facts, target));
    let Some(object) = target.object else {
        let help = "its address cannot be predicted, so supply the live object with `--observed`, or add the target to the package, or a rule with a `url` for it";
        return Err(Diagnostic::new(
            Code::TargetNotFound,
            facts.index.absence(key),
            help,
        ));
    };
    if object.is_local_config() {
        let message = format!("{key} is local-config, and has no `{path}`");
        let help = "copy the live object's status into it, or add a rule with a `url` for it";
        return Err(Diagnostic::new(Code::NoAddress, message, help));
    }
    let crd = facts.index.kinds.crd(key.kind);
    if crd.is_some_and(|crd| crd.rules_out(&path)) {
        let message = format!("{key} can never be addressable: its CRD rules out `{path}`");
        let help = "add a rule with a `url` for it";
        return Err(Diagnostic::new(Code::NotAddressable, message, help));
    }
    Ok(DeferredField {
        object: object.id,
        path,
    })
}

fn path(facts: &Facts<'_>, target: &Addressee<'_>) -> Query {
    let list = FieldPath::of(&["status", "addresses"]);
    if let Some(name) = target.address_name {
        let is_named = format!("@.name=={}", serde_json::Value::from(name));
        let mut path = Query::from(&list);
        path.0.extend([
            Step::Filter(Filter::new(&is_named)),
            Step::Key("url".to_owned()),
        ]);
        return path;
    }
    let single = Query::from(&FieldPath::of(&["status", "address", "url"]));
    let first = Query::from(&list.index(0).key("url"));
    let has_only_list = facts.index.kinds.crd(target.key.kind).is_some_and(|crd| {
        (crd.rules_out(&single) && !crd.rules_out(&first))
            || (crd.declares(&Query::from(&list))
                && !crd.declares(&Query::from(&FieldPath::of(&["status", "address"]))))
    });
    if has_only_list { first } else { single }
}
