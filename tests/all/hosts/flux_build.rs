//! The objects that we judge for a Flux Kustomization are those that `flux build` prints.

use serde_json::{Value as Json, json};

use crate::deployed::repository::{Repository, broker, kustomization, ping, service, trigger};

/// What `explain` says of each link, less where it is written.
fn links(repository: &Repository, command: &str) -> Vec<String> {
    let explained: Json = serde_json::from_str(&repository.ok(command).stdout).unwrap();
    let link = |it: &Json| {
        json!([
            it["holder"],
            it["field"],
            it["target"],
            it["uri"],
            it["absent"]
        ])
        .to_string()
    };
    let mut links: Vec<String> = explained["links"]
        .as_array()
        .unwrap()
        .iter()
        .map(link)
        .collect();
    links.sort();
    links
}

/// `settings` are those of a Kustomization of `apps`. `sign` must be in some link.
#[track_caller]
fn agrees(repository: &Repository, settings: &str, sign: &str) {
    repository.write("flux.yaml", kustomization("apps", "apps", settings));
    let explain = "resolve-sinks explain --output-format json";
    let build =
        "flux build kustomization apps --path apps --kustomization-file flux.yaml --dry-run";
    let theirs = links(repository, &format!("{build} | {explain} -"));
    assert_eq!(links(repository, explain), theirs, "{settings}");
    assert!(theirs.iter().any(|it| it.contains(sign)), "{theirs:#?}");
}

fn with_overlay() -> Option<Repository> {
    let repository = Repository::with(&["flux", "kustomize"])?;
    repository.put(
        "apps/events.yaml",
        &[broker("letters"), trigger("sort", "letters")],
    );
    repository.write(
        "apps/kustomization.yaml",
        "namespace: post\nnamePrefix: own-\nnameSuffix: -a\nconfigurations: [links.yaml]\nresources: [events.yaml]\n",
    );
    repository.ok("resolve-sinks kustomize-config > apps/links.yaml");
    Some(repository)
}

#[test]
fn a_namespace_a_prefix_and_a_suffix_replace_the_overlays() {
    let Some(repository) = with_overlay() else {
        return;
    };
    agrees(&repository, "", "own-sort-a");
    agrees(
        &repository,
        "targetNamespace: depot, namePrefix: eu-",
        "eu-sort-a",
    );
    agrees(&repository, "nameSuffix: -b", "own-sort-b");
}

#[test]
fn patches_and_components_are_added_to_the_overlays() {
    let Some(repository) = with_overlay() else {
        return;
    };
    let patch = |name| {
        format!(
            "patches: [{{target: {{kind: Trigger}}, patch: '- {{op: replace, path: /spec/broker, value: {name}}}'}}]"
        )
    };
    repository.edit(
        "apps/kustomization.yaml",
        "resources",
        &format!("{}\nresources", patch("early")),
    );
    repository.write("copies/trigger.yaml", trigger("copy", "letters"));
    repository.write(
        "copies/kustomization.yaml",
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [trigger.yaml]\n",
    );
    agrees(
        &repository,
        &format!("{}, components: [../copies]", patch("late")),
        "late",
    );
    agrees(
        &repository,
        "components: [../copies, ../gone], ignoreMissingComponents: true",
        "own-copy-a",
    );
}

#[test]
fn variables_are_filled_in() {
    let Some(repository) = with_overlay() else {
        return;
    };
    let exempt = trigger("exempt", "${BUS}").replace(
        "spec:",
        "  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}\nspec:",
    );
    repository.put(
        "apps/events.yaml",
        &[
            trigger("given", "${BUS}"),
            trigger("fallback", "${NONE:=parcels}-${EMPTY:-in}"),
            trigger("unset", "a${NONE}b"),
            ping("escaped", "\n    uri: https://example.com/$${BUS}/$BUS"),
            service("sorter", "${PORT}"),
            ping("port", "\n    uri: http://own-sorter-a.post.svc:${PORT}"),
            exempt,
        ],
    );
    agrees(
        &repository,
        "postBuild: {substitute: {BUS: letters, EMPTY: '', PORT: '81'}}",
        "parcels-in",
    );
    agrees(&repository, "", "${NONE:=parcels}");
}

#[test]
fn a_path_with_no_kustomization_has_its_yaml_at_any_depth() {
    let Some(repository) = with_overlay() else {
        return;
    };
    repository.ok("mkdir inner; mv apps/* inner; mv inner apps");
    repository.write("apps/deep/down/weigh.yml", trigger("post/weigh", "parcels"));
    repository.write("apps/parcels.yaml", broker("post/parcels"));
    agrees(
        &repository,
        "targetNamespace: depot, namePrefix: eu-",
        "eu-own-sort-a",
    );
    repository.ok("rm -r apps/inner");
    agrees(&repository, "", "weigh");
}
