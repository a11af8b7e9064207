//! What Knative's own sources are known to send. A new kind is one new row.

use super::attributes::{Attribute, Event};
use crate::knative::kinds::SOURCES;
use crate::object::{Object, has_placeholder};
use crate::yaml::Node;

const API_SERVER_REFERENCES: &[&str] = &[
    "dev.knative.apiserver.ref.add",
    "dev.knative.apiserver.ref.update",
    "dev.knative.apiserver.ref.delete",
];
const API_SERVER_RESOURCES: &[&str] = &[
    "dev.knative.apiserver.resource.add",
    "dev.knative.apiserver.resource.update",
    "dev.knative.apiserver.resource.delete",
];

/// Which sources of its kind a row is for.
enum When {
    Always,
    /// `spec.mode` is one of these, where `""` is none.
    Mode(&'static [&'static str]),
    /// `spec` has this connector.
    Has(&'static [&'static str]),
}

/// The value of an attribute.
enum Fact {
    Text(&'static str),
    /// One of the row's `types`. Without this fact, the source may send others too.
    Listed,
    /// The API path of the source, which has this resource.
    OwnPath(&'static str),
    /// `spec.contentType`, if the source has data to send.
    ContentType,
    Present,
    Absent,
}

struct Row {
    kind: &'static str,
    when: When,
    types: &'static [&'static str],
    facts: &'static [(&'static str, Fact)],
    /// It sets the extensions of `ceOverrides` itself, where a container might ignore them.
    applies_overrides: bool,
}

#[rustfmt::skip]
const ROWS: &[Row] = {
    use {Fact::*, When::*};
    const WATCHED: &[(&str, Fact)] = &[
        ("type", Listed), ("subject", Present), ("datacontenttype", Text("application/json")), ("time", Present),
        ("kind", Present), ("apiversion", Present), ("name", Present), ("namespace", Present),
    ];
    macro_rules! integration {
        ($keys:expr, $name:literal) => {
            Row {
                kind: "IntegrationSource", when: Has($keys), types: &[concat!("dev.knative.eventing.", $name)], applies_overrides: false,
                facts: &[("type", Listed), ("source", Text(concat!("dev.knative.eventing.", $name, "-source"))), ("subject", Text(concat!($name, "-source")))],
            }
        };
    }
    &[
        Row {
            kind: "PingSource", when: Always, types: &["dev.knative.sources.ping"], applies_overrides: true,
            facts: &[("type", Listed), ("source", OwnPath("pingsources")), ("subject", Absent), ("datacontenttype", ContentType), ("time", Present)],
        },
        Row { kind: "ApiServerSource", when: Mode(&["", "Reference"]), types: API_SERVER_REFERENCES, facts: WATCHED, applies_overrides: true },
        Row { kind: "ApiServerSource", when: Mode(&["Resource"]), types: API_SERVER_RESOURCES, facts: WATCHED, applies_overrides: true },
        // These two pass on a message that is a CloudEvent already, and give any other their own type.
        Row {
            kind: "KafkaSource", when: Always, types: &["dev.knative.kafka.event"], applies_overrides: true,
            facts: &[("knativekafkapartition", Present), ("knativekafkaoffset", Present)],
        },
        Row { kind: "RabbitmqSource", when: Always, types: &["dev.knative.rabbitmq.event"], facts: &[], applies_overrides: false },
        integration!(&["timer"], "timer"),
        integration!(&["aws", "s3"], "aws-s3"),
        integration!(&["aws", "sqs"], "aws-sqs"),
        integration!(&["aws", "ddbStreams"], "aws-ddb-streams"),
    ]
};

fn row_of<'a>(source: &Object<'a>) -> Option<(&'static Row, Node<'a>)> {
    let spec = source.node.get("spec");
    let spec = spec.filter(|_| source.kind.group == SOURCES)?;
    let mut rows = ROWS.iter().filter(|row| row.kind == source.kind.kind);
    let row = rows.find(|row| match row.when {
        When::Always => true,
        When::Mode(modes) => modes.contains(&spec.get_str("mode").unwrap_or_default()),
        When::Has(keys) => spec.get_in(keys).is_some(),
    })?;
    Some((row, spec))
}

/// The types that the object is known to send. It may send others too.
pub(crate) fn sent_by(source: &Object<'_>) -> &'static [&'static str] {
    row_of(source).map_or(&[], |(row, _)| row.types)
}

/// Sets the attributes that every event of the object has. It is applied in `namespace`.
pub(crate) fn fill_in(event: &mut Event, source: &Object<'_>, namespace: Option<&str>) {
    let overrides = source.node.get_in(&["spec", "ceOverrides", "extensions"]);
    let overrides = overrides.map(Node::entries).unwrap_or_default();
    for (name, _) in &overrides {
        event.set(name, Attribute::Unknown);
    }
    // The variables of a pod template can change what an image sends.
    let Some((row, spec)) = row_of(source).filter(|(_, spec)| spec.get("template").is_none())
    else {
        return;
    };
    let written = |text: &str| {
        if has_placeholder(text) {
            Attribute::Present
        } else {
            Attribute::Is(text.to_owned())
        }
    };
    let given = |key| spec.get_str(key).filter(|text| !text.is_empty());
    for (name, fact) in row.facts {
        let attribute = match (fact, row.types) {
            (Fact::Text(text), _) | (Fact::Listed, [text]) => written(text),
            (Fact::Listed, types) => {
                Attribute::OneOf(types.iter().map(|it| (*it).to_owned()).collect())
            }
            (Fact::OwnPath(resource), _) => namespace.map_or(Attribute::Present, |namespace| {
                written(&format!(
                    "/apis/v1/namespaces/{namespace}/{resource}/{}",
                    source.name
                ))
            }),
            (Fact::ContentType, _) => match given("data").or(given("dataBase64")) {
                Some(_) => given("contentType").map_or(Attribute::Unknown, written),
                None => Attribute::Absent,
            },
            (Fact::Present, _) => Attribute::Present,
            (Fact::Absent, _) => Attribute::Absent,
        };
        event.set(name, attribute);
    }
    for (name, value) in overrides {
        let text = value
            .as_str()
            .filter(|it| row.applies_overrides && !it.is_empty());
        event.set(name, text.map_or(Attribute::Unknown, written));
    }
}

/// True if one of Knative's sources sends this type.
pub(crate) fn is_known(event_type: &str) -> bool {
    ROWS.iter().any(|row| row.types.contains(&event_type))
}

/// What an ApiServerSource in its other `mode` sends in the place of this type.
pub(crate) fn in_other_mode(event_type: &str) -> Option<&'static str> {
    let pairs = API_SERVER_REFERENCES.iter().zip(API_SERVER_RESOURCES);
    let mut both_ways = pairs.flat_map(|(&a, &b)| [(a, b), (b, a)]);
    Some(both_ways.find(|it| it.0 == event_type)?.1)
}
