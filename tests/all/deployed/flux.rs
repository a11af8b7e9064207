//! Flux Kustomizations: their clusters, sources and variables.

use super::repository::{
    Repository, URL, broker, config_map, kustomization, namespace, object, trigger,
};

/// The cluster `live` applies `apps`, whose Trigger is on the Broker `bus`.
fn with_apps(bus: &str, settings: &str) -> Option<Repository> {
    let repository = Repository::with(&["kustomize"])?;
    repository.add_cluster("live");
    repository.put(
        "apps/events.yaml",
        &[namespace("post"), broker("letters"), trigger("sort", bus)],
    );
    repository.write(
        "apps/kustomization.yaml",
        "namespace: post\nresources: [events.yaml]\n",
    );
    repository.write(
        "clusters/live/apps.yaml",
        kustomization("apps", "apps", settings),
    );
    Some(repository)
}

#[test]
fn one_cluster_does_not_complete_the_links_of_another() {
    let Some(repository) = with_apps("parcels", "") else {
        return;
    };
    repository.add_cluster("test");
    repository.write("parcels/broker.yaml", broker("post/parcels"));
    repository.write(
        "clusters/test/parcels.yaml",
        kustomization("parcels", "parcels", ""),
    );
    repository
        .check("")
        .finds(&[&["apps/events.yaml", "target-missing", "parcels"]]);
    repository.ok("cp clusters/test/parcels.yaml clusters/live");
    repository.check("").passes();
}

#[test]
fn variables_come_from_a_config_map_that_another_kustomization_applies() {
    let from = "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}";
    let Some(repository) = with_apps("${BUS}", from) else {
        return;
    };
    repository.write(
        "clusters/live/settings.yaml",
        kustomization("settings", "settings", ""),
    );
    repository.write(
        "settings/kustomization.yaml",
        "namespace: flux-system\nresources: [map.yaml]\n",
    );
    repository.write(
        "settings/map.yaml",
        config_map("settings", "{BUS: lettres}"),
    );
    repository
        .check("")
        .finds(&[&["apps/events.yaml", "lettres"]]);

    // A Secret may override it.
    repository.edit(
        "clusters/live/apps.yaml",
        "}]",
        "}, {kind: Secret, name: more}]",
    );
    repository.check("").passes();
}

#[test]
fn a_file_that_flux_leaves_out_completes_no_link() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    repository.add_cluster("live");
    repository.put(
        "clusters/live/events.yaml",
        &[namespace("post"), trigger("post/sort", "letters")],
    );
    repository.write("clusters/live/broker.yaml", broker("post/letters"));
    repository.check("").passes();
    repository.write(".sourceignore", "broker.yaml\n");
    repository.check("").finds(&[&["events.yaml", "letters"]]);
}

#[test]
fn a_source_in_another_repository_is_a_note_even_if_its_path_is_here() {
    let Some(repository) = with_apps("letters", "namePrefix: eu-") else {
        return;
    };
    repository
        .check("")
        .finds(&[&["apps/events.yaml", "eu-letters"]]);
    let kind = "source.toolkit.fluxcd.io/v1 GitRepository";
    let spec = format!("spec: {{url: '{}'}}", URL.replace("mail", "other"));
    repository.write(
        "clusters/live/other.yaml",
        object(kind, "flux-system/other", &spec),
    );
    repository.edit("clusters/live/apps.yaml", "name: own", "name: other");
    repository
        .check("")
        .passes()
        .notes(&["flux-system/apps", "outside the input"]);
}

#[test]
fn a_fork_is_known_by_the_kustomization_that_applies_itself() {
    let Some(repository) = with_apps("letters", "namePrefix: eu-") else {
        return;
    };
    repository.ok("git remote set-url origin https://git.example.com/fork/mail");
    repository
        .check("")
        .finds(&[&["apps/events.yaml", "eu-letters"]]);
}
