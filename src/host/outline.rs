//! What a text seems to hold, though it may be a template or may not parse.

use crate::knative::implied::CHANNEL_KINDS;
use crate::knative::kinds::CHANNEL;
use crate::knative::links::POINTER_FIELDS;
use crate::knative::positions;
use crate::limits::MAX_OUTLINE_KEYS;
use crate::object::known::{APPLY_TIME_MUTATION, CRD, RECORD};
use crate::object::{GroupKind, Identity, group_of};
use crate::url::{UrlInText, urls_in};

const DESTINATIONS: [&str; 3] = ["sink", "subscriber", "deadLetterSink"];
const IN_DESTINATION: [&str; 5] = ["ref", "uri", "audience", "CACerts", "apiVersion"];
/// In the place of a template's `{{`, so that the tag is not taken for a map.
const TAG: &str = "$(";

/// The keys of one document with their values, in order, however they are nested.
struct Outline<'t>(Vec<(&'t str, &'t str)>);

impl<'t> Outline<'t> {
    /// There are several only for a huge document.
    fn all_of(document: &'t str) -> impl Iterator<Item = Self> {
        let lines = document.split(['\n', '\r']).map(str::trim_start);
        let pieces = lines
            .filter(|line| !line.starts_with('#'))
            .flat_map(|line| line.split(['{', ',', '[']));
        let is_mark = |c: char| c.is_whitespace() || "\"'\u{feff}".contains(c);
        let field = move |piece: &'t str| {
            let (key, value) = piece.split_once(':')?;
            let value = value.split(" #").next().unwrap_or(value);
            Some((
                key.trim_matches(|c| is_mark(c) || c == '-'),
                value.trim_matches(|c| is_mark(c) || "}]".contains(c)),
            ))
        };
        let mut fields = pieces.filter_map(field);
        std::iter::repeat_with(move || Self(fields.by_ref().take(MAX_OUTLINE_KEYS).collect()))
            .take_while(|it| !it.0.is_empty())
    }

    /// A key may be misspelt in its letter case.
    fn values(&self, key: &str) -> impl Iterator<Item = &'t str> {
        let is_it = move |it: &&(&str, _)| it.0.eq_ignore_ascii_case(key);
        self.0.iter().filter(is_it).map(|it| it.1)
    }

    fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    fn holds_link(&self) -> bool {
        let values = || self.0.iter().map(|it| it.1);
        let names = |holder: GroupKind<'_>| {
            values().any(|it| group_of(it) == holder.group) && values().any(|it| it == holder.kind)
                // Camel K and SonataFlow are often used without Knative.
                && (holder.group.ends_with(".knative.dev") || self.has("ref") || self.has("broker"))
        };
        let is_destination = |pair: &[(&str, &str)]| {
            DESTINATIONS.contains(&pair[0].0) && IN_DESTINATION.contains(&pair[1].0)
        };
        (self.has("spec") || self.has("metadata"))
            && (holders().any(names)
                || (self.has("apiVersion") && self.0.windows(2).any(is_destination)))
    }

    fn identity(&self) -> Option<Identity> {
        let group = group_of(self.values("apiVersion").next()?);
        let kind = GroupKind::new(group, self.values("kind").next()?);
        let name = self.values("name").next()?.replace(TAG, "{{");
        Some(kind.named(None, &name).to_identity())
    }
}

/// Knative's own config names the kinds of channel, so a channel counts only if it has a Destination.
fn holders() -> impl Iterator<Item = GroupKind<'static>> {
    let of_destinations = positions::listed().map(|(holder, _)| holder);
    let all = of_destinations.chain(POINTER_FIELDS.iter().map(|it| it.holder));
    all.filter(|it| *it != CHANNEL && !CHANNEL_KINDS.contains(&it.kind))
}

fn each_outline<R>(text: &str, read: impl Fn(&str, &Outline<'_>) -> Option<R>) -> Vec<R> {
    let mut found = Vec::new();
    for document in text.split("\n---") {
        let document = document.replace("{{", TAG);
        found.extend(Outline::all_of(&document).filter_map(|it| read(&document, &it)));
    }
    found
}

/// True if the text has a link's holder, a mutation or our record. To name Knative is not enough.
pub(crate) fn holds_wiring(text: &str) -> bool {
    const MUTATION: &str = "apply-time-mutation";
    let hints = ["knative.dev/", MUTATION, RECORD, APPLY_TIME_MUTATION.kind];
    let holds = |document: &str, outline: &Outline<'_>| {
        let has_mark = || document.contains(MUTATION) || document.contains(RECORD);
        let holds = match outline.values("kind").next() {
            Some(kind) if kind == CRD.kind => false,
            Some(kind) if kind == APPLY_TIME_MUTATION.kind || has_mark() => true,
            _ => outline.holds_link(),
        };
        holds.then_some(())
    };
    has_word(text, hints.into_iter().chain(DESTINATIONS)) && !each_outline(text, holds).is_empty()
}

/// True if the text has one of `words`, or the group of a kind with other links than Destinations.
fn has_word(text: &str, words: impl IntoIterator<Item = &'static str>) -> bool {
    let groups = POINTER_FIELDS.iter().map(|it| it.holder.group);
    words.into_iter().chain(groups).any(|it| text.contains(it))
}

/// The objects that the text seems to hold. Their namespaces are unknown.
pub(crate) fn objects(text: &str) -> Vec<Identity> {
    each_outline(text, |_, outline| outline.identity())
}

/// False if the text has no link, no mutation and no cluster-local URL. A patch can bring one in, so
/// this looks at words and not at objects.
pub(crate) fn may_link(text: &str) -> bool {
    const WORDS: [&str; 7] = [
        "knative.dev",
        "sink:",
        "sink\"",
        "/sink",
        "apply-time-mutation",
        "ApplyTimeMutation",
        "depends-on",
    ];
    // Without `.svc`, a host is a Service's name, with or without its namespace.
    let is_local = |url: &UrlInText<'_>| match url.host.matches('.').count() {
        _ if url.host.contains(".svc") => true,
        0 => url.host != "localhost",
        dots => dots == 1 && url.scheme == "http",
    };
    has_word(text, WORDS)
        // In a quoted string, an escape may end the URL.
        || (text.contains("://") && urls_in(&text.replace('\\', " ")).iter().any(is_local))
}

/// As [`may_link`], where a template, a variable or a replacement may put a host into a URL.
pub(crate) fn may_link_once_filled(text: &str) -> bool {
    text.contains(".svc") || may_link(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_holder_is_seen_in_any_style_and_a_mention_is_not() {
        for wiring in [
            "apiVersion: eventing.knative.dev/v1\nkind: Trigger\nspec: {{ toYaml .Values.spec }}",
            r#"{"apiVersion": "a.io/v1", "kind": "Feed", "spec": {"sink": {"uri": "{{ url }}"}}}"#,
            "apiVersoin: sources.knative.dev/v1\nKind: PingSource\nmetadata:\n  name: a",
            "kind: ConfigMap\ndata:\n  a: b # apply-time-mutation: ${/Service/a:$.x}",
        ] {
            assert!(holds_wiring(wiring), "{wiring}");
        }
        for other in [
            "kind: ClusterRole\nmetadata: {}\nrules: [{apiGroups: [eventing.knative.dev]}]",
            "apiVersion: v1\nkind: CustomResourceDefinition\nspec:\n  sink:\n    ref: {}",
            "sink:\n  uri: http://example.com",
            "apiVersion: sonataflow.org/v1alpha08\nkind: SonataFlowPlatform\nspec:\n  build: {}",
            "# apiVersion: eventing.knative.dev/v1\n# kind: Trigger\nspec: {}",
        ] {
            assert!(!holds_wiring(other), "{other}");
        }
    }
}
