# Builds the meshcheck that this file belongs to, once for all jobs of verify.yml or scheduled.yml.
name: Build

on:
  workflow_call:
    inputs:
      runner:
        type: string
        required: true
    secrets:
      MESHCHECK_SOURCE_TOKEN:
        required: false

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 20
    steps:
      # Without them the next step would check out the caller's repo.
      - name: Require the job.workflow_* context
        if: job.workflow_repository == '' || job.workflow_sha == ''
        run: |
          echo "::error title=meshcheck::this GitHub does not tell a reusable workflow which repo it lies in"
          exit 1
      - uses: actions/checkout@v5
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          token: ${{ secrets.MESHCHECK_SOURCE_TOKEN || github.token }}
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build meshcheck
        env:
          VERSION: ${{ job.workflow_sha }}
        run: |
          .ci/build "$VERSION" "$RUNNER_TEMP/meshcheck-tool/meshcheck"
          cp .github/scripts/job.sh "$RUNNER_TEMP/meshcheck-tool"
      - uses: actions/upload-artifact@v7
        with:
          name: meshcheck-tool
          path: ${{ runner.temp }}/meshcheck-tool
          overwrite: true
          retention-days: 1
