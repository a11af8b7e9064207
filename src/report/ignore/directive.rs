//! The syntax of `# resolve-sinks: ignore[CODE, ...] reason`.

use crate::diagnostic::Code;
use crate::wording::{self, clip};

pub(super) const MARKER: &str = "resolve-sinks";
/// Other linters' words, and ours.
const VERBS: [&str; 4] = ["ignore", "disable", "noqa", "skip"];

/// Why a comment, or one of its codes, can silence nothing.
pub(super) struct Mistake {
    pub(super) message: String,
    pub(super) help: String,
}

#[derive(Default)]
pub(super) struct Directive {
    pub(super) codes: Vec<String>,
    pub(super) mistakes: Vec<Mistake>,
}

/// `text` follows a `#`. Prose that starts with our name is no directive.
pub(super) fn parse(text: &str) -> Option<Directive> {
    let rest = text.trim_start().strip_prefix(MARKER)?.trim_start();
    let (has_colon, rest) = match rest.strip_prefix(':') {
        Some(rest) => (true, rest.trim_start()),
        None => (false, rest),
    };
    let (verb, rest) = rest.split_at(
        rest.find(|c: char| !c.is_alphabetic())
            .unwrap_or(rest.len()),
    );
    let list = rest.trim_start().strip_prefix('[');
    let is_verb = VERBS.contains(&verb) || wording::distance(verb, "ignore") <= 2;
    if !matches!(
        (has_colon, is_verb, list),
        (true, true, _) | (true, _, Some(_)) | (_, true, Some(_))
    ) {
        return None;
    }
    let list = list.and_then(|it| it.split_once(']')).map(|it| it.0);
    let names = list.into_iter().flat_map(|it| it.split(',')).map(str::trim);
    let names: Vec<&str> = names.filter(|it| !it.is_empty()).collect();

    let mut directive = Directive::default();
    if !has_colon || verb != "ignore" || names.is_empty() {
        directive.mistakes.push(malformed(rest));
        return Some(directive);
    }
    for name in names {
        match mistake_in(name) {
            Some(mistake) => directive.mistakes.push(mistake),
            None => directive.codes.push(name.to_owned()),
        }
    }
    Some(directive)
}

fn codes() -> impl Iterator<Item = &'static str> {
    Code::ALL.iter().map(|code| code.as_str())
}

/// `rest` may start with the code that was meant.
fn malformed(rest: &str) -> Mistake {
    let mut words = rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let word = words.find(|it| !it.is_empty()).unwrap_or_default();
    let meant = wording::nearest(word, codes()).filter(|it| wording::distance(word, it) <= 2);
    Mistake {
        message: "this comment is malformed, so it silences nothing".to_owned(),
        help: format!(
            "write `# {MARKER}: ignore[{}] reason`",
            meant.unwrap_or("CODE, ...")
        ),
    }
}

fn mistake_in(name: &str) -> Option<Mistake> {
    match Code::named(name) {
        Some(code) if code.can_be_silenced() => None,
        Some(code) => Some(prevents_url(code)),
        None => Some(Mistake {
            message: format!("no finding has the code `{}`", clip(name)),
            help: format!(
                "the nearest is `{}`; `resolve-sinks explain-code` lists them all",
                wording::nearest(name, codes()).unwrap_or_default()
            ),
        }),
    }
}

pub(super) fn prevents_url(code: Code) -> Mistake {
    Mistake {
        message: format!("`{code}` cannot be silenced here, since it prevents a right URL"),
        help: "correct what it reports, and remove this".to_owned(),
    }
}
