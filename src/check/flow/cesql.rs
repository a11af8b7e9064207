//! CESQL that the cluster refuses, that fails whenever it is run, or that is rarely meant.

use crate::diagnostic::{Code, Diagnostic};
use crate::event::cesql::{Unparsed, mistakes, parse};

pub(super) fn judge(text: &str) -> Vec<Diagnostic> {
    let diagnostic = match parse(text) {
        Ok(expression) => {
            let found = mistakes::find(&expression, text).into_iter();
            return found.map(of_mistake).collect();
        }
        Err(Unparsed::Placeholder) => return Vec::new(),
        Err(Unparsed::Invalid { problem, help }) => {
            let message = format!("this CESQL does not parse, so Knative refuses it: {problem}");
            Diagnostic::new(Code::InvalidFilter, message, help)
        }
        Err(Unparsed::TooLarge) => Diagnostic::new(
            Code::DoubtfulFilter,
            "this CESQL is too large to be checked",
            "split it into several entries, or list values with `IN`",
        ),
    };
    vec![diagnostic]
}

fn of_mistake(mistake: mistakes::Mistake) -> Diagnostic {
    let code = if mistake.always_fails {
        Code::FilterNeverMatches
    } else {
        Code::DoubtfulFilter
    };
    Diagnostic::new(code, mistake.message, mistake.help)
}
