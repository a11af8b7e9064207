//! All that is known before anything is resolved.

use crate::knative::cluster::Cluster;
use crate::mapping::Mapping;
use crate::object::{Index, Package};
use crate::record::observed::Observed;
use crate::rules::RuleSet;
use crate::site::Sites;

#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub(crate) package: &'a Package<'a>,
    pub(crate) index: &'a Index<'a>,
    pub(crate) mapping: &'a Mapping<'a>,
    pub(crate) cluster: &'a Cluster<'a>,
    pub(crate) rules: &'a RuleSet<'a>,
    pub(crate) sites: &'a Sites<'a>,
    pub(crate) observed: Option<&'a Observed<'a>>,
    /// Note where each part of a URL came from, and every field that was read.
    pub(crate) traces_reads: bool,
    /// Nothing runs after this, so no record is kept.
    pub(crate) is_final: bool,
}
