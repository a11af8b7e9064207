//! The variables of one Destination's templates. Each is worked out only if a template names it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::Resolver;
use super::rules::{Choice, Located, Text};
use super::subjects::{name_not_final, no_namespace, secret_read};
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{GroupKind, Lookup, Object, SECRET, Selection};
use crate::path::FieldPath;
use crate::template::{Binding, Blocked, Hole, ObjectView, Output, Spot, Template, Trace, Values};
use crate::wording::clip;

pub(super) struct Scope<'s, 'c> {
    resolver: &'c Resolver<'c>,
    /// The holder and the target. There are none while fixed `values` are worked out.
    wire: Option<(&'c Object<'c>, &'s Target<'c>)>,
    siblings: &'c [(&'c str, Choice<'c>)],
    bound: Vec<(&'c str, Binding)>,
    pub(super) notes: Trace,
}

impl<'c> Resolver<'c> {
    /// Works out `values` once, unless a `valuesFrom` entry depends on the Destination.
    pub(crate) fn prepare_values(&'c self) -> Option<Diagnostic> {
        if !self.rules.values_from.iter().all(Choice::is_fixed) {
            return None;
        }
        let values = match Scope::new(self, None, &[], Trace::default()).values() {
            Ok(values) => Ok(values),
            Err(
                Blocked::Failed(problem)
                | Blocked::Missing(problem)
                | Blocked::NeedsLiveValue(problem),
            ) => Err(problem),
            Err(Blocked::WaitsFor(_)) => return None,
        };
        self.fixed_values.get_or_init(|| values).clone().err()
    }
}

impl<'s, 'c> Scope<'s, 'c> {
    pub(super) fn new(
        resolver: &'c Resolver<'c>,
        wire: Option<(&'c Object<'c>, &'s Target<'c>)>,
        siblings: &'c [(&'c str, Choice<'c>)],
        notes: Trace,
    ) -> Self {
        Self {
            resolver,
            wire,
            siblings,
            bound: Vec::new(),
            notes,
        }
    }

    pub(super) fn render(
        &mut self,
        placed: &'c Located<'c, Template<'c>>,
    ) -> Result<Output, Blocked> {
        let bindings = placed
            .template
            .variables
            .iter()
            .filter_map(|name| Some((*name, self.bind(name)?)))
            .collect();
        self.resolver
            .rules
            .engine
            .render(&placed.template, bindings, &mut self.notes)
            .map_err(|(stop, spot)| stop.map(|problem| placed.blame(problem, spot)))
    }

    fn bind(&mut self, name: &'c str) -> Option<Binding> {
        if let Some((_, binding)) = self.bound.iter().find(|(bound, _)| *bound == name) {
            return Some(binding.clone());
        }
        let (resolver, (holder, target)) = (self.resolver, self.wire?);
        let spec = &resolver.mapping.spec;
        let binding = match name {
            "clusterDomain" => Ok(Binding::Text(spec.cluster_domain().to_owned())),
            "systemNamespace" => Ok(Binding::Text(spec.system_namespace().to_owned())),
            "ref" => Ok(Binding::ObjectView(Arc::new(self.reference(target)))),
            "holder" => Ok(Binding::ObjectView(
                resolver.subject(holder.id, Some(holder.id)),
            )),
            "object" => self.object(holder, target),
            "values" => self.guarded(name, |scope| match resolver.fixed_values.get() {
                Some(values) => Ok(Binding::ObjectView(values.clone()?)),
                None => scope.values().map(Binding::ObjectView),
            }),
            _ => {
                let (_, choice) = self.siblings.iter().find(|(sibling, _)| *sibling == name)?;
                self.guarded(name, |scope| scope.sibling(name, choice, holder, target))
            }
        };
        let binding = binding.unwrap_or_else(Binding::Unbound);
        self.bound.push((name, binding.clone()));
        Some(binding)
    }

    /// Runs `work` with `name` bound to an error, so that a selector which needs its own result ends.
    fn guarded(
        &mut self,
        name: &'c str,
        work: impl FnOnce(&mut Self) -> Result<Binding, Blocked>,
    ) -> Result<Binding, Blocked> {
        let cycle = Diagnostic::new(
            Code::TemplateFailed,
            format!("`{name}` is needed to select itself"),
            "break the cycle among the selectors",
        );
        let at = self.bound.len();
        self.bound.push((name, Binding::Unbound(cycle.into())));
        let binding = work(self);
        self.bound.remove(at);
        binding
    }

    fn reference(&self, target: &Target<'_>) -> ObjectView {
        let (index, key) = (self.resolver.index, target.key);
        let object = target.lookup.any().map(|id| &index.objects[id]);
        let mut data = json!({"group": key.kind.group, "kind": key.kind.kind, "name": key.name});
        let mut holes = Vec::new();
        if let Some(api_version) = target
            .reference
            .api_version
            .or(object.map(|object| object.api_version))
        {
            data["apiVersion"] = api_version.into();
        }
        match key.namespace {
            Some(namespace) => data["namespace"] = namespace.into(),
            None => holes.push((
                FieldPath::of(&["namespace"]),
                Hole::Absent(no_namespace(key, index.kinds.is_cluster_scoped(key.kind))),
            )),
        }
        if object.is_some_and(Object::awaits_hash_suffix) {
            holes.push((
                FieldPath::of(&["name"]),
                Hole::Forbidden(name_not_final(key)),
            ));
        }
        ObjectView {
            holes,
            ..ObjectView::plain("ref", data)
        }
    }

    fn object(&self, holder: &Object<'_>, target: &Target<'_>) -> Result<Binding, Blocked> {
        let index = self.resolver.index;
        match &target.lookup {
            Lookup::One(id) => Ok(Binding::ObjectView(
                self.resolver.subject(*id, Some(holder.id)),
            )),
            Lookup::Absent => {
                let message = format!(
                    "the rule reads `object`, but {} is not in the input ({})",
                    target.key,
                    index.nearest_advice(target.key)
                );
                Err(Diagnostic::new(
                    Code::TargetNotFound,
                    message,
                    "add a local-config copy of it, or print only `ref`",
                )
                .into())
            }
            several => Err(index
                .ambiguity(&target.key.to_string(), several.ids())
                .into()),
        }
    }

    fn text(&mut self, text: &'c Text<'c>) -> Result<String, Blocked> {
        let placed = match text {
            Text::Fixed(text) => return Ok((*text).to_owned()),
            Text::Templated(placed) => placed,
        };
        let text = self.render(placed)?.into_text()?.text.trimmed();
        let Some(field) = text.holes().next() else {
            return Ok(text.to_string());
        };
        let message = format!(
            "`{}` of {} exists only after creation, so it cannot select an object",
            field.path,
            self.resolver.index.key(field.object)
        );
        let problem = Diagnostic::new(
            Code::DeferredMisuse,
            message,
            "select by a field of the package",
        );
        Err(Blocked::NeedsLiveValue(
            placed.blame(problem, Spot::default()),
        ))
    }

    /// The matches of a selector, and how to name it in a message. `default` is the namespace if it names none.
    fn select(
        &mut self,
        choice: &'c Choice<'c>,
        default: Option<Option<&str>>,
        asker: Option<&Object<'_>>,
    ) -> Result<(Vec<usize>, String), Blocked> {
        let name = choice
            .name
            .as_ref()
            .map(|text| self.text(text))
            .transpose()?;
        let namespace = choice
            .namespace
            .as_ref()
            .map(|text| self.text(text))
            .transpose()?;
        let labels = choice
            .labels
            .iter()
            .map(|(key, text)| Ok(((*key).to_owned(), self.text(text)?)));
        let labels: BTreeMap<String, String> = labels.collect::<Result<_, Blocked>>()?;
        let selection = Selection {
            group: choice.selector.group(),
            kind: &choice.selector.kind,
            namespace: namespace.as_deref().map(Some).or(default),
            follows_moves: namespace.is_some(),
            name: name.as_deref(),
            labels: &labels,
        };
        let index = self.resolver.index;
        let mut ids = index.select(&selection);
        if let Some(asker) = asker {
            index.narrow(
                &mut ids,
                selection.name,
                selection.namespace.flatten(),
                asker,
            );
        }
        ids.iter()
            .try_for_each(|&id| self.resolver.require_known_labels(id, labels.keys()))?;
        if ids.len() == 1 {
            return Ok((ids, String::new()));
        }
        let mut wanted = format!("a {}", selection.kind);
        wanted.extend(name.iter().map(|name| format!(" named `{}`", clip(name))));
        wanted.extend(
            labels
                .iter()
                .map(|(key, value)| format!(" labelled `{key}={}`", clip(value))),
        );
        wanted.extend(selection.namespace.map(|namespace| {
            namespace.map_or(" with no namespace".to_owned(), |name| {
                format!(" in `{}`", clip(name))
            })
        }));
        if let Some(name) = selection.name.filter(|_| ids.is_empty()) {
            let key = GroupKind::new(selection.group.unwrap_or_default(), selection.kind)
                .named(selection.namespace.flatten(), name);
            wanted.push_str(&format!("; {}", index.nearest_advice(key)));
        }
        Ok((ids, wanted))
    }

    fn sibling(
        &mut self,
        name: &str,
        choice: &'c Choice<'c>,
        holder: &Object<'_>,
        target: &Target<'_>,
    ) -> Result<Binding, Blocked> {
        let asker = target
            .lookup
            .any()
            .map_or(holder, |id| &self.resolver.index.objects[id]);
        let (ids, wanted) = self.select(
            choice,
            Some(target.key.namespace.or(target.ref_namespace)),
            Some(asker),
        )?;
        match ids[..] {
            [id] => Ok(Binding::ObjectView(
                self.resolver.subject(id, Some(holder.id)),
            )),
            [] if choice.selector.optional => Ok(Binding::None),
            [] => {
                let message = format!("nothing matches the sibling `{name}` ({wanted})");
                Err(Diagnostic::new(
                    Code::SiblingNotFound,
                    message,
                    "add that object, correct the selector, or mark it `optional: true`",
                )
                .into())
            }
            _ => Err(self
                .resolver
                .index
                .ambiguity(&format!("the sibling `{name}` ({wanted})"), &ids)
                .into()),
        }
    }

    fn values(&mut self) -> Result<Arc<ObjectView>, Blocked> {
        let resolver = self.resolver;
        let mut values = Values::new(resolver.mapping.spec.values.clone());
        for choice in &resolver.rules.values_from {
            let in_mapping = |problem: Diagnostic| match resolver.mapping.origin {
                Some(mapping) => mapping.flag(&choice.path, problem),
                None => problem,
            };
            if choice.selector.kind == SECRET.kind
                && choice.selector.group().is_none_or(str::is_empty)
            {
                return Err(in_mapping(secret_read(&"a Secret")).into());
            }
            let (mut ids, wanted) = self.select(choice, None, None)?;
            if ids.is_empty() && !choice.selector.optional {
                let message = format!("nothing matches `{}` ({wanted})", choice.path.dotted());
                return Err(in_mapping(Diagnostic::new(
                    Code::SiblingNotFound,
                    message,
                    "add that object, correct the entry, or mark it `optional: true`",
                ))
                .into());
            }
            let key = |id: &usize| resolver.index.key(*id);
            ids.sort_by_key(|id| (key(id).name, key(id)));
            if let Some(twins) = ids.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
                return Err(in_mapping(
                    resolver.index.ambiguity(&key(&twins[0]).to_string(), twins),
                )
                .into());
            }
            for id in ids {
                values.lay_over(&resolver.subject(id, None), &FieldPath::of(&["data"]));
            }
        }
        Ok(Arc::new(values.into_view()))
    }
}
