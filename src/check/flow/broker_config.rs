//! A Broker's `config` is not what its class needs, so the Broker is refused or is never ready.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::classes::{self, CLASSES, Class};
use crate::knative::kinds::{BROKER, BROKER_CLASS};
use crate::knative::versions;
use crate::object::known::CONFIG_MAP;
use crate::object::{Key, Lookup, Object, has_placeholder, may_be_one_namespace};
use crate::path::FieldPath;
use crate::wording::{self, clip};

pub(super) fn check(context: &Context<'_>, broker: &Object<'_>) -> Option<Diagnostic> {
    if broker.kind != BROKER || broker.is_local_config() || versions::is_retired(broker) {
        return None;
    }
    let home = context.index.namespace(broker.id);
    let class = classes::named(classes::of(broker, home, context.cluster)?)?;
    let own = FieldPath::of(&["spec", "config"]);
    let is_overwritten = |field| context.sites.is_overwritten(broker.id, field);
    if is_overwritten(&own) || is_overwritten(&FieldPath::annotation(BROKER_CLASS)) {
        return None;
    }
    let judge = |config| refusal(class, config, home).or_else(|| lack(context, class, config));
    let mut pointers = context.wiring.pointers(broker.id).iter();
    if let Some(pointer) = pointers.find(|it| it.site.path == own) {
        let target = pointer.target.as_ref().filter(|_| !pointer.is_unfilled)?;
        return Some(judge(target.key)?.anchored(pointer.anchor()));
    }
    let mut finding = judge(classes::default_config(class.name, home, context.cluster)?)?;
    finding.message += "; this Broker has no `config`, and gets that one from config-br-defaults";
    Some(finding.anchored(broker.name_anchor()))
}

/// The `config` is of the wrong kind, or in the wrong place for a Broker that is in `home`.
fn refusal(class: &Class, config: Key<'_>, home: Option<&str>) -> Option<Diagnostic> {
    let (needs, class, kind) = (class.config.as_ref()?, class.name, config.kind.kind);
    if !needs.kinds.iter().any(|it| it.eq_ignore_ascii_case(kind)) {
        let (code, effect) = match needs.refuses_other_kinds {
            true => (Code::InvalidDestination, "is refused"),
            false => (Code::UnsuitableConfig, "is never ready"),
        };
        let message = format!(
            "a Broker of class {class} {effect} with a {} as its `config`",
            clip(kind)
        );
        let help = format!("name a {}", needs.kinds.join(" or a "));
        return Some(Diagnostic::new(code, message, help));
    }
    (needs.refuses_other_namespaces && !may_be_one_namespace(config.namespace, home)).then(|| {
        let message = format!(
            "a Broker of class {class} is refused with a `config` in another namespace, as {config} is"
        );
        let help = "name a ConfigMap in the Broker's own namespace";
        Diagnostic::new(Code::InvalidDestination, message, help)
    })
}

/// The `config` is a ConfigMap without all the keys that the class reads.
fn lack(context: &Context<'_>, class: &Class, config: Key<'_>) -> Option<Diagnostic> {
    let (needs, class) = (class.config.as_ref()?, class.name);
    let is_knatives = context.is_knatives_namespace(config.namespace);
    let mut all = CLASSES.iter().filter_map(|it| it.config.as_ref());
    let shipped = all.find(|it| is_knatives && it.shipped == Some(config.name));
    let object = match context.index.find_unrenamed(config) {
        // A stand-in need not have the real one's data.
        Lookup::One(id) => Some(context.index.object(id)).filter(|it| !it.is_local_config()),
        _ => None,
    };
    if config.kind != CONFIG_MAP || (shipped.is_none() && object.is_none()) {
        return None;
    }
    let data = object.and_then(|it| it.node.get("data"));
    let written = data.map(|it| it.entries()).unwrap_or_default();
    let is_there = |spellings: &[&str]| {
        shipped.is_some_and(|it| it.keys.contains(&spellings))
            || data.and_then(|it| it.as_str()).is_some()
            || written
                .iter()
                .any(|(key, _)| spellings.contains(key) || has_placeholder(key))
    };
    let missing = needs.keys.iter().filter(|it| !is_there(it));
    let missing = wording::list(missing.map(|spellings| format!("`{}`", spellings[0])));
    if missing.is_empty() {
        return None;
    }
    let message =
        format!("{config} lacks {missing}, so a Broker of class {class} is never ready with it");
    let help = match shipped.and(needs.shipped) {
        Some(own) => format!(
            "that one is for another class; name `{own}` in `config`, or a ConfigMap of your own"
        ),
        None => "add what it lacks, or name another in `config`; or correct the Broker's class"
            .to_owned(),
    };
    let warning = Diagnostic::new(Code::UnsuitableConfig, message, help);
    Some(warning.also_at(object.map(Object::name_anchor).unwrap_or_default()))
}
