//! Argo CD Applications.

use super::repository::{
    Repository, TEMPLATE, URL, application, broker, namespace, object, trigger,
};

fn deploy(repository: &Repository, path: &str, more: &str) {
    repository.write("argo/mail.yaml", application("mail", path, more));
}

#[test]
fn values_come_from_files_then_inline_then_parameters() {
    let Some(repository) = Repository::with(&["helm"]) else {
        return;
    };
    repository.add_chart();
    repository.write("live/mail.yaml", "bus: lettres");
    let mut settings = String::new();
    for (more, bus) in [
        ("valueFiles: ['/live/*.yaml']", "lettres"),
        ("values: 'bus: leters'", "leters"),
        ("valuesObject: {bus: lettrs}", "lettrs"),
        ("parameters: [{name: bus, value: latters}]", "latters"),
    ] {
        settings += &format!("{more}, ");
        deploy(&repository, "charts/mail", &format!("helm: {{{settings}}}"));
        repository
            .check("")
            .finds(&[&[TEMPLATE, bus, "Application argocd/mail"]]);
    }
    repository.write(
        "charts/mail/.argocd-source.yaml",
        "helm: {parameters: [{name: bus, value: letters}]}",
    );
    repository.check("").passes();
}

#[test]
fn sources_lend_values_and_the_last_duplicate_wins() {
    let Some(repository) = Repository::with(&["helm"]) else {
        return;
    };
    repository.add_chart();
    repository.write("live.yaml", "bus: lettres");
    let deploy = |more: &str| {
        let chart = format!(
            "{{repoURL: '{URL}', path: charts/mail, helm: {{valueFiles: [$own/live.yaml]}}}}"
        );
        let sources = format!("sources: [{chart}, {{repoURL: '{URL}', ref: own, {more}}}]");
        let spec = format!("spec: {{destination: {{namespace: post}}, {sources}}}");
        repository.write(
            "argo.yaml",
            object("argoproj.io/v1alpha1 Application", "mail", &spec),
        );
    };
    deploy("");
    repository.check("").finds(&[&[TEMPLATE, "lettres"]]);
    repository.write("mended/trigger.yaml", trigger("sort", "letters"));
    deploy("path: mended");
    repository.check("").passes();
}

#[test]
fn a_directory_has_only_the_files_that_its_rules_take() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    repository.put(
        "events/trigger.yaml",
        &[namespace("post"), trigger("sort", "letters")],
    );
    repository.write("events/bus/broker.yaml", broker("letters"));
    for (rules, is_whole) in [
        ("", false),
        ("recurse: true", true),
        ("recurse: true, exclude: '*broker*'", false),
        ("recurse: true, include: '{trigger,bus/*}.yaml'", true),
        ("recurse: true, include: 't*'", false),
    ] {
        deploy(&repository, "events", &format!("directory: {{{rules}}}"));
        let missing: &[&[&str]] = &[&["events/trigger.yaml", "letters"]];
        repository
            .check("")
            .finds(if is_whole { &[] } else { missing });
    }
}

#[test]
fn the_destination_goes_only_to_objects_with_no_namespace() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    deploy(&repository, "events", "");
    repository.put(
        "events/all.yaml",
        &[broker("letters"), trigger("depot/sort", "letters")],
    );
    repository
        .check("")
        .finds(&[&["depot/letters", "post/letters"]]);
    repository.edit("events/all.yaml", "depot", "post");
    repository.check("").passes();
}

#[test]
fn an_overlay_has_the_applications_settings_and_an_empty_directory_key_changes_nothing() {
    let Some(repository) = Repository::with(&["kustomize"]) else {
        return;
    };
    repository.put(
        "base/events.yaml",
        &[broker("letters"), trigger("sort", "own-letters")],
    );
    repository.write(
        "live/kustomization.yaml",
        "namePrefix: own-\nresources: [../base]\n",
    );
    repository.write("base/kustomization.yaml", "resources: [events.yaml]\n");
    deploy(
        &repository,
        "live",
        "kustomize: {namePrefix: eu-}, directory: {recurse: false, jsonnet: {}}",
    );
    repository
        .check("")
        .finds(&[&["base/events.yaml", "target-missing", "own-letters"]]);
}

#[test]
fn a_tools_key_that_sets_nothing_counts_only_where_the_controller_does_not_drop_it() {
    let Some(repository) = Repository::with(&["helm", "kustomize"]) else {
        return;
    };
    for directory in ["chart", "both"] {
        repository.add_empty_chart(directory, "");
        repository.write(&format!("{directory}/templates/a.yaml"), broker("letters"));
    }
    for directory in ["overlay", "both"] {
        let file = |name| format!("{directory}/{name}");
        repository.write(&file("kustomization.yaml"), "resources: [a.yaml]\n");
        repository.write(&file("a.yaml"), broker("letters"));
    }
    let kind_of_unit = || {
        let json = repository.check("").json;
        let mut units = json["units"].as_array().unwrap().iter();
        units.find(|it| it["deployer"].is_object()).unwrap()["kind"].clone()
    };
    for (path, settings, kind) in [
        ("chart", "directory: {recurse: false}", "helm"),
        ("overlay", "directory: {recurse: false}", "kustomize"),
        ("overlay", "directory: {jsonnet: {libs: []}}", "kustomize"),
        (
            "overlay",
            "directory: {recurse: false, exclude: x}",
            "files",
        ),
        ("overlay", "directory: {recurse: true}", "files"),
        ("both", "helm: {valueFiles: []}", "kustomize"),
        ("both", "helm: {valuesObject: {debug: false}}", "helm"),
    ] {
        deploy(&repository, path, settings);
        assert_eq!(kind_of_unit(), kind, "{path}: {settings}");
    }

    let source = format!("{{repoURL: '{URL}', path: overlay, directory: {{recurse: false}}}}");
    let spec = format!("spec: {{sourceHydrator: {{drySource: {source}}}}}");
    let hydrated = object("argoproj.io/v1alpha1 Application", "mail", &spec);
    repository.write("argo/mail.yaml", hydrated);
    assert_eq!(kind_of_unit(), "files");

    deploy(&repository, "overlay", "");
    repository.write("overlay/.argocd-source.yaml", "directory: {recurse: false}");
    assert_eq!(kind_of_unit(), "files");
}

#[test]
fn a_chart_of_applications_is_followed() {
    let Some(repository) = Repository::with(&["helm"]) else {
        return;
    };
    repository.add_chart();
    repository.add_empty_chart("apps", "bus: letters");
    let inner = application(
        "mail",
        "charts/mail",
        "helm: {valuesObject: {bus: '{{ .Values.bus }}'}}",
    );
    repository.write("apps/templates/mail.yaml", inner);
    repository.write(
        "root.yaml",
        application("root", "apps", "helm: {values: 'bus: lettres'}"),
    );
    let checked = repository.check("").finds(&[&[TEMPLATE, "lettres"]]);
    assert_eq!(checked.deployed(), ["mail charts/mail", "root apps"]);
}
