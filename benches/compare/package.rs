//! A seeded package: a third holders with a ref to resolve, a third their targets, a third the
//! targets' sibling Services.

use std::fs;
use std::io;
use std::path::Path;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A hundred objects to a namespace, thirty to a file.
    Spread,
    OneNamespace,
    OneFile,
    /// Each object has an error.
    Errors,
}

const MAPPING: &str = r#"apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  onDeferred: annotate
  rules:
  - match: {group: my.batch.job, kind: JobDefinition}
    siblings:
      runner: {apiVersion: v1, kind: Service, labels: {job: "{{ ref.name }}"}}
    url: "http://{{ runner.metadata.name }}.{{ ref.namespace }}.svc:{{ runner.spec.ports[0].port }}/{{ ref.name }}{% if object.spec.tracked %}/{{ object.metadata.uid }}{% endif %}"
"#;

fn words(rng: &mut Rng, count: usize) -> String {
    let word = |_| {
        (0..rng.usize(3..9))
            .map(|_| rng.lowercase())
            .collect::<String>()
    };
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

fn object(rng: &mut Rng, shape: Shape, number: usize) -> String {
    let (job, is_wrong) = (number / 3, shape == Shape::Errors);
    let namespace = if shape == Shape::OneNamespace {
        0
    } else {
        job / 33
    };
    let (api_version, kind, spec) = match number % 3 {
        0 => {
            let name = if is_wrong { "jbo" } else { "job" };
            let reference = format!(
                "      apiVersion: my.batch.job/v1alpha1\n      kind: JobDefinition\n      name: {name}-{job}\n"
            );
            (
                "sources.knative.dev/v1",
                "PingSource",
                format!("  schedule: \"*/5 * * * *\"\n  sink:\n    ref:\n{reference}"),
            )
        }
        1 => (
            "my.batch.job/v1alpha1",
            "JobDefinition",
            format!("  tracked: {}\n", rng.u8(..4) == 0),
        ),
        _ => (
            "v1",
            "Service",
            format!(
                "  selector:\n    job: job-{job}\n  ports:\n  - name: http\n    port: {}\n",
                rng.u16(1024..)
            ),
        ),
    };
    let mistake = if is_wrong && !number.is_multiple_of(3) {
        "    config.kubernetes.io/depends-on: nothing\n"
    } else {
        ""
    };
    let settings: String = (0..8)
        .map(|at| format!("  - name: SETTING_{at}\n    value: {}\n", words(rng, 5)))
        .collect();
    format!(
        "apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: job-{job}\n  namespace: team-{namespace}\n  labels:\n    job: job-{job}\n    \
         app.kubernetes.io/part-of: batch\n  annotations:\n    example.com/description: {}\n{mistake}spec:\n{spec}  # {}\n  settings:\n{settings}",
        words(rng, 20),
        words(rng, 6),
    )
}

/// Writes the files into `directory/package`, and the same objects as a ResourceList into
/// `directory/list.yaml`. Returns the size of the files.
pub fn write(directory: &Path, shape: Shape, count: usize) -> io::Result<usize> {
    let mut rng = Rng::with_seed(1);
    let objects: Vec<String> = (0..count)
        .map(|number| object(&mut rng, shape, number))
        .collect();
    let package = directory.join("package");
    fs::create_dir_all(&package)?;
    fs::write(package.join("sinks.yaml"), MAPPING)?;
    for (number, objects) in objects
        .chunks(if shape == Shape::OneFile { count } else { 30 })
        .enumerate()
    {
        fs::write(
            package.join(format!("{number}.yaml")),
            objects.join("---\n"),
        )?;
    }
    let indented = |text: &str| text.trim_end().replace('\n', "\n  ");
    let items: String = objects
        .iter()
        .map(|object| format!("- {}\n", indented(object)))
        .collect();
    let list = format!(
        "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{items}functionConfig:\n  {}\n",
        indented(MAPPING)
    );
    fs::write(directory.join("list.yaml"), list)?;
    Ok(objects.iter().map(String::len).sum())
}
