//! A key that its kind does not have, with a link in it. No event takes that link.

use crate::check::context::Context;
use crate::check::link::missing;
use crate::diagnostic::{self, Code, Diagnostic, Diagnostics, Safety};
use crate::knative::kinds::FLOWS;
use crate::knative::{links, positions, versions};
use crate::object::Object;
use crate::path::{FieldPath, Query, Step};
use crate::wording::{self, clip};
use crate::yaml::Node;

/// Keys of Knative's kinds that lead to no Destination of ours, and may hold something like one.
#[rustfmt::skip]
const FREE_FORM: &[&str] = &[
    "metadata", "status", "template", "subscribers", "channelTemplate", "filter", "filters", "ceOverrides", "ref",
];

/// No misplaced link lies deeper than this.
const DEPTH: usize = 6;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let is_listed = positions::is_listed(object.kind);
    if !(is_listed || links::of(object.kind).next().is_some())
        || object.is_local_config()
        || versions::is_retired(object)
        // `missing-destination` reports the same slip.
        || !missing::fields(context, object).is_empty()
    {
        return;
    }
    let known = positions::of(object.kind).queries.iter();
    let known = known.chain(context.mapping.destinations(object.kind));
    let spec = [Step::Key("spec".to_owned())];
    // Of the other holders we know too little to look inside their `spec`.
    let ways: Vec<&[Step]> = match is_listed && object.kind.group.ends_with(".knative.dev") {
        true => known.map(|query| &query.0[..]).collect(),
        false => vec![&spec],
    };
    let mut search = Search {
        context,
        object,
        diagnostics,
    };
    search.visit(object.node, &FieldPath::default(), &ways);
}

struct Search<'s, 'a> {
    context: &'s Context<'a>,
    object: &'s Object<'s>,
    diagnostics: &'s mut Diagnostics,
}

impl Search<'_, '_> {
    /// `ways` lead from `node` to Destinations.
    fn visit(&mut self, node: Node<'_>, path: &FieldPath, ways: &[&[Step]]) {
        let onward = |takes: &dyn Fn(&Step) -> bool| -> Vec<&[Step]> {
            let split = ways.iter().filter_map(|way| way.split_first());
            split.filter(|it| takes(it.0)).map(|it| it.1).collect()
        };
        let of_items = onward(&|step| !matches!(step, Step::Key(_)));
        if !of_items.is_empty() {
            for (at, item) in node.items().enumerate() {
                self.visit(item, &path.index(at), &of_items);
            }
            return;
        }
        for (key, value) in node.entries() {
            let rest = onward(&|step| matches!(step, Step::Key(known) if known == key));
            if rest.is_empty() {
                self.judge(key, value, path, ways);
            } else if !FREE_FORM.contains(&key) && rest.iter().any(|way| !way.is_empty()) {
                self.visit(value, &path.named(key), &rest);
            }
        }
    }

    fn judge(&mut self, key: &str, value: Node<'_>, parent: &FieldPath, ways: &[&[Step]]) {
        let kind = self.object.kind;
        let is_delivery_of_flow = kind.group == FLOWS && key == "delivery" && value.is_map();
        if FREE_FORM.contains(&key) || !(is_delivery_of_flow || has_link(value, DEPTH)) {
            return;
        }
        let field = parent.named(key);
        let crd = self.context.index.kinds.crd(kind);
        if crd.is_some_and(|crd| crd.declares(&Query::any_index(&field))) {
            return;
        }
        let known = ways.iter().filter_map(|way| match way.first() {
            Some(Step::Key(known)) => Some(known.as_str()),
            _ => None,
        });
        let meant = wording::only_typo(key, known);
        let help = match meant {
            _ if is_delivery_of_flow => {
                "move it into each step or branch, or under `channelTemplate.spec`".to_owned()
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "check its spelling and indent, or remove it".to_owned(),
        };
        let message = format!(
            "a {} has no `{}`, so the cluster refuses it, or drops it with all that it holds",
            kind.kind,
            clip(&field.dotted())
        );
        let safety = Safety::of_respelling(key, meant.unwrap_or_default());
        let step = meant.map(|it| self.object.edit(&field, diagnostic::Step::rename(it)));
        let warning = Diagnostic::new(Code::UnknownKey, message, help).fixed_by(safety, step);
        self.diagnostics.push(self.object.flag(&field, warning));
    }
}

fn has_link(node: Node<'_>, depth: usize) -> bool {
    // It is there for its aliases.
    if node.has_anchor() {
        return false;
    }
    let values = node.entries().into_iter().map(|(_, value)| value);
    node.get_in(&["ref", "kind"]).is_some()
        || node
            .get_str("uri")
            .is_some_and(|uri| uri.starts_with("http"))
        || (depth > 0 && values.chain(node.items()).any(|it| has_link(it, depth - 1)))
}
