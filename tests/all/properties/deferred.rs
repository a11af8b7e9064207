//! For any template that we accept, rendering with a field known equals rendering it deferred and pasting the value in.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::seeds;
use crate::support::{PING_AND_TASK, documents, function, sink_uri, stdout, task_rule};

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "object.status.id", "object.status.id", "object.metadata.uid", "object['status']['id']", "object['sta' ~ 'tus'].id",
    "(object | jsonpath('$.status.id'))", "(object | jsonpath('$..id'))", "(object | attr('status')).id", "object.status",
    "object.metadata", "object", "object.spec.queue", "object.spec.tracked", "object.spec.ports", "ref.name", "'fast'", "'x1'", "v",
    "v.status.id", "v.uid",
];

/// `@` stands for an expression.
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "(@ ~ @)", "(@ == @)", "(@ != @)", "(@ < @)", "(@ in @)", "('uid' in @)", "(@ if @ else @)", "(@ if object.spec.tracked else @)",
    "(@ and @)", "(@ or @)", "(not @)", "(@ is defined)", "(@ is none)", "(@ is string)", "(@ is mapping)", "(@ is matching('1'))",
    "(@ is sameas(@))", "(@ | default(@))", "(@ | default(@, true))", "(@ | upper)", "(@ | length)", "(@ | string)", "(@ | safe)",
    "(@ | urlencode)", "(@ | bool)", "(@ | tojson | sha1)", "(@ | pprint | sha1)", "(@ | list | length)", "(@ | items | list | length)",
    "(@ | dictsort | length)", "(@ | first)", "(@ | reverse | list | length)", "([@, @] | join)", "([@, @] | unique | list | length)",
    "([@, @] | sort | first)", "([@] | map(attribute='uid', default='d') | first)", "([@] | selectattr('status') | list | length)",
    "([@] | groupby('uid', default='d') | length)", "({'x1': 'a', 'fast': 'b'}[@] | default('c'))", "{'k': @}.k", "[@][0]", "@[0:1]",
    "(dict(**@) | length)", "(dict(@) | length)", "namespace(@).uid", "('%s' | format(@))", "(@ | chain(@) | list | length)", "show(@)",
    "shout(@)", "id_of(@)",
];

/// `#` stands for a body.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "{{ @ }}", "{{ @ }}", "{{ @ }}", "{{ object.status.id }}", "#/#", "{% if @ %}#{% else %}#{% endif %}", "{% if object.spec.tracked %}#{% endif %}",
    "{% for v in @ %}#{% else %}#{% endfor %}", "{% for p in object.spec.ports if @ %}#{% endfor %}", "{% for v in [@] %}#{% endfor %}",
    "{% set v = @ %}#", "{% with v = @ %}#{% endwith %}", "{% set v %}#{% endset %}#", "{% set v | upper %}#{% endset %}{{ v }}",
    "{% filter upper %}#{% endfilter %}", "{% call twice() %}#{% endcall %}", "{% call shouting() %}#{% endcall %}",
    "{% macro m() %}#{% endmacro %}{{ m() }}", "{% macro m() %}#{% endmacro %}{{ m() | length }}",
];

const MACROS: &str = "{% macro show(x) %}{{ x }}{% endmacro %}{% macro shout(x) %}{{ x | upper }}{% endmacro %}\
    {% macro id_of(x) %}{{ x.status.id }}{% endmacro %}{% macro twice() %}{{ caller() }}-{{ caller() }}{% endmacro %}\
    {% macro shouting() %}{{ caller() | upper }}{% endmacro %}";

fn expand(rng: &mut Rng, pattern: &str, depth: u8) -> String {
    let expanded = pattern.chars().map(|c| {
        let choices = match c {
            '@' if depth == 0 || rng.bool() => ATOMS,
            '@' => EXPRESSIONS,
            '#' if depth == 0 => &STATEMENTS[..4],
            '#' => STATEMENTS,
            _ => return c.to_string(),
        };
        let choice = choices[rng.usize(..choices.len())];
        expand(rng, choice, depth.saturating_sub(1))
    });
    expanded.collect()
}

fn pasted(output: &str, live: &Json) -> String {
    let annotation =
        documents(output)[0]["metadata"]["annotations"]["config.kubernetes.io/apply-time-mutation"]
            .clone();
    let entries = documents(annotation.as_str().unwrap_or("[]")).remove(0);
    entries
        .as_array()
        .unwrap()
        .iter()
        .fold(sink_uri(output), |uri, entry| {
            let pointer = entry["sourcePath"].as_str().unwrap()[1..].replace('.', "/");
            // A path that the live object lacks, or that is not a string there, has no value to compare.
            let value = live
                .pointer(&pointer)
                .and_then(Json::as_str)
                .unwrap_or("${none}");
            uri.replace(entry["token"].as_str().unwrap(), value)
        })
}

#[test]
fn a_deferred_field_is_printed_or_it_is_an_error() {
    let (mut with_tokens, mut refused) = (0, 0);
    for seed in seeds(1000) {
        let template = format!(
            "{{% set v = object %}}http://h/{}",
            expand(&mut Rng::with_seed(seed), "#", 3)
        );
        let mut spec = task_rule(&template);
        spec["macros"] = json!(MACROS);
        let deferred = function(PING_AND_TASK, &spec, None);
        if deferred.exit_code != 0 {
            assert!(
                deferred
                    .findings
                    .iter()
                    .all(|finding| finding.code != resolve_sinks::Code::InvalidTemplate),
                "{template}"
            );
            refused += u64::from(deferred.findings[0].code == resolve_sinks::Code::DeferredMisuse);
            continue;
        }
        with_tokens += u64::from(stdout(&deferred).contains("${sink0}"));
        for (id, uid) in [("x1", "fast"), ("fast", "u2"), ("", "x1")] {
            // The reference is an object of which nothing is deferred, so it shares no code with observed state.
            let mut objects = documents(PING_AND_TASK);
            objects[1]["status"] = json!({"id": id});
            objects[1]["metadata"]["uid"] = json!(uid);
            objects[1]["metadata"]["annotations"] =
                json!({"config.kubernetes.io/local-config": "true"});
            let want = pasted(stdout(&deferred), &objects[1]);
            if !want.contains("${none}") {
                let known = function(format!("{}\n---\n{}", objects[0], objects[1]), &spec, None);
                assert_eq!(known.exit_code, 0, "{template}: {:?}", known.findings);
                assert_eq!(sink_uri(stdout(&known)), want, "{template}");
            }
        }
    }
    let runs = seeds(1000).end;
    assert!(
        with_tokens > runs / 10 && refused > runs / 10,
        "{with_tokens} templates had tokens, and {refused} were refused"
    );
}
