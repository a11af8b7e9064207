//! An overlay on top of one whose transformer has `--final`.

use super::shop::{overlay, shop};

#[test]
fn a_rename_after_a_final_run_leaves_a_url_behind_but_no_ref() {
    let Some(dir) = shop() else { return };
    let mapping = |unmapped: &str, arguments: &str| {
        format!(
            "apiVersion: fn.kpt.dev/v1alpha1\nkind: SinkMapping\nmetadata:\n  name: sinks\n  annotations:\n    \
             config.kubernetes.io/function: 'exec: {{path: resolve-sinks, args: [{arguments}]}}'\n\
             spec: {{unmapped: {unmapped}, knative: {{brokerClass: MTChannelBasedBroker}}}}\n"
        )
    };
    overlay(&dir, "prod", "transformers: [sinks.yaml]");
    dir.write(
        "top/kustomization.yaml",
        "{resources: [../prod], namePrefix: top-, transformers: [sinks.yaml]}",
    );
    for (unmapped, below, is_left_behind) in [
        ("address", "--final", true),
        ("address", "", false),
        ("keep", "--final", false),
    ] {
        dir.write("prod/sinks.yaml", mapping(unmapped, below));
        dir.write("top/sinks.yaml", mapping(unmapped, "--final"));
        let built = dir.ok("kustomize build --enable-alpha-plugins --enable-exec top");
        assert_eq!(built.stdout.contains("http://display"), is_left_behind);
        let checked = dir
            .run("resolve-sinks check top")
            .exits(is_left_behind.into());
        assert_eq!(checked.stderr.contains("`--final`"), is_left_behind);
    }
}
