//! The `resolve-sinks` command. All I/O is here and in `cli`.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
