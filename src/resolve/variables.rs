//! The variables of one Destination's templates. Each is worked out only if a template names it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::address::{self, Address, Usage};
use super::certainty;
use super::selected::{self, Criteria};
use super::target::Target;
use super::views::Views;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::addresses::Addressee;
use crate::object::{Index, Lookup, Object, ObjectId};
use crate::rules::{Choice, Located, Rule, SelectorText, catalogue};
use crate::site::Destination;
use crate::template::{
    Binding, Blocked, FoundAddress, ObjectView, Output, Rendered, Spot, Template, Trace,
};

/// A ref, and the rule that is to make its URL.
#[derive(Clone, Copy)]
pub(super) struct Request<'r, 'a> {
    pub(super) holder: &'a Object<'a>,
    pub(super) destination: &'a Destination<'a>,
    pub(super) target: &'r Target<'a>,
    pub(super) rule: &'a Rule<'a>,
}

pub(super) struct Variables<'r, 'a> {
    views: &'r Views<'a>,
    /// There is none while the `values` that all Destinations share are worked out.
    request: Option<Request<'r, 'a>>,
    bound: Vec<(&'a str, Binding)>,
    pub(super) trace: Trace,
    /// What the `address` filter is given, and what it finds.
    pub(super) usage: Usage<'r>,
    addresses: Vec<Address>,
    pub(super) doubts: Diagnostics,
}

/// Works out `values` once, unless a `valuesFrom` entry depends on the Destination.
pub(super) fn prepare_values(views: &Views<'_>) -> Result<(), Diagnostic> {
    if !views.facts.rules.values_from.iter().all(Choice::is_fixed) {
        return Ok(());
    }
    let values = match Variables::new(views, None).values() {
        Ok(values) => Ok(values),
        Err(Blocked::Failed(error) | Blocked::Missing(error) | Blocked::NeedsLiveValue(error)) => {
            Err(error)
        }
        Err(Blocked::WaitsFor(_)) => return Ok(()),
    };
    views.fixed_values.get_or_init(|| values).clone().map(drop)
}

impl<'r, 'a> Variables<'r, 'a> {
    pub(super) fn new(views: &'r Views<'a>, request: Option<Request<'r, 'a>>) -> Self {
        Self {
            views,
            request,
            bound: Vec::new(),
            trace: Trace::default(),
            usage: Usage::default(),
            addresses: Vec::new(),
            doubts: Diagnostics::default(),
        }
    }

    pub(super) fn render(
        &mut self,
        located: &'a Located<'a, Template<'a>>,
    ) -> Result<Output, Blocked> {
        let engine = &self.views.facts.rules.engine;
        loop {
            let names = located.template.variables.iter();
            let bindings = names
                .filter_map(|&name| Some((name, self.bind(name)?)))
                .collect();
            let earlier_reads = self.trace.reads.as_ref().map_or(0, Vec::len);
            let rendered = engine.render(&located.template, bindings, &mut self.trace);
            let wanted = self.trace.wanted_address.take();
            let (blocked, spot) = match rendered {
                Ok(output) => return Ok(output),
                Err(failure) => failure,
            };
            let blame = |blocked: Blocked| blocked.map(|error| located.blame(error, spot));
            let Some(object) = wanted else {
                return Err(blame(blocked));
            };
            // Each round adds the address of another object, and a template can name only a few.
            self.add_address(object).map_err(blame)?;
            if let Some(reads) = &mut self.trace.reads {
                reads.truncate(earlier_reads);
            }
        }
    }

    fn add_address(&mut self, id: ObjectId) -> Result<(), Blocked> {
        let facts = &self.views.facts;
        let target = self.request.map(|request| request.target);
        let addressee = Addressee {
            key: facts.index.key(id),
            object: Some(facts.index.object(id)),
            address_name: target
                .filter(|target| target.lookup.any() == Some(id))
                .and_then(|target| target.reference.address),
        };
        let (observed, doubts) = (&mut self.trace.observations, &mut self.doubts);
        let address = address::of(facts, &addressee, self.usage, observed, doubts)?;
        self.trace.addresses.push(FoundAddress {
            object: id,
            url: address.url.clone(),
            ends_in_slash: catalogue::ends_in_slash(addressee.key.kind)
                || address.url.text.to_string().ends_with('/'),
        });
        self.addresses.push(address);
        Ok(())
    }

    /// A URL that starts with an object's address needs that object's audience and CA.
    pub(super) fn with_details(&mut self, url: Rendered) -> Address {
        let text = url.text.to_string();
        let starts_url = |address: &Address| {
            let rest = text.strip_prefix(address.url.text.to_string().trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']))
        };
        match self.addresses.drain(..).find(starts_url) {
            Some(address) => Address { url, ..address },
            None => url.into(),
        }
    }

    /// There is no binding for a name that the template itself defines.
    fn bind(&mut self, name: &'a str) -> Option<Binding> {
        if let Some((_, binding)) = self.bound.iter().find(|(bound, _)| *bound == name) {
            return Some(binding.clone());
        }
        let request = self.request?;
        let (index, cluster) = (self.views.facts.index, self.views.facts.cluster);
        let text = |text: &str| Binding::Text(text.to_owned());
        let binding = match name {
            "clusterDomain" => Ok(text(cluster.installation.cluster_domain)),
            "systemNamespace" => cluster.system_namespace().map(text).map_err(Blocked::from),
            "ref" => Ok(Binding::ObjectView(reference(index, request.target).into())),
            "holder" => Ok(self.object(request.holder.id, request)),
            "object" => target_object(index, request.target).map(|id| self.object(id, request)),
            "values" => self.guarded(name, |this| this.values().map(Binding::ObjectView)),
            _ => {
                let (_, choice) = request.rule.siblings.iter().find(|it| it.0 == name)?;
                self.guarded(name, |this| this.sibling(name, choice, request))
            }
        };
        let binding = binding.unwrap_or_else(Binding::Unbound);
        self.bound.push((name, binding.clone()));
        Some(binding)
    }

    /// Runs `work` with `name` bound to an error, so that a selector which needs its own result ends.
    fn guarded(
        &mut self,
        name: &'a str,
        work: impl FnOnce(&mut Self) -> Result<Binding, Blocked>,
    ) -> Result<Binding, Blocked> {
        let message = format!("`{name}` is needed to select itself");
        let help = "select it by something that does not depend on it";
        let cycle = Diagnostic::new(Code::TemplateFailed, message, help);
        let at = self.bound.len();
        self.bound.push((name, Binding::Unbound(cycle.into())));
        let binding = work(self);
        self.bound.remove(at);
        binding
    }

    fn object(&self, id: ObjectId, request: Request<'_, '_>) -> Binding {
        Binding::ObjectView(self.views.of(id, Some(request.holder.id)))
    }

    fn sibling(
        &mut self,
        name: &str,
        choice: &'a Choice<'a>,
        request: Request<'_, '_>,
    ) -> Result<Binding, Blocked> {
        let (facts, target) = (&self.views.facts, request.target);
        let criteria = self.criteria(choice)?;
        let asker = target.object(facts.index).unwrap_or(request.holder);
        let namespace = target.key.namespace.or(target.ref_namespace);
        let found = selected::sibling(facts, name, &criteria, namespace, asker)?;
        Ok(found.map_or(Binding::None, |id| self.object(id, request)))
    }

    fn values(&mut self) -> Result<Arc<ObjectView>, Blocked> {
        match self.views.fixed_values.get() {
            Some(values) => Ok(values.clone()?),
            None => selected::values(self.views, |choice| self.criteria(choice)),
        }
    }

    fn criteria(&mut self, choice: &'a Choice<'a>) -> Result<Criteria<'a>, Blocked> {
        let mut optional = |text: &'a Option<_>| text.as_ref().map(|it| self.selector_text(it));
        let name = optional(&choice.name).transpose()?;
        let namespace = optional(&choice.namespace).transpose()?;
        let mut labels = BTreeMap::new();
        for (key, text) in &choice.labels {
            labels.insert((*key).to_owned(), self.selector_text(text)?);
        }
        Ok(Criteria {
            choice,
            name,
            namespace,
            labels,
        })
    }

    fn selector_text(&mut self, text: &'a SelectorText<'a>) -> Result<String, Blocked> {
        let located = match text {
            SelectorText::Fixed(text) => return Ok((*text).to_owned()),
            SelectorText::Templated(located) => located,
        };
        let text = self.render(located)?.into_text()?.text.trimmed();
        let Some(field) = text.holes().next() else {
            return Ok(text.to_string());
        };
        let source = self.views.facts.index.key(field.object);
        let message = format!(
            "`{}` of {source} exists only after creation, so it cannot select an object",
            field.path
        );
        let help = "select by a field that is in the manifests";
        let error = Diagnostic::new(Code::DeferredMisuse, message, help);
        Err(Blocked::NeedsLiveValue(
            located.blame(error, Spot::default()),
        ))
    }
}

/// The variable `ref`.
fn reference(index: &Index<'_>, target: &Target<'_>) -> ObjectView {
    let (key, object) = (target.key, target.object(index));
    let mut data = json!({"group": key.kind.group, "kind": key.kind.kind, "name": key.name});
    let own_version = object.map(|object| object.api_version);
    if let Some(api_version) = target.reference.api_version.or(own_version) {
        data["apiVersion"] = api_version.into();
    }
    if let Some(namespace) = key.namespace {
        data["namespace"] = namespace.into();
    }
    ObjectView {
        holes: certainty::identity_holes(&[], key, object, &index.kinds),
        ..ObjectView::plain("ref", data)
    }
}

fn target_object(index: &Index<'_>, target: &Target<'_>) -> Result<ObjectId, Blocked> {
    let error = match &target.lookup {
        Lookup::One(id) => return Ok(*id),
        Lookup::Absent => Diagnostic::new(
            Code::TargetNotFound,
            format!("the rule reads `object`, but {}", target.absence(index)),
            "add a copy of it that is marked local-config, or print only fields of `ref`",
        ),
        several => index.ambiguity(&target.key.to_string(), several.ids()),
    };
    Err(error.into())
}
