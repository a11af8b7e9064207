//! The recipes for kpt and kustomize in `docs/integrations.md`.

use crate::docs::block_after;
use crate::support::{Dir, has};

#[test]
fn the_recipes_for_kpt_and_kustomize_work() {
    if !has(&["kpt", "kustomize"]) {
        return;
    }
    let dir = Dir::new();
    dir.copy_in("examples", "examples");
    dir.ok(&block_after(
        "docs/integrations.md",
        "would be a subpackage",
    ));
    assert_eq!(
        dir.sink_uri("my-package/source.yaml"),
        "http://runner.other.svc.cluster.local:8080/pi/${sink0}"
    );
    dir.ok(&block_after("docs/integrations.md", "## kustomize"))
        .says("uri: http://stg-runner.staging.svc.cluster.local:8080/stg-pi");
}
