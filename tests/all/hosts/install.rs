//! The ways to get the program: `cargo install`, pre-commit and the container.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::PI;
use crate::support::{Dir, has, repository, skip};

/// A scratch directory with a git repository of this project in `project`, and the first example in `user`.
fn with_project() -> (Dir, MutexGuard<'static, ()>) {
    // One test at a time, or its build would replace the binary that another is about to copy.
    static BUILD: Mutex<()> = Mutex::new(());
    let turn = BUILD.lock().unwrap_or_else(PoisonError::into_inner);
    let mut dir = Dir::new();
    // These tests are about what is built, not how well, so they share one unoptimised build.
    dir.set(
        "CARGO_TARGET_DIR",
        repository().join("target/install-tests"),
    );
    for (setting, value) in [
        ("OPT_LEVEL", "0"),
        ("LTO", "false"),
        ("CODEGEN_UNITS", "16"),
    ] {
        dir.set(&format!("CARGO_PROFILE_RELEASE_{setting}"), value);
    }
    dir.copy_in(".", "project");
    dir.add_example("ping-job", "user");
    dir.ok("cd project; git init -qb main; git add .; git commit -qm project");
    (dir, turn)
}

#[test]
#[ignore = "compiles the crate again"]
fn cargo_installs_it_from_a_package_archive_and_from_git() {
    let (dir, _turn) = with_project();
    dir.ok(r#"
        (cd project; cargo package --no-verify --target-dir ../packaged)
        tar xzf packaged/package/resolve-sinks-*.crate
        cargo install --quiet --locked --root from-archive --path resolve-sinks-*/
        cargo install --quiet --locked --root from-git --git "file://$PWD/project" resolve-sinks
        rm -rf project resolve-sinks-*/"#);
    for root in ["from-archive", "from-git"] {
        dir.ok(&format!(
            "cp -r user {root}/user; {root}/bin/resolve-sinks render {root}/user"
        ));
        assert_eq!(dir.sink_uri(&format!("{root}/user/source.yaml")), PI);
    }
}

#[test]
#[ignore = "compiles the crate again"]
fn pre_commit_blocks_a_broken_wire_and_rewrites_a_stale_url() {
    if !has(&["pre-commit"]) {
        return;
    }
    let (mut dir, _turn) = with_project();
    dir.set("PRE_COMMIT_HOME", dir.path("cache"));
    let revision = dir.ok("git -C project rev-parse HEAD").stdout;
    let config = crate::docs::block_after("docs/hosts.md", "## pre-commit");
    dir.write(
        "user/.pre-commit-config.yaml",
        config
            .replace("URL", dir.path("project").to_str().unwrap())
            .replace("COMMIT", revision.trim())
            .replace("-installed", ""),
    );
    let commit = |before: &str| {
        dir.run(&format!(
            "cd user; {before}; git add -A; git commit -m change"
        ))
    };

    commit("git init -q; pre-commit install")
        .exits(1)
        .says("rewrote source.yaml");
    commit("true").exits(0);
    commit("git rm -q job.yaml")
        .exits(1)
        .says("target-not-found");
    commit("git reset -q --hard; sed -i s/8080/9090/ runner.yaml")
        .exits(1)
        .says("rewrote source.yaml");
    assert_eq!(dir.sink_uri("user/source.yaml"), PI.replace("8080", "9090"));
    commit("true").exits(0);
}

/// With no engine to pull a base image, the build stage's command runs here, and buildah builds the last stage.
#[test]
#[ignore = "compiles the crate again"]
fn the_image_is_a_static_binary_that_runs_as_nobody() {
    let (dir, _turn) = with_project();
    if !has(&["buildah"])
        || (dir.ok("id -u").stdout != "0\n" && !skip("buildah's chroot isolation needs root"))
    {
        return;
    }
    let dockerfile = dir.read("project/Dockerfile");
    let build = dockerfile
        .split_once("\nRUN ")
        .unwrap()
        .1
        .split_once("\n\n")
        .unwrap()
        .0;
    let build = build
        .replace("\"target/", "\"$CARGO_TARGET_DIR/")
        .replace(" /resolve-sinks", " ../stage/resolve-sinks");
    dir.ok(&format!("mkdir stage; cd project; {build}"));
    let ran = dir.ok(r#"
        buildah() { command buildah --root "$PWD/storage" --runroot "$PWD/run" --storage-driver vfs "$@"; }
        buildah build --quiet --isolation chroot --build-context build="$PWD/stage" --tag resolve-sinks project >&2
        buildah inspect --format '{{.OCIv1.Config.User}} {{.OCIv1.Config.Entrypoint}}' resolve-sinks >&2
        container=$(buildah from --pull-never resolve-sinks)
        for file in user/*.yaml; do echo ---; cat "$file"; done |
          buildah run --isolation chroot "$container" /usr/local/bin/resolve-sinks"#);
    assert_eq!(
        crate::support::sink_uri(&ran.says("nobody [/usr/local/bin/resolve-sinks]").stdout),
        PI
    );
}
