//! Every public item of the library, used as a dependent crate would. Types are written out, so that a
//! change to one does not compile.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use resolve_sinks::{
    Change, Code, Deferral, Fate, File, Finding, FunctionOutput, Input, Location, MAX_INPUT_BYTES,
    ObjectRef, Options, Part, Position, Report, Severity, Task, Wire, is_input_file,
    mapping_schema, run_files, run_function,
};

const TRIGGER: &str = "\
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: orders, namespace: shop}
spec:
  broker: main
  subscriber:
    ref: {apiVersion: example.com/v1, kind: Task, name: pack}
---
{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: main, namespace: shop}}
---
{apiVersion: example.com/v1, kind: Task, metadata: {name: pack, namespace: shop}}
";

fn mapping(url: &str) -> String {
    format!(
        "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata: {{name: sinks}}
spec:
  onDeferred: annotate
  rules:
  - match: {{kind: Task}}
    url: {url}
"
    )
}

fn options(url: &str) -> Options {
    let mut options = Options::default();
    options.config = Some(File::new("sinks.yaml", mapping(url)));
    options
}

fn no_file(_: &str) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

fn run(task: Task, content: impl Into<Vec<u8>>, url: &str) -> Report {
    let files = Input::Files(vec![File::new("app.yaml", content)]);
    run_files(task, vec![files], options(url), &no_file)
}

/// Compiles only if the field has exactly this type.
#[track_caller]
fn is<T: Debug + PartialEq>(field: T, expected: T) {
    assert_eq!(field, expected);
}

#[track_caller]
fn is_text(field: String, expected: &str) {
    assert_eq!(field, expected);
}

#[track_caller]
fn names(object: Option<ObjectRef>, expected: &str) {
    assert_eq!(object.unwrap().to_string(), expected);
}

// The compiler checks these: the traits of each type, and the signature of each function.
const _: () = {
    const fn plain<T>()
    where
        T: Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static,
    {
    }
    const fn equal<T: Eq>() {}
    const fn hashed<T: Eq + Hash>() {}
    const fn ordered<T: Ord>() {}
    const fn copied<T: Copy>() {}
    const fn shown<T: Display>() {}
    const fn defaulted<T: Default>() {}
    macro_rules! has {
        ($type:ty: $($traits:ident),*) => { $($traits::<$type>();)* };
    }
    has!(Change: plain, equal);
    has!(Code: plain, hashed, ordered, copied, shown);
    has!(Deferral: plain, equal);
    has!(Fate: plain, equal, copied);
    has!(File: plain, equal);
    has!(Finding: plain, equal);
    has!(FunctionOutput: plain);
    has!(Input: plain);
    has!(Location: plain, hashed, shown);
    has!(ObjectRef: plain, hashed, ordered, shown);
    has!(Options: plain, defaulted);
    has!(Part: plain, equal);
    has!(Position: plain, hashed);
    has!(Report: plain, defaulted);
    has!(Severity: plain, hashed, ordered, copied);
    has!(Task: plain, equal, copied);
    has!(Wire: plain, equal);

    type Read<'r> = dyn Fn(&str) -> io::Result<Vec<u8>> + Sync + 'r;
    let _: for<'r> fn(Task, Vec<Input>, Options, &'r Read<'r>) -> Report = run_files;
    let _: fn(File, Options) -> FunctionOutput = run_function;
    let _: fn(&str) -> bool = is_input_file;
    let _: fn() -> String = mapping_schema;
    let _: fn(String, Vec<u8>) -> File = File::new;
    let _: fn(String, Vec<File>) -> Input = Input::Directory;
    let _: fn(Vec<File>) -> Input = Input::Files;
    let _: fn(File) -> Input = Input::Stream;
    let _: fn(&Change) -> Vec<u8> = Change::old_bytes;
    let _: fn(&Change) -> Vec<u8> = Change::new_bytes;
    let _: fn(&Finding) -> String = Finding::sentence;
    let _: fn(Code) -> &'static str = Code::as_str;
    let _: fn(Code) -> &'static str = Code::summary;
    let _: fn(Code) -> Severity = Code::severity;
    let _: fn(Fate) -> &'static str = Fate::as_str;
    let _: fn(Severity) -> &'static str = Severity::as_str;
};

#[test]
fn there_are_three_severities_and_errors_sort_first() {
    let severities = [Severity::Error, Severity::Warning, Severity::Info];
    for severity in severities {
        // Users may match with no wildcard, so a fourth would break them.
        let name = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
        };
        assert_eq!(severity.as_str(), name);
    }
    assert!(severities.is_sorted());
}

#[test]
fn fates_and_tasks_keep_their_names_and_numbers() {
    let fates = [Fate::Resolved, Fate::Kept, Fate::Literal, Fate::Failed];
    assert_eq!(
        fates.map(Fate::as_str),
        ["resolved", "kept", "literal", "failed"]
    );
    assert_eq!(fates.map(|fate| fate as u8), [0, 1, 2, 3]);
    let tasks = [Task::Render, Task::Check, Task::Explain, Task::Restore];
    assert_eq!(tasks.map(|task| task as u8), [0, 1, 2, 3]);
}

#[test]
fn the_limit_the_schema_and_the_file_names() {
    is::<usize>(MAX_INPUT_BYTES, 256 << 20);
    let schema: serde_json::Value = serde_json::from_str(&mapping_schema()).unwrap();
    assert!(schema["properties"]["spec"].is_object());
    for name in ["a.yaml", "a.yml", "a.json", "Kptfile", "Kustomization"] {
        assert!(is_input_file(name), "{name}");
    }
    assert!(!is_input_file("README.md"));
}

#[test]
fn files_and_default_options() {
    let file = File::new("a.yaml", b"a: 1".as_slice());
    is_text(file.name, "a.yaml");
    is::<Vec<u8>>(file.bytes, b"a: 1".to_vec());

    let options = Options::default();
    is::<Option<File>>(options.config, None);
    is::<Option<File>>(options.observed, None);
    is::<Vec<(String, String)>>(options.settings, Vec::new());
    is::<bool>(options.strict, false);
}

#[test]
fn the_function_takes_each_option() {
    let live = "{apiVersion: example.com/v1, kind: Task, metadata: {name: pack, namespace: shop, uid: u7}}";
    let mut options = options("http://jobs.{{ clusterDomain }}/{{ object.metadata.uid }}");
    options.observed = Some(File::new("live.yaml", live));
    options.settings = vec![("clusterDomain".into(), "corp.test".into())];
    options.strict = true;
    let output = run_function(File::new("app.yaml", TRIGGER), options);
    is::<Vec<Finding>>(output.findings, Vec::new());
    is::<u8>(output.exit_code, 0);
    let stdout: Vec<u8> = output.stdout;
    assert!(
        String::from_utf8(stdout)
            .unwrap()
            .contains("\n    uri: http://jobs.corp.test/u7\n")
    );
}

#[test]
fn a_finding_says_what_and_where() {
    let report = run(Task::Check, TRIGGER, "http://jobs/{{ object.spec.queue }}");
    is::<u8>(report.exit_code, 1);
    let findings: Vec<Finding> = report.findings;
    let [finding] = <[Finding; 1]>::try_from(findings).unwrap();
    let sentence = finding.sentence();
    let (message, help): (String, String) = (finding.message, finding.help);
    assert_eq!(
        sentence,
        format!("Trigger shop/orders, spec.subscriber: {message}; {help}")
    );
    is::<Code>(finding.code, Code::MissingField);
    is::<Severity>(finding.severity, Severity::Error);
    is::<Option<String>>(finding.field, Some("spec.subscriber".into()));

    let object: ObjectRef = finding.object.unwrap();
    is_text(object.api_version, "eventing.knative.dev/v1");
    is_text(object.kind, "Trigger");
    is::<Option<String>>(object.namespace, Some("shop".into()));
    is_text(object.name, "orders");

    let places: [Option<Location>; 2] = [finding.location, finding.template];
    let [location, template] = places.map(Option::unwrap);
    assert_eq!(location.to_string(), "app.yaml:7:5");
    is_text(template.file, "sinks.yaml");
    let position: Option<Position> = location.position;
    let position = position.unwrap();
    is::<(usize, usize)>((position.line, position.column), (7, 5));
    is_text(position.text, TRIGGER.lines().nth(6).unwrap());
    is::<Range<usize>>(position.highlight, 4..7);
}

#[test]
fn a_wire_says_how_its_url_came_about() {
    let report = run(
        Task::Explain,
        TRIGGER,
        "http://jobs/{{ object.metadata.uid }}",
    );
    let wires: Vec<Wire> = report.wires;
    let [wire] = <[Wire; 1]>::try_from(wires).unwrap();
    let read = || vec!["Task shop/pack $.metadata.uid (deferred)".to_owned()];
    names(Some(wire.holder), "Trigger shop/orders");
    names(wire.upstream, "Broker shop/main");
    names(wire.target, "Task shop/pack");
    is_text(wire.field, "spec.subscriber");
    let location: Option<Location> = wire.location;
    assert_eq!(location.unwrap().to_string(), "app.yaml:6:3");
    is::<Fate>(wire.fate, Fate::Resolved);
    is::<Option<String>>(wire.rule, Some("spec.rules[0]".into()));
    is::<Option<String>>(wire.uri, Some("http://jobs/${sink0}".into()));
    is::<Vec<String>>(wire.reads, read());

    let parts: Vec<Part> = wire.parts;
    let [words, token] = <[Part; 2]>::try_from(parts).unwrap();
    is_text(words.text, "http://jobs/");
    is::<Option<String>>(token.expression, Some("object.metadata.uid".into()));
    is::<Vec<String>>(token.fields, read());

    let deferred: Vec<Deferral> = wire.deferred;
    let [deferral] = <[Deferral; 1]>::try_from(deferred).unwrap();
    is_text(deferral.token, "${sink0}");
    names(Some(deferral.source), "Task shop/pack");
    is_text(deferral.path, "$.metadata.uid");
}

#[test]
fn a_change_keeps_the_encoding_and_can_be_undone() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let changes: Vec<Change> = run(Task::Render, utf16(TRIGGER), "http://jobs/").changes;
    let [change] = <[Change; 1]>::try_from(changes).unwrap();
    assert_eq!(change.old_bytes(), utf16(TRIGGER));
    let restored = run(Task::Restore, change.new_bytes(), "http://jobs/");
    assert_eq!(restored.changes[0].new_bytes(), utf16(TRIGGER));

    is_text(change.name, "app.yaml");
    let (old_text, new_text): (String, String) = (change.old_text, change.new_text);
    assert!(old_text.ends_with(TRIGGER));
    assert!(new_text.contains("\n    uri: http://jobs/\n"));
}

#[test]
fn a_stream_is_explained_but_never_changed() {
    let run = |task| {
        let stream = Input::Stream(File::new("stdin", TRIGGER));
        run_files(task, vec![stream], options("http://jobs/"), &no_file)
    };
    assert_eq!(
        run(Task::Explain).wires[0].uri.as_deref(),
        Some("http://jobs/")
    );
    assert_eq!(run(Task::Render).changes, []);
}

#[test]
fn a_directory_reads_the_config_that_its_kptfile_names() {
    let kptfile = "\
apiVersion: kpt.dev/v1
kind: Kptfile
metadata: {name: app}
pipeline:
  mutators:
  - {exec: resolve-sinks, configPath: sinks.txt}
";
    // The reader borrows, so it must not have to be `'static`.
    let config = mapping("http://jobs/read");
    let read = |name: &str| match name {
        "app/sinks.txt" => Ok(config.clone().into_bytes()),
        _ => no_file(name),
    };
    let files = vec![
        File::new("app/Kptfile", kptfile),
        File::new("app/app.yaml", TRIGGER),
    ];
    let directory = Input::Directory("app".into(), files);
    let report = run_files(Task::Render, vec![directory], Options::default(), &read);
    assert_eq!(report.findings, []);
    assert!(
        report.changes[0]
            .new_text
            .contains("\n    uri: http://jobs/read\n")
    );
}

#[test]
fn a_render_leaves_a_kustomization_to_kustomize() {
    let files = vec![
        File::new("base/kustomization.yaml", "resources: [app.yaml]"),
        File::new("base/app.yaml", TRIGGER),
    ];
    let directory = Input::Directory(String::new(), files);
    let report = run_files(Task::Render, vec![directory], Options::default(), &no_file);
    is::<Vec<String>>(report.left_to_kustomize, vec!["base".into()]);
    assert_eq!(report.changes, []);
}
