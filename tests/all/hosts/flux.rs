//! The two routes for Flux in `docs/integrations.md`.

use crate::docs::block_after;
use crate::support::{Dir, documents, has, sink_uri};

fn with_kustomization() -> Dir {
    let dir = Dir::new();
    dir.write("flux.yaml", block_after("docs/integrations.md", "## Flux"));
    dir
}

#[test]
fn flux_builds_a_rendered_directory_without_its_mapping() {
    if !has(&["flux"]) {
        return;
    }
    let dir = with_kustomization();
    dir.add_example("kubectl", "deploy");
    let route = block_after("docs/integrations.md", "### A plain directory");

    let waiting = dir.ok(&route).says("deferred-kept").stdout;
    assert!(!waiting.contains("${"), "{waiting}");

    dir.edit(
        "deploy/sinks.yaml",
        "runner.spec.clusterIP",
        "runner.metadata.name",
    );
    dir.edit("deploy/sinks.yaml", "object.metadata.uid", "ref.name");
    let built = dir.ok(&route).stdout;
    assert_eq!(sink_uri(&built), "http://runner:8080/pi");
    assert_eq!(documents(&built).len(), 3, "{built}");
}

#[test]
fn flux_builds_the_committed_output_of_an_overlay() {
    if !has(&["flux", "kustomize"]) {
        return;
    }
    let dir = with_kustomization();
    dir.copy_in("examples/overlays", "examples/overlays");
    let route = block_after("docs/integrations.md", "### An overlay");
    assert_eq!(
        sink_uri(&dir.ok(&route).stdout),
        "http://stg-runner.staging.svc.cluster.local:8080/stg-pi"
    );
    dir.ok("resolve-sinks check --strict; resolve-sinks check --strict deploy");

    let preview = route.lines().last().unwrap();
    dir.run(&preview.replace("--path deploy", "--path examples/overlays/staging"))
        .exits(1)
        .says("external plugins disabled");
}
