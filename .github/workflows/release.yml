name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  # The parsers need cgo, so each archive is built on its own kind of machine.
  package:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      matrix:
        include:
          - {target: linux_amd64, runner: ubuntu-24.04}
          - {target: linux_arm64, runner: ubuntu-24.04-arm}
          - {target: darwin_amd64, runner: macos-15-intel}
          - {target: darwin_arm64, runner: macos-15}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: .ci/package "$GITHUB_REF_NAME" "$RUNNER_TEMP/dist"
      - name: Run the demo from the archive
        env:
          NAME: meshcheck_${{ github.ref_name }}_${{ matrix.target }}
        run: |
          cd "$RUNNER_TEMP"
          tar -xzf "dist/$NAME.tar.gz"
          [[ $("$NAME/meshcheck" --version) == "meshcheck version $GITHUB_REF_NAME" ]] || exit 1
          "$NAME/meshcheck" demo
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.target }}
          path: ${{ runner.temp }}/dist
          if-no-files-found: error

  publish:
    needs: [check, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: archive-*
          merge-multiple: true
      - name: Publish the archives and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cat ./*.sha256 >checksums.txt
          shasum -a 256 --check checksums.txt
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*.tar.gz checksums.txt
