//! What is usual in repositories, and no mistake.

use super::repository::{
    Repository, TEMPLATE, application, broker, config_map, namespace, object, ping, trigger,
};

#[test]
fn a_value_that_is_left_for_the_installer_is_unknown_until_a_deployer_leaves_it_too() {
    let Some(repository) = Repository::with(&["helm"]) else {
        return;
    };
    repository.add_chart();
    repository.edit(
        TEMPLATE,
        "https://example.com",
        "http://{{ .Values.to.host }}/in",
    );
    repository.write(
        "charts/mail/values.yaml",
        "bus: '' # your Broker\nto:\n  host:\n",
    );
    repository.check("").passes();

    repository.write(
        "charts/mail/values.yaml",
        "buss: letters\nto: {host: example.com}\n",
    );
    repository
        .check("")
        .finds(&[&[TEMPLATE, "`spec.broker` is missing"]]);

    repository.write(
        "charts/mail/values.yaml",
        "bus: ''\nto: {host: example.com}\n",
    );
    repository.write("argo.yaml", application("mail", "charts/mail", ""));
    repository
        .check("")
        .finds(&[&[TEMPLATE, "`spec.broker` is missing"]]);
}

#[test]
fn an_overlay_that_patches_a_remote_base_is_built_without_that() {
    let Some(repository) = Repository::with(&["kustomize"]) else {
        return;
    };
    repository.write(
        "base/kustomization.yaml",
        "resources: ['https://example.invalid/all.yaml']\n",
    );
    repository.put(
        "live/events.yaml",
        &[broker("letters"), trigger("sort", "letters")],
    );
    let remote = object(
        "apps/v1 Deployment",
        "system/controller",
        "spec: {replicas: 2}",
    );
    let local = [trigger("sort", "lettres"), config_map("own", "{a: b}")];
    repository.put("live/patch.yaml", &[&[remote], &local[..]].concat());
    repository.write(
        "live/kustomization.yaml",
        "namespace: post\nresources: [../base, events.yaml]\npatches: [path: patch.yaml]\nconfigMapGenerator: [name: own]\n",
    );
    let checked = repository
        .check("")
        .finds(&[&["live/patch.yaml", "lettres"]]);
    checked.notes(&["built without the remote base"]);

    // With nothing left out, such a patch is a mistake.
    repository.edit("live/kustomization.yaml", "../base, ", "");
    repository
        .check("live")
        .finds(&[&["not-checked", "controller"]]);
}

#[test]
fn a_saved_event_that_tells_of_a_source_holds_no_wiring() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    let about = "{apiVersion: sources.knative.dev/v1, kind: PingSource, name: tick}";
    let event =
        format!("{{apiVersion: v1, kind: Event, metadata: {{name: a}}, involvedObject: {about}}}");
    let sort = trigger("sort", "letters").replace('\n', "\n  ");
    repository.write("broker.yaml", broker("letters"));
    repository.write("event.yaml", format!("received: {event}"));
    repository.write(
        "cloud-event.yaml",
        format!("specversion: '1.0'\ndata:\n  {sort}"),
    );
    repository.check("").passes();
}

#[test]
fn a_namesake_elsewhere_is_no_near_miss_where_an_operator_may_make_the_target() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    let sink = "{ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: sorter}}";
    let elsewhere = object("serving.knative.dev/v1 Service", "depot/sorter", "");
    repository.put(
        "events.yaml",
        &[namespace("post"), ping("post/tick", sink), elsewhere],
    );
    repository
        .check("")
        .finds(&[&["near-miss", "depot/sorter"]]);
    repository.write(
        "function.yaml",
        object("example.com/v1 Function", "post/sorter", ""),
    );
    repository.check("").passes();
}
