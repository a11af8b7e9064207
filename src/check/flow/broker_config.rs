//! A Broker's `config` is not what its class needs, so the Broker is refused or is never ready.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::classes::{self, CLASSES, Config};
use crate::knative::kinds::{BROKER, BROKER_CLASS};
use crate::knative::versions;
use crate::object::known::CONFIG_MAP;
use crate::object::{Key, Lookup, Object, has_placeholder, may_be_one_namespace};
use crate::path::FieldPath;
use crate::wording::{self, clip};

pub(crate) fn check(context: &Context<'_>, broker: &Object<'_>, diagnostics: &mut Diagnostics) {
    if broker.kind != BROKER
        || broker.is_local_config()
        || versions::successor(broker.kind, broker.api_version).is_some()
    {
        return;
    }
    let home = context.index.namespace(broker.id);
    let Some(class) = classes::of(broker, home, context.cluster).and_then(classes::named) else {
        return;
    };
    let own = FieldPath::of(&["spec", "config"]);
    let is_overwritten = |field| context.sites.is_overwritten(broker.id, field);
    let Some(needs) = &class.config else { return };
    if is_overwritten(&own) || is_overwritten(&FieldPath::annotation(BROKER_CLASS)) {
        return;
    }
    let judge = ConfigJudge {
        context,
        class: class.name,
        needs,
        home,
    };
    let mut pointers = context.wiring.pointers(broker.id).iter();
    match pointers.find(|it| it.site.path == own) {
        Some(pointer) => {
            let target = pointer.target.as_ref().filter(|_| !pointer.is_unfilled);
            let finding = target.and_then(|it| judge.finding(it.key));
            diagnostics.extend(finding.map(|it| it.anchored(pointer.anchor())));
        }
        None => {
            let default = classes::default_config(class.name, home, context.cluster);
            if let Some(mut finding) = default.and_then(|it| judge.finding(it)) {
                finding.message +=
                    "; this Broker has no `config`, and gets that one from config-br-defaults";
                diagnostics.push(finding.anchored(broker.name_anchor()));
            }
        }
    }
}

struct ConfigJudge<'j> {
    context: &'j Context<'j>,
    class: &'static str,
    needs: &'static Config,
    home: Option<&'j str>,
}

impl ConfigJudge<'_> {
    fn finding(&self, config: Key<'_>) -> Option<Diagnostic> {
        let class = self.class;
        if !self
            .needs
            .kinds
            .iter()
            .any(|it| it.eq_ignore_ascii_case(config.kind.kind))
        {
            let (code, effect) = if self.needs.refuses_other_kinds {
                (Code::InvalidDestination, "is refused")
            } else {
                (Code::UnsuitableConfig, "is never ready")
            };
            let message = format!(
                "a Broker of class {class} {effect} with a {} as its `config`",
                clip(config.kind.kind)
            );
            let help = format!("name a {}", self.needs.kinds.join(" or a "));
            return Some(Diagnostic::new(code, message, help));
        }
        if self.needs.refuses_other_namespaces && !may_be_one_namespace(config.namespace, self.home)
        {
            let message = format!(
                "a Broker of class {class} is refused with a `config` in another namespace, as {config} is"
            );
            let help = "name a ConfigMap in the Broker's own namespace";
            return Some(Diagnostic::new(Code::InvalidDestination, message, help));
        }
        if config.kind != CONFIG_MAP {
            return None;
        }
        let is_knatives = self.context.is_knatives_namespace(config.namespace);
        let comes_with = |it: &&Config| is_knatives && it.shipped == Some(config.name);
        let shipped = CLASSES
            .iter()
            .filter_map(|it| it.config.as_ref())
            .find(comes_with);
        let object = match self.context.index.find_unrenamed(config) {
            Lookup::One(id) => Some(self.context.index.object(id)),
            _ => None,
        };
        // A stand-in need not have the real one's data.
        let object = object.filter(|it| !it.is_local_config());
        if shipped.is_none() && object.is_none() {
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
        let missing = self.needs.keys.iter().filter(|it| !is_there(it));
        let missing = wording::list(missing.map(|spellings| format!("`{}`", spellings[0])));
        if missing.is_empty() {
            return None;
        }
        let message = format!(
            "{config} lacks {missing}, so a Broker of class {class} is never ready with it"
        );
        let help = match (shipped, self.needs.shipped) {
            (Some(_), Some(own)) => format!(
                "that one is for another class; name `{own}` in `config`, or a ConfigMap of your own"
            ),
            _ => "add what it lacks, or name another in `config`; or correct the Broker's class"
                .to_owned(),
        };
        let warning = Diagnostic::new(Code::UnsuitableConfig, message, help);
        Some(match object {
            Some(object) => warning.also_at(object.name_anchor()),
            None => warning,
        })
    }
}
