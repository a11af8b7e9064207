//! Checking a stranger's repository fetches nothing, runs nothing of theirs, and reads nothing outside.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::shop::{overlay, places, shop};

/// A server on the loopback interface that counts its visitors, and has nothing for them.
struct Server {
    url: String,
    visits: Arc<AtomicUsize>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file.yaml", listener.local_addr().unwrap());
        let visits = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&visits);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                counter.fetch_add(1, Ordering::SeqCst);
                drop(stream.read(&mut [0; 4096]));
                drop(stream.write_all(
                    b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
                ));
            }
        });
        Self { url, visits }
    }

    fn take_visits(&self) -> usize {
        self.visits.swap(0, Ordering::SeqCst)
    }
}

fn builtin(kind: &str, rest: &str) -> String {
    format!("'{{apiVersion: builtin, kind: {kind}, metadata: {{name: b}}, {rest}}}'")
}

#[test]
fn no_path_field_is_fetched() {
    let Some(dir) = shop() else { return };
    let server = Server::start();
    let transformer = |kind, rest| format!("transformers: [{}]", builtin(kind, rest));
    dir.write(
        "inner/kustomization.yaml",
        format!("resources: ['{}']", server.url),
    );
    // A harmless config, into which its own kustomization patches the URL.
    dir.write(
        "altered/config.yaml",
        builtin("PatchTransformer", "path: a.yaml").trim_matches('\''),
    );
    dir.write(
        "altered/kustomization.yaml",
        format!(
            "resources: [config.yaml]\npatches: [{{target: {{name: b}}, \
             patch: '- {{op: replace, path: /path, value: \"{}\"}}'}}]",
            server.url
        ),
    );
    for more in [
        "bases: [URL]".to_owned(),
        "bases: [../inner]".to_owned(),
        "Bases: [URL]".to_owned(),
        "baſes: [URL]".to_owned(),
        "<<: {bases: [URL]}".to_owned(),
        "crds: [URL]".to_owned(),
        "configurations: [URL]".to_owned(),
        "openapi: {path: URL}".to_owned(),
        "patches: [{path: URL}]".to_owned(),
        "patches: [{PATH: URL}]".to_owned(),
        "patchesStrategicMerge: [URL]".to_owned(),
        "patchesJson6902: [{path: URL, target: {name: show}}]".to_owned(),
        "replacements: [{path: URL}]".to_owned(),
        "configMapGenerator: [{name: a, files: [URL]}]".to_owned(),
        "configMapGenerator: [{name: a, envs: [URL]}]".to_owned(),
        "configMapGenerator: [{name: a, env: URL}]".to_owned(),
        "secretGenerator: [{name: a, files: [URL]}]".to_owned(),
        "generators: [URL]".to_owned(),
        "transformers: [URL]".to_owned(),
        "validators: [URL]".to_owned(),
        "transformers: [../inner]".to_owned(),
        "transformers: [../altered]".to_owned(),
        format!(
            "generators: [{}]",
            builtin("ConfigMapGenerator", "envs: [URL]")
        ),
        transformer("PatchTransformer", "path: URL"),
        transformer("PatchStrategicMergeTransformer", "paths: [URL]"),
        transformer("ReplacementTransformer", "replacements: [{path: URL}]"),
        transformer("ValueAddTransformer", "targetFilePath: URL"),
    ] {
        overlay(
            &dir,
            "prod",
            &more.replace("URL", &format!("\"{}\"", server.url)),
        );
        dir.run("kustomize build prod");
        assert!(
            server.take_visits() > 0,
            "kustomize itself does not fetch with {more}"
        );
        let found = places(&dir, "prod").join(" ");
        assert!(
            found.contains("left-out") || found.contains("not-checked"),
            "{more}"
        );
        assert_eq!(server.take_visits(), 0, "{more}");
    }
}

#[test]
fn the_rest_is_built_without_remote_bases_charts_and_plugins() {
    let Some(dir) = shop() else { return };
    let server = Server::start();
    let marker = dir.path("marker");
    for program in ["prod/plugin", "bin/helm", "bin/git", "bin/docker"] {
        dir.write(
            program,
            format!("#!/bin/sh\ntouch {}\ncat\n", marker.display()),
        );
        dir.ok(&format!("chmod +x {program}"));
    }
    let plugin = |kind: &str, function: &str| {
        format!(
            "apiVersion: example.com/v1\nkind: {kind}\nmetadata:\n  name: p\n  annotations:\n    \
             config.kubernetes.io/function: '{function}'\n"
        )
    };
    dir.write("prod/exec.yaml", plugin("Tidy", "exec: {path: ./plugin}"));
    dir.write(
        "prod/image.yaml",
        plugin("Make", "container: {image: localhost/make}"),
    );
    // It passes for our transformer, which runs in this process.
    dir.write(
        "prod/ours.yaml",
        plugin("ConfigMap", "exec: {path: ./plugin, args: [resolve-sinks]}")
            .replace("example.com/", ""),
    );
    let more = format!(
        "components: ['{url}/repo.git//part']\nhelmCharts: [{{name: db, repo: '{url}'}}]\n\
         generators: [image.yaml]\ntransformers: [exec.yaml, ours.yaml]\nvalidators: [exec.yaml]\n",
        url = server.url
    );
    overlay(&dir, "prod", &more);
    dir.edit("base/trigger.yaml", "name: display", "name: dispaly");
    let before = dir.snapshot();
    dir.fails("PATH=$PWD/bin:$PATH resolve-sinks check prod")
        .says("the chart `db`")
        .says("the plugin Tidy")
        .says("Service prod/dispaly");
    assert_eq!((dir.snapshot(), server.take_visits()), (before, 0));

    overlay(&dir, "prod", "transformers: [exec.yaml]");
    dir.ok("kustomize build --enable-alpha-plugins --enable-exec prod; test -f marker");
}

#[test]
fn nothing_is_read_that_kustomize_would_refuse() {
    let Some(dir) = shop() else { return };
    // Reading it would put the private word into a finding.
    let private = dir
        .read("base/trigger.yaml")
        .replace("name: show", "name: private")
        .replace("display", "dispaly");
    dir.write("outside/private.yaml", private);
    dir.write("prod-more/private.yaml", dir.read("outside/private.yaml"));
    symlink("../outside/private.yaml", dir.path("prod/link.yaml")).unwrap();
    symlink("../outside", dir.path("prod/linked")).unwrap();
    dir.ok("mkfifo prod/pipe.yaml");
    let absolute = dir.path("outside/private.yaml").display().to_string();
    for path in [
        "../outside/private.yaml",
        "../prod-more/private.yaml",
        "link.yaml",
        "linked/private.yaml",
        &absolute,
        "pipe.yaml",
    ] {
        for key in [
            "bases: [PATH]",
            "patches: [{path: PATH}]",
            "transformers: [PATH]",
        ] {
            overlay(&dir, "prod", &key.replace("PATH", path));
            assert_eq!(
                places(&dir, "prod --exclude 'link*'"),
                ["not-checked prod/kustomization.yaml:3"],
                "{key} {path}"
            );
        }
    }
}

#[test]
fn a_symlink_that_kustomize_follows_is_followed() {
    let Some(dir) = shop() else { return };
    symlink("../base", dir.path("prod/shared")).unwrap();
    dir.write(
        "prod/kustomization.yaml",
        "{namespace: prod, resources: [shared]}",
    );
    dir.edit("base/trigger.yaml", "name: display", "name: dispaly");
    assert_eq!(places(&dir, ""), ["near-miss base/trigger.yaml:8"]);
    dir.fails("resolve-sinks check")
        .says("(overlays prod, test)");
}

#[test]
fn a_secret_is_built_without_its_content() {
    let Some(dir) = shop() else { return };
    overlay(
        &dir,
        "prod",
        "secretGenerator: [{name: db, envs: [not-in-git.env], literals: [pin=1234]}]",
    );
    dir.ok("resolve-sinks check prod")
        .says("no problems found; 6 links");
}

#[test]
fn a_few_files_that_multiply_are_refused_quickly() {
    let Some(dir) = shop() else { return };
    dir.write("layer0/kustomization.yaml", "resources: [../base]");
    for level in 1..80 {
        let below = level - 1;
        let text = format!("resources: [../layer{below}, ../layer{below}]");
        dir.write(&format!("layer{level}/kustomization.yaml"), text);
    }
    dir.fails("resolve-sinks check layer79")
        .says("too many times");
}

#[test]
fn a_replacement_reads_a_stand_in_for_a_generated_secret() {
    let Some(dir) = shop() else { return };
    let with_key = |key: &str| {
        let more = format!(
            "secretGenerator: [{{name: db, literals: [pin=private], files: [keys/token], envs: [db.env]}}]\n\
             replacements:\n- source: {{kind: Secret, fieldPath: data.{key}}}\n  \
             targets: [{{select: {{kind: Trigger}}, fieldPaths: [spec.broker]}}]\n"
        );
        overlay(&dir, "prod", &more);
        dir.run("resolve-sinks explain prod; resolve-sinks check prod")
    };
    for key in ["pin", "token"] {
        let ran = with_key(key).says("no problems found; 6 links");
        let printed = ran.stdout + &ran.stderr;
        assert!(
            !printed.contains("private") && !printed.contains("cHJpdmF0"),
            "{printed}"
        );
    }
    with_key("user").says("does not read the `envs`");
}

#[test]
fn a_line_of_a_kustomization_is_not_shown_if_it_holds_a_secret() {
    let Some(dir) = shop() else { return };
    dir.write(
        "prod/kustomization.yaml",
        "{resources: [../base], secretGenerator: [{name: db, literals: [pin=private]}], \
         replacements: [{sourceValue: odrers, targets: [{select: {kind: Trigger}, fieldPaths: [spec.broker]}]}]}",
    );
    let ran = dir
        .fails("resolve-sinks check prod")
        .says("prod/kustomization.yaml:1");
    assert!(!ran.stderr.contains("private"), "{}", ran.stderr);
}

#[test]
fn a_relative_entry_of_path_finds_no_builder_and_nothing_for_one() {
    let Some(dir) = shop() else { return };
    overlay(&dir, "prod", "");
    for program in ["kustomize", "bin/kustomize", "helper"] {
        dir.write(program, "#!/bin/sh\n: >marker\n");
    }
    dir.write(
        "builder",
        "#!/bin/sh\nhelper\nexec kustomize build \"$1\"\n",
    );
    dir.ok("chmod +x kustomize bin/kustomize helper builder");
    for entry in ["", ".", "bin"] {
        for flag in ["", "--kustomize ./builder"] {
            dir.ok(&format!(
                "PATH={entry}:$PATH resolve-sinks check {flag} prod"
            ))
            .says("no problems found; 6 links");
        }
    }
    dir.run("ours=$(command -v resolve-sinks); PATH= $ours check prod");
    assert!(!dir.path("marker").exists());
}
