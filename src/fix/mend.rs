//! Turns a finding's remedy into checked splices of the files that its author wrote.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::texts::{self, Text, Texts, as_yaml};
use super::view::{self, Written};
use super::words;
use crate::diagnostic::{Code, Finding, Fix, KnownPlace, Severity, Step, TextEdit};
use crate::host::workspace::Workspace;
use crate::yaml::{self, Edit, Node, Patch, Splice, Tree};
use crate::{parallel, password};

/// What one step does to one file.
#[derive(Clone)]
pub(super) struct Mend<'t> {
    pub(super) text: &'t Text,
    pub(super) splices: Vec<Splice>,
    /// The edit that they make, if it is in a document with aliases. Made together with others, it
    /// may leave an alias as it is.
    shared: Option<(Node<'t>, Edit)>,
}

/// Gives each finding the edits of its remedy, where the text allows them.
pub fn attach_fixes(findings: &mut [Finding], workspace: &dyn Workspace) {
    hold_back_doubtful_urls(findings);
    let texts = texts::read(findings, workspace, &[]);
    if !texts.is_empty() {
        parallel::map(findings, |finding| finding.fix = as_fix(finding, &texts));
    }
}

/// `render` writes no URL while an error casts doubt on it, and nor does a fix.
fn hold_back_doubtful_urls(findings: &mut [Finding]) {
    let is_error = |it: &&Finding| it.severity == Severity::Error && it.code != Code::OutdatedUrl;
    let errors = || findings.iter().filter(is_error);
    let is_blocked = errors().any(|it| !it.code.can_be_silenced());
    let faulty: FxHashSet<_> = errors().map(|it| it.object.clone()).collect();
    for finding in findings {
        if finding.code == Code::OutdatedUrl && (is_blocked || faulty.contains(&finding.object)) {
            finding.remedy = None;
        }
    }
}

fn as_fix(finding: &Finding, texts: &Texts) -> Option<Fix> {
    let mut edits = Vec::new();
    for Mend { text, splices, .. } in mends(finding, texts)? {
        if text.is_encrypted {
            return None;
        }
        edits.extend(splices.into_iter().map(|it| TextEdit {
            file: text.name.clone(),
            start: text.line_and_column(it.range.start),
            end: text.line_and_column(it.range.end),
            text: it.text,
        }));
    }
    edits.sort_by(|a, b| (&a.file, a.start, a.end).cmp(&(&b.file, b.start, b.end)));
    let safety = finding.remedy.as_ref()?.safety;
    Some(Fix { safety, edits })
}

/// There are none unless every step can be made.
pub(super) fn mends<'t>(finding: &Finding, texts: &'t Texts) -> Option<Vec<Mend<'t>>> {
    // A line is hidden where it holds a Secret's value, which an edit of it could show.
    let position = finding.location.as_ref()?.position.as_ref();
    position.filter(|it| !it.text.is_empty())?;
    let of_step = |(place, step): &(KnownPlace, Step)| {
        let mend = mend(texts.get(&place.location.as_ref()?.file)?, place, step)?;
        let has_password = |it: &Splice| !password::spans(&it.text).is_empty();
        (!mend.splices.is_empty() && !mend.splices.iter().any(has_password)).then_some(mend)
    };
    finding.remedy.as_ref()?.steps.iter().map(of_step).collect()
}

fn mend<'t>(text: &'t Text, place: &KnownPlace, step: &Step) -> Option<Mend<'t>> {
    let alone = |splices| Mend {
        text,
        splices,
        shared: None,
    };
    if let Step::Splice(splices) = step {
        let splice = |(range, text)| Splice { range, text };
        return Some(alone(splices.iter().cloned().map(splice).collect()));
    }
    let offset = text.offset(place.location.as_ref()?)?;
    let Some(written) = (text.tree.as_ref()).and_then(|it| view::find(it, offset, place)) else {
        return on_line(text, offset, step).map(|it| alone(vec![it]));
    };
    let is_in_string = written.node.is_literal_block()
        && written.node.span().start < offset
        && !view::is_same_field(&written.path, &place.field);
    if is_in_string
        && let Some(tree) = view::inside(text, written.node)
        && let Some(inner) = view::find(&tree, offset, place)
    {
        return Some(alone(in_yaml(&inner, offset, place, step)?.0));
    }
    let (splices, edit) = in_yaml(&written, offset, place, step)?;
    let yaml = text.tree.as_ref().map(Tree::text)?;
    let is_literal = |it: &Splice| yaml.get(it.range.clone()) == text.content.get(it.range.clone());
    splices.iter().all(is_literal).then(|| Mend {
        shared: (edit.filter(|_| written.root.has_aliases())).map(|it| (written.root, it)),
        ..alone(splices)
    })
}

/// For a file that does not parse, such as a list of variables, or a template with two branches for one key.
fn on_line(text: &Text, offset: usize, step: &Step) -> Option<Splice> {
    let Step::Substitute { from, to } = step else {
        return None;
    };
    let line = text.content[offset..].split(['\n', '\r']).next()?;
    replacement(
        as_yaml(&text.name, line).split(" #").next()?,
        offset,
        from,
        to,
    )
}

/// The splice that makes `to` of `from` in `written`, which starts at `offset`.
fn replacement(written: &str, offset: usize, from: &str, to: &str) -> Option<Splice> {
    let (range, new) = words::to_replace(written, from, to)?;
    Some(Splice {
        range: shifted(range, offset),
        text: new.to_owned(),
    })
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

/// The splices, with the edit of one value that they make, if that is all they do.
fn in_yaml(
    written: &Written<'_>,
    offset: usize,
    place: &KnownPlace,
    step: &Step,
) -> Option<(Vec<Splice>, Option<Edit>)> {
    let Written { root, path, node } = written;
    let (edit, least) = match step {
        Step::Substitute { from, to } => substitution(written, offset, from, to)?,
        _ if !view::is_same_field(path, &place.field) => return None,
        Step::Quote => {
            let quoted = Splice {
                range: node.span(),
                text: format!("\"{}\"", node.source()),
            };
            (Edit::set(path.clone(), node.as_str()?), Some(quoted))
        }
        Step::Set(value) => (Edit::set(path.clone(), value.clone()), None),
        Step::Add(key, value) => (Edit::set(path.key(key), value.clone()), None),
        Step::Remove => (Edit::remove(path.clone()), None),
        Step::Reshape(how) => return Some((yaml::reshaped(*root, path, how)?, None)),
        Step::Splice(_) => return None,
    };
    match least.filter(|it| yaml::makes(*root, it, &edit)) {
        Some(splice) => Some((vec![splice], None)),
        None => Some((rewrite(*root, std::slice::from_ref(&edit))?, Some(edit))),
    }
}

/// The new value, and a splice of only the words that change. That splice is wrong if the value
/// is shared, or would need quotes.
fn substitution(
    written: &Written<'_>,
    offset: usize,
    from: &str,
    to: &str,
) -> Option<(Edit, Option<Splice>)> {
    let (value, span) = (written.node.as_str()?, written.node.span());
    let start = if span.contains(&offset) {
        offset
    } else {
        span.start
    };
    let (before, rest) = written.node.source().split_at_checked(start - span.start)?;
    // A text may have the same URL several times.
    let earlier = value.match_indices(from).take(before.matches(from).count());
    let skipped = earlier.last().map_or(0, |(at, _)| at + from.len());
    let (range, new) = words::to_replace(&value[skipped..], from, to)?;
    let mut value = value.to_owned();
    value.replace_range(shifted(range, skipped), new);
    let least = replacement(rest, start, from, to);
    Some((Edit::set(written.path.clone(), value), least))
}

fn rewrite(root: Node<'_>, edits: &[Edit]) -> Option<Vec<Splice>> {
    yaml::rewrite(root, edits, &Patch::new(edits), &[]).ok()
}

/// The file's text with all these mends of it, unless some get in each other's way.
pub(super) fn mended(text: &Text, mends: &[&Mend<'_>]) -> Option<String> {
    let (mut splices, mut documents) = (Vec::new(), BTreeMap::new());
    for mend in mends {
        let Some((root, edit)) = &mend.shared else {
            splices.extend_from_slice(&mend.splices);
            continue;
        };
        let (_, edits) = documents.entry(root.id()).or_insert((*root, Vec::new()));
        edits.push(edit.clone());
    }
    for (root, edits) in documents.into_values() {
        splices.extend(rewrite(root, &edits)?);
    }
    yaml::apply_splices(&text.content, 0..text.content.len(), &mut splices)
}
