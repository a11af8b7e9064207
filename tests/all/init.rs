//! `init`, and the real hosts after it.

use crate::support::{Dir, Ran, has, sink_uri};

const APP: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: mailer, namespace: shop}
spec:
  selector: {matchLabels: {app: mailer}}
  template:
    metadata: {labels: {app: mailer}}
    spec: {containers: [{name: main, image: example.com/mailer}]}
---
apiVersion: v1
kind: Service
metadata: {name: mail, namespace: shop}
spec: {selector: {app: mailer}, ports: [{port: 9000}]}
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: tick, namespace: shop}
spec:
  sink:
    ref: {apiVersion: apps/v1, kind: Deployment, name: mailer}
";
const URL: &str = "http://mail.shop.svc.cluster.local:9000";
const KPTFILE: &str = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: shop # ours\n";

fn with_app(directory: &str) -> Dir {
    let dir = Dir::new();
    dir.write(&format!("{directory}/app.yaml"), APP);
    dir
}

fn with_overlay() -> Dir {
    let dir = with_app("base");
    dir.write("base/kustomization.yaml", "resources: [app.yaml]\n");
    dir.write(
        "prod/kustomization.yaml",
        "namespace: live\nnamePrefix: p-\nresources:\n- ../base\n",
    );
    dir
}

/// Runs it twice, and then the command that it prints.
fn init_and_go_on(dir: &Dir, directory: &str) -> Ran {
    let init = format!("resolve-sinks init {directory}");
    let said = dir.ok(&init).stderr;
    let before = dir.snapshot();
    dir.ok(&init).says("nothing to change");
    assert!(dir.snapshot() == before);
    let ran = dir.ok(said.split('`').nth(1).unwrap());
    dir.ok("resolve-sinks check");
    ran
}

#[track_caller]
fn refuses(dir: &Dir, script: &str, words: &str) {
    let before = dir.snapshot();
    dir.run(script).exits(1).says(words);
    assert!(dir.snapshot() == before);
}

#[test]
fn a_plain_directory_is_rendered_and_no_file_is_overwritten() {
    let dir = with_app("my app");
    dir.write("my app/sinks.yaml", "# notes\n");
    init_and_go_on(&dir, "'my app'");
    assert_eq!(dir.sink_uri("my app/app.yaml"), URL);
    assert_eq!(dir.read("my app/sinks.yaml"), "# notes\n");
    refuses(
        &dir,
        "mkdir 'my app/a'; resolve-sinks init 'my app/a'",
        "would hide my app/sink-mapping.yaml",
    );
}

#[test]
fn kpt_writes_the_url() {
    if !has(&["kpt"]) {
        return;
    }
    for pipeline in ["", "pipeline:\n  mutators:\n    - exec: cat\n"] {
        let dir = with_app("pkg");
        dir.write("pkg/Kptfile", format!("{KPTFILE}{pipeline}"));
        init_and_go_on(&dir, "pkg");
        assert_eq!(dir.sink_uri("pkg/app.yaml"), URL);
    }
}

#[test]
fn kustomize_writes_the_url_with_the_final_names() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = with_overlay();
    dir.write("kustomization.yaml", "resources: [prod]\n");
    let built = init_and_go_on(&dir, "prod").stdout;
    assert_eq!(
        sink_uri(&built),
        "http://p-mail.live.svc.cluster.local:9000"
    );
    assert!(!built.contains("SinkMapping"));
}

#[test]
fn the_step_goes_last_and_no_other_byte_changes() {
    let step = "- exec: resolve-sinks\n    configPath: sinks.yaml";
    let flow = "{exec: resolve-sinks, configPath: sinks.yaml}";
    for (before, added, after) in [
        ("", format!("pipeline:\n  mutators:\n  {step}\n"), ""),
        ("pipeline:\n  mutators:\n", format!("  {step}\n"), ""),
        (
            "pipeline:\n  mutators:\n  - exec: cat # first\n",
            format!("  {step}\n"),
            "\n  # last\n  validators: []\n",
        ),
        (
            "pipeline:\n  mutators:\n  - exec: |\n      cat\n",
            format!("  {step}\n"),
            "info: {}\n",
        ),
        (
            "pipeline:\n  mutators:\n  - exec: cat",
            format!("\n  {step}"),
            "",
        ),
        (
            "pipeline: {mutators: [{exec: cat}",
            format!(", {flow}"),
            ", ]}\n",
        ),
    ] {
        for eol in ["\n", "\r\n"] {
            let dir = with_app(".");
            dir.write(
                "Kptfile",
                format!("{KPTFILE}{before}{after}").replace('\n', eol),
            );
            dir.ok("resolve-sinks init");
            let expected = format!("{KPTFILE}{before}{added}{after}").replace('\n', eol);
            assert_eq!(dir.read("Kptfile"), expected);
        }
    }
}

#[test]
fn a_mapping_that_is_there_is_used() {
    let dir = with_app(".");
    dir.ok("resolve-sinks init; mv sinks.yaml own.yaml");
    dir.write("Kptfile", KPTFILE);
    dir.ok("resolve-sinks init; test ! -e sinks.yaml");
    assert!(dir.read("Kptfile").ends_with("configPath: own.yaml\n"));

    dir.ok("rm Kptfile; echo 'resources: [app.yaml]' > kustomization.yaml");
    refuses(&dir, "resolve-sinks init", "give it the annotation");

    let dir = Dir::example("overlays");
    dir.ok("resolve-sinks init production")
        .says("nothing to change");
}

#[test]
fn a_base_that_an_overlay_renames_is_refused() {
    let dir = with_overlay();
    dir.ok("git init -q; mkdir base/more");
    refuses(&dir, "resolve-sinks init base", "init` on `prod` instead");
    refuses(
        &dir,
        "cd base; resolve-sinks init",
        "init` on `../prod` instead",
    );
    refuses(&dir, "resolve-sinks init", "init` on `prod` instead");
    refuses(
        &dir,
        "resolve-sinks init base/more",
        "belong to base/kustomization.yaml",
    );
}

#[test]
fn what_flux_or_argo_cd_could_not_deploy_is_refused() {
    let dir = with_overlay();
    dir.write(
        "flux.yaml",
        "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: flux-system}
spec: {path: ./prod, sourceRef: {kind: GitRepository, name: flux-system}}
",
    );
    dir.ok("git init -q");
    refuses(&dir, "resolve-sinks init prod", "give Flux that directory");

    let dir = with_app("app");
    dir.write(
        "argo.yaml",
        "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  source: {repoURL: \"https://example.com/shop.git\", path: app}
  destination: {namespace: shop}
",
    );
    dir.ok("git init -q; git remote add origin https://example.com/shop.git");
    refuses(&dir, "resolve-sinks init app", "`directory.exclude`");
}

#[test]
fn a_chart_and_a_file_that_cannot_take_the_step_are_refused() {
    for (name, text, words) in [
        ("Chart.yaml", "name: shop\n", "post-renderer"),
        ("kustomization.yaml", "resources: [\n", "does not parse"),
        ("kustomization.yaml", "kind: Component\n", "Component"),
        (
            "kustomization.yaml",
            "transformers: one.yaml\n",
            "as a plain list",
        ),
        (
            "kustomization.yaml",
            "transformers: &a [x]\ngenerators: *a\n",
            "as a plain list",
        ),
    ] {
        let dir = with_app(".");
        dir.write(name, text);
        refuses(&dir, "resolve-sinks init", words);
    }
    Dir::new()
        .run("resolve-sinks init nowhere")
        .exits(2)
        .says("cannot read nowhere");
}
