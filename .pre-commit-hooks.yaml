# Links cross files, and pre-commit never passes a deleted one. So the hooks always run, on whole
# directories: the repository, or those in `args`.

# These three compile this repository.
- &check
  id: resolve-sinks-check
  name: resolve-sinks check
  description: Report broken Knative wiring and apply-time mutations.
  entry: resolve-sinks check
  language: rust
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  pass_filenames: false
  always_run: true
  require_serial: true
  # Without this, pre-commit hides the warnings of a hook that passes.
  verbose: true
  # The first with these names for the stages.
  minimum_pre_commit_version: 3.2.0
- &fix
  <<: *check
  id: resolve-sinks-fix
  name: resolve-sinks check --fix
  description: Fix the broken wiring that has one meaning, and report the rest.
  entry: resolve-sinks check --fix
  stages: [pre-commit, pre-merge-commit, manual]
- &render
  <<: *check
  id: resolve-sinks-render
  name: resolve-sinks render
  description: Rewrite refs as URIs, and bring stale URIs up to date.
  entry: resolve-sinks render
  stages: [pre-commit, pre-merge-commit, manual]

# These three run the resolve-sinks that is on PATH.
- <<: *check
  id: resolve-sinks-check-installed
  language: system
- <<: *fix
  id: resolve-sinks-fix-installed
  language: system
- <<: *render
  id: resolve-sinks-render-installed
  language: system
