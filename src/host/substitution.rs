//! Flux's post-build substitution: `${NAME}` and bash's ways to give it a default.

use std::collections::BTreeMap;

use super::flow;
use crate::object::{Object, Source, UNKNOWN};
use crate::path::FieldPath;

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Default)]
pub(crate) struct Variables {
    values: BTreeMap<String, String>,
    /// Any that we do not have may be in a Secret, or in an object that is not in the input.
    are_others_unknown: bool,
}

impl Variables {
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.values.insert(name.to_owned(), value.to_owned());
    }

    /// Says that something which we cannot read may override those so far, and add others.
    pub(crate) fn forget(&mut self) {
        self.values.clear();
        self.are_others_unknown = true;
    }

    /// Flux replaces nothing if there are no variables.
    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.are_others_unknown
    }

    /// The objects of `source`, with their variables filled in.
    pub(crate) fn fill(&self, source: &Source) -> Option<Source> {
        let filled = |object: &Object<'_>| {
            let is_exempt =
                [object.label(SWITCH), object.annotation(SWITCH)].contains(&Some("disabled"));
            let fill = |_: &FieldPath, text: Option<&str>| {
                let text = text.filter(|it| !is_exempt && it.contains('$'))?;
                let filled = self.expand(text);
                // Flux pastes text, so the value may turn into a map or a list.
                let is_structure = filled.starts_with(['{', '[']) && !text.starts_with(['{', '[']);
                Some(if is_structure { UNKNOWN.into() } else { filled })
            };
            flow::document(&flow::replacing(object.node, &fill))
        };
        let text = Object::all_of(&[source]).iter().map(filled).collect();
        source.with_text(text).ok()
    }

    fn expand(&self, mut text: &str) -> String {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${") {
            let Some((expression, after)) = rest.split_once('}') else {
                break;
            };
            match before.strip_suffix('$') {
                Some(before) => expanded += &format!("{before}${{{expression}}}"),
                None => expanded.extend([before, self.value_of(expression)]),
            }
            text = after;
        }
        expanded + text
    }

    /// We do not work out bash's string functions, or a default that has variables of its own.
    fn value_of<'v>(&'v self, expression: &'v str) -> &'v str {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let operation = expression.trim_start_matches(is_in_name);
        let name = &expression[..expression.len() - operation.len()];
        let default = operation.trim_start_matches(':').strip_prefix(['=', '-']);
        match (self.values.get(name), default) {
            _ if operation.contains('$') || (default.is_none() && !operation.is_empty()) => UNKNOWN,
            (None, _) if self.are_others_unknown => UNKNOWN,
            (Some(value), _) if !value.is_empty() => value,
            (_, default) => default.unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_has_its_value_its_default_or_none() {
        let mut variables = Variables::default();
        variables.set("A", "a");
        let text = "${A}/${B:=b}/${A:-x}/${C}/$A/$${A}/${A^^}";
        assert_eq!(variables.expand(text), "a/b/a//$A/${A}/<unknown>");
        variables.forget();
        assert_eq!(variables.expand("${A}-${B:=b}"), "<unknown>-<unknown>");
    }
}
