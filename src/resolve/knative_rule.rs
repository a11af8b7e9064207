//! The URL that a rule in Knative's own format gives.

use serde_json::Value as Json;

use super::facts::Facts;
use super::target::Target;
use super::{certainty, live};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Object;
use crate::path::{FieldPath, Query};
use crate::record::observed::Observations;
use crate::rules::Located;
use crate::template::{Blocked, GoTemplate, GoVariables, Rendered, Spot, Uid};
use crate::url::DeferredField;
use crate::yaml::Node;

pub(super) fn url(
    facts: &Facts<'_>,
    rule: &Located<'_, GoTemplate>,
    target: &Target<'_>,
    observations: &mut Observations,
) -> Result<Rendered, Blocked> {
    let object = target.object(facts.index);
    if object.is_some_and(Object::awaits_hash_suffix) {
        return Err(certainty::name_not_final(target.key).into());
    }
    let variables = GoVariables {
        name: target.key.name,
        namespace: target.key.namespace.or(target.ref_namespace),
        system_namespace: facts.cluster.system_namespace()?,
        uid: if rule.template.reads_uid {
            uid(facts, target, observations)?
        } else {
            Uid::Unread
        },
    };
    let rendered = rule
        .template
        .render(variables)
        .and_then(|output| Ok(output.into_url()?));
    rendered.map_err(|blocked| blocked.map(|error| rule.blame(error, Spot::default())))
}

fn uid(
    facts: &Facts<'_>,
    target: &Target<'_>,
    observations: &mut Observations,
) -> Result<Uid, Diagnostic> {
    let Some(object) = target.object(facts.index) else {
        let help = "the rule reads `.UID`, so add the target to the package, or correct the ref";
        return Err(target.not_found(facts.index, help));
    };
    let field = FieldPath::of(&["metadata", "uid"]);
    if object.is_local_config() {
        let Some(uid) = object.node.at(&field).and_then(Node::as_str) else {
            let message = format!("{} is local-config, and has no `metadata.uid`", target.key);
            return Err(Diagnostic::new(
                Code::MissingField,
                message,
                "copy the live object's `metadata.uid` into it",
            ));
        };
        return Ok(Uid::Known(uid.to_owned()));
    }
    let path = Query::from(&field);
    let live = live::state(facts, target.key);
    match observations.recall_field(&target.key.to_identity(), &live, &path)? {
        Some(Json::String(uid)) => Ok(Uid::Known(uid)),
        _ => Ok(Uid::Deferred(DeferredField {
            object: object.id,
            path,
        })),
    }
}
