//! The image, built and run by podman.

use std::fs;

use super::PI;
use super::cargo::share_dependencies;
use crate::docs::block_after;
use crate::support::{Dir, has, repository, sink_uri, skip};

fn read(file: &str) -> String {
    fs::read_to_string(repository().join(file)).unwrap()
}

/// Gives podman a store of its own, and settings that need neither systemd nor overlayfs.
fn set_up_podman(dir: &mut Dir) {
    let store = dir.path("podman");
    let store = store.display();
    dir.write(
        "storage.conf",
        format!(
            "[storage]\ndriver = 'vfs'\ngraphroot = '{store}/graph'\nrunroot = '{store}/run'\n"
        ),
    );
    dir.write(
        "containers.conf",
        format!(
            "[containers]\ndefault_ulimits = []\n\
             [engine]\ncgroup_manager = 'cgroupfs'\nevents_logger = 'none'\nruntime = 'runc'\n\
             tmp_dir = '{store}/tmp'\n"
        ),
    );
    dir.set("CONTAINERS_STORAGE_CONF", dir.path("storage.conf"));
    dir.set("CONTAINERS_CONF", dir.path("containers.conf"));
}

/// So as to pull no base image, the command of the Dockerfile's first stage runs here, unoptimised.
fn build_image(dir: &mut Dir) {
    let dockerfile = read("Dockerfile");
    let compile = dockerfile
        .lines()
        .find_map(|line| line.strip_prefix("RUN "));
    let compile = compile.unwrap().replace(" --profile dist", "");
    share_dependencies(dir);
    dir.set("REPOSITORY", repository());
    dir.ok(&format!(
        r#"
        (cd "$REPOSITORY"; {compile})
        mkdir -p stage/src/target/dist
        cp target/debug/resolve-sinks stage/src/target/dist
        podman build --pull-never --isolation chroot --build-context build="$PWD/stage" \
          --tag localhost/resolve-sinks:dev "$REPOSITORY""#
    ));
}

#[test]
#[ignore = "links the binary again"]
fn kpt_and_kustomize_run_the_image() {
    let mut dir = Dir::new();
    if !has(&["podman", "runc", "kpt", "kustomize"]) {
        return;
    }
    if dir.ok("id -u").stdout != "0\n" {
        skip("podman is set up for root");
        return;
    }
    set_up_podman(&mut dir);
    build_image(&mut dir);
    let user = dir.ok("podman inspect --format '{{.Config.User}}' localhost/resolve-sinks:dev");
    assert_eq!(user.stdout, "nobody\n");

    dir.add_example("ping-job", "package");
    let step = block_after("docs/integrations.md", "In a Kptfile");
    dir.edit("package/Kptfile", "- exec: resolve-sinks", step.trim());
    dir.ok("KPT_FN_RUNTIME=podman kpt fn render --image-pull-policy never package");
    assert_eq!(dir.sink_uri("package/source.yaml"), PI);

    dir.add_example("overlays", "overlays");
    let function = block_after("docs/integrations.md", "In the annotation");
    dir.edit(
        "overlays/sinks/sinks.yaml",
        "exec: {path: resolve-sinks, args: [--final]}",
        function.trim(),
    );
    let built = dir.ok(r#"
        mkdir bin; ln -s "$(command -v podman)" bin/docker
        PATH=$PWD/bin:$PATH kustomize build --enable-alpha-plugins overlays/staging"#);
    assert_eq!(
        sink_uri(&built.stdout),
        "http://stg-runner.staging.svc.cluster.local:8080/stg-pi"
    );
}

/// The packaged crate is known to compile, so the first stage will too.
#[test]
fn the_build_context_holds_all_that_the_packaged_crate_does() {
    let (manifest, allowed) = (read("Cargo.toml"), read(".dockerignore"));
    let list = manifest.split_once("\ninclude = ").unwrap().1;
    let included: Vec<String> =
        serde_yaml::from_str(list.split_inclusive(']').next().unwrap()).unwrap();
    assert!(included.contains(&"/src".to_owned()));
    for path in included {
        let line = format!("!{path}");
        assert!(
            allowed.lines().any(|it| it == line),
            ".dockerignore lacks {line}"
        );
    }
}
