//! Whatever is done to the steps of a rendered Sequence, each keeps its own ref, or the run refuses.

use fastrand::Rng;
use resolve_sinks::{Code, Task};
use serde_json::{Value as Json, json};

use super::packages::{changed, run_with};
use super::seeds;

/// `a` and `b` have one URL, and those of `x` and `y` differ only in their tokens.
const NAMES: [&str; 6] = ["a", "b", "c", "d", "x", "y"];
const STEPS: &str = "  steps:\n";

fn spec(host: &str) -> Json {
    json!({"onDeferred": "annotate", "rules": [
        {"match": {"kind": "Task"}, "url": format!("http://{host}/{{% if ref.name > 'w' %}}{{{{ object.metadata.uid }}}}{{% else %}}{{{{ object.spec.queue }}}}{{% endif %}}")},
    ]})
}

fn head() -> String {
    let task = |name| {
        let queue = if name == "b" { "a" } else { name };
        format!(
            "{{apiVersion: example.com/v1, kind: Task, metadata: {{name: {name}, namespace: demo}}, spec: {{queue: {queue}}}}}\n---\n"
        )
    };
    NAMES.map(task).concat()
        + "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata:\n  name: s\n  namespace: demo\nspec:\n"
}

/// One line, as its author means it and as it is in the file.
#[derive(Clone)]
struct Step {
    meant: String,
    written: String,
}

/// Each has a `retry` of its own, since nothing can show that two equal steps were swapped.
fn new_step(rng: &mut Rng) -> Step {
    let retry = rng.i32(0..);
    let destination = match NAMES.get(rng.usize(..=NAMES.len())) {
        Some(name) => format!("ref: {{apiVersion: example.com/v1, kind: Task, name: {name}}}"),
        None => format!("uri: 'http://mine/{retry}'"),
    };
    let line = format!("  - {{{destination}, delivery: {{retry: {retry}}}}}\n");
    Step {
        meant: line.clone(),
        written: line,
    }
}

fn is_off(step: &Step) -> bool {
    step.written.starts_with('#')
}

/// A copy with a token that is commented out before a run has seen it has no entry, so a round does only one of those.
fn edit(rng: &mut Rng, steps: &mut Vec<Step>, copies: bool) {
    let (at, to) = (rng.usize(..steps.len()), rng.usize(..steps.len()));
    match rng.u8(..5) {
        0 => steps.insert(to, new_step(rng)),
        1 if steps.len() > 1 => drop(steps.remove(at)),
        2 => steps.swap(at, to),
        _ if is_off(&steps[at]) => drop(steps[at].written.remove(0)),
        _ if copies => steps.insert(to, steps[at].clone()),
        _ => steps[at].written.insert(0, '#'),
    }
}

/// Renders the steps under `head`. After a refusal, it writes the refs as the help says. Returns whether it had to.
fn render(spec: &Json, head: &mut String, steps: &mut [Step], seed: u64) -> bool {
    let text = |steps: &[Step]| {
        steps
            .iter()
            .fold(format!("{head}{STEPS}"), |text, step| text + &step.written)
    };
    let report = run_with(spec, Task::Render, &text(steps));
    let is_refused = report
        .findings
        .iter()
        .any(|it| it.code == Code::AmbiguousRecord);
    if is_refused {
        for step in steps.iter_mut().filter(|step| !is_off(step)) {
            step.written.clone_from(&step.meant);
        }
    }
    let text = text(steps);
    let rendered = changed(&run_with(spec, Task::Render, &text), &text);
    let again = changed(&run_with(spec, Task::Render, &rendered), &rendered);
    assert!(
        again == rendered,
        "a second run, at seed {seed}:\n{rendered}\n{again}"
    );
    let restored = changed(&run_with(spec, Task::Restore, &rendered), &rendered);
    let lines = |text: &str| -> Vec<String> {
        text.split_once(STEPS)
            .unwrap()
            .1
            .split_inclusive('\n')
            .map(str::to_owned)
            .collect()
    };
    for ((step, now), meant) in steps.iter_mut().zip(lines(&rendered)).zip(lines(&restored)) {
        assert!(
            is_off(step) || meant == step.meant,
            "seed {seed}: {} in\n{text}\n{rendered}",
            step.meant
        );
        step.written = now;
    }
    rendered.split_once(STEPS).unwrap().0.clone_into(head);
    is_refused
}

#[test]
fn every_step_keeps_its_ref_through_edits() {
    let (mut refused, mut runs) = (0, 0);
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let mut steps: Vec<Step> = (0..rng.usize(2..6)).map(|_| new_step(rng)).collect();
        let mut head = head();
        for _ in 0..6 {
            let host = ["one", "two"][rng.usize(..2)];
            refused += usize::from(render(&spec(host), &mut head, &mut steps, seed));
            runs += 1;
            let copies = rng.bool();
            for _ in 0..rng.usize(1..4) {
                edit(rng, &mut steps, copies);
            }
            if steps.iter().all(is_off) {
                steps.push(new_step(rng));
            }
        }
    }
    assert!(refused * 4 <= runs, "{refused} of {runs} runs were refused");
}
