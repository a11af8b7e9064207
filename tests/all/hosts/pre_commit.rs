//! The hooks that use an installed binary, under the real pre-commit and git.

use super::PI;
use crate::docs::block_after;
use crate::support::{Dir, Ran, has, repository, with_a_warning};

/// The hooks in the git repository `project`, and the first example in `user`.
fn with_hooks() -> Dir {
    let mut dir = Dir::new();
    let hooks = std::fs::read(repository().join(".pre-commit-hooks.yaml")).unwrap();
    dir.write("project/.pre-commit-hooks.yaml", hooks);
    dir.ok("cd project; git init -q; git add .; git commit -qm hooks");
    dir.add_example("ping-job", "user");
    use_hooks(&mut dir);
    dir
}

/// Makes `user` a git repository that takes its hooks from `project`, as the docs say.
pub fn use_hooks(dir: &mut Dir) {
    dir.set("PRE_COMMIT_HOME", dir.path("cache"));
    let revision = dir.ok("git -C project rev-parse HEAD").stdout;
    dir.write(
        "user/.pre-commit-config.yaml",
        block_after("docs/integrations.md", "## pre-commit")
            .replace("URL", dir.path("project").to_str().unwrap())
            .replace("COMMIT", revision.trim()),
    );
    dir.ok("cd user; git init -q; pre-commit install");
}

pub fn commit_after(dir: &Dir, script: &str) -> Ran {
    dir.run(&format!(
        "cd user; {script}; git add -A; git commit -m change"
    ))
}

#[test]
fn the_hooks_block_a_broken_wire_rewrite_a_stale_url_and_show_a_warning() {
    if !has(&["pre-commit"]) {
        return;
    }
    let dir = with_hooks();
    commit_after(&dir, "true")
        .exits(1)
        .says("rewrote source.yaml");
    commit_after(&dir, "true").exits(0);
    commit_after(&dir, "git rm -q job.yaml")
        .exits(1)
        .says("target-not-found");
    commit_after(
        &dir,
        "git reset -q --hard; sed -i.old s/8080/9090/ runner.yaml",
    )
    .exits(1)
    .says("rewrote source.yaml");
    assert_eq!(dir.sink_uri("user/source.yaml"), PI.replace("8080", "9090"));

    dir.write("user/task.yaml", with_a_warning());
    commit_after(&dir, "true")
        .exits(1)
        .says("unknown-addressable");
}

#[test]
fn the_fixing_hook_mends_a_file_and_stops_that_commit_alone() {
    if !has(&["pre-commit"]) {
        return;
    }
    let dir = with_hooks();
    dir.edit(
        "user/.pre-commit-config.yaml",
        "check-installed",
        "fix-installed",
    );
    commit_after(&dir, "resolve-sinks render").exits(0);
    let trigger = block_after("docs/fixing.md", "# Fixing");
    dir.write("user/trigger.yaml", trigger);
    commit_after(&dir, "true")
        .exits(1)
        .says("fixed 1 finding in trigger.yaml");
    assert!(dir.read("user/trigger.yaml").contains("attributes:"));
    commit_after(&dir, "true").exits(0);
}

#[test]
fn no_hook_runs_at_a_checkout_or_on_a_message_and_a_push_is_only_checked() {
    if !has(&["pre-commit"]) {
        return;
    }
    let dir = with_hooks();
    let ran = dir.ok("
        cd user; git add -A; git commit -qnm unrendered
        pre-commit install -t commit-msg -t prepare-commit-msg -t post-commit -t post-checkout -t pre-push
        pre-commit uninstall -t pre-commit
        git checkout -qb other; git commit -q --allow-empty -m empty");
    assert!(!ran.stderr.contains("resolve-sinks"), "{}", ran.stderr);

    dir.ok("git init -q --bare remote; cd user; git push ../remote other")
        .says("resolve-sinks check");
    assert_eq!(dir.ok("git -C user status --short").stdout, "");
}
