# Builds the binaries, the wheels and the image, and attaches them to a draft release. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    # Naming it turns on pipefail.
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
        - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static}
        - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static}
        - {runner: macos-15-intel, target: x86_64-apple-darwin, flags: ""}
        - {runner: macos-15, target: aarch64-apple-darwin, flags: ""}
    runs-on: ${{ matrix.runner }}
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - run: cargo rustc --profile dist --locked --bin resolve-sinks -- ${{ matrix.flags }}
    - name: Check the version and the main job
      run: |
        test "$(target/dist/resolve-sinks --version)" = "resolve-sinks ${GITHUB_REF_NAME#v}"
        target/dist/resolve-sinks render --diff examples/ping-job | grep 'uri: http://runner.demo'
    - name: Pack it
      run: |
        mkdir dist
        tar czf "dist/resolve-sinks-$GITHUB_REF_NAME-${{ matrix.target }}.tar.gz" LICENSE README.md -C target/dist resolve-sinks
    - uses: actions/upload-artifact@v4
      with:
        name: ${{ matrix.target }}
        path: dist

  wheel:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    # On Linux it builds in a container with an old glibc, so that the wheel runs on older systems.
    - uses: PyO3/maturin-action@v1
      with:
        args: --out dist
        manylinux: "2014"
    - name: Check the version and the main job
      run: |
        python3 -m pip install --no-deps --target installed dist/*.whl
        test "$(installed/bin/resolve-sinks --version)" = "resolve-sinks ${GITHUB_REF_NAME#v}"
        installed/bin/resolve-sinks render --diff examples/ping-job | grep 'uri: http://runner.demo'
    - uses: actions/upload-artifact@v4
      with:
        name: wheel-${{ matrix.runner }}
        path: dist

  image:
    runs-on: ubuntu-24.04
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - run: docker build --tag "resolve-sinks:$GITHUB_REF_NAME" .
    - name: Check the main job
      run: |
        for file in examples/ping-job/*.yaml; do echo ---; cat "$file"; done |
          docker run --rm --interactive --network none "resolve-sinks:$GITHUB_REF_NAME" |
          grep 'uri: http://runner.demo'
    - name: Pack it
      run: |
        mkdir dist
        docker save "resolve-sinks:$GITHUB_REF_NAME" | gzip > "dist/resolve-sinks-$GITHUB_REF_NAME-image-amd64.tar.gz"
    - uses: actions/upload-artifact@v4
      with:
        name: image
        path: dist

  draft:
    needs: [binary, wheel, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
    - uses: actions/download-artifact@v4
      with:
        merge-multiple: true
    - run: sha256sum resolve-sinks-* resolve_sinks-* > SHA256SUMS
    - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes resolve-sinks-* resolve_sinks-* SHA256SUMS
      env:
        GH_REPO: ${{ github.repository }}
        GH_TOKEN: ${{ github.token }}
