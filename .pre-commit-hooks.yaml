# Refs cross files, and pre-commit never passes a deleted one. So both hooks always run, on whole
# directories: the repository, or those in `args`.
- id: resolve-sinks-check
  name: resolve-sinks check
  description: Report broken Knative Destinations and apply-time mutations.
  entry: resolve-sinks check
  language: rust
  pass_filenames: false
  always_run: true
  require_serial: true
- id: resolve-sinks-render
  name: resolve-sinks render
  description: Rewrite refs as URIs, and bring stale URIs up to date.
  entry: resolve-sinks render
  language: rust
  pass_filenames: false
  always_run: true
  require_serial: true
