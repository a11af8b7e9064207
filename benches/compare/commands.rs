//! `trace` and `diff` beside `check`, on graphs of 10,000 objects in a Git repository. Needs bash and Git.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::OURS;
use crate::growth::rows::{self, Files};
use crate::growth::timed;

const TURNS: usize = 15;
const OBJECTS_PER_FILE: usize = 30;

struct Graph {
    name: &'static str,
    files: fn() -> Files,
    from: &'static str,
    to: &'static str,
    /// The text that the work tree has changed since the commit, and what it has now.
    edit: (&'static str, &'static str),
}

const GRAPHS: &[Graph] = &[
    Graph {
        name: "100 teams, written as people write them",
        files: teams,
        from: "PingSource/team-0/tick-0",
        to: "Service/team-99/worker-0",
        edit: (
            "type: com.example.team-50.job-7\n",
            "type: com.example.team-50.job-8\n",
        ),
    },
    Graph {
        name: "One Broker, 5,000 sources and 5,000 filters",
        files: || rows::triggers(5000),
        from: "PingSource/s0",
        to: "http://example.com",
        edit: ("com.example.t2500", "com.example.other"),
    },
    Graph {
        name: "One loop through 5,000 Brokers",
        files: || rows::event_loop(5000),
        from: "Broker/b0",
        to: "Broker/b0",
        edit: ("broker: b2500,", "broker: b2501,"),
    },
    Graph {
        name: "3,333 pairs of parallel paths in a row",
        files: || rows::parallel_paths(3333),
        from: "Broker/b0",
        to: "Broker/b3333",
        edit: (
            "broker: b1600, filter: {attributes: {side: left",
            "broker: b1600, filter: {attributes: {side: up",
        ),
    },
];

fn object(kind: &str, team: usize, name: &str, spec: &str) -> String {
    let (version, kind) = kind.split_once(' ').unwrap_or_default();
    format!(
        "---\napiVersion: {version}\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: team-{team}\n  \
         labels:\n    app.kubernetes.io/part-of: team-{team}\nspec:\n{spec}"
    )
}

fn destination(key: &str, kind: &str, team: usize, name: &str) -> String {
    let (version, kind) = kind.split_once(' ').unwrap_or_default();
    format!(
        "  {key}:\n    ref:\n      apiVersion: {version}\n      kind: {kind}\n      name: {name}\n      namespace: team-{team}\n"
    )
}

/// Each has a Broker, 10 sources, and 44 Services behind Triggers. One more Trigger leads to the next team.
fn teams() -> Files {
    const BROKER: &str = "eventing.knative.dev/v1 Broker";
    const SERVICE: &str = "serving.knative.dev/v1 Service";
    let mut text = String::new();
    for team in 0..100 {
        let trigger = |name: &str, event_type: &str, subscriber: String| {
            let spec = format!(
                "  broker: events\n  filter:\n    attributes:\n      type: {event_type}\n{subscriber}"
            );
            object("eventing.knative.dev/v1 Trigger", team, name, &spec)
        };
        text += &object(BROKER, team, "events", "  delivery:\n    retry: 3\n");
        for number in 0..10 {
            let spec = "  schedule: '*/5 * * * *'\n".to_owned()
                + &destination("sink", BROKER, team, "events");
            let name = format!("tick-{number}");
            text += &object("sources.knative.dev/v1 PingSource", team, &name, &spec);
        }
        for number in 0..44 {
            let name = format!("worker-{number}");
            let spec = format!(
                "  template:\n    spec:\n      containers:\n      - image: example.com/{name}:1.0\n        \
                 env:\n        - name: LOG_LEVEL\n          value: info\n"
            );
            let event_type = match number {
                0 => "dev.knative.sources.ping".to_owned(),
                _ => format!("com.example.team-{team}.job-{number}"),
            };
            text += &object(SERVICE, team, &name, &spec);
            text += &trigger(
                &name,
                &event_type,
                destination("subscriber", SERVICE, team, &name),
            );
        }
        let next = destination("subscriber", BROKER, (team + 1) % 100, "events");
        text += &trigger("onward", "dev.knative.sources.ping", next);
    }
    vec![("objects.yaml".to_owned(), text)]
}

fn write(files: &Files, directory: &Path, edit: Option<(&str, &str)>) -> Result<()> {
    for (name, text) in files {
        let text = edit.map_or(text.clone(), |(from, to)| text.replace(from, to));
        let objects: Vec<&str> = text.split_inclusive("\n---\n").collect();
        for (number, objects) in objects.chunks(OBJECTS_PER_FILE).enumerate() {
            fs::write(
                directory.join(format!("{number:03}-{name}")),
                objects.concat(),
            )?;
        }
    }
    Ok(())
}

/// The commands take turns, and each gets its least time.
pub fn table() -> Result<()> {
    println!(
        "\n| 10,000 objects | `check` | `trace --from` | `trace --to` | `diff`, after one edit |\n|---|--:|--:|--:|--:|"
    );
    for graph in GRAPHS {
        let (directory, files) = (tempfile::tempdir()?, (graph.files)());
        let directory = directory.path();
        write(&files, directory, None)?;
        let commit = "git init && git add . && git -c user.name=bench -c user.email=bench@example.com commit -m base";
        ensure!(
            timed("bash", directory, &["-c", commit])?.1 == Some(0),
            "cannot commit"
        );
        write(&files, directory, Some(graph.edit))?;
        let commands = [
            (&["check", "--fail-on", "error"][..], 0),
            (&["trace", "--from", graph.from], 0),
            (&["trace", "--to", graph.to], 0),
            (&["diff", "--base", "HEAD", "--exit-code"], 1),
        ];
        let mut least = [f64::MAX; 4];
        for _ in 0..TURNS {
            for ((words, exit_code), least) in commands.iter().zip(&mut least) {
                let (seconds, code) = timed(OURS, directory, words)?;
                ensure!(code == Some(*exit_code), "{words:?} ended with {code:?}");
                *least = least.min(seconds);
            }
        }
        let [check, from, to, diff] = least;
        println!(
            "| {} | {:.0} ms | {:.2}× | {:.2}× | {:.2}× |",
            graph.name,
            check * 1000.0,
            from / check,
            to / check,
            diff / check
        );
    }
    Ok(())
}
