name: resolve-sinks
description: Find broken Knative event wiring, and mark it in the pull request.

inputs:
  args:
    description: Paths and flags for `resolve-sinks check`, separated by white space.
    default: ""
  wheel:
    description: The path or URL of a wheel to install. With none, the action compiles its own source, which needs Rust.
    default: ""

runs:
  using: composite
  # The inputs reach the scripts as variables, so that the shell never takes them for code.
  steps:
  - name: Install resolve-sinks
    shell: bash
    env:
      WHEEL: ${{ inputs.wheel }}
    run: |
      root=$(mktemp -d "$RUNNER_TEMP/resolve-sinks.XXXXXX")
      if [[ -n $WHEEL ]]; then
        python3 -m pip install --quiet --no-deps --target "$root" -- "$WHEEL"
      else
        cargo install --locked --root "$root" --path "$GITHUB_ACTION_PATH"
      fi
      echo "$root/bin" >> "$GITHUB_PATH"
  - name: Check the wiring
    shell: bash
    env:
      ARGS: ${{ inputs.args }}
    run: |
      read -ra args <<< "${ARGS//$'\n'/ }"
      resolve-sinks check --output-format github "${args[@]}"
