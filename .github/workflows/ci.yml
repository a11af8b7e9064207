name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - uses: google-github-actions/setup-gcloud@v2
      with:
        install_components: kpt
    # scripts/install-hosts gets the other programs with it.
    - uses: mamba-org/setup-micromamba@v2
    # As root, since it installs Debian packages and runs containers.
    - run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run
