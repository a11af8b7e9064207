//! What `render` says of the directories that are kustomize's.

use crate::support::{Dir, PING_AND_TASK};

#[test]
fn render_says_once_that_it_leaves_the_overlays_to_kustomize() {
    let dir = Dir::new();
    for team in 0..30 {
        dir.write(
            &format!("team{team}/kustomization.yaml"),
            "resources: [app.yaml]\n",
        );
        dir.write(&format!("team{team}/app.yaml"), PING_AND_TASK);
    }
    let ran = dir
        .ok("resolve-sinks render")
        .says("this directory and 29 more");
    assert_eq!(ran.stderr.lines().count(), 2, "{}", ran.stderr);
}
