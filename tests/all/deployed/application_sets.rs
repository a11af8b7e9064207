//! Argo CD ApplicationSets.

use super::repository::{Checked, Repository, URL, broker, object, trigger};

/// Each directory of `teams` has a Trigger on a Broker in the namespace of its own name.
fn with_teams() -> Option<Repository> {
    let repository = Repository::with(&[])?;
    for team in ["east", "west", "old", ".hidden"] {
        let bus = broker(&format!("{}/letters", team.trim_start_matches('.')));
        repository.put(
            &format!("teams/{team}/events.yaml"),
            &[bus, trigger("sort", "letters")],
        );
    }
    Some(repository)
}

/// `more` has further entries of `spec`.
fn expand(
    repository: &Repository,
    generator: &str,
    [name, path]: [&str; 2],
    more: &str,
) -> Checked {
    let source = format!("source: {{repoURL: '{URL}', path: '{path}'}}");
    let template = format!(
        "{{metadata: {{name: '{name}'}}, spec: {{destination: {{namespace: '{name}'}}, {source}}}}}"
    );
    let spec = format!("spec: {{generators: [{generator}], template: {template}, {more}}}");
    repository.write(
        "set.yaml",
        object("argoproj.io/v1alpha1 ApplicationSet", "argocd/teams", &spec),
    );
    repository.check("")
}

const BOTH: [&str; 2] = ["east teams/east", "west teams/west"];

#[test]
fn each_element_of_a_list_has_its_own_settings() {
    let Some(repository) = with_teams() else {
        return;
    };
    let list = "{list: {elements: [{to: east, from: east}, {to: north, from: west}]}}";
    let checked = expand(&repository, list, ["{{to}}", "teams/{{ from }}"], "");
    let checked = checked.finds(&[&["teams/west/events.yaml", "north/letters"]]);
    assert_eq!(checked.deployed(), ["east teams/east", "north teams/west"]);
}

#[test]
fn directories_are_expanded_in_both_syntaxes() {
    let Some(repository) = with_teams() else {
        return;
    };
    let rules = "[{path: teams/old, exclude: true}, {path: 'teams/*'}]";
    let git = format!("{{git: {{repoURL: '{URL}', directories: {rules}}}}}");
    let go = "goTemplate: true";
    for (fields, more) in [
        (["{{path.basename}}", "{{path}}"], ""),
        (["{{path[1]}}", "teams/{{path.basenameNormalized}}"], ""),
        (["{{.path.basename}}", "{{.path.path}}"], go),
        (["{{index .path.segments 1}}", "{{.path.path}}"], go),
        (
            [
                r#"{{.path.path | trimPrefix "teams/" | upper | normalize}}"#,
                "{{.path.path}}",
            ],
            go,
        ),
        (
            [
                r#"{{default .path.basename .none}}"#,
                r#"{{dig "a" "b" .path.path .}}"#,
            ],
            go,
        ),
    ] {
        assert_eq!(
            expand(&repository, &git, fields, more).passes().deployed(),
            BOTH,
            "{fields:?}"
        );
    }
}

#[test]
fn a_selector_picks_elements() {
    let Some(repository) = with_teams() else {
        return;
    };
    let elements = "[{team: east, live: true}, {team: west}, {team: old, live: false}]";
    let selector = "{matchExpressions: [{key: live, operator: NotIn, values: ['false']}]}";
    let list = format!("{{list: {{elements: {elements}}}, selector: {selector}}}");
    assert_eq!(
        expand(&repository, &list, ["{{team}}", "teams/{{team}}"], "").deployed(),
        BOTH
    );
}

#[test]
fn what_cannot_be_worked_out_is_said_and_not_guessed() {
    let Some(repository) = with_teams() else {
        return;
    };
    let list = "{list: {elements: [{team: east}]}}";
    let patch = "goTemplate: true, templatePatch: 'spec: {{ sha1sum .team }}'";
    for (generator, path, more) in [
        ("{clusters: {}}", "teams/east", ""),
        (list, "teams/{{ sha1sum .team }}", "goTemplate: true"),
        (list, "teams/east", patch),
    ] {
        let checked = expand(&repository, generator, ["north", path], more);
        let checked = checked
            .passes()
            .notes(&["set.yaml", "without its settings"]);
        assert!(checked.deployed().is_empty());
    }
}
