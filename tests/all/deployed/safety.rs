//! It is safe to check a stranger's repository.

use std::io::ErrorKind;
use std::net::TcpListener;

use super::repository::{Repository, TEMPLATE, application, trigger};
use crate::support::Dir;

fn with_chart() -> Option<Repository> {
    let repository = Repository::with(&["helm", "kustomize"])?;
    repository.add_chart();
    Some(repository)
}

/// A server on loopback that is never served. A connection waits in its queue.
struct Mock(TcpListener);

impl Mock {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }

    #[track_caller]
    fn assert_unvisited(&self) {
        assert_eq!(self.0.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[test]
fn nothing_is_fetched() {
    let Some(repository) = with_chart() else {
        return;
    };
    let mock = Mock::new();
    let url = mock.url();
    let dependency =
        format!("dependencies: [{{name: far, version: 1.0.0, repository: '{url}'}}]\nname:");
    repository.edit("charts/mail/Chart.yaml", "name:", &dependency);
    repository.write(
        "charts/mail/values.schema.json",
        format!(r#"{{"$ref": "{url}/schema"}}"#),
    );
    repository.write(
        "live/kustomization.yaml",
        format!("helmCharts: [{{name: far, repo: '{url}'}}]"),
    );
    let helm = format!(
        "valueFiles: ['{url}/values'], fileParameters: [{{name: a, path: '{url}/a'}}], values: 'bus: lettres'"
    );
    repository.write(
        "argo.yaml",
        application("mail", "charts/mail", &format!("helm: {{{helm}}}")),
    );
    repository
        .check("")
        .finds(&[&[TEMPLATE, "lettres"]])
        .notes(&["dependency `far`"]);
    mock.assert_unvisited();
}

#[test]
fn no_kubeconfig_is_read_and_no_cluster_is_asked() {
    let Some(repository) = with_chart() else {
        return;
    };
    let (mock, home) = (Mock::new(), Dir::new());
    let kubeconfig = format!(
        "{{apiVersion: v1, kind: Config, current-context: a, clusters: [{{name: a, cluster: {{server: '{}'}}}}], \
         contexts: [{{name: a, context: {{cluster: a, namespace: private}}}}]}}",
        mock.url()
    );
    home.write(".kube/config", kubeconfig);
    repository.edit(
        TEMPLATE,
        "sort",
        r#"sort-{{ .Release.Namespace }}{{ len (lookup "v1" "Secret" "" "") }}"#,
    );
    let home = home.path("").display().to_string();
    let variables = format!("HOME={home} KUBECONFIG={home}/.kube/config HELM_NAMESPACE=private");
    let explained = repository
        .ok(&format!("{variables} resolve-sinks explain"))
        .says("sort-");
    assert!(
        !explained.stdout.contains("private"),
        "{}",
        explained.stdout
    );
    mock.assert_unvisited();
}

#[test]
fn no_file_outside_the_repository_or_in_its_git_directory_is_read() {
    let Some(repository) = with_chart() else {
        return;
    };
    let outside = Dir::new();
    outside.write("values.yaml", "bus: private");
    outside.write("trigger.yaml", trigger("private", "letters"));
    repository.write(".git/token", "bus: private");
    let name = outside.path("").file_name().unwrap().display().to_string();
    let assert_unread = || {
        let ran = repository.run("resolve-sinks check; resolve-sinks explain");
        let printed = format!("{}{}", ran.stdout, ran.stderr);
        assert!(!printed.contains("private"), "{printed}");
        ran
    };
    let deploy = |helm: String| {
        repository.write(
            "argo.yaml",
            application("mail", "charts/mail", &format!("helm: {{{helm}}}")),
        )
    };
    let beyond = format!("../../../{name}/values.yaml");
    for path in [&beyond, "../../.git/token"] {
        deploy(format!("valueFiles: [{path}]"));
        assert_unread().exits(1).says("not-checked");
        deploy(format!("fileParameters: [{{name: bus, path: {path}}}]"));
        assert_unread();
    }
    let link = "charts/mail/templates/link.yaml";
    repository.ok(&format!(
        "rm argo.yaml; ln -s ../../../../{name}/trigger.yaml {link}"
    ));
    assert_unread().exits(1).says("not-checked");

    // An unpacked archive has no Git to say where it ends.
    repository.ok("rm -r .git");
    deploy(format!("valueFiles: [{beyond}]"));
    assert_unread();
}

#[test]
fn no_program_of_the_repository_is_run() {
    let Some(repository) = with_chart() else {
        return;
    };
    let script = format!("#!/bin/sh\ntouch {}\n", repository.path("ran").display());
    for program in ["helm", "kustomize", "charts/mail/helm", "live/run"] {
        repository.write(program, &script);
        repository.ok(&format!("chmod +x {program}"));
    }
    repository.write(
        "live/kustomization.yaml",
        "helmCharts: [name: mail]\nhelmGlobals: {chartHome: ../charts, configHome: .}\n",
    );
    repository.write(
        "argo.yaml",
        application("mail", "live", "plugin: {name: ./run}"),
    );
    repository
        .ok("PATH=.::$PATH resolve-sinks check")
        .says("runs a plugin");
    assert!(!repository.path("ran").exists());
}
