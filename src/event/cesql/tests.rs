use std::{env, fs};

use serde_yaml::Value as Yaml;

use super::Evaluator;
use super::parse::{Unparsed, parse};
use super::value::{Outcome, Value};
use crate::event::attributes::{Attribute, Event};
use crate::event::fuel::Fuel;
use crate::knative::classes::CHANNEL_BASED;
use crate::limits::MAX_CESQL_OPERATORS;

fn run(text: &str, event: &Event) -> Result<Outcome, Unparsed> {
    let fuel = &Fuel::full();
    let evaluator = Evaluator {
        event,
        reading: &CHANNEL_BASED,
        fuel,
    };
    parse(text).map(|expression| evaluator.evaluate(&expression))
}

/// The result as text, `error`, `unknown` or `refused`.
fn result(text: &str, event: &Event) -> String {
    match run(text, event) {
        Ok(Outcome::FAILURE) => "error".to_owned(),
        Ok(it) => it
            .known()
            .filter(|_| !it.may_fail)
            .map_or("unknown".to_owned(), Value::text),
        Err(_) => "refused".to_owned(),
    }
}

#[track_caller]
fn assert_results(rows: &[(&str, &str)]) {
    let mut event = Event::where_others_are(Attribute::Absent);
    for (name, value) in [("type", "crop.sown"), ("rows", "12"), ("ripe", "TRUE")] {
        event.set(name, Attribute::Is(value.to_owned()));
    }
    for (text, wanted) in rows {
        assert_eq!(result(text, &event), *wanted, "{text}");
    }
}

#[test]
fn operators_bind_as_in_knative() {
    assert_results(&[
        ("2 + rows * 3 - 8 / 4", "36"),
        ("20 - 5 - 3", "12"),
        ("rows < 1 AND rows < 1 OR rows > 1", "false"),
        ("(rows < 1 AND rows < 1) OR rows > 1", "true"),
        ("NOT type = 'crop.cut'", "error"),
        ("NOT ripe = FALSE", "true"),
        ("- rows LIKE '-1_'", "true"),
        ("1 + rows IN (12)", "2"),
        ("type not in ('a') xor ripe", "false"),
    ]);
}

#[test]
fn the_first_error_ends_it() {
    assert_results(&[
        ("ripe OR field = 1", "true"),
        ("field = 1 OR ripe", "error"),
        ("field != 1", "error"),
        ("rows IN ('12', field)", "true"),
        ("rows IN (field, '12')", "error"),
        ("type = 1", "error"),
        ("1 = type", "false"),
        ("FALSE AND WEIGH(rows)", "false"),
    ]);
}

#[test]
fn functions_stay_within_their_texts_and_numbers() {
    assert_results(&[
        (
            "CONCAT_WS('/', LEFT(type, 4), RIGHT(type, 99), SUBSTRING(type, -4, 2))",
            "crop/crop.sown/so",
        ),
        ("SUBSTRING(type, -2147483648)", "error"),
        ("SUBSTRING(type, 2, -1)", "error"),
        ("-2147483648 / -1", "-2147483648"),
        ("2147483647 + 1", "-2147483648"),
        ("IS_INT(rows) AND NOT IS_BOOL(rows)", "true"),
        ("LENGTH('é')", "unknown"),
        ("'é' LIKE '_'", "unknown"),
        ("'/a%20b' LIKE '/a%'", "unknown"),
        ("'/a%20b' LIKE '/%'", "true"),
        (
            "KN_VERIFY_CORRELATION_ID(type, 'a', 'b', 'c', 0, 1)",
            "unknown",
        ),
    ]);
}

#[test]
fn tokens_are_split_as_in_knative() {
    assert_results(&[
        ("`type` = 'crop.sown';", "true"),
        ("'it''s'", "it''s"),
        ("EXISTS 2nd", "false"),
        ("rows -1", "refused"),
        ("rows > 2147483648", "refused"),
        ("!(ripe)", "refused"),
        ("sha1(type)", "refused"),
        ("type IN ()", "refused"),
        ("LOWER(type,)", "refused"),
        (" ", "refused"),
    ]);
}

#[test]
fn a_refusal_names_the_place_and_the_way_out() {
    for (text, place, way_out) in [
        ("type == 'a.b'", "`=` cannot follow `=`", "write `=`"),
        (
            "a = 'x.y' && b = 2",
            "`b` cannot follow `'x.y' &&`",
            "`AND`",
        ),
        (
            "(a = 1 OR data.id = 2)",
            "`id` cannot follow `data.`",
            "data",
        ),
        ("my_ext = 1", "`my_ext`", "letters and digits"),
        ("type = 'a", "`'` cannot follow `=`", "close the quote"),
        ("type IN ['a']", "`'a'` cannot follow `IN [`", "parentheses"),
        ("a <> 1 AND b > ", "ends too early", "write it like"),
    ] {
        let Err(Unparsed::Invalid { problem, help }) = parse(text) else {
            panic!("{text} is not refused");
        };
        assert!(
            problem.contains(place) && help.contains(way_out),
            "{text}: {problem}; {help}"
        );
    }
}

#[test]
fn a_placeholder_is_not_parsed() {
    for text in [
        "${RULE}",
        "type = '<your type>'",
        "type == {{ .Values.type }}",
    ] {
        assert!(matches!(parse(text), Err(Unparsed::Placeholder)), "{text}");
    }
}

#[test]
fn depth_and_work_are_bounded() {
    let nested = |open: &str, close: &str, times| open.repeat(times) + "1" + &close.repeat(times);
    for (open, close) in [
        ("(", ")"),
        ("NOT ", ""),
        ("ABS(", ")"),
        ("1 AND ", ""),
        ("", " + 1"),
    ] {
        assert!(run(&nested(open, close, MAX_CESQL_OPERATORS), &Event::any()).is_ok());
        let too_deep = parse(&nested(open, close, MAX_CESQL_OPERATORS + 1));
        assert!(matches!(too_deep, Err(Unparsed::TooLarge)));
    }
    let doubling = nested("CONCAT_WS(", ", 1, 2, 3)", 150);
    assert_eq!(result(&doubling, &Event::any()), "unknown");
}

fn text_of(value: &Yaml) -> String {
    match value {
        Yaml::String(text) => text.clone(),
        other => serde_yaml::to_string(other).unwrap().trim().to_owned(),
    }
}

/// CloudEvents' conformance tests. Knative drops the value that comes with an error, so only the
/// fact of an error is compared.
#[test]
#[ignore = "needs CESQL_TCK, the directory cesql/cesql_tck of the CloudEvents specification"]
fn conforms_to_the_specification() {
    let mut count = 0;
    for file in fs::read_dir(env::var("CESQL_TCK").unwrap()).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_none_or(|it| it != "yaml") {
            continue;
        }
        let suite: Yaml = serde_yaml::from_slice(&fs::read(path).unwrap()).unwrap();
        for test in suite["tests"].as_sequence().unwrap() {
            let mut event = Event::where_others_are(Attribute::Absent);
            let given = ["event", "eventOverrides"].map(|key| test[key].as_mapping());
            for (name, value) in given.into_iter().flatten().flatten() {
                event.set(&text_of(name), Attribute::Is(text_of(value)));
            }
            let expression = text_of(&test["expression"]);
            let wanted = match test["error"].as_str() {
                // Knative casts a number to a boolean here, as it does everywhere else.
                _ if expression == "NOT 10" => "false".to_owned(),
                Some("parse") => "refused".to_owned(),
                Some(_) => "error".to_owned(),
                None => text_of(&test["result"]),
            };
            assert_eq!(result(&expression, &event), wanted, "{expression}");
            count += 1;
        }
    }
    assert!(count >= 275, "the directory has only {count} tests");
}
