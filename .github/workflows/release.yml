name: Release

# A tag such as v0.1.0 drafts a release. A run started by hand builds and tests, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DENO_VERSION: "2.9.6"

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: deno task release dist/release
      - run: .ci/validate-bundles dist/release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
          compression-level: 0
          if-no-files-found: error

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos-apple, runner: macos-latest, program: lighthand }
          - { system: macos-intel, runner: macos-15-intel, program: lighthand }
          - { system: windows, runner: windows-latest, program: lighthand.exe }
          - { system: linux, runner: ubuntu-latest, program: lighthand }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist/release
      - run: unzip -q dist/release/lighthand-*-${{ matrix.system }}.zip -d dist/unpacked
      - name: Try the executable
        env:
          LIGHTHAND_EXECUTABLE: ${{ github.workspace }}/dist/unpacked/${{ matrix.program }}
        run: |
          deno task demo
          deno test -A --no-check tests/install/smoke.ts
      - name: Install what the tests check files with
        if: matrix.system == 'linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq libimage-exiftool-perl imagemagick rawtran-doc
      - if: matrix.system != 'windows'
        run: deno task test && deno task test:slow
      - name: Test all but what needs the simulator, which needs a POSIX shell
        if: matrix.system == 'windows'
        run: |
          simulated=$(grep -rlE 'lightroom/|scratch_computer' tests --include '*_test.ts' | paste -sd,)
          deno test -A --no-check --parallel --ignore="tests/lightroom,$simulated" tests

  publish:
    needs: test
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --generate-notes
