//! Packages in which many things refer to many others, or to one. A scan for each of them would
//! make ten times the input cost a hundred times as much.

use std::fs;
use std::io;
use std::path::Path;

/// The name and the text of each file.
pub type Files = Vec<(String, String)>;

pub struct Row {
    pub name: &'static str,
    /// The size of the smaller package.
    pub count: usize,
    files: fn(usize) -> Files,
    /// It is measured once it has been rendered.
    pub is_rendered: bool,
    pub command: &'static [&'static str],
    pub exit_code: i32,
}

impl Row {
    const fn new(name: &'static str, count: usize, files: fn(usize) -> Files) -> Self {
        Self {
            name,
            count,
            files,
            is_rendered: false,
            command: &["check"],
            exit_code: 0,
        }
    }

    const fn failing(self) -> Self {
        Self {
            exit_code: 1,
            ..self
        }
    }

    const fn rendered(self) -> Self {
        Self {
            is_rendered: true,
            ..self
        }
    }

    const fn running(self, command: &'static [&'static str]) -> Self {
        Self { command, ..self }
    }

    pub fn write(&self, directory: &Path, count: usize) -> io::Result<()> {
        for (name, text) in (self.files)(count) {
            let path = directory.join(name);
            fs::create_dir_all(path.parent().unwrap_or(directory))?;
            fs::write(path, text)?;
        }
        Ok(())
    }
}

const RESTORE: &[&str] = &["restore", "--diff"];
const TRACE: &[&str] = &["trace", "--from", "Broker/b0"];
const TRACE_TO_URL: &[&str] = &["trace", "--to", "http://example.com"];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    Row::new("prefixed copies of one base", 300, prefixed_copies),
    Row::new("rules by label", 300, rules_by_label),
    Row::new("rules by name", 300, rules_by_name),
    Row::new("refs with a missing key", 300, missing_key).failing(),
    Row::new("refs that `lookup` does not find", 300, failing_lookup).failing(),
    Row::new("refs with an ambiguous sibling", 300, ambiguous_sibling).failing(),
    Row::new("refs to duplicate targets", 300, duplicate_targets).failing(),
    Row::new("mutation comments in one object", 80, comments),
    Row::new("mutation comments, rendered", 80, comments).rendered(),
    Row::new("mutation comments, restored", 80, comments).rendered().running(RESTORE),
    Row::new("too many mutation comments", 1500, comments).failing(),
    Row::new("ApplyTimeMutations for one object", 80, mutation_objects),
    Row::new("ApplyTimeMutations, rendered", 80, mutation_objects).rendered(),
    Row::new("steps with tokens", 40, steps),
    Row::new("steps with tokens, rendered", 40, steps).rendered(),
    Row::new("steps with tokens, restored", 40, steps).rendered().running(RESTORE),
    Row::new("too many steps with tokens", 800, steps).failing(),
    Row::new("aliases in a `List`", 300, aliases),
    Row::new("subpackages side by side", 100, subpackages),
    Row::new("subpackages one in another", 30, nested_packages),
    Row::new("`fields` by label and by name", 300, fields).rendered(),
    Row::new("`ignore` entries", 300, ignored),
    Row::new("near misses", 300, near_misses),
    Row::new("wrong addresses", 300, wrong_addresses),
    Row::new("workloads and Services", 300, workloads).rendered(),
    Row::new("workloads behind one Service", 300, shared_service).failing(),
    Row::new("subjects by expression", 300, subjects),
    Row::new("subjects by a shared label", 300, shared_subjects),
    Row::new("one long event loop", 300, event_loop),
    Row::new("Triggers of one Broker", 300, triggers),
    Row::new("`explain`", 300, rules_by_name).running(&["explain"]),
    Row::new("`explain` as a picture", 300, event_loop).running(&["explain", "--output-format", "mermaid"]),
    Row::new("`trace` round a long loop", 300, event_loop).running(TRACE),
    Row::new("`trace` along parallel paths", 300, parallel_paths).running(TRACE),
    Row::new("`trace --to`, with many sources and filters", 300, triggers).running(TRACE_TO_URL),
    Row::new("a file for each object", 300, many_files),
];

const TASK: &str = "example.com/v1 Task";
const SERVICE: &str = "v1 Service";
const DEPLOYMENT: &str = "apps/v1 Deployment";
const BROKER: &str = "eventing.knative.dev/v1 Broker";

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// `kind` is an `apiVersion` and a kind. `metadata` is the name, and any other entries of a flow map.
fn object(kind: &str, metadata: &str, rest: &str) -> String {
    let (version, kind) = kind.split_once(' ').unwrap_or_default();
    format!("---\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: {metadata}}}\n{rest}\n")
}

fn reference(kind: &str, name: &str) -> String {
    let (version, kind) = kind.split_once(' ').unwrap_or_default();
    format!("{{apiVersion: {version}, kind: {kind}, name: {name}}}")
}

fn source_with(metadata: &str, sink: &str) -> String {
    let spec = format!("spec:\n  sink:\n    {sink}");
    object("sources.knative.dev/v1 PingSource", metadata, &spec)
}

fn source(metadata: &str, kind: &str, target: &str) -> String {
    source_with(metadata, &format!("ref: {}", reference(kind, target)))
}

fn task(metadata: &str) -> String {
    object(TASK, metadata, "spec: {queue: main}")
}

/// A source and its target.
fn pair(number: usize) -> String {
    let name = format!("task-{number}");
    source(&name, TASK, &name) + &task(&format!("{name}, labels: {{tier: all, team: t{number}}}"))
}

fn service(metadata: &str, app: &str) -> String {
    let spec = format!("spec: {{selector: {{app: {app}}}, ports: [{{port: 80}}]}}");
    object(SERVICE, metadata, &spec)
}

fn deployment(name: &str, app: &str) -> String {
    let labels = format!("labels: {{app: {app}, has-{app}: x}}");
    let pod = "{containers: [{name: main, env: [{name: URL, value: x}]}]}";
    let spec = format!("spec: {{template: {{metadata: {{{labels}}}, spec: {pod}}}}}");
    object(DEPLOYMENT, &format!("{name}, {labels}"), &spec)
}

fn mapping(settings: &str) -> String {
    let metadata = "sinks, annotations: {config.kubernetes.io/local-config: 'true'}";
    let spec = format!("spec:\n  defaultNamespace: shop\n  onDeferred: annotate\n{settings}");
    object("fn.kpt.dev/v1alpha1 SinkMapping", metadata, &spec)
}

fn rule(path: &str) -> String {
    format!("  rules:\n  - match: {{kind: Task}}\n    url: 'http://runner.example.com/{path}'\n")
}

fn package(settings: &str, objects: String) -> Files {
    vec![
        ("sinks.yaml".to_owned(), mapping(settings)),
        ("objects.yaml".to_owned(), objects),
    ]
}

fn prefixed_copies(count: usize) -> Files {
    let copy = |n| {
        let renamed = |kind: &str| {
            let history = [
                ("previousNames", "base"),
                ("previousNamespaces", "default"),
                ("previousKinds", kind),
                ("prefixes", &format!("t{n}-")),
            ]
            .map(|(key, value)| format!("internal.config.kubernetes.io/{key}: {value}"));
            let annotations = history.join(", ");
            format!("t{n}-base, labels: {{role: runner}}, annotations: {{{annotations}}}")
        };
        source(&renamed("PingSource"), TASK, "base")
            + &task(&renamed("Task"))
            + &service(&renamed("Service"), "runner")
    };
    package(&rule_with_sibling(), each(count, copy))
}

fn rule_with_sibling() -> String {
    rule("{{ runner.metadata.name }}")
        + "    siblings: {runner: {apiVersion: v1, kind: Service, labels: {role: runner}}}"
}

fn rules_by(count: usize, criterion: fn(usize) -> String) -> Files {
    let rules = each(count, |n| {
        let criterion = criterion(n);
        format!("  - {{match: {{kind: Task, {criterion}}}, url: 'http://r{n}.example.com'}}\n")
    });
    package(&format!("  rules:\n{rules}"), each(count, pair))
}

fn rules_by_label(count: usize) -> Files {
    rules_by(count, |n| format!("labels: {{tier: all, team: t{n}}}"))
}

fn rules_by_name(count: usize) -> Files {
    rules_by(count, |n| format!("name: task-{n}"))
}

fn missing_key(count: usize) -> Files {
    with_table(count, "{{ values[ref.name] }}")
}

fn failing_lookup(count: usize) -> Files {
    with_table(count, "{{ ref.name | lookup(values) }}")
}

fn with_table(count: usize, path: &str) -> Files {
    let keys = each(count, |n| format!("  queue-{n}: x\n"));
    let table = object("v1 ConfigMap", "queues", &format!("data:\n{keys}"));
    let settings = rule(path) + "  valuesFrom: [{apiVersion: v1, kind: ConfigMap, name: queues}]";
    package(&settings, table + &each(count, pair))
}

fn ambiguous_sibling(count: usize) -> Files {
    let runner = |n| service(&format!("runner-{n}, labels: {{role: runner}}"), "runner");
    package(&rule_with_sibling(), each(count, |n| pair(n) + &runner(n)))
}

fn duplicate_targets(count: usize) -> Files {
    let twin = |n| source(&format!("source-{n}"), TASK, "twin") + &task("twin");
    package(&rule("{{ object.spec.queue }}"), each(count, twin))
}

fn comments(count: usize) -> Files {
    let comment = "# apply-time-mutation: id-${example.com/Task/main:$.spec.queue}";
    let keys = each(count, |n| format!("  key.{n}: x {comment}\n"));
    let settings = object("v1 ConfigMap", "settings", &format!("data:\n{keys}"));
    package("", task("main") + &settings)
}

fn mutation_objects(count: usize) -> Files {
    let (from, to) = (
        reference(TASK, "main"),
        reference("v1 ConfigMap", "settings"),
    );
    let mutation = |n| {
        let metadata = format!("m{n}, annotations: {{config.kubernetes.io/local-config: 'true'}}");
        let entry =
            format!("{{sourceRef: {from}, sourcePath: $.spec.queue, targetPath: $.data.k{n}}}");
        let spec = format!("spec: {{targetRef: {to}, substitutions: [{entry}]}}");
        object("fn.kpt.dev/v1alpha1 ApplyTimeMutation", &metadata, &spec)
    };
    let keys = each(count, |n| format!("  k{n}: x\n"));
    let settings = object("v1 ConfigMap", "settings", &format!("data:\n{keys}"));
    package("", task("main") + &settings + &each(count, mutation))
}

fn steps(count: usize) -> Files {
    let step = |n| format!("  - ref: {}\n", reference(TASK, &format!("t{n}")));
    let spec = format!("spec:\n  steps:\n{}", each(count, step));
    let sequence = object("flows.knative.dev/v1 Sequence", "steps", &spec);
    let tasks = each(count, |n| task(&format!("t{n}")));
    package(&rule("{{ object.metadata.uid }}"), sequence + &tasks)
}

fn aliases(count: usize) -> Files {
    let item = |name: &str, spec: &str| {
        let kind = "apiVersion: sources.knative.dev/v1\n  kind: PingSource";
        format!("- {kind}\n  metadata:\n    name: {name}\n  spec:\n    sink: {spec}\n")
    };
    let sink = format!("{{ref: {}}}", reference(TASK, "main"));
    let items = each(count, |n| {
        item(&format!("first-{n}"), &format!("&sink{n} {sink}"))
            + &item(&format!("second-{n}"), &format!("*sink{n}"))
    });
    let list = format!("---\napiVersion: v1\nkind: List\nitems:\n{items}");
    package(&rule("{{ ref.name }}"), task("main") + &list)
}

fn packages_in(directories: impl Iterator<Item = String>) -> Files {
    let mut files = Files::new();
    for (n, directory) in directories.enumerate() {
        let kptfile = object("kpt.dev/v1 Kptfile", &format!("package-{n}"), "");
        files.push((format!("{directory}Kptfile"), kptfile));
        for (name, text) in package(&rule("{{ ref.name }}"), pair(n)) {
            files.push((format!("{directory}{name}"), text));
        }
    }
    files
}

fn subpackages(count: usize) -> Files {
    let below = (1..count).map(|n| format!("p{n}/"));
    packages_in(std::iter::once(String::new()).chain(below))
}

fn nested_packages(count: usize) -> Files {
    packages_in((0..count).map(|depth| "p/".repeat(depth)))
}

fn fields(count: usize) -> Files {
    let entries = each(count, |n| {
        let criterion = match n % 2 {
            0 => format!("name: app-{n}"),
            _ => format!("labels: {{app: a{n}}}"),
        };
        let target = reference(SERVICE, &format!("app-{n}"));
        format!("  - {{match: {{kind: Deployment, {criterion}}}, env: URL, ref: {target}}}\n")
    });
    package(&format!("  fields:\n{entries}"), each(count, application))
}

fn application(number: usize) -> String {
    let (name, app) = (format!("app-{number}"), format!("a{number}"));
    deployment(&name, &app) + &service(&name, &app)
}

fn misspelt(number: usize) -> String {
    let name = format!("orders-{number}");
    source(&name, SERVICE, &format!("odrers-{number}")) + &service(&name, "orders")
}

fn near_misses(count: usize) -> Files {
    package("", each(count, misspelt))
}

fn ignored(count: usize) -> Files {
    let entry = |n| format!("  - {{code: near-miss, match: {{name: orders-{n}}}}}\n");
    let settings = format!("  ignore:\n{}", each(count, entry));
    package(&settings, each(count, misspelt))
}

fn wrong_addresses(count: usize) -> Files {
    let wrong = |n| {
        let name = format!("orders-{n}");
        source_with(
            &name,
            &format!("uri: http://odrers-{n}.shop.svc.cluster.local"),
        ) + &service(&name, "orders")
    };
    package("", each(count, wrong))
}

fn to_deployment(number: usize) -> String {
    let name = format!("app-{number}");
    source(&name, DEPLOYMENT, &name)
}

fn workloads(count: usize) -> Files {
    package(
        "  unmapped: auto",
        each(count, |n| application(n) + &to_deployment(n)),
    )
}

fn shared_service(count: usize) -> Files {
    let member = |n| deployment(&format!("app-{n}"), "all") + &to_deployment(n);
    package(
        "  unmapped: auto",
        service("all", "all") + &each(count, member),
    )
}

fn binding(number: usize, selector: &str) -> String {
    let subject = format!("{{apiVersion: apps/v1, kind: Deployment, selector: {selector}}}");
    let spec = format!("spec: {{subject: {subject}, sink: {{uri: 'http://example.com'}}}}");
    object(
        "sources.knative.dev/v1 SinkBinding",
        &format!("b{number}"),
        &spec,
    )
}

fn subjects(count: usize) -> Files {
    let bound = |n| {
        let selector = format!("{{matchExpressions: [{{key: has-a{n}, operator: Exists}}]}}");
        binding(n, &selector) + &deployment(&format!("app-{n}"), &format!("a{n}"))
    };
    package("", each(count, bound))
}

fn shared_subjects(count: usize) -> Files {
    let bound =
        |n| binding(n, "{matchLabels: {app: all}}") + &deployment(&format!("app-{n}"), "all");
    package("", each(count, bound))
}

fn trigger(name: &str, broker: &str, rest: &str) -> String {
    let spec = format!("spec: {{broker: {broker}, {rest}}}");
    object("eventing.knative.dev/v1 Trigger", name, &spec)
}

pub fn event_loop(count: usize) -> Files {
    let hop = |n| {
        let (name, next) = (format!("b{n}"), format!("b{}", (n + 1) % count));
        let subscriber = format!("subscriber: {{ref: {}}}", reference(BROKER, &next));
        object(BROKER, &name, "") + &trigger(&name, &name, &subscriber)
    };
    package("", each(count, hop))
}

/// Two Triggers lead from each Broker to the next, so each doubles the number of paths.
pub fn parallel_paths(count: usize) -> Files {
    let layer = |n: usize| {
        let (name, next) = (format!("b{n}"), reference(BROKER, &format!("b{}", n + 1)));
        let path = |side: &str| {
            let rest =
                format!("filter: {{attributes: {{side: {side}}}}}, subscriber: {{ref: {next}}}");
            trigger(&format!("{side}{n}"), &name, &rest)
        };
        object(BROKER, &name, "") + &path("left") + &path("right")
    };
    package(
        "",
        each(count, layer) + &object(BROKER, &format!("b{count}"), ""),
    )
}

pub fn triggers(count: usize) -> Files {
    let sender_and_receiver = |n| {
        let filter = format!("filter: {{attributes: {{type: com.example.t{n}}}}}");
        let rest = format!("{filter}, subscriber: {{uri: 'http://example.com'}}");
        source(&format!("s{n}"), BROKER, "main") + &trigger(&format!("t{n}"), "main", &rest)
    };
    package(
        "",
        object(BROKER, "main", "") + &each(count, sender_and_receiver),
    )
}

fn many_files(count: usize) -> Files {
    let mut files = package(&rule("{{ ref.name }}"), task("main"));
    files.extend((0..count).map(|n| (format!("{n}.yaml"), source(&format!("s{n}"), TASK, "main"))));
    files
}
