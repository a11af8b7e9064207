//! A render beside an editor, beside another render, and under a signal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::support::{Dir, PING_AND_TASK, mapping, task_rule};

const FILES: [&str; 2] = ["all/shop/a.yaml", "all/stock/b.yaml"];
const RENDER: &str = "resolve-sinks render --config sinks.txt";

fn pending() -> Dir {
    let dir = Dir::new();
    dir.write("sinks.txt", mapping(&task_rule("http://h/{{ ref.name }}")));
    dir.write(FILES[0], PING_AND_TASK.replace("demo", "shop"));
    dir.write(FILES[1], PING_AND_TASK.replace("demo", "stock"));
    dir
}

fn start(dir: &Dir, paths: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_resolve-sinks"))
        .args(["render", "--config", "sinks.txt"])
        .args(paths)
        .current_dir(dir.path(""))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// A render that has read a directory, and waits for one more file: a named pipe in it.
struct Paused {
    render: Child,
    pipe: File,
}

impl Paused {
    fn after_reading(dir: &Dir, directory: &str) -> Self {
        let pipe = format!("{directory}/pipe");
        dir.ok(&format!("mkfifo {pipe}"));
        let render = start(dir, &[directory, &pipe]);
        // This returns once the render has opened the other end.
        let pipe = File::options().write(true).open(dir.path(&pipe)).unwrap();
        Self { render, pipe }
    }

    fn finish(mut self) -> Option<i32> {
        self.pipe.write_all(b"# no objects\n").unwrap();
        drop(self.pipe);
        self.render.wait_with_output().unwrap().status.code()
    }
}

#[test]
fn a_file_that_is_saved_during_a_render_is_kept_and_no_other_changes() {
    let dir = pending();
    let paused = Paused::after_reading(&dir, "all");
    dir.edit(FILES[1], "spec:", "# mine\nspec:");
    let saved = dir.snapshot();
    assert_eq!(paused.finish(), Some(2));
    assert_eq!(dir.snapshot(), saved);
}

#[test]
fn renders_that_overlap_take_turns_and_leave_nothing_behind() {
    for (first, second) in [
        ("all", "all"),
        ("all", "all/shop"),
        ("all", FILES[1]),
        ("all/shop", "all"),
    ] {
        let dir = pending();
        let before = dir.snapshot();
        let paused = Paused::after_reading(&dir, first);
        let in_use = "all/shop/.resolve-sinks-in-use.partial";
        dir.write(in_use, "");

        let mut waiting = start(&dir, &[second]);
        let mut said = BufReader::new(waiting.stderr.take().unwrap()).lines();
        let line = said.next().unwrap().unwrap();
        assert!(line.starts_with("waiting for another run"), "{line}");
        std::fs::remove_file(dir.path(in_use)).unwrap();

        assert_eq!(paused.finish(), Some(0));
        assert!(waiting.wait().unwrap().success());
        dir.ok(&format!("{RENDER} --check all"));
        assert!(dir.snapshot().keys().eq(before.keys()));
    }
}

#[test]
fn a_render_holds_up_neither_one_beside_it_nor_a_run_that_only_reads() {
    let dir = pending();
    let paused = Paused::after_reading(&dir, "all/shop");
    assert_eq!(
        dir.ok(&format!("{RENDER} all/stock")).stderr,
        "rewrote all/stock/b.yaml\n"
    );
    dir.run(&format!("{RENDER} --check all")).exits(1);
    assert_eq!(paused.finish(), Some(0));
}

#[test]
fn a_signal_leaves_no_temporary_file_and_changes_all_files_or_none() {
    for signal in ["INT", "TERM", "HUP"] {
        let dir = pending();
        for number in 0..200 {
            let objects = PING_AND_TASK.replace("demo", &format!("n{number}"));
            dir.write(&format!("many/{number}.yaml"), objects);
        }
        let before = dir.snapshot();
        let mut render = start(&dir, &["many"]);
        let count = || std::fs::read_dir(dir.path("many")).unwrap().count();
        while render.try_wait().unwrap().is_none() {
            if count() > 200 {
                dir.ok(&format!("kill -{signal} {}", render.id()));
                break;
            }
        }
        render.wait_with_output().unwrap();
        assert_eq!(count(), 200, "{signal}");
        if dir.snapshot() != before {
            dir.ok(&format!("{RENDER} --check many"));
        }
    }
}
