# Shows what a pull request does to the flow of events, and fails it for new findings.
# Copy it to .github/workflows/, and set the two variables that `Install` reads.
name: Event wiring

on: pull_request

permissions:
  contents: read

jobs:
  wiring:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
    # This gives the pull request merged into its target branch, whose tip is then HEAD^.
    - uses: actions/checkout@v4
      with:
        fetch-depth: 2
        persist-credentials: false
    - name: Install
      env:
        URL: ${{ vars.RESOLVE_SINKS_URL }}
        COMMIT: ${{ vars.RESOLVE_SINKS_COMMIT }}
      run: cargo install --locked --git "$URL" --rev "$COMMIT" resolve-sinks
    - name: Summarise the changes
      # The next step fails the job. A base that cannot be read must not block the pull request that mends it.
      continue-on-error: true
      run: resolve-sinks diff --base HEAD^ --output-format markdown >> "$GITHUB_STEP_SUMMARY"
    - name: Check for new findings
      run: resolve-sinks check --base HEAD^ --output-format github
