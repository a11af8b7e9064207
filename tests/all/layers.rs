//! Holds the order of the modules in `src`, keeps circles out of each folder, and keeps each outside
//! dependency in its place. Comments, strings and `#[cfg(test)]` modules do not count.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use regex_lite::Regex;

use crate::support::{repository, snapshot_of};

/// Each top-level module may refer only to those before it.
const ORDER: &[&str] = &[
    "limits",
    "parallel",
    "password",
    "wording",
    "path",
    "diagnostic",
    "yaml",
    "object",
    "url",
    "knative",
    "mapping",
    "record",
    "template",
    "mutation",
    "rules",
    "site",
    "resolve",
    "rewrite",
    "event",
    "check",
    "fuzzing",
    "pipeline",
    "host",
    "unit",
    "graph",
    "explain",
    "report",
    "diff",
    "fix",
    "trace",
    "run",
    "init",
    "function",
    "cli",
];

/// An outside name, and the only places that may use it.
const CONFINED: &[(&str, &[&str])] = &[
    ("granit_parser", &["yaml/"]),
    ("minijinja", &["template/"]),
    ("gotmpl", &["template/"]),
    ("winnow", &["event/cesql/"]),
    ("dagre", &["cli/output/html/"]),
    ("std::fs", &["cli/", "main.rs"]),
    ("std::process", &["cli/", "main.rs"]),
    ("std::net", &["cli/", "main.rs"]),
];

/// The segments of a Rust path, such as `["yaml", "tree"]`.
type Segments = Vec<String>;
type Tokens<'t> = &'t [&'t str];
/// The text of each file, by its name below `src`.
type Texts = BTreeMap<String, String>;

/// One file, with what it declares and what it names.
#[derive(Default)]
struct SourceFile {
    name: String,
    module: Segments,
    /// The modules that it declares with `mod x;`.
    children: Vec<Segments>,
    /// Each path as it is written, after the module that it is written in.
    paths: Vec<(Segments, Segments)>,
}

impl SourceFile {
    /// Notes the `mod` items and the paths in `tokens`, macro arguments included.
    fn scan(&mut self, mut tokens: Tokens<'_>, module: &Segments) {
        let child = |name: &str| [module.clone(), vec![name.to_owned()]].concat();
        loop {
            tokens = match tokens {
                [] => return,
                ["#", "[", "cfg", "(", "test", ")", "]", item @ ..] => skip_module(item),
                ["mod", name, ";", after @ ..] => {
                    self.children.push(child(name));
                    after
                }
                ["mod", name, "{", body @ ..] => {
                    let (inside, after) = split_at_closing_brace(body);
                    self.scan(inside, &child(name));
                    after
                }
                // `pub(in crate::x)` imports nothing.
                ["pub", "(", "in", path @ ..] => read_paths(path, Vec::new()).1,
                ["use", "::", path @ ..] | ["use", path @ ..] => self.note_paths(path, module),
                [first, "::", ..] if is_word(first) => self.note_paths(tokens, module),
                [_, after @ ..] => after,
            };
        }
    }

    fn note_paths<'t>(&mut self, tokens: Tokens<'t>, module: &Segments) -> Tokens<'t> {
        let (paths, after) = read_paths(tokens, Vec::new());
        self.paths
            .extend(paths.into_iter().map(|path| (module.clone(), path)));
        after
    }

    /// Its paths that lead into this crate, each from the crate's root.
    fn targets(&self) -> Vec<Segments> {
        let mut targets = Vec::new();
        for (module, path) in &self.paths {
            let Some(first) = path.first() else { continue };
            let is_child = self
                .children
                .iter()
                .any(|child| child.split_last() == Some((first, module)));
            if !is_child && !["crate", "super", "self"].contains(&first.as_str()) {
                continue;
            }
            let mut target = module.clone();
            for segment in path {
                match segment.as_str() {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    "self" => {}
                    _ => target.push(segment.clone()),
                }
            }
            targets.push(target);
        }
        targets
    }
}

/// The words and signs of Rust code, without its comments and literals.
fn tokens_of(text: &str) -> Vec<&str> {
    let comment = r"//[^\n]*|/\*.*?\*/";
    let raw_string = r###"b?r##".*?"##|b?r#".*?"#|b?r".*?""###;
    let literal = r#""(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'"#;
    let pattern = format!(r"(?s){comment}|{raw_string}|{literal}|(\w+|::|\S)");
    let pattern = Regex::new(&pattern).unwrap();
    let tokens = pattern.captures_iter(text).filter_map(|found| found.get(1));
    tokens.map(|token| token.as_str()).collect()
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// Takes what follows a `{`, and gives what is inside the braces and what is after them.
fn split_at_closing_brace(tokens: Tokens<'_>) -> (Tokens<'_>, Tokens<'_>) {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "}" if depth == 0 => return (&tokens[..at], &tokens[at + 1..]),
            "}" => depth -= 1,
            "{" => depth += 1,
            _ => {}
        }
    }
    panic!("a brace is never closed");
}

/// Gives what follows `item` if that is a module, and else `item` itself.
fn skip_module(item: Tokens<'_>) -> Tokens<'_> {
    let head = item.iter().position(|token| ["{", ";"].contains(token));
    match item.split_at(head.unwrap()) {
        ([.., "mod", _], [";", after @ ..]) => after,
        ([.., "mod", _], ["{", body @ ..]) => split_at_closing_brace(body).1,
        _ => item,
    }
}

/// The path at the start of `tokens`, or each path of its `{…}`, and the tokens after it.
fn read_paths(tokens: Tokens<'_>, mut path: Segments) -> (Vec<Segments>, Tokens<'_>) {
    match tokens {
        ["{", group @ ..] => {
            let (mut inside, after) = split_at_closing_brace(group);
            let mut paths = Vec::new();
            while !inside.is_empty() {
                let (branch, rest) = read_paths(inside, path.clone());
                paths.extend(branch);
                // This passes over a `*` or an `as name` too.
                inside = rest.splitn(2, |token| *token == ",").nth(1).unwrap_or(&[]);
            }
            (paths, after)
        }
        [segment, after @ ..] if is_word(segment) => {
            path.push((*segment).to_owned());
            match after {
                ["::", more @ ..] => read_paths(more, path),
                _ => (vec![path], after),
            }
        }
        _ => (vec![path], tokens),
    }
}

/// The files that `lib.rs` and `main.rs` lead to.
fn read_files(texts: &Texts) -> Vec<SourceFile> {
    let mut files = Vec::new();
    let mut waiting = vec![
        ("lib.rs".to_owned(), vec![]),
        ("main.rs".to_owned(), vec![]),
    ];
    while let Some((name, module)) = waiting.pop() {
        let tokens = tokens_of(&texts[&name]);
        let mut file = SourceFile {
            name,
            module: module.clone(),
            ..SourceFile::default()
        };
        file.scan(&tokens, &module);
        for child in &file.children {
            let names = [".rs", "/mod.rs"].map(|ending| child.join("/") + ending);
            let name = names.into_iter().find(|name| texts.contains_key(name));
            // A module with a `#[path]` has no file of its own: it is read where it really is.
            waiting.extend(name.map(|name| (name, child.clone())));
        }
        files.push(file);
    }
    files
}

fn order_faults(files: &[SourceFile]) -> BTreeSet<String> {
    let place = |module: &str| ORDER.iter().position(|listed| *listed == module);
    let mut faults = BTreeSet::new();
    for file in files {
        let Some(own) = file.module.first() else {
            continue;
        };
        let Some(own_place) = place(own) else {
            faults.insert(format!("`{own}` has no place in ORDER"));
            continue;
        };
        for target in file.targets() {
            // An item of lib.rs is not in the list either, and comes after every module.
            let other = target.first().map_or("*", String::as_str);
            if place(other).is_none_or(|other_place| other_place > own_place) {
                faults.insert(format!(
                    "{} uses crate::{other}, which is not before `{own}`",
                    file.name
                ));
            }
        }
    }
    faults
}

/// Which files and subfolders of one folder use which, and an example of each use.
type Uses = BTreeMap<String, BTreeMap<String, String>>;

fn uses_by_folder(files: &[SourceFile]) -> BTreeMap<String, Uses> {
    let mut folders: BTreeMap<String, Uses> = BTreeMap::new();
    for file in files {
        for target in file.targets() {
            // The item is in the deepest file that its path names, even if that only re-exports it.
            let on_the_way = files
                .iter()
                .filter(|other| target.starts_with(&other.module));
            let other = on_the_way.max_by_key(|other| other.module.len()).unwrap();
            let pairs = file.module.iter().zip(&other.module);
            let depth = pairs.take_while(|(a, b)| a == b).count();
            // `ORDER` rules the top level.
            if depth == 0 || file.module == other.module {
                continue;
            }
            let member = |file: &SourceFile| {
                file.module
                    .get(depth)
                    .cloned()
                    .unwrap_or("mod.rs".to_owned())
            };
            let uses = folders.entry(file.module[..depth].join("/")).or_default();
            let example = format!("{} uses {}", file.name, target.join("::"));
            uses.entry(member(file))
                .or_default()
                .entry(member(other))
                .or_insert(example);
        }
    }
    folders
}

/// The shortest way from `start` back to it, with `start` at both ends.
fn circle_through<'u>(uses: &'u Uses, start: &'u str) -> Option<Vec<&'u str>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        let Some(used) = uses.get(*way.last()?) else {
            continue;
        };
        for next in used.keys() {
            let longer = [&way[..], &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                ways.push_back(longer);
            }
        }
    }
    None
}

fn circles(files: &[SourceFile]) -> BTreeSet<String> {
    let mut faults = BTreeSet::new();
    for (folder, uses) in uses_by_folder(files) {
        let mut shown = BTreeSet::new();
        for circle in uses.keys().filter_map(|start| circle_through(&uses, start)) {
            if !shown.insert(BTreeSet::from_iter(circle.clone())) {
                continue;
            }
            let mut fault = format!("{folder}/: {}", circle.join(" -> "));
            for pair in circle.windows(2) {
                fault += &format!("\n    {}", uses[pair[0]][pair[1]]);
            }
            faults.insert(fault);
        }
    }
    faults
}

fn stray_dependencies(files: &[SourceFile]) -> BTreeSet<String> {
    let mut faults = BTreeSet::new();
    for file in files {
        for (name, places) in CONFINED {
            let segments: Segments = name.split("::").map(str::to_owned).collect();
            let is_named = file
                .paths
                .iter()
                .any(|(_, path)| path.starts_with(&segments));
            if is_named && !places.iter().any(|place| file.name.starts_with(place)) {
                faults.insert(format!(
                    "{} names {name}, which is for {}",
                    file.name,
                    places.join(" and ")
                ));
            }
        }
    }
    faults
}

fn our_files() -> Vec<SourceFile> {
    let mut texts = Texts::new();
    for (name, bytes) in snapshot_of(&repository().join("src"), false) {
        texts.insert(name, String::from_utf8_lossy(&bytes).into_owned());
    }
    read_files(&texts)
}

fn lines(faults: BTreeSet<String>) -> String {
    faults.into_iter().map(|fault| fault + "\n").collect()
}

#[track_caller]
fn assert_none(faults: BTreeSet<String>) {
    assert!(faults.is_empty(), "\n{}", lines(faults));
}

#[test]
fn each_module_uses_only_those_before_it() {
    assert_none(order_faults(&our_files()));
}

#[test]
fn no_folder_has_an_import_circle() {
    assert_none(circles(&our_files()));
}

#[test]
fn parsers_engines_and_io_stay_in_their_modules() {
    assert_none(stray_dependencies(&our_files()));
}

#[test]
fn planted_faults_are_found_and_nothing_else() {
    let texts = [
        ("main.rs", "use std::fs;"),
        (
            "lib.rs",
            "mod path; mod yaml; mod url; mod misc; pub use yaml::Node;",
        ),
        (
            "misc.rs",
            r##"mod inline { fn f<'a>() { ('{', '"', '\'', r#"" std::fs {"#); } }"##,
        ),
        (
            "path.rs",
            "use crate::{limits::MAX, yaml::{self as y, Node}}; use std::{fmt, fs};",
        ),
        (
            "yaml/mod.rs",
            "mod read; mod tree; pub use tree::Node; fn f() { read::parse() }",
        ),
        (
            "yaml/tree.rs",
            "pub(super) struct Node(granit_parser::Span);",
        ),
        ("yaml/read/mod.rs", "mod lines; pub use lines::parse;"),
        (
            "yaml/read/lines.rs",
            "fn parse(node: super::super::Node) {}",
        ),
        ("url/mod.rs", "mod a; mod b; mod c; #[cfg(test)] mod tests;"),
        ("url/a.rs", "use super::{b::B};"),
        (
            "url/b.rs",
            "fn f() { format!(\"crate::cli\", crate::url::c::f()); } // super::a::A",
        ),
        (
            "url/c.rs",
            "use super::a::*; #[cfg(test)] mod tests { use super::super::b; use std::net; }",
        ),
    ];
    let files = read_files(
        &texts
            .map(|(name, text)| (name.to_owned(), text.to_owned()))
            .into(),
    );
    assert_eq!(
        lines(order_faults(&files)),
        "`misc` has no place in ORDER\npath.rs uses crate::yaml, which is not before `path`\n"
    );
    assert_eq!(
        lines(circles(&files)),
        "\
url/: a -> b -> c -> a
    url/a.rs uses url::b::B
    url/b.rs uses url::c::f
    url/c.rs uses url::a
yaml/: mod.rs -> read -> mod.rs
    yaml/mod.rs uses yaml::read::parse
    yaml/read/lines.rs uses yaml::Node
"
    );
    assert_eq!(
        lines(stray_dependencies(&files)),
        "path.rs names std::fs, which is for cli/ and main.rs\n"
    );
}
