//! The finding codes that have been released. A stored mapping may name any of them in `ignore`.

use crate::support::Dir;

const RELEASED: &str = "
    ambiguous-address ambiguous-object ambiguous-port ambiguous-record annotations-too-large
    default-namespace-followed deferred-kept deferred-misuse deferred-refused dependency-cycle
    doubtful-source edit-refused event-loop field-not-found filter-ignored filter-never-matches
    fixed-field hash-not-followed impossible-path input-too-large invalid-attribute invalid-comment
    invalid-destination invalid-filter invalid-input invalid-join invalid-mapping invalid-mutation
    invalid-path invalid-record invalid-source invalid-template invalid-url invalid-yaml
    join-drops-address kept-after-update long-host-name missing-destination missing-field
    mutation-conflict namespace-dropped near-miss needs-credentials no-address no-room no-rule
    not-addressable not-local-config object-skipped orphaned-token outdated-url overlay-not-built
    package-skipped placeholder ref-forgotten renamed-stand-in retired-version runs-too-early
    secret-read service-port setter-lost several-mappings shared-service shipped-default
    sibling-not-found source-not-found stale-name stale-observed stale-url status-not-awaited
    subject-not-bindable target-absent target-missing target-not-found template-failed
    template-skipped token-mismatch token-needs-kpt unchecked-path unknown-addressable
    unknown-broker-class unknown-key unknown-name unknown-namespace unknown-scope unknown-setting
    unknown-value unmapped-ref unsafe-value unused-field wrong-address
";

#[test]
fn a_mapping_that_ignores_each_still_loads() {
    let mut mapping = "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
spec:
  ignore:
"
    .to_owned();
    for code in RELEASED.split_whitespace() {
        mapping += &format!("  - code: {code}\n");
    }
    let dir = Dir::new();
    dir.write("sinks.yaml", mapping);
    dir.write(
        "app/a.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}}",
    );
    dir.ok("resolve-sinks render --config sinks.yaml app");
}
