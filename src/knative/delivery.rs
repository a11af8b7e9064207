//! Where each kind has `delivery` options, and the values that Knative takes for them.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value as Json;

use super::kinds::{BROKER, CHANNEL, PARALLEL, REQUEST_REPLY, SEQUENCE, SUBSCRIPTION, TRIGGER};
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::yaml::Node;

/// Each kind, and the list in its `spec` whose items have the options, if `spec` has them not.
const HOLDERS: &[(GroupKind<'static>, Option<&str>)] = &[
    (BROKER, None),
    (TRIGGER, None),
    (REQUEST_REPLY, None),
    (SUBSCRIPTION, None),
    (CHANNEL, None),
    (SEQUENCE, Some("steps")),
    // What is refused here is the Subscription that is made for the branch.
    (PARALLEL, Some("branches")),
];

enum Rule {
    Count,
    OneOf([&'static str; 2]),
    Duration,
    DurationNotZero,
    DurationNotNegative,
}

const OPTIONS: &[(&str, Rule)] = &[
    ("retry", Rule::Count),
    ("backoffPolicy", Rule::OneOf(["linear", "exponential"])),
    ("backoffDelay", Rule::Duration),
    ("timeout", Rule::DurationNotZero),
    ("retryAfterMax", Rule::DurationNotNegative),
    ("format", Rule::OneOf(["json", "binary"])),
];

pub(crate) fn find<'a>(object: &Object<'a>) -> Vec<(FieldPath, Node<'a>)> {
    let spec = FieldPath::of(&["spec"]);
    let parents = match HOLDERS.iter().find(|row| row.0 == object.kind) {
        None => Vec::new(),
        Some((_, None)) => Vec::from_iter(object.node.at(&spec).map(|node| (spec, node))),
        Some((_, Some(list))) => {
            let items = object.node.items_in(&["spec", list]).enumerate();
            Vec::from_iter(items.map(|(at, item)| (spec.key(list).index(at), item)))
        }
    };
    let options =
        |(path, node): (FieldPath, Node<'a>)| Some((path.key("delivery"), node.get("delivery")?));
    parents.into_iter().filter_map(options).collect()
}

/// The error is the way out. A key that is not listed may be of a later release.
pub(crate) fn check(key: &str, value: &Json) -> Result<(), String> {
    let Some((_, rule)) = OPTIONS.iter().find(|(name, _)| *name == key) else {
        return Ok(());
    };
    let text = value.as_str().unwrap_or_default();
    let is_count =
        |number: f64| number.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(&number);
    Err(match (rule, is_zero(text)) {
        (Rule::Count, _) if value.as_f64().is_some_and(is_count) => return Ok(()),
        (Rule::Count, _) => "write a whole number, 0 or more, with no quotes".to_owned(),
        (Rule::OneOf(words), _) if words.contains(&text) => return Ok(()),
        (Rule::OneOf([one, other]), _) => format!("write `{one}` or `{other}`, in lower case"),
        (_, None) => {
            let meant = as_duration(text);
            let example = if is_zero(&meant) == Some(false) {
                &meant
            } else {
                "PT0.5S"
            };
            format!("write an ISO 8601 duration, such as `{example}`")
        }
        (Rule::DurationNotZero, Some(true)) => "write `PT0.1S` or more, or remove it".to_owned(),
        (Rule::DurationNotNegative, Some(false)) if text.starts_with('-') => {
            "remove the sign".to_owned()
        }
        _ => return Ok(()),
    })
}

/// The value that Knative takes for what `text` says, if only its notation is wrong.
pub(crate) fn respelt(key: &str, text: &str) -> Option<Json> {
    let count = text.parse::<u32>().ok().map(Json::from);
    let texts = [text.to_lowercase(), as_duration(text)].map(Json::from);
    let mut values = count.into_iter().chain(texts);
    values.find(|it| check(key, it).is_ok())
}

fn as_duration(text: &str) -> String {
    format!("PT{}", text.to_uppercase().trim_start_matches("PT"))
}

/// There is no answer if the text is no duration. Knative reads one digit of a fraction.
fn is_zero(duration: &str) -> Option<bool> {
    static FORM: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let part = |unit| format!(r"(?:([+-]?(?:\d+|\d*[.,]\d|\d+[.,]))\d*{unit})?");
        let (date, time) = (["Y", "M", "W", "D"].map(part), ["H", "M", "S"].map(part));
        Regex::new(&format!("^[+-]?P{}(?:T{})?$", date.concat(), time.concat())).ok()
    });
    if duration == "P0" {
        return Some(true);
    }
    let found = FORM.as_ref()?.captures(duration)?;
    let numbers = found.iter().skip(1).flatten();
    let zeros = numbers.map(|it| !it.as_str().contains(|c| matches!(c, '1'..='9')));
    zeros.reduce(|a, b| a && b)
}

#[cfg(test)]
mod tests {
    use super::is_zero;

    #[test]
    fn a_duration_is_read_as_knative_reads_it() {
        for text in [
            "PT1S", "P1DT2H", "-PT1M30S", "PT0,5S", "P2W", "PT.5S", "PT10.00S", "P1DT",
        ] {
            assert_eq!(is_zero(text), Some(false), "{text}");
        }
        for text in ["P0", "PT0S", "PT0.05S", "P0DT0H"] {
            assert_eq!(is_zero(text), Some(true), "{text}");
        }
        for text in ["", "P", "PT", "5s", "pt5s", "P5S", "PT1S1M", "PT5", "PT1S "] {
            assert_eq!(is_zero(text), None, "{text}");
        }
    }
}
