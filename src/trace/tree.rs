//! Lays a walk out as rows. What lies behind a place is given once, so a tree is no larger than its walk.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::answer::Repeat;
use super::walk::{Standing, Step, VisitId, Walk};
use super::ways::Change;
use crate::event::verdict::Verdict;
use crate::graph::flow::StopId;

/// A row, before its objects are named and its lines found.
#[derive(Clone, Copy)]
pub(super) struct Branch<'s> {
    pub(super) stop: StopId,
    /// A root has none.
    pub(super) step: Option<&'s Step<'s>>,
    pub(super) standing: Standing<'s>,
    pub(super) parent: Option<usize>,
    pub(super) repeat: Option<Repeat>,
    /// The number of the list of branches that lie behind it.
    behind: usize,
    /// They may be given below this one.
    opens: bool,
}

impl<'s> Branch<'s> {
    fn new(
        stop: StopId,
        step: Option<&'s Step<'s>>,
        standing: Standing<'s>,
        behind: usize,
    ) -> Self {
        Self {
            stop,
            step,
            standing,
            parent: None,
            repeat: None,
            behind,
            opens: standing.verdict != Verdict::No,
        }
    }
}

fn stop_of(walk: &Walk<'_, '_>, visit: VisitId) -> StopId {
    walk.ways.sites[walk.site(visit)].stop
}

/// `best` has the best path from `start` to each visit, and what is behind a visit goes below that.
pub(super) fn downstream<'s>(
    walk: &'s Walk<'s, '_>,
    start: VisitId,
    best: &[Option<Standing<'s>>],
) -> Vec<Branch<'s>> {
    let root = Branch::new(stop_of(walk, start), None, Standing::SURE, start);
    let behind = |visit: VisitId| {
        let standing = best[visit].unwrap_or(Standing::SURE);
        let branch = |step: &'s Step<'s>| {
            let mut branch = Branch::new(
                stop_of(walk, step.to),
                Some(step),
                standing.after(step),
                step.to,
            );
            branch.opens &= best[step.to].is_some_and(|it| it.verdict == branch.standing.verdict);
            branch
        };
        walk.steps[visit].iter().map(branch).collect()
    };
    lay_out(root, behind, |visit| walk.steps[visit].is_empty())
}

/// Each row has the verdict for an event that enters there, at one of `entries`. It is maybe where
/// that would not arrive, but one from further upstream would.
pub(super) fn upstream<'s>(
    walk: &'s Walk<'s, '_>,
    goal: StopId,
    entries: &FxHashSet<VisitId>,
) -> Vec<Branch<'s>> {
    let best = walk.best_to_goal();
    let mut by_hop: IndexMap<_, (bool, Branch<'s>), FxBuildHasher> = IndexMap::default();
    for step in walk.steps.iter().flatten() {
        let Some(rest) = best[step.to].filter(|it| it.verdict != Verdict::No) else {
            continue;
        };
        let (mut standing, is_entry) = (rest.after(step), entries.contains(&step.from));
        // A link to the goal itself that cannot work is worth a row. What a filter keeps out is not.
        let is_last = walk.ways.sites[step.way.to].is_goal && step.way.gate.verdict == Verdict::No;
        if standing.verdict == Verdict::No && !is_last {
            continue;
        }
        let (from, to) = (stop_of(walk, step.from), stop_of(walk, step.to));
        if !is_entry && walk.ways.passes_on(from) && step.way.change == Change::None {
            standing.verdict = standing.verdict.min(Verdict::Maybe);
        }
        let candidate = (is_entry, Branch::new(from, Some(step), standing, from));
        let so_far = by_hop.entry((to, from, step.way.hop)).or_insert(candidate);
        if (is_entry, standing.verdict) > (so_far.0, so_far.1.standing.verdict) {
            *so_far = candidate;
        }
    }
    by_hop.sort_by(|a, _, b, _| a.2.cmp(&b.2));
    let mut into: FxHashMap<StopId, Vec<Branch<'s>>> = FxHashMap::default();
    for ((to, ..), (_, branch)) in by_hop {
        into.entry(to).or_default().push(branch);
    }
    let root = Branch::new(goal, None, Standing::SURE, goal);
    let behind = |stop| into.get(&stop).cloned().unwrap_or_default();
    lay_out(root, behind, |stop| !into.contains_key(&stop))
}

enum Task<'s> {
    Add(Branch<'s>),
    /// All that is behind this number has been added.
    Close(usize),
}

/// Depth first, without recursion.
fn lay_out<'s>(
    root: Branch<'s>,
    behind: impl Fn(usize) -> Vec<Branch<'s>>,
    is_end: impl Fn(usize) -> bool,
) -> Vec<Branch<'s>> {
    let mut rows = Vec::new();
    let mut opened: FxHashMap<usize, Repeat> = FxHashMap::default();
    let mut tasks = vec![Task::Add(root)];
    while let Some(task) = tasks.pop() {
        let mut branch = match task {
            Task::Add(branch) => branch,
            Task::Close(number) => {
                opened.insert(number, Repeat::Above);
                continue;
            }
        };
        if branch.standing.verdict != Verdict::No && !is_end(branch.behind) {
            let elsewhere = opened.get(&branch.behind).copied();
            branch.repeat = elsewhere.or((!branch.opens).then_some(Repeat::Below));
            if branch.repeat.is_none() {
                opened.insert(branch.behind, Repeat::Loop);
                tasks.push(Task::Close(branch.behind));
                let parent = Some(rows.len());
                let below = behind(branch.behind).into_iter().rev();
                tasks.extend(below.map(|it| Task::Add(Branch { parent, ..it })));
            }
        }
        rows.push(branch);
    }
    rows
}
