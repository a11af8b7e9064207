//! One kube-apiserver for all the tests that need one, each in a namespace of its own.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::support::{Dir, has, repository};

static SERVER: LazyLock<Server> = LazyLock::new(Server::start);

struct Server {
    kubeconfig: PathBuf,
    /// A static is never dropped. This process stops the server when its stdin closes, which it does
    /// however the tests end.
    _stopper: Child,
}

impl Server {
    fn start() -> Self {
        let script = repository().join("scripts/cluster.sh");
        // The stopper needs the directory, and removes it.
        let dir = Box::leak(Box::new(Dir::new()));
        let stopper = Command::new("bash")
            .args(["-c", r#"trap '"$0" down "$1"; rm -rf "$1"' EXIT; read -r"#])
            .args([&script, &dir.path("")])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let kubeconfig = dir.path("kubeconfig");
        dir.set("KUBECONFIG", &kubeconfig);
        dir.set("KUBECACHEDIR", dir.path("cache"));
        dir.set("SCRIPT", script);
        dir.set("CRDS", repository().join("testdata/cluster/crds.yaml"));
        dir.ok(r#"
            "$SCRIPT" up .
            kubectl create -f "$CRDS"
            kubectl wait --for condition=Established -f "$CRDS"
            kpt live install-resource-group"#);
        Self {
            kubeconfig,
            _stopper: stopper,
        }
    }
}

/// A scratch directory in which kubectl and kpt talk to the server.
pub struct Cluster {
    pub dir: Dir,
}

impl Cluster {
    /// Creates `namespace`, which no other test may use, and makes it the default.
    pub fn in_namespace(namespace: &str) -> Option<Self> {
        if !has(&[
            "kpt",
            "kubectl",
            "kube-apiserver",
            "etcd",
            "openssl",
            "python3",
        ]) {
            return None;
        }
        let mut dir = Dir::new();
        dir.set("SHARED", &SERVER.kubeconfig);
        dir.set("KUBECONFIG", dir.path(".kubeconfig"));
        dir.set("KUBECACHEDIR", dir.path(".cache"));
        dir.ok(&format!(
            r#"
            kubectl --kubeconfig "$SHARED" config view --flatten > "$KUBECONFIG"
            kubectl config set-context --current --namespace {namespace}
            kubectl create namespace {namespace}"#
        ));
        Some(Self { dir })
    }

    /// Null if it is not there.
    pub fn get(&self, what: &str) -> Json {
        let ran = self.dir.run(&format!("kubectl get {what} -o json"));
        serde_json::from_str(&ran.stdout).unwrap_or_default()
    }

    pub fn text(&self, what: &str, pointer: &str) -> String {
        self.get(what)
            .pointer(pointer)
            .and_then(Json::as_str)
            .unwrap_or_else(|| panic!("{what} has no {pointer}"))
            .to_owned()
    }
}
