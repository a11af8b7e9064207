//! Charts that no deployer names, under Helm 3 and Helm 4.

use crate::deployed::repository::{Repository, TEMPLATE, broker, namespace, ping, trigger};

/// Runs the test once for each Helm, in a repository with the chart. It gets the flag that picks that Helm.
fn with_each_helm(test: impl Fn(&Repository, &str)) {
    for (program, flag) in [("helm", ""), ("helm3", "--helm 'helm3 template'")] {
        if let Some(repository) = Repository::with(&[program]) {
            repository.add_chart();
            test(&repository, flag);
        }
    }
}

#[test]
fn a_finding_is_at_the_line_of_the_template_and_shows_the_value() {
    with_each_helm(|repository, helm| {
        let checked = repository.check(helm).passes();
        assert_eq!(checked.json["units"][0]["kind"], "helm");
        assert_eq!(checked.json["units"][0]["links"], 2);

        repository.write(
            "charts/mail/templates/namespace.yaml",
            namespace("{{ .Release.Namespace }}"),
        );
        repository.write("charts/mail/values.yaml", "size: 1\nbus: parcels\n");
        repository
            .run(&format!("resolve-sinks check {helm}"))
            .exits(1)
            .says(&format!("{TEMPLATE}:6"))
            .says("charts/mail/values.yaml:2");
    });
}

#[test]
fn each_file_of_ci_values_makes_a_release_that_findings_name() {
    with_each_helm(|repository, helm| {
        repository.write("charts/mail/ci/express-values.yaml", "bus: lettres");
        repository.write("charts/mail/ci/notes.yaml", "bus: leters");
        repository
            .check(helm)
            .finds(&[&[TEMPLATE, "lettres", "ci/express-values.yaml"]]);
    });
}

#[test]
fn given_values_come_last_and_in_order() {
    with_each_helm(|repository, helm| {
        repository.write("wrong.yaml", "bus: lettres");
        repository.write("right.yaml", "bus: letters");
        let with = |first, second| {
            repository.check(&format!(
                "{helm} --values {first}.yaml --values {second}.yaml"
            ))
        };
        with("right", "wrong").finds(&[&[TEMPLATE, "lettres", "wrong.yaml"]]);
        with("wrong", "right").passes();
    });
}

#[test]
fn a_subchart_is_judged_with_its_parents_values_under_its_alias() {
    with_each_helm(|repository, helm| {
        repository.add_empty_chart("charts/office", "inbox: {bus: lettres}");
        let dependency = "{name: mail, alias: inbox, version: 0.1.0, repository: 'file://../mail'}";
        repository.edit(
            "charts/office/Chart.yaml",
            "name:",
            &format!("dependencies: [{dependency}]\nname:"),
        );
        repository
            .check(helm)
            .finds(&[&[&format!("{TEMPLATE}:6"), "lettres"]]);

        repository.ok("mkdir charts/office/charts; mv charts/mail charts/office/charts");
        let template = "charts/office/charts/mail/templates/trigger.yaml:6";
        repository.check(helm).finds(&[&[template, "lettres"]]);
    });
}

#[test]
fn a_packed_subchart_is_judged() {
    with_each_helm(|repository, helm| {
        repository.add_empty_chart("office", "mail: {bus: lettres}");
        repository.ok("mkdir office/charts; tar czf office/charts/mail-0.1.0.tgz -C charts mail; rm -r charts");
        repository.check(helm).finds(&[&["office/", "lettres"]]);
    });
}

#[test]
fn an_overlay_has_the_objects_of_its_local_charts() {
    with_each_helm(|repository, helm| {
        if !crate::support::has(&["kustomize"]) {
            return;
        }
        let to = |name| {
            ping(
                "tick",
                &format!(
                    "{{ref: {{apiVersion: eventing.knative.dev/v1, kind: Broker, name: {name}}}}}"
                ),
            )
        };
        repository.write("ping.yaml", to("leters"));
        repository.write(
            "kustomization.yaml",
            "resources: [ping.yaml]\nhelmCharts: [{name: mail, valuesInline: {bus: lettres}}]\n",
        );
        repository
            .check(helm)
            .finds(&[&["ping.yaml", "leters"], &[TEMPLATE, "lettres"]]);
    });
}

#[test]
fn a_template_that_is_off_is_a_note_and_one_that_asks_for_knative_is_on() {
    with_each_helm(|repository, helm| {
        let file = "charts/mail/templates/copy.yaml";
        let when = |condition| {
            format!(
                "{{{{ if {condition} }}}}\n{}{{{{ end }}}}\n",
                trigger("copy", "lettres")
            )
        };
        repository.write(file, when(".Values.copies"));
        repository.check(helm).passes().notes(&[file, "off"]);
        repository.write(
            file,
            when(r#".Capabilities.APIVersions.Has "eventing.knative.dev/v1/Trigger""#),
        );
        repository.check(helm).finds(&[&[file, "lettres"]]);
    });
}

#[test]
fn a_chart_that_fails_is_not_checked_unless_its_ci_values_mend_that() {
    with_each_helm(|repository, helm| {
        repository.edit(
            TEMPLATE,
            ".Values.bus",
            r#"required "name a queue" .Values.queue"#,
        );
        repository
            .check(helm)
            .finds(&[&["not-checked", "name a queue"]]);
        repository.write("charts/mail/ci/plain-values.yaml", "queue: letters");
        repository.check(helm).passes();
        repository.write("charts/mail/ci/plain-values.yaml", "other: letters");
        repository
            .check(helm)
            .finds(&[&["not-checked", "name a queue"]]);
    });
}

#[test]
fn the_name_of_the_release_and_what_is_random_are_unknown() {
    with_each_helm(|repository, helm| {
        repository.put(
            "charts/mail/templates/more.yaml",
            &[
                broker("{{ .Release.Name }}-parcels"),
                trigger("weigh", "depot-parcels"),
                trigger(
                    "draw",
                    "letters{{ randAlpha 1 | lower }}{{ randNumeric 9 }}",
                ),
            ],
        );
        repository.check(helm).passes();
    });
}

/// The chart, and a plain file with a mistake that must still be found.
fn beside_a_typo(programs: &[&str]) -> Option<Repository> {
    let repository = Repository::with(programs)?;
    repository.add_chart();
    repository.put(
        "plain.yaml",
        &[broker("depot/parcels"), trigger("depot/weigh", "parcles")],
    );
    Some(repository)
}

const TYPO: &[&str] = &["plain.yaml", "parcles"];

#[test]
fn with_no_helm_the_finding_says_how_to_get_it() {
    let Some(repository) = beside_a_typo(&[]) else {
        return;
    };
    repository
        .check("--helm none")
        .finds(&[&["charts/mail", "not-checked"], TYPO]);
    repository
        .run("mkdir .git/bin; ln -s $(command -v git resolve-sinks) .git/bin; PATH=$PWD/.git/bin resolve-sinks check")
        .exits(1)
        .says("helm is not installed")
        .says("https://helm.sh/")
        .says("parcles");
}

#[test]
fn a_chart_that_never_ends_is_stopped() {
    let Some(repository) = beside_a_typo(&["helm"]) else {
        return;
    };
    let forever = "{{ $n := until 9999 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end }}";
    repository.write("charts/mail/templates/forever.yaml", forever);
    repository
        .check("--build-timeout 1")
        .finds(&[&["not-checked", "timed out"], TYPO]);
}

#[test]
fn a_helm_that_prints_without_end_is_stopped() {
    let Some(repository) = beside_a_typo(&[]) else {
        return;
    };
    repository
        .check(r#"--helm "sh -c 'exec yes' sh""#)
        .finds(&[&["not-checked", "MiB"], TYPO]);
}
