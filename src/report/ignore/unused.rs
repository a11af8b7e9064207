//! Reports the comments and the entries that silence nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comments::Comments;
use super::could_raise::View;
use super::silencer::{Request, Silencer};
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Graph, NodeId};
use crate::path::FieldPath;
use crate::unit::UnitKind;

/// For each request, whether every object that it is about is sure not to need it.
type Verdicts<'a> = FxHashMap<Request<'a>, bool>;

/// `raised` has the codes of all else that the run found. Each warning comes with the number of its pass.
pub(in crate::report) fn unused<'a>(
    silencer: &Silencer<'_, 'a>,
    graph: &Graph<'a>,
    raised: &[Code],
) -> Vec<(Option<usize>, Diagnostic)> {
    let mut verdicts = Verdicts::default();
    if let Some(view) = View::of(silencer, graph, raised) {
        judge_comments(&silencer.comments, &view, &mut verdicts);
        judge_entries(&view, &mut verdicts);
    }
    let warning = |request: Request<'a>, code: &str, help: &str| {
        let needless = || {
            let message = format!("this silences nothing: there is no `{code}` here");
            Diagnostic::new(Code::UnusedIgnore, message, help)
        };
        let refusal = silencer.refused.get(&request).cloned();
        let is_needless =
            verdicts.get(&request) == Some(&true) && !silencer.used.contains(&request);
        refusal.or_else(|| is_needless.then(needless))
    };

    let mut found = Vec::new();
    for (number, comment) in silencer.comments.all.iter().enumerate() {
        let help = "remove it, or move it to the line that the finding shows";
        let codes = comment.directive.codes.iter().enumerate();
        let of_codes =
            codes.filter_map(|(code, name)| warning(Request::Comment { number, code }, name, help));
        let all = comment.directive.mistakes.iter().cloned().chain(of_codes);
        found.extend(all.map(|it| (comment.pass, it.anchored(comment.anchor.clone()))));
    }
    let mut seen = FxHashSet::default();
    for (place, pass) in graph.passes.iter().enumerate() {
        let mapping = pass.context.mapping;
        for (number, entry) in mapping.spec.ignore.iter().enumerate() {
            if let Some((request, origin)) = Request::entry(mapping, number).zip(mapping.origin)
                && seen.insert(request)
                && let Some(warning) =
                    warning(request, &entry.code, "remove the entry, or correct it")
            {
                let field = FieldPath::of(&["spec", "ignore"]).index(number).key("code");
                found.push((Some(place), origin.flag(&field, warning)));
            }
        }
    }
    found
}

fn judge_comments(comments: &Comments, view: &View<'_, '_>, verdicts: &mut Verdicts<'_>) {
    let graph = view.graph;
    for node in comments.passes.iter().flat_map(|&it| graph.of_pass(it)) {
        let object = graph.object(node);
        for number in comments.in_object(object) {
            let comment = &comments.all[number];
            for (code, name) in comment.directive.codes.iter().enumerate() {
                let request = Request::Comment { number, code };
                *verdicts.entry(request).or_insert(true) &=
                    (comment.scope.is_literal || !object.is_built()) && view.rules_out(name, node);
            }
        }
    }
}

fn judge_entries<'a>(view: &View<'_, 'a>, verdicts: &mut Verdicts<'a>) {
    let graph = view.graph;
    for (place, pass) in graph.passes.iter().enumerate() {
        let (mapping, index) = (pass.context.mapping, pass.context.index);
        let Some(origin) = mapping.origin.filter(|_| !mapping.spec.ignore.is_empty()) else {
            continue;
        };
        let mut sources = pass.context.package.sources.iter();
        // A mapping from elsewhere may serve other directories, and other values turn templates on.
        let sees_its_objects = view.is_intact
            && pass.extent.is_complete
            && pass.unit.kind != UnitKind::Helm
            && (view.is_whole || sources.any(|it| it.name == origin.source.name));
        let nodes: Vec<NodeId> = graph.of_pass(place).collect();
        if nodes.is_empty() && pass.unit.kind != UnitKind::Helm {
            continue;
        }
        for (number, entry) in mapping.spec.ignore.iter().enumerate() {
            let Some(request) = Request::entry(mapping, number) else {
                continue;
            };
            let is_matched = |node: &&NodeId| {
                let mut matcher = entry.matcher.iter();
                matcher.all(|it| it.matches_object(graph.object(**node), index))
            };
            let mut matched = nodes.iter().filter(is_matched);
            *verdicts.entry(request).or_insert(true) &= sees_its_objects
                && view.can_tell(&entry.code)
                && matched.all(|&it| view.rules_out(&entry.code, it));
        }
    }
}
