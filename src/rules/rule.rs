//! One compiled rule.

use super::located::Located;
use crate::mapping::Selector;
use crate::path::FieldPath;
use crate::template::{GoTemplate, Template};

pub(crate) struct Rule<'a> {
    /// Such as `spec.rules[0]`.
    pub(crate) name: String,
    pub(crate) action: Action<'a>,
    pub(crate) external: bool,
    pub(crate) siblings: Vec<(&'a str, Choice<'a>)>,
    pub(crate) audience: Option<Located<'a, Template<'a>>>,
    pub(crate) ca_certs: Option<Located<'a, Template<'a>>>,
}

pub(crate) enum Action<'a> {
    Url(Located<'a, Template<'a>>),
    /// A template in Knative's own format.
    KnativeUrl(Located<'a, GoTemplate>),
    Keep,
    Address,
    /// One of its templates does not compile, which has been reported.
    Broken,
}

impl<'a> Rule<'a> {
    pub(super) fn bare(name: impl Into<String>, action: Action<'a>) -> Self {
        Self {
            name: name.into(),
            action,
            external: false,
            siblings: Vec::new(),
            audience: None,
            ca_certs: None,
        }
    }

    pub(crate) fn writes_url(&self) -> bool {
        matches!(
            self.action,
            Action::Url(_) | Action::KnativeUrl(_) | Action::Address
        )
    }
}

/// A compiled sibling, or entry of `valuesFrom`.
pub(crate) struct Choice<'a> {
    pub(crate) selector: &'a Selector,
    pub(crate) path: FieldPath,
    pub(crate) name: Option<SelectorText<'a>>,
    pub(crate) namespace: Option<SelectorText<'a>>,
    pub(crate) labels: Vec<(&'a str, SelectorText<'a>)>,
}

pub(crate) enum SelectorText<'a> {
    Fixed(&'a str),
    Templated(Box<Located<'a, Template<'a>>>),
}

impl Choice<'_> {
    /// True if it selects the same objects for every Destination.
    pub(crate) fn is_fixed(&self) -> bool {
        let labels = self.labels.iter().map(|(_, text)| text);
        let mut texts = self.name.iter().chain(&self.namespace).chain(labels);
        texts.all(|text| matches!(text, SelectorText::Fixed(_)))
    }
}
