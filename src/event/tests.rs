use std::{env, fs};

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::attributes::{Attribute, Event};
use super::sources;
use super::verdict::Verdict::{Maybe, No, Yes};
use super::verdict::{Judgement, Verdict, impassable_part, judge};
use crate::object::{File, Object, Source};

const CHANNEL: Option<&str> = Some("MTChannelBasedBroker");
const KAFKA: Option<&str> = Some("Kafka");
const RABBITMQ: Option<&str> = Some("RabbitMQBroker");

fn with_object<T>(group: &str, kind: &str, spec: &str, read: impl FnOnce(&Object<'_>) -> T) -> T {
    let text = format!(
        "{{apiVersion: {group}.knative.dev/v1, kind: {kind}, metadata: {{name: sow}}, spec: {spec}}}"
    );
    let source = Source::parse(File::new("input", text)).ok().unwrap();
    read(&Object::all_of(&[&source])[0])
}

fn judged(spec: &str, class: Option<&str>, event: &Event) -> Judgement {
    with_object("eventing", "Trigger", spec, |it| judge(it, class, event))
}

fn event(others: Attribute, known: &[(&str, &str)]) -> Event {
    let mut event = Event::where_others_are(others);
    for (name, value) in known {
        event.set(name, Attribute::Is((*value).to_owned()));
    }
    event
}

#[test]
fn each_class_reads_a_filter_in_its_own_way() {
    let event = event(Attribute::Absent, &[("type", "sown")]);
    #[rustfmt::skip]
    let rows = [
        ("{filter: {attributes: {type: sown}}}", [Yes, Yes, Yes, Yes]),
        ("{filter: {attributes: {type: cut}}}", [No, No, No, No]),
        ("{filters: [{exact: {type: cut}}]}", [No, No, Yes, Maybe]),
        ("{filter: {attributes: {type: cut}}, filters: [{prefix: {type: so}}]}", [Yes, Yes, No, Maybe]),
        ("{filter: {attributes: {crop: ''}}}", [No, Yes, No, Maybe]),
        ("{filter: {attributes: {type: ''}}}", [Yes, Yes, No, Maybe]),
        ("{filters: [{exact: {type: cut, crop: ''}}]}", [Yes, No, Yes, Maybe]),
        ("{filters: [{any: [{exact: {type: cut}}, {}]}]}", [No, Yes, Yes, Maybe]),
        ("{filters: [{not: {suffix: {crop: ''}}}]}", [Yes, No, Yes, Maybe]),
        ("{filters: [{cesql: LENGTH(type)}]}", [No, Yes, Yes, Maybe]),
        ("{filters: [{not: {cesql: LENGTH(type) - 4}}]}", [No, Yes, Yes, Maybe]),
        ("{filters: [{cesql: crop = 'rye'}]}", [No, No, Yes, Maybe]),
        ("{filters: [{not: {cesql: crop = 'rye'}}]}", [Yes, Yes, Yes, Yes]),
        ("{filters: [{cesql: crop = 'rye' OR type = 'sown'}]}", [No, Maybe, Yes, Maybe]),
        ("{filter: {attributes: {type: '${TYPE}'}}}", [Maybe; 4]),
    ];
    for (spec, wanted) in rows {
        let verdicts = [CHANNEL, KAFKA, RABBITMQ, None].map(|it| judged(spec, it, &event).verdict);
        assert_eq!(verdicts, wanted, "{spec}");
    }
}

#[test]
fn the_reason_names_the_obstacle_or_the_doubt() {
    let event = event(Attribute::Unknown, &[("type", "sown")]);
    #[rustfmt::skip]
    let rows = [
        ("[{exact: {crop: rye}}, {suffix: {type: t}}]", No, "fails `type ends with t`", "spec.filters[1].suffix.type"),
        ("[{any: [{exact: {type: a}}, {exact: {type: b}}]}]", No, "fails `type = a or type = b`", "spec.filters[0].any"),
        ("[{any: [{exact: {soil: a}}, {exact: {type: sown}}]}, {exact: {crop: rye}}]", Maybe, "depends on `crop`", "spec.filters[1].exact.crop"),
        ("[{cesql: crop = 'rye' OR type = 'sown'}]", Maybe, "depends on `crop`", "spec.filters[0].cesql"),
        ("[{cesql: '${RULE}'}]", Maybe, "depends on `${RULE}`, which cannot be evaluated here", "spec.filters[0].cesql"),
        ("[{cesql: type = 'sown' OR crop = 'rye'}]", Yes, "passes `type = 'sown' OR crop = 'rye'`", "spec.filters[0].cesql"),
    ];
    for (filters, verdict, reason, field) in rows {
        let got = judged(&format!("{{filters: {filters}}}"), CHANNEL, &event);
        let got_field = got.field.unwrap().dotted();
        assert_eq!(
            (got.verdict, &*got.reason, &*got_field),
            (verdict, reason, field)
        );
    }
}

#[test]
fn tests_of_one_attribute_are_judged_together() {
    #[rustfmt::skip]
    let rows = [
        ("[{prefix: {type: a.}}, {prefix: {type: b.}}]", No),
        ("[{prefix: {type: a.}}, {prefix: {type: a.b}}, {suffix: {type: c}}]", Maybe),
        ("[{prefix: {crop: ab}}, {not: {prefix: {crop: a}}}]", No),
        ("[{exact: {type: a}}, {cesql: type LIKE '%b'}]", No),
        ("[{exact: {type: a}}, {cesql: UPPER(type) = 'A'}]", Maybe),
        ("[{cesql: NOT EXISTS crop AND crop = 'rye'}]", No),
        ("[{cesql: type <> 'a' OR type <> 'b'}]", Yes),
        ("[{cesql: crop <> 'a' OR crop <> 'b'}]", Maybe),
        ("[{any: [{exact: {crop: a}}, {not: {exact: {crop: a}}}]}]", Yes),
    ];
    for (filters, wanted) in rows {
        let got = judged(&format!("{{filters: {filters}}}"), CHANNEL, &Event::any());
        assert_eq!(got.verdict, wanted, "{filters}");
    }
}

#[test]
fn a_filter_with_too_many_cases_is_maybe() {
    let either = |it| json!({"any": [{"exact": {format!("a{it}"): "x"}}, {"not": {"exact": {format!("a{it}"): "x"}}}]});
    let spec = json!({"filters": (0..500).map(either).collect::<Vec<_>>()});
    assert_eq!(
        judged(&spec.to_string(), CHANNEL, &Event::any()).verdict,
        Maybe
    );
}

#[test]
fn a_source_fills_in_what_it_is_known_to_send() {
    let overrides = "ceOverrides: {extensions: {Team: red}}";
    #[rustfmt::skip]
    let rows = [
        ("PingSource", "", "source = '/apis/v1/namespaces/farm/pingsources/sow' AND team = 'red'", Yes),
        ("PingSource", "contentType: text/plain", "EXISTS datacontenttype OR EXISTS subject", No),
        ("PingSource", "contentType: text/plain, data: a", "datacontenttype = 'text/plain'", Yes),
        ("ApiServerSource", "", "type LIKE 'dev.knative.apiserver.ref.%' AND EXISTS kind", Yes),
        ("ApiServerSource", "", "type LIKE '%.add'", Maybe),
        ("ApiServerSource", "mode: Resource", "type LIKE '%.ref.%'", No),
        ("KafkaSource", "", "EXISTS knativekafkaoffset AND team = 'red'", Yes),
        ("KafkaSource", "", "type = 'dev.knative.kafka.event'", Maybe),
        ("RabbitmqSource", "", "team = 'red'", Maybe),
        ("ContainerSource", "", "team = 'red'", Maybe),
        ("IntegrationSource", "aws: {sqs: {}}", "subject = 'aws-sqs-source'", Yes),
    ];
    for (kind, spec, cesql, wanted) in rows {
        let mut event = Event::any();
        let fill_in = |it: &Object<'_>| sources::fill_in(&mut event, it, Some("farm"));
        with_object(
            "sources",
            kind,
            &format!("{{{overrides}, {spec}}}"),
            fill_in,
        );
        let trigger = json!({"filters": [{"cesql": cesql}]}).to_string();
        assert_eq!(
            judged(&trigger, CHANNEL, &event).verdict,
            wanted,
            "{kind}: {cesql}"
        );
    }
}

const NAMES: [&str; 3] = ["type", "crop", "rows"];
const VALUES: [&str; 8] = ["a", "ab", "abb", "b", "1", "01", "true", ""];

fn pick<'t>(rng: &mut Rng, texts: &[&'t str]) -> &'t str {
    texts[rng.usize(..texts.len())]
}

fn random_cesql(rng: &mut Rng, depth: u8) -> String {
    let (name, value) = (pick(rng, &NAMES), pick(rng, &VALUES));
    let mut inner = rng.fork();
    let mut inner = || random_cesql(&mut inner, depth - 1);
    match rng.u8(..if depth == 0 { 8 } else { 14 }) {
        0 | 1 => format!("{name} {} '{value}'", pick(rng, &["=", "!="])),
        2 => format!(
            "{name} LIKE '{}{value}{}'",
            pick(rng, &["", "%"]),
            pick(rng, &["", "%", "_"])
        ),
        3 => format!(
            "{name} IN ('{value}', {})",
            pick(rng, &["'b'", "1", "crop"])
        ),
        4 => format!("EXISTS {name}"),
        5 => format!(
            "{name} {} {}",
            pick(rng, &["=", "<", "/"]),
            pick(rng, &["0", "1", "TRUE", "rows"])
        ),
        6 => format!(
            "{}({name}) = '{value}'",
            pick(rng, &["LOWER", "LENGTH", "INT", "WEIGH"])
        ),
        7 => name.to_owned(),
        8 => format!("NOT ({})", inner()),
        _ => format!(
            "({}) {} {}",
            inner(),
            pick(rng, &["AND", "AND", "OR", "OR", "XOR", "="]),
            inner()
        ),
    }
}

fn random_entry(rng: &mut Rng, depth: u8) -> Json {
    match rng.u8(..if depth == 0 { 3 } else { 6 }) {
        0 => json!({"cesql": random_cesql(rng, 2)}),
        1 | 2 => {
            json!({pick(rng, &["exact", "prefix", "suffix"]): {pick(rng, &NAMES): pick(rng, &VALUES)}})
        }
        3 => json!({"not": random_entry(rng, depth - 1)}),
        _ => {
            json!({pick(rng, &["all", "any"]): [random_entry(rng, depth - 1), random_entry(rng, depth - 1)]})
        }
    }
}

/// A whole event, and the same with some of what is known of it left out.
fn random_events(rng: &mut Rng) -> (Event, Event) {
    let (mut whole, mut part) = (Event::any(), Event::any());
    for name in NAMES {
        let is_optional = name != "type";
        let value = pick(rng, &VALUES[..VALUES.len() - usize::from(!is_optional)]).to_owned();
        let (truth, blurred) = match rng.u8(..4) {
            0 if is_optional => (Attribute::Absent, Attribute::Unknown),
            1 if is_optional => (Attribute::Is(value), Attribute::Unknown),
            2 => (
                Attribute::Is(value.clone()),
                Attribute::OneOf(vec!["ab".to_owned(), value]),
            ),
            _ => (Attribute::Is(value), Attribute::Present),
        };
        part.set(
            name,
            if rng.u8(..4) == 0 {
                truth.clone()
            } else {
                blurred
            },
        );
        whole.set(name, truth);
    }
    (whole, part)
}

#[test]
fn knowing_more_never_contradicts_a_verdict() {
    let runs = env::var("PROPERTY_RUNS").map_or(500, |runs| runs.parse().unwrap());
    let mut decided = 0;
    for seed in 0..runs {
        let rng = &mut Rng::with_seed(seed);
        let filter = json!({"attributes": {pick(rng, &NAMES): pick(rng, &VALUES)}});
        let filters: Vec<Json> = (0..rng.u8(..3)).map(|_| random_entry(rng, 2)).collect();
        let spec = json!({"filter": filter, "filters": filters}).to_string();
        with_object("eventing", "Trigger", &spec, |trigger| {
            let is_impassable = impassable_part(trigger).is_some();
            for class in [CHANNEL, KAFKA, RABBITMQ, CHANNEL, KAFKA] {
                let (whole, part) = random_events(rng);
                let truth = judge(trigger, class, &whole).verdict;
                let story = format!("seed {seed}, {class:?}: {spec}\n{part:?}\n{whole:?}");
                assert!(truth != Maybe || class == KAFKA, "{story}");
                assert!(
                    truth == No || !is_impassable || class == RABBITMQ,
                    "{story}"
                );
                for known_class in [class, None] {
                    let verdict = judge(trigger, known_class, &part).verdict;
                    assert!(
                        verdict == Maybe || truth == Maybe || verdict == truth,
                        "{story}"
                    );
                    decided += u64::from(verdict != Maybe);
                }
            }
        });
    }
    assert!(decided > runs, "nearly every verdict is maybe");
}

/// Each row has a Trigger's `spec`, an `event`, and whether it `passes` a real channel-based Broker.
#[test]
#[ignore = "needs KNATIVE_FILTERS, a file of verdicts that Knative gave"]
fn agrees_with_knative() {
    let file = fs::read(env::var("KNATIVE_FILTERS").unwrap()).unwrap();
    let rows: Vec<Json> = serde_yaml::from_slice(&file).unwrap();
    let mut verdicts: Vec<Verdict> = Vec::new();
    for row in rows.iter().filter(|row| row["passes"].is_boolean()) {
        let given = row["event"].as_object().unwrap().iter();
        let known: Vec<_> = given
            .map(|(name, it)| (name.as_str(), it.as_str().unwrap()))
            .collect();
        let verdict = judged(
            &row["spec"].to_string(),
            CHANNEL,
            &event(Attribute::Absent, &known),
        )
        .verdict;
        assert_ne!(
            verdict,
            if row["passes"] == true { No } else { Yes },
            "{row}"
        );
        verdicts.push(verdict);
    }
    let undecided = verdicts.iter().filter(|it| **it == Maybe).count();
    assert!(undecided * 20 < verdicts.len(), "{undecided} are maybe");
}
