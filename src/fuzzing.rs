//! Lets the targets in `fuzz` reach a parser without the cost of a whole run. It is no part of the API.
//!
//! Each function panics if something that must always hold does not.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::json;

use crate::diagnostic::Diagnostics;
use crate::mutation::comment;
use crate::object::{File, Object, Source};
use crate::path::{FieldPath, Query};
use crate::record;
use crate::template::{Binding, Engine, GoTemplate, ObjectView, Trace};
use crate::url::{self, PartialText};
use crate::yaml::{self, Edit, Patch};

fn parsed(bytes: impl Into<Vec<u8>>) -> Option<Source> {
    Source::parse(File::new("input", bytes)).ok()
}

/// Any bytes as a file. An edit that is accepted gives a file that has the new value.
pub fn yaml(bytes: &[u8]) {
    let Some(source) = parsed(bytes) else { return };
    let Some(root) = source.tree.documents().find(|root| root.is_map()) else {
        return;
    };
    let path = FieldPath::of(&["spec"]);
    let edits = [Edit::set(path.clone(), "new\nvalue")];
    if source.tree.ambiguities().is_empty()
        && let Ok(mut splices) = yaml::rewrite(root, &edits, &Patch::new(&edits), &[])
    {
        let edited = source
            .spliced(&mut splices)
            .ok()
            .and_then(|text| source.with_text(text).ok());
        let Some(edited) = edited else {
            panic!("the edited file does not parse")
        };
        let root = edited.tree.documents().find(|root| root.is_map());
        assert_eq!(
            root.and_then(|root| root.at(&path)?.as_str()),
            Some("new\nvalue")
        );
        assert_eq!(
            edited.tree.documents().count(),
            source.tree.documents().count()
        );
    }
}

/// Any text as a mutation comment. The value that it gives has each of its tokens.
pub fn comment(text: &str) {
    let Some(source) = parsed(format!(
        "apiVersion: v1\nkind: A\nfield: x # apply-time-mutation:{text}"
    )) else {
        return;
    };
    let objects = Object::all_of(&[&source]);
    let [object] = &objects[..] else { return };
    let diagnostics = &mut Diagnostics::default();
    let places: Vec<_> = comment::find(&objects, diagnostics)
        .into_iter()
        .map(|(_, place)| place)
        .collect();
    for comment in comment::read_all(object, &places, diagnostics) {
        let text = comment.with_tokens().unwrap_or_default();
        for declared in &comment.declared {
            assert!(Query::parse(&declared.entry.target_path).is_ok());
            assert!(
                declared
                    .entry
                    .token()
                    .is_none_or(|token| text.contains(token))
            );
        }
    }
}

/// Any text as a JSONPath. As we print it, it selects the same fields.
pub fn path(text: &str) {
    let Ok(query) = Query::parse_lenient(text) else {
        return;
    };
    let Some(source) =
        parsed("spec: {a: x, n: 1, b: null, ports: [{name: http, port: 80}, {port: 81}, []]}")
    else {
        return;
    };
    for root in source.tree.documents() {
        let selected = |query: &Query| (query.places(root), query.places_for_applier(root));
        match Query::parse(&query.to_string()) {
            Ok(again) => assert_eq!(selected(&again), selected(&query)),
            // Printing adds brackets and quotes.
            Err(why) => assert!(why.contains("limit"), "{why}"),
        }
    }
    drop(query.check_for_applier());
}

/// Any text as the annotations of an object. A record that is accepted can be written and read again.
pub fn record(annotations: &str) {
    let holder = |annotations: &str| {
        parsed(format!(
            "apiVersion: v1\nkind: A\nspec: {{sink: {{uri: 'http://h'}}}}\nmetadata:\n  annotations:\n{annotations}"
        ))
    };
    let Some(source) = holder(annotations) else {
        return;
    };
    for object in Object::all_of(&[&source]) {
        let Ok(first) = record::read(&object) else {
            continue;
        };
        // A run gives each entry a place of its own before it writes them.
        let paths: BTreeSet<_> = first.sinks.iter().map(|sink| &sink.path).collect();
        // Each item of a list gets a line, and only a real list has a sane length.
        let is_huge = |sink: &record::SinkRecord| {
            sink.list_length.max(sink.in_list().map(|(_, index)| index)) > Some(1000)
        };
        if paths.len() < first.sinks.len() || first.sinks.iter().any(is_huge) {
            continue;
        }
        let mut stored = String::new();
        for annotation in record::annotations(&first, &object) {
            yaml::inline_field(&mut stored, 4, &annotation.key, &annotation.value.into());
        }
        let Some(source) = holder(&stored) else {
            panic!("not YAML:\n{stored}")
        };
        for object in Object::all_of(&[&source]) {
            let uris = |record: &record::Record| {
                record
                    .sinks
                    .iter()
                    .map(|sink| (sink.path.clone(), sink.uri.clone()))
                    .collect::<BTreeMap<_, _>>()
            };
            let second = record::read(&object).map_err(|error| error.message);
            assert_eq!(
                second.map(|second| uris(&second)),
                Ok(uris(&first)),
                "{stored}"
            );
        }
    }
}

/// Any text to scan for URLs, and to join to an address. A rooted path never changes the host.
pub fn url(text: &str) {
    for found in url::urls_in(text) {
        assert!(text[found.offset..].starts_with(found.scheme) && !found.host.is_empty());
    }
    if url::check_syntax(text).is_ok()
        && !text.starts_with("//")
        && text.starts_with('/')
        && let Ok(joined) = url::join(&PartialText::known("http://h/a/b"), text)
    {
        assert!(
            joined
                .url
                .as_known()
                .is_some_and(|url| url.starts_with("http://h/"))
        );
    }
}

/// Any text as a minijinja template. True if it gives a URL, and so is worth a whole run.
pub fn jinja_template(text: &str) -> bool {
    const NAMES: [&str; 4] = ["ref", "object", "holder", "secret"];
    let engine = Engine::new();
    let Ok(template) = engine.compile(text, &NAMES) else {
        return false;
    };
    let data = json!({
        "name": "a",
        "metadata": {"name": "a", "uid": "u"},
        "spec": {"queue": "fast", "n": 1, "none": null, "ports": [{"name": "http", "port": 80}]},
        "status": {"url": "http://h"},
        "data": {"key": "k"},
    });
    let view = Binding::ObjectView(Arc::new(ObjectView::plain("the object", data)));
    let bindings = NAMES.map(|name| (name, view.clone())).to_vec();
    let rendered = engine.render(&template, bindings, &mut Trace::default());
    rendered.is_ok_and(|output| output.into_url().is_ok())
}

/// Any text as a Go template. True if it has an action and compiles.
pub fn go_template(text: &str) -> bool {
    text.contains("{{") && GoTemplate::compile(text).is_ok()
}
