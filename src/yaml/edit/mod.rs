//! Turns edits into splices, and checks them by parsing the result.

mod abridge;
mod change;
mod compare;
mod emit;
mod excerpt;
mod layout;
mod neighbours;
mod omit;
mod remark;
mod rescue;
mod reshape;
mod shared;
mod spelling;
mod splice;
mod splicer;

use std::ops::Range;

pub(crate) use change::{Change, Edit};
use compare::{Leniency, is_same};
pub(crate) use emit::{flow, inline_field};
pub(crate) use excerpt::Excerpt;
pub(crate) use omit::{omit_document, omit_items};
pub(crate) use remark::{Remark, remarked, with_remarks};
pub(crate) use rescue::keep_comments;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
pub(crate) use shared::shared_spellings;
pub(crate) use spelling::Spelling;
pub(crate) use splice::{Splice, apply_splices};
use splicer::Fidelity;

use super::lines;
use super::patch::Patch;
use super::tree::{Node, NodeKind, Tree};
use super::value::Value;
use crate::diagnostic::Reshape;
use crate::path::{FieldPath, Segment};

/// Splices that make the edits and change nothing else of `root`, or the place that prevents it.
///
/// `patch` is that of the edits. `root` must not share nodes with the text around it. Each of `spellings` is put back if the
/// result stays the same.
pub(crate) fn rewrite(
    root: Node<'_>,
    edits: &[Edit],
    patch: &Patch,
    spellings: &[(FieldPath, Spelling)],
) -> Result<Vec<Splice>, Range<usize>> {
    let expected = Value::new(root, patch);
    let edits = shared::untangle(root, edits, expected);
    for spellings in choices_of_spellings(root, spellings) {
        let respelt = respelt(root, &edits, &spellings, expected);
        if let Some(splices) = checked_splices(root, &respelt, expected, Fidelity::Saved) {
            return Ok(splices);
        }
    }
    for fidelity in [Fidelity::Saved, Fidelity::Styled, Fidelity::Plain] {
        if let Some(splices) = checked_splices(root, &edits, expected, fidelity) {
            return Ok(splices);
        }
    }
    Err(match (root.first_alias(), edits.first()) {
        (Some(alias), _) => alias,
        (None, Some(edit)) => root.pointer(&edit.path),
        (None, None) => root.span(),
    })
}

/// Splices that move the values of the field at `path` and change nothing else of `root`.
pub(crate) fn reshaped(root: Node<'_>, path: &FieldPath, how: &Reshape) -> Option<Vec<Splice>> {
    let mut splices = reshape::splices(root, path, how)?;
    let mut expected = root.typed();
    reshape::apply(&mut expected, path, how)?;
    let edited = edited_alone(root, &mut splices)?;
    parses_to(edited, (&expected).into(), Leniency::Everywhere).then_some(splices)
}

/// True if the splice makes this edit and changes nothing else of `root`.
pub(crate) fn makes(root: Node<'_>, splice: &Splice, edit: &Edit) -> bool {
    let patch = Patch::new(std::slice::from_ref(edit));
    let edited = edited_alone(root, &mut vec![splice.clone()]);
    edited.is_some_and(|it| parses_to(it, Value::new(root, &patch), Leniency::Nowhere))
}

/// Splices for edits to a node that is too large to parse again, and has no aliases in the way.
pub(crate) fn unchecked_splices(root: Node<'_>, edits: &[Edit]) -> Vec<Splice> {
    splicer::splices(root, edits, root.into(), Fidelity::Plain)
}

/// Makes edits to a small text of one document.
pub(crate) fn edit_text(text: &str, edits: &[Edit]) -> Option<String> {
    let tree = Tree::parse_unambiguous(text).ok()?;
    let root = tree.documents().next()?;
    let mut splices = rewrite(root, edits, &Patch::new(edits), &[]).ok()?;
    apply_splices(text, 0..text.len(), &mut splices)
}

/// The sets of spellings to try, the fullest first. Those of neighbours are found by their place
/// in a list, which may have changed since.
fn choices_of_spellings(
    root: Node<'_>,
    spellings: &[(FieldPath, Spelling)],
) -> Vec<Vec<(FieldPath, Spelling)>> {
    let (mut all, mut own) = (Vec::new(), Vec::new());
    for (path, spelling) in spellings {
        match neighbours::in_document(path) {
            Some(place) if root.document().id == root.id => {
                all.push((FieldPath(place.to_vec()), spelling.clone()));
            }
            Some(_) => {}
            None => own.push((path.clone(), spelling.clone())),
        }
    }
    if !all.is_empty() {
        all.extend_from_slice(&own);
    }
    let mut choices = vec![all, own];
    choices.retain(|choice| !choice.is_empty());
    choices
}

/// The edits, with each spelling that still holds in the place of the edits at and inside it.
fn respelt(
    root: Node<'_>,
    edits: &[Edit],
    spellings: &[(FieldPath, Spelling)],
    expected: Value<'_>,
) -> Vec<Edit> {
    let mut holding: FxHashMap<&[Segment], &Spelling> = FxHashMap::default();
    for (path, spelling) in spellings {
        // A field that is yet to be inserted has no text to replace.
        let is_there = spelling.0 == Spelling::MERGED || root.at(path).is_some();
        if is_there && spelling.may_spell(expected.at(path)) {
            holding.insert(&path.0, spelling);
        }
    }
    let is_covered = |path: &[Segment]| (1..=path.len()).any(|n| holding.contains_key(&path[..n]));
    let mut respelt = edits.to_vec();
    respelt.retain(|edit| !is_covered(&edit.path.0));
    for (&path, Spelling(raw)) in &holding {
        if is_covered(&path[..path.len().saturating_sub(1)]) {
            continue;
        }
        let change = match raw.as_str() {
            Spelling::MERGED => Change::Remove,
            _ => Change::Respell(raw.clone()),
        };
        let path = FieldPath(path.to_vec());
        respelt.push(Edit { path, change });
    }
    respelt
}

/// The splices for `edits`, if the text that they give parses to `expected`.
fn checked_splices(
    root: Node<'_>,
    edits: &[Edit],
    expected: Value<'_>,
    fidelity: Fidelity,
) -> Option<Vec<Splice>> {
    let mut splices = splicer::splices(root, edits, expected, fidelity);
    splice::put_in_order(&mut splices);
    let put_back = put_back(edits, fidelity);
    let is_expected = |text| parses_to(text, expected, Leniency::Within(&put_back));
    let abridged = abridge::with_stubs(root, &splices);
    if abridged.is_some_and(|mut all| edited_alone(root, &mut all).is_some_and(is_expected)) {
        return Some(splices);
    }
    let edited = edited_alone(root, &mut splices)?;
    // The file may have been converted to JSON since the text was saved.
    if fidelity == Fidelity::Saved && root.is_flow() && !is_json(&edited) && is_json(root.source())
    {
        return None;
    }
    is_expected(edited).then_some(splices)
}

fn parses_to(text: String, expected: Value<'_>, leniency: Leniency<'_>) -> bool {
    let Ok(tree) = Tree::parse(text) else {
        return false;
    };
    let mut documents = tree.documents();
    let (Some(document), None) = (documents.next(), documents.next()) else {
        return false;
    };
    tree.ambiguities().is_empty()
        && document.kind() != NodeKind::Omitted
        && is_same(document.into(), expected, leniency)
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Marks the fields that get saved text of the author's.
fn put_back(edits: &[Edit], fidelity: Fidelity) -> Patch {
    let mut fields = Patch::default();
    for edit in edits {
        let has_saved_text = match &edit.change {
            Change::Insert(..) | Change::Respell(_) => true,
            Change::Replace { saved, .. } => saved.is_some(),
            Change::Set(_) | Change::SetBefore(..) | Change::Remove | Change::WriteOut => false,
        };
        if has_saved_text && fidelity == Fidelity::Saved {
            fields.put(&edit.written_path(), Some(Json::Null));
        }
    }
    fields
}

/// The text of `root` with the splices made, as a document of its own.
fn edited_alone(root: Node<'_>, splices: &mut Vec<Splice>) -> Option<String> {
    let Range { start, end } = root.span();
    let ends = splices.iter().map(|splice| splice.range.end);
    let end = ends.fold(end, usize::max);
    if root.is_flow() {
        return apply_splices(root.text, start..end, splices);
    }
    // Blank lines and comments that follow could become part of a block scalar.
    let end = lines::next_content_line(root.text, end);
    splice::spliced_with_indent(root.column(), root.text, start..end, splices)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::path::Query;

    fn path(text: &str) -> FieldPath {
        Query::parse(text).unwrap().as_field().unwrap()
    }

    #[test]
    fn a_set_touches_only_its_value() {
        for (before, value, after) in [
            ("a:   'x' # c\n", json!("z"), "a:   'z' # c\n"),
            ("a: # c\nb: 1\n", json!("z"), "a: z # c\nb: 1\n"),
            (
                "a: {} # c\r\nb: 1",
                json!({"k": "1\n2\n"}),
                "a: # c\r\n  k: |\r\n    1\r\n    2\r\nb: 1",
            ),
            (
                "a: | # c\n     1\n\nb: 1\n",
                json!("1\n2\n"),
                "a: | # c\n     1\n     2\n\nb: 1\n",
            ),
            ("b: 1", json!("1\n2\n"), "b: 1\na: \"1\\n2\\n\""),
            ("b: |\n  open", json!("z"), "a: z\nb: |\n  open"),
            (
                "b: 1\n     \n",
                json!("1\n2\n"),
                "b: 1\na: \"1\\n2\\n\"\n     \n",
            ),
            ("{\"b\":1}", json!("z"), "{\"b\":1,\"a\":\"z\"}"),
            (
                "{\n  \"b\": 1\n}",
                json!({"k": 1}),
                "{\n  \"b\": 1,\n  \"a\": {\n    \"k\": 1\n  }\n}",
            ),
        ] {
            assert_eq!(
                edit_text(before, &[Edit::set(path("$.a"), value)]).unwrap(),
                after
            );
        }
    }

    #[test]
    fn a_removed_entry_comes_back_byte_for_byte() {
        for text in [
            "m:\n  # above\n  r:\n    n: 1 # in\n  # between\n\n  u: 2\n",
            "m:\n  u: 2 # after\n\n  # above\n  r: {n: 1} # in",
            "m:\r\n  r:\n    n: 1\r\n  u: 2\r\n",
            "m: {r: {n: 1},u: 2}",
            "m: { u: 2, r: {n: 1} }",
        ] {
            let tree = Tree::parse_unambiguous(text).unwrap();
            let saved =
                Excerpt::removed(tree.documents().next().unwrap().get("m").unwrap(), "r").unwrap();
            assert_eq!(
                saved.value_at(None, &path("$.m.r"), |_| false),
                Some(json!({"n": 1}))
            );
            let cut = edit_text(text, &[Edit::remove(path("$.m.r"))]).unwrap();
            let insert = Edit {
                path: path("$.m.r"),
                change: Change::Insert(json!({"n": 1}), saved),
            };
            assert_eq!(edit_text(&cut, &[insert]).unwrap(), text);
        }
    }

    #[test]
    fn a_shared_value_is_written_out_as_its_author_spelt_it() {
        let text = "a: &x {k: 1, v: 1.10, m: 0644, b: no, s: '7'}\nb: *x\n";
        assert_eq!(
            edit_text(text, &[Edit::set(path("$.b.k"), 2)]).unwrap(),
            text.replace("*x", "\n  k: 2\n  v: 1.10\n  m: 0644\n  b: no\n  s: \"7\"")
                .replace(" \n", "\n")
        );
    }

    #[test]
    fn only_saved_text_may_leave_a_string_unquoted() {
        let tree = Tree::parse_unambiguous("a: x\n").unwrap();
        let root = tree.documents().next().unwrap();
        let rewritten = |spellings: &[(FieldPath, Spelling)]| {
            let edits = [Edit::set(path("$.a"), "1e3")];
            let splices = rewrite(root, &edits, &Patch::new(&edits), spellings);
            apply_splices(tree.text(), 0..5, &mut splices.unwrap()).unwrap()
        };
        assert_eq!(rewritten(&[]), "a: \"1e3\"\n");
        let spelt = |text: &str| [(path("$.a"), Spelling(text.to_owned()))];
        assert_eq!(rewritten(&spelt("1e3")), "a: 1e3\n");
        assert_eq!(rewritten(&spelt("1000")), "a: \"1e3\"\n");
    }

    /// Sets `$.a` of `text` to the string `value`, and offers `spelling` for it.
    fn respelt_in(text: &str, value: &str, spelling: &str) -> String {
        let tree = Tree::parse_unambiguous(text).unwrap();
        let root = tree.documents().next().unwrap();
        let spellings = [(path("$.a"), Spelling(spelling.to_owned()))];
        let edits = [Edit::set(path("$.a"), value)];
        let mut splices = rewrite(root, &edits, &Patch::new(&edits), &spellings).unwrap();
        apply_splices(text, 0..text.len(), &mut splices).unwrap()
    }

    #[test]
    fn a_spelling_goes_back_into_the_file_as_it_is_now() {
        for (now, spelling, restored) in [
            ("a: t # new\n", "|- # old\n  v", "a: |- # new\n  v\n"),
            ("a: t\n", "&x >- # old\n  v", "a: &x >-\n  v\n"),
            ("a: # new\n  t\n", " # old\n  'v'", "a: # new\n  'v'\n"),
            ("a: t\r\n", "|-\n  v", "a: |-\r\n  v\r\n"),
            ("a: t\n", "|-\r\n  v", "a: |-\n  v\n"),
            ("a: t", ">\n  v", "a: >\n  v"),
            ("{\"a\": \"t\"}", "'v'", "{\"a\": \"v\"}"),
            ("{a: \"t\"}", "'v'", "{a: 'v'}"),
        ] {
            assert_eq!(respelt_in(now, "v", spelling), restored);
        }
        assert_eq!(respelt_in("a: t", "v\n", "|\n  v"), "a: |\n  v");
    }

    #[test]
    fn an_excerpt_goes_back_into_the_file_as_it_is_now() {
        let saved = |text: &str, exact: Option<&str>| Excerpt {
            text: text.to_owned(),
            exact: exact.map(str::to_owned),
            ..Excerpt::default()
        };
        let block = "r:\n  k: v";
        for (now, saved, restored) in [
            (
                "{\"u\": 1}",
                saved("r: {k: v}", None),
                "{\"r\": {\"k\": \"v\"}}",
            ),
            ("{u: 1}", saved("r: {k: 'v'}", None), "{r: {k: 'v'}}"),
            (
                "u: 1\r\n",
                saved(block, Some("r: \n  k: v")),
                "r: \r\n  k: v\r\n",
            ),
            (
                "u: 1\n",
                saved(block, Some("r: \r\n  k: v")),
                "r: \n  k: v\n",
            ),
        ] {
            let change = Change::Replace {
                key: "r",
                value: json!({"k": "v"}),
                saved: Some(saved),
            };
            let path = path("$.u");
            assert_eq!(edit_text(now, &[Edit { path, change }]).unwrap(), restored);
        }
    }

    #[test]
    fn a_comment_that_touches_a_value_stays_a_comment() {
        let replace = Change::Replace {
            key: "u",
            value: json!("v"),
            saved: None,
        };
        for (before, change, after) in [
            ("a: 'x'#c\n", Change::Set(json!("v")), "a: 'v'#c\n"),
            ("a: 'x'#c\n", Change::Set(json!(1)), "a: 1 #c\n"),
            ("a: |#c\n  x\n", Change::Set(json!("v")), "a: v #c\n"),
            ("a: {}#c\n", replace, "u: \"v\"#c\n"),
        ] {
            let path = path("$.a");
            assert_eq!(edit_text(before, &[Edit { path, change }]).unwrap(), after);
        }
    }

    #[test]
    fn an_edit_to_a_shared_node_changes_nothing_else() {
        let text = "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n";
        let edit = |at| edit_text(text, &[Edit::set(path(at), 2)]).unwrap();
        assert_eq!(edit("$.b.k"), "a: &x {k: 1}\nb:\n  k: 2\nc:\n  <<: *x\n");
        assert_eq!(edit("$.c.k"), "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n  k: 2\n");
        assert_eq!(
            edit("$.a.k"),
            "a: &x {k: 2}\nb:\n  k: 1\nc:\n  <<: *x\n  k: 1\n"
        );
        assert_eq!(edit_text(text, &[Edit::remove(path("$.c.k"))]), None);
    }
}
