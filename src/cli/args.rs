//! The command line.

#[path = "../host/flags.rs"]
mod flags;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use resolve_sinks::Code;

use super::code_name::CodeName;
use super::kustomize::Builder;
pub use flags::Flags;

const EXAMPLES: &str = "\
Examples:
  resolve-sinks check            Find broken wiring in this directory
  resolve-sinks render --diff    Show which refs would be rewritten
  resolve-sinks render           Rewrite them
  resolve-sinks explain          Show how each URL is made
  kpt fn eval --exec resolve-sinks -- unmapped=address defaultNamespace=demo
  kustomize build . | resolve-sinks --config sinks.yaml

Exit codes:
  0  no errors
  1  errors, warnings under --strict, or a file that would change under --check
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
    /// Report broken wiring and other faults, and change no file
    #[command(
        after_help = "Examples:\n  resolve-sinks check --output-format github\n  helm template . | resolve-sinks check -"
    )]
    Check {
        /// Directories or files, or `-` for stdin
        #[arg(value_name = "PATH", default_value = ".")]
        paths: Vec<PathBuf>,
        /// How to print the findings; `text` goes to stderr, the others to stdout
        #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
        output_format: FindingsFormat,
        #[command(flatten)]
        building: Building,
        #[command(flatten)]
        flags: Flags,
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
    #[command(after_help = "Example:\n  resolve-sinks explain --output-format mermaid > flow.mmd")]
    Explain {
        /// Directories or files, or `-` for stdin
        #[arg(value_name = "PATH", default_value = ".")]
        paths: Vec<PathBuf>,
        /// How to print it; `mermaid` draws the event flow
        #[arg(long, value_enum, value_name = "FORMAT", default_value = "text")]
        output_format: WiresFormat,
        #[command(flatten)]
        building: Building,
        #[command(flatten)]
        flags: Flags,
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
}

#[derive(Args, Default)]
pub struct Building {
    /// Build kustomize overlays with this command, which may fetch and run whatever they name; `none` builds nothing
    #[arg(long, value_name = "COMMAND", value_parser = Builder::parse)]
    pub kustomize: Option<Builder>,
    /// Stop a kustomize build that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    pub kustomize_timeout: u32,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FindingsFormat {
    Text,
    Json,
    Github,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum WiresFormat {
    Text,
    Json,
    Mermaid,
}
