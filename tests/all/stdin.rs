//! Files of flags that come from stdin.

use crate::support::Dir;

const LIVE: &str = "\
apiVersion: my.batch.job/v1alpha1
kind: JobDefinition
metadata: {name: pi, namespace: demo, uid: abc-123}
";

#[test]
fn observed_state_can_come_from_stdin_unless_the_manifests_do() {
    let dir = Dir::new();
    dir.add_example("ping-job", "app");
    dir.write("live.txt", LIVE);
    for command in ["check --observed - -", "--observed -"] {
        dir.run(&format!("resolve-sinks {command} < live.txt"))
            .exits(2)
            .says("stdin can hold only one");
    }
    dir.ok("resolve-sinks render --observed - app < live.txt");
    assert!(dir.sink_uri("app/source.yaml").ends_with("/pi/abc-123"));
}
