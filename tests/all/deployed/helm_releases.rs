//! Charts that a Flux HelmRelease installs.

use super::repository::{Repository, TEMPLATE, broker, config_map, namespace, object, trigger};

fn with_chart() -> Option<Repository> {
    let repository = Repository::with(&["helm", "kustomize"])?;
    repository.add_cluster("live");
    repository.add_chart();
    Some(repository)
}

/// `of_chart` and `more` are further entries of `chart.spec` and of `spec`.
fn install(repository: &Repository, of_chart: &str, more: &str) {
    let source = "sourceRef: {kind: GitRepository, name: own, namespace: flux-system}";
    let spec =
        format!("spec: {{chart: {{spec: {{chart: charts/mail, {source}, {of_chart}}}}}, {more}}}");
    let release = object("helm.toolkit.fluxcd.io/v2 HelmRelease", "post/mail", &spec);
    repository.write("clusters/live/mail.yaml", release);
}

#[test]
fn values_come_from_files_then_config_maps_then_inline() {
    let Some(repository) = with_chart() else {
        return;
    };
    repository.write("live.yaml", "bus: lettres");
    let map = config_map("post/mail", "{values.yaml: 'bus: leters', bus: lettrs}");
    repository.write("clusters/live/values.yaml", map);
    let from = "valuesFrom: [{kind: ConfigMap, name: mail}]";
    for (more, bus) in [
        (String::new(), "lettres"),
        (from.to_owned(), "leters"),
        (
            from.replace('}', ", valuesKey: bus, targetPath: bus}"),
            "lettrs",
        ),
        (format!("{from}, values: {{bus: latters}}"), "latters"),
    ] {
        install(&repository, "valuesFiles: [live.yaml]", &more);
        repository
            .check("")
            .finds(&[&[TEMPLATE, bus, "HelmRelease post/mail"]]);
    }
}

#[test]
fn only_values_that_are_stronger_than_a_secret_are_known() {
    let Some(repository) = with_chart() else {
        return;
    };
    repository.write(
        "clusters/live/values.yaml",
        config_map("post/mail", "{values.yaml: 'bus: lettres'}"),
    );
    let (map, secret) = (
        "{kind: ConfigMap, name: mail}",
        "{kind: Secret, name: vault}",
    );
    install(&repository, "", &format!("valuesFrom: [{map}, {secret}]"));
    repository.check("").passes().notes(&["Secret `vault`"]);
    install(
        &repository,
        "",
        &format!("valuesFrom: [{secret}, {map}], values: {{size: 1}}"),
    );
    repository.check("").finds(&[&[TEMPLATE, "lettres"]]);
}

#[test]
fn a_release_in_another_namespace_is_named_after_that() {
    let Some(repository) = with_chart() else {
        return;
    };
    repository.write(
        "charts/mail/templates/own.yaml",
        broker("{{ .Release.Name }}"),
    );
    repository.put(
        "clusters/live/events.yaml",
        &[namespace("depot"), trigger("depot/weigh", "depot-mail")],
    );
    install(&repository, "", "targetNamespace: depot");
    repository.check("").passes();
    install(
        &repository,
        "",
        "targetNamespace: depot, releaseName: other",
    );
    repository
        .check("")
        .finds(&[&["events.yaml", "depot-mail"]]);
}

#[test]
fn a_post_renderer_patches_the_release() {
    let Some(repository) = with_chart() else {
        return;
    };
    let patch =
        "{target: {kind: Trigger}, patch: '- {op: replace, path: /spec/broker, value: lettres}'}";
    install(
        &repository,
        "",
        &format!("postRenderers: [{{kustomize: {{patches: [{patch}]}}}}]"),
    );
    repository
        .check("")
        .finds(&[&["clusters/live/mail.yaml", "lettres"]]);
}

#[test]
fn a_missing_file_of_values_fails_unless_it_may_be_missing() {
    let Some(repository) = with_chart() else {
        return;
    };
    let files = "valuesFiles: [charts/mail/values.yaml, gone.yaml]";
    install(&repository, files, "");
    repository
        .check("")
        .finds(&[&["clusters/live/mail.yaml", "not-checked", "gone.yaml"]]);
    install(
        &repository,
        &format!("{files}, ignoreMissingValuesFiles: true"),
        "",
    );
    repository.check("").passes();
}
