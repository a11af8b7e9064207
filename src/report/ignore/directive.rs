//! The syntax of `# resolve-sinks: ignore[CODE, ...] reason`.

use crate::diagnostic::{Code, Diagnostic};
use crate::wording::{self, clip};

pub(super) const MARKER: &str = "resolve-sinks";
/// Other linters' words, and ours.
const VERBS: [&str; 4] = ["ignore", "disable", "noqa", "skip"];

#[derive(Default)]
pub(super) struct Directive {
    pub(super) codes: Vec<String>,
    /// Why it, or one of its codes, can silence nothing.
    pub(super) mistakes: Vec<Diagnostic>,
}

/// `text` follows a `#`. Prose that starts with our name is no directive.
pub(super) fn parse(text: &str) -> Option<Directive> {
    let rest = text.trim_start().strip_prefix(MARKER)?.trim_start();
    let (has_colon, rest) = match rest.strip_prefix(':') {
        Some(rest) => (true, rest.trim_start()),
        None => (false, rest),
    };
    let after_verb = rest.trim_start_matches(char::is_alphabetic);
    let (verb, rest) = rest.split_at(rest.len() - after_verb.len());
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
        match Code::named(name) {
            Some(code) if code.can_be_silenced() => directive.codes.push(name.to_owned()),
            Some(code) => directive.mistakes.push(prevents_url(code)),
            None => directive.mistakes.push(unknown_code(name)),
        }
    }
    Some(directive)
}

fn codes() -> impl Iterator<Item = &'static str> {
    Code::ALL.iter().map(|code| code.as_str())
}

/// `rest` may start with the code that was meant.
fn malformed(rest: &str) -> Diagnostic {
    let mut words = rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let word = words.find(|it| !it.is_empty()).unwrap_or_default();
    let meant = wording::nearest(word, codes()).filter(|it| wording::distance(word, it) <= 2);
    let message = "this comment is malformed, so it silences nothing";
    let help = format!(
        "write `# {MARKER}: ignore[{}] reason`",
        meant.unwrap_or("CODE, ...")
    );
    Diagnostic::new(Code::UnusedIgnore, message, help)
}

fn unknown_code(name: &str) -> Diagnostic {
    let message = format!("no finding has the code `{}`", clip(name));
    let nearest = wording::nearest(name, codes()).unwrap_or_default();
    let help = format!("the nearest is `{nearest}`; `resolve-sinks explain-code` lists them all");
    Diagnostic::new(Code::UnusedIgnore, message, help)
}

pub(super) fn prevents_url(code: Code) -> Diagnostic {
    let message = format!("`{code}` cannot be silenced here, since it prevents a right URL");
    let help = "correct what it reports, and remove this";
    Diagnostic::new(Code::UnusedIgnore, message, help)
}
