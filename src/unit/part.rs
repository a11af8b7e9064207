//! A unit, and what each kind of unit does.

use std::ops::Deref;

use rustc_hash::FxHashSet;

use super::judge::{Judge, Judged, Store};
use super::pass::Pass;
use super::run::Run;
use super::survey::Survey;
use super::value::{UnitFacts, UnitKind};
use crate::host::paths::shown;
use crate::object::{Key, Object};
use crate::parallel;

pub(super) trait Part: Send + Sync {
    /// False if it costs a build, and that would show no link.
    fn may_link(&self, _run: &Run<'_>, _survey: &Survey<'_>) -> bool {
        true
    }

    /// True if the text of any of its files passes the test.
    fn mentions(&self, survey: &Survey<'_>, test: &dyn Fn(&str) -> bool) -> bool;

    /// The namespace that all of its objects will be in, if that is sure before it is built.
    fn only_namespace<'a>(&'a self, _survey: &'a Survey<'_>) -> Option<&'a str> {
        None
    }

    /// Its objects as they are applied, or else as they are written.
    fn objects<'a>(&'a self, run: &Run<'_>, survey: &'a Survey<'_>) -> Vec<Object<'a>>;

    /// The real path of the overlay or the chart, which a deployer may take over.
    fn directory<'a>(&'a self, _survey: &'a Survey<'_>) -> Option<&'a str> {
        None
    }

    fn judge<'a>(&'a self, judge: Judge<'a>) -> Judged<'a>;

    /// What is to be said of it if nothing makes it worth a build.
    fn judge_unbuilt<'a>(&'a self, _judge: Judge<'a>) -> Judged<'a> {
        Judged::default()
    }
}

pub(crate) struct Unit {
    pub(crate) facts: UnitFacts,
    /// An Application has one for each source.
    pub(super) parts: Vec<Box<dyn Part>>,
}

impl Deref for Unit {
    type Target = UnitFacts;

    fn deref(&self) -> &UnitFacts {
        &self.facts
    }
}

impl Unit {
    pub(super) fn new(kind: UnitKind, path: &str, part: impl Part + 'static) -> Self {
        let facts = UnitFacts {
            number: 0,
            kind,
            path: shown(path).to_owned(),
            deployer: None,
            values: Vec::new(),
            choices: Vec::new(),
        };
        let parts: Vec<Box<dyn Part>> = vec![Box::new(part)];
        Self { facts, parts }
    }

    pub(crate) fn may_link(&self, run: &Run<'_>, survey: &Survey<'_>) -> bool {
        self.parts.iter().any(|part| part.may_link(run, survey))
    }
}

/// Builds the units that need it, and runs the pipeline on each.
pub(crate) fn judge_all<'a>(
    units: &[&'a Unit],
    run: &'a Run<'a>,
    survey: &'a Survey<'a>,
    store: &'a Store<'a>,
) -> Vec<Judged<'a>> {
    let of_unit = |&unit: &&'a Unit| {
        let judge = Judge::new(run, survey, store, unit);
        let mut parts: Vec<Judged<'a>> = unit.parts.iter().map(|it| it.judge(judge)).collect();
        if parts.len() > 1 {
            let_last_source_win(&mut parts, judge);
        }
        parts
    };
    let judged = parallel::map_slow(units, of_unit);
    judged.into_iter().flatten().collect()
}

pub(crate) fn judge_unbuilt<'a>(
    unit: &'a Unit,
    run: &'a Run<'a>,
    survey: &'a Survey<'a>,
    store: &'a Store<'a>,
) -> impl Iterator<Item = Judged<'a>> {
    let judge = Judge::new(run, survey, store, unit);
    unit.parts.iter().map(move |it| it.judge_unbuilt(judge))
}

/// Of the objects that several sources of an Application have, Argo CD applies the last.
fn let_last_source_win<'a>(parts: &mut [Judged<'a>], judge: Judge<'a>) {
    let mut later: FxHashSet<Key<'a>> = FxHashSet::default();
    for part in parts.iter_mut().rev() {
        for (pass, _) in &mut part.passes {
            let index = pass.context.index;
            judge.replace(pass, |object| later.contains(&index.key(object.id)));
        }
        let keys = |(pass, _): &(Pass<'a>, _)| {
            let index = pass.context.index;
            pass.nodes().map(move |it| index.key(it.id))
        };
        later.extend(part.passes.iter().flat_map(keys));
    }
}
