//! The ways to get the program from its source: the packaged crate, git, a wheel, the action, and pre-commit.

use super::PI;
use super::action::run_action;
use super::cargo::share_dependencies;
use super::pre_commit::{commit_after, use_hooks};
use crate::docs::block_after;
use crate::support::{Dir, has};

/// A `cargo install` that builds as the tests were built, so that no dependency is compiled again.
/// Our crate gets settings of its own, or it would overwrite the build that is under test.
const CARGO: &str = r#"#!/usr/bin/env bash
if [[ $1 == install ]]; then
  ours=profile.test.package.resolve-sinks
  set -- "$@" --profile test --config $ours.debug=false --config $ours.incremental=false
  [[ " $* " == *" --locked "* ]] || set -- "$@" --locked
fi
exec "$CARGO" "$@"
"#;

/// A scratch directory with a git repository of this project in `project`, and the first example in `user`.
fn with_project() -> Dir {
    let mut dir = Dir::new();
    share_dependencies(&mut dir);
    dir.write("bin/cargo", CARGO);
    // Without the binary under test, which could stand in for the installed one.
    let inherited = std::env::var("PATH").unwrap();
    let hosts = crate::support::repository().join(".hosts/bin");
    let path = format!(
        "{}:{}:{inherited}",
        dir.path("bin").display(),
        hosts.display()
    );
    dir.set("PATH", path);
    dir.copy_in(".", "project");
    dir.add_example("ping-job", "user");
    dir.ok("chmod +x bin/cargo; cd project; git init -qb main; git add .; git commit -qm project");
    dir
}

fn runs_its_main_job_without_the_source(dir: &Dir) {
    dir.ok("rm -rf project target resolve-sinks-*/; installed/bin/resolve-sinks render user");
    assert_eq!(dir.sink_uri("user/source.yaml"), PI);
}

#[test]
#[ignore = "compiles the crate again"]
fn the_action_has_cargo_install_the_packaged_crate() {
    let dir = with_project();
    // Without -m the files look older than an earlier build, which cargo would then reuse.
    dir.ok("
        (cd project; CARGO_BUILD_BUILD_DIR=../target cargo package --no-verify)
        tar xzmf target/package/resolve-sinks-*.crate");
    run_action(&dir, "resolve-sinks-*/", &[]).exits(0);
    runs_its_main_job_without_the_source(&dir);
}

#[test]
#[ignore = "compiles the crate again"]
fn cargo_installs_it_from_git() {
    let dir = with_project();
    dir.ok(r#"cargo install --locked --root installed --git "file://$PWD/project" resolve-sinks"#);
    runs_its_main_job_without_the_source(&dir);
}

#[test]
#[ignore = "compiles the crate again"]
fn the_wheel_serves_uvx_the_action_and_pre_commit_with_no_compiler() {
    if !has(&["maturin", "uvx", "pre-commit"]) {
        return;
    }
    let mut dir = with_project();
    dir.ok("
        cd project; ours=profile.dev.package.resolve-sinks
        maturin build --profile dev --out ../dist --config $ours.debug=false --config $ours.incremental=false
        cd ..; rm -rf project target; ln -sf \"$(type -P false)\" bin/cargo");
    let wheel = dir.ok("echo $PWD/dist/*-py3-none-*.whl").stdout;
    let wheel = wheel.trim();
    let documented = |heading| block_after("docs/install.md", heading).replace("WHEEL", wheel);
    dir.set("UV_CACHE_DIR", dir.path("uv"));
    dir.set("UV_OFFLINE", "1");
    dir.set("PRE_COMMIT_HOME", dir.path("cache"));

    dir.ok("mv user/job.yaml .");
    dir.run(&format!("cd user; {}", documented("## With no compiler")))
        .exits(1)
        .says("target-not-found");
    dir.write(
        "user/.pre-commit-config.yaml",
        documented("### In pre-commit"),
    );
    dir.ok("cd user; git init -q; pre-commit install");
    commit_after(&dir, "true").exits(1).says("target-not-found");
    run_action(&dir, "nowhere", &[("wheel", wheel)])
        .exits(1)
        .says("::error file=source.yaml");

    dir.ok("mv job.yaml user");
    runs_its_main_job_without_the_source(&dir);
    commit_after(&dir, "true").exits(0);
    let args = "--exclude $(false)\n--fail-on error .\n";
    run_action(&dir, "nowhere", &[("wheel", wheel), ("args", args)]).exits(0);
}

#[test]
#[ignore = "compiles the crate again"]
fn pre_commit_compiles_the_hooks() {
    if !has(&["pre-commit"]) {
        return;
    }
    let mut dir = with_project();
    use_hooks(&mut dir);
    dir.edit("user/.pre-commit-config.yaml", "-installed", "");
    commit_after(&dir, "true")
        .exits(1)
        .says("rewrote source.yaml");
    assert_eq!(dir.sink_uri("user/source.yaml"), PI);
}
