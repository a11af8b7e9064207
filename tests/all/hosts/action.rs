//! Runs the steps of `action.yml` as a GitHub runner would.

use crate::docs::page;
use crate::support::{Dir, Ran, documents};

/// The workspace is `user`, and `source` holds the action. What it installs is then in `installed`.
pub fn run_action(dir: &Dir, source: &str, inputs: &[(&str, &str)]) -> Ran {
    let action = &documents(&page("action.yml"))[0];
    let mut job = format!(
        "export GITHUB_ACTION_PATH=$(echo \"$PWD\"/{source}) GITHUB_PATH=$PWD/path RUNNER_TEMP=$PWD
        rm -f path installed; cd user\n"
    );
    let steps = action["runs"]["steps"].as_array().unwrap();
    for (number, step) in steps.iter().enumerate() {
        dir.write(&format!("step{number}"), step["run"].as_str().unwrap());
        for (variable, expression) in step["env"].as_object().unwrap() {
            let name = expression.as_str().unwrap().strip_prefix("${{ inputs.");
            let name = name.unwrap().strip_suffix(" }}").unwrap();
            let default = action["inputs"][name]["default"].as_str().unwrap();
            let value = inputs
                .iter()
                .find(|it| it.0 == name)
                .map_or(default, |it| it.1);
            job += &format!("{variable}={} ", shlex::try_quote(value).unwrap());
        }
        job += &format!(
            "bash --noprofile --norc -eo pipefail ../step{number}
            PATH=$(cat ../path):$PATH; ln -sfn \"$(dirname \"$(cat ../path)\")\" ../installed\n"
        );
    }
    dir.run(&job)
}
