//! A literal URL is a link.

use super::repository::{Repository, broker, config_map, namespace, object, ping, service};

const LETTERS: &str = "http://broker-ingress.knative-eventing.svc.cluster.local/post/letters";

#[test]
fn a_url_to_what_was_deleted_is_found_only_in_a_namespace_of_the_input() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    repository.put(
        "targets.yaml",
        &[broker("post/letters"), service("post/sorter", "80")],
    );
    let senders = [
        namespace("post"),
        config_map("post/counter", &format!("{{bus: '{LETTERS}'}}")),
        ping("post/near", "{uri: 'http://sorter.post.svc'}"),
        ping("post/far", "{uri: 'http://scales.depot.svc'}"),
    ];
    repository.put("senders.yaml", &senders);
    repository.check("").passes();
    repository.ok("rm targets.yaml");
    repository.check("").finds(&[
        &["target-missing", "Broker post/letters"],
        &["target-missing", "Service post/sorter"],
    ]);
}

#[test]
fn a_url_of_a_rabbitmq_broker_misses_the_broker_and_not_its_service() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    let sender = ping(
        "post/tick",
        "{uri: 'http://letters-broker-ingress.post.svc'}",
    );
    repository.put("all.yaml", &[namespace("post"), sender]);
    repository
        .check("")
        .finds(&[&["target-missing", "Broker post/letters"]]);
}

#[test]
fn a_program_that_posts_to_a_broker_is_in_the_graph() {
    let Some(repository) = Repository::with(&[]) else {
        return;
    };
    let container = format!("{{name: app, env: [{{name: BUS, value: '{LETTERS}'}}]}}");
    let spec = format!("spec: {{template: {{spec: {{containers: [{container}]}}}}}}");
    repository.put(
        "all.yaml",
        &[
            broker("post/letters"),
            object("apps/v1 Deployment", "post/counter", &spec),
        ],
    );
    repository
        .ok("resolve-sinks explain")
        .says("Deployment post/counter")
        .says("Broker post/letters");
}
