//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use resolve_sinks::{Code, Flags, ObjectName, Safety};

use super::builders::Program;
use super::code_name::CodeName;
use super::trace_args::Asked;

const EXAMPLES: &str = "\
Examples:
  resolve-sinks check            Find broken wiring in this directory
  resolve-sinks check --fix      Mend what has only one meaning
  resolve-sinks render --diff    Show which refs would be rewritten
  resolve-sinks render           Rewrite them
  resolve-sinks explain          Show how each URL is made
  kpt fn eval --exec resolve-sinks -- unmapped=address defaultNamespace=demo
  kustomize build . | resolve-sinks --config sinks.yaml

Exit codes:
  0  nothing is wrong
  1  errors, warnings under `check` or --strict, or a file that would change under --check
  2  wrong arguments, or input that cannot be read";

/// Rewrites Knative's `sink.ref`s and other refs as URIs, and finds broken event wiring, offline.
///
/// With no command, it reads manifests from stdin and writes them to stdout with their refs
/// rewritten. It also takes a ResourceList, so kpt and kustomize can run it as a KRM function.
#[derive(Parser)]
#[command(name = "resolve-sinks", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Rewrite refs as URIs, in the files themselves
    #[command(
        after_help = "Examples:\n  resolve-sinks render --check\n  resolve-sinks render --observed live.yaml prod/"
    )]
    Render {
        #[command(flatten)]
        rewrite: Rewrite,
        #[command(flatten)]
        flags: Flags,
    },
    /// Report broken wiring and other faults; only `--fix` changes a file
    #[command(
        after_help = "Examples:\n  resolve-sinks check --output-format github\n  resolve-sinks check --values prod.yaml charts/shop"
    )]
    Check {
        #[command(flatten)]
        repository: Repository,
        /// How to print the findings; `text` goes to stderr, the others to stdout
        #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
        output_format: FindingsFormat,
        /// The least severity that fails the check
        #[arg(long, value_enum, value_name = "SEVERITY", default_value = "warning")]
        fail_on: FailOn,
        /// Report only the findings that this Git revision or directory lacks
        #[arg(long, value_name = "REV|DIR")]
        base: Option<String>,
        #[command(flatten)]
        fixing: Fixing,
    },
    /// Undo `render`: put every ref back in place of its URI
    #[command(after_help = "Example:\n  resolve-sinks restore --diff")]
    Restore {
        #[command(flatten)]
        rewrite: Rewrite,
        /// Count warnings as errors
        #[arg(long)]
        strict: bool,
    },
    /// Show where events go, and how each URL is made
    #[command(
        after_help = "Examples:\n  resolve-sinks explain --output-format html > flow.html\n  resolve-sinks explain --focus Broker/orders --output-format mermaid"
    )]
    Explain {
        #[command(flatten)]
        repository: Repository,
        /// Show only this KIND/NAME or KIND/NAMESPACE/NAME, with what is upstream and downstream of it
        #[arg(long, value_name = "OBJECT")]
        focus: Option<ObjectName>,
        /// How to print it; `mermaid` draws the event flow, and `html` makes a page to explore it in
        #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
        output_format: RoutesFormat,
    },
    /// Show what a change does to the flow of events
    #[command(
        after_help = "Examples:\n  resolve-sinks diff --base HEAD\n  resolve-sinks diff --base origin/main --output-format markdown deploy/"
    )]
    Diff {
        #[command(flatten)]
        how: Compare,
        #[command(flatten)]
        repository: Repository,
    },
    /// Write a mapping, and add it to the Kptfile or the kustomization that is there
    #[command(after_help = "Example:\n  resolve-sinks init overlays/prod")]
    Init {
        /// A plain directory, a kpt package or a kustomize overlay
        #[arg(value_name = "DIR", default_value = ".")]
        directory: PathBuf,
    },
    /// Follow an event: say where it arrives, and what stops it
    #[command(
        after_help = "Examples:\n  resolve-sinks trace --from Broker/orders --type order.paid\n  resolve-sinks trace --from PingSource/tick --to Service/report\n  resolve-sinks trace --to Service/report"
    )]
    Trace {
        #[command(flatten)]
        asked: Asked,
        #[command(flatten)]
        repository: Repository,
    },
    /// Explain a kind of finding, with an example and the fix
    #[command(after_help = "Example:\n  resolve-sinks explain-code near-miss")]
    ExplainCode {
        /// The code that a finding shows in brackets; leave it out to list them all
        #[arg(value_parser = CodeName, hide_possible_values = true)]
        code: Option<Code>,
    },
    /// Print the JSON Schema of a SinkMapping
    Schema,
    /// Print a `configurations:` file that makes kustomize update Knative's refs when it renames an object
    #[command(after_help = "Example:\n  resolve-sinks kustomize-config > base/knative-links.yaml")]
    KustomizeConfig,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(resolve-sinks completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Rewrite {
    /// Directories or files
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Print a patch instead of writing
    #[arg(long)]
    pub diff: bool,
    /// Exit 1 if a file would change, instead of writing
    #[arg(long)]
    pub check: bool,
    /// Leave out the paths that match, as in `.gitignore`
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Compare {
    /// The Git revision or the directory to compare the work tree with
    #[arg(long, value_name = "REV|DIR")]
    pub base: String,
    /// How to print it; `markdown` suits a pull request, and has a chart
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
    pub output_format: DiffFormat,
    /// Exit 1 if there is a change, and 2 if one may hide in what was not judged
    #[arg(long)]
    pub exit_code: bool,
}

#[derive(Args, Clone, Copy)]
#[command(about = None, long_about = None)]
pub struct Fixing {
    /// Make the fixes that have only one meaning, and report what is left
    #[arg(long, conflicts_with = "base")]
    pub fix: bool,
    /// With --fix or --diff, add the fixes that guess, such as a near name
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print the fixes as a patch instead of making them
    #[arg(long, conflicts_with_all = ["output_format", "base"])]
    pub diff: bool,
}

impl Fixing {
    pub fn safety(self) -> Safety {
        match self.unsafe_fixes {
            true => Safety::Unsafe,
            false => Safety::Safe,
        }
    }
}

/// What to read, and how to build it.
#[derive(Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct Repository {
    /// Directories or files, or `-` for stdin
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Leave out the paths that match, as in `.gitignore`
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// More values for each chart that no Flux or Argo CD object installs; a later file wins
    #[arg(long, value_name = "FILE")]
    pub values: Vec<PathBuf>,
    /// Build kustomize overlays with this command, which may fetch and run whatever they name; `none` builds nothing
    #[arg(long, value_name = "COMMAND", value_parser = Program::parse)]
    pub kustomize: Option<Program>,
    /// Render charts with this command in the place of `helm template`; `none` renders nothing
    #[arg(long, value_name = "COMMAND", value_parser = Program::parse)]
    pub helm: Option<Program>,
    /// Stop a run of kustomize or Helm that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 30, aliases = ["kustomize-timeout", "helm-timeout"])]
    pub build_timeout: u32,
    /// Run kustomize and Helm afresh, and keep nothing of their output
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Warning,
    Error,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FindingsFormat {
    Text,
    Json,
    Github,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RoutesFormat {
    Text,
    Json,
    Mermaid,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DiffFormat {
    Text,
    Json,
    Markdown,
}
