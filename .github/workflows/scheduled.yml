# The audit, and the scenarios on a real control plane. See docs/workflows.md.
name: Scheduled checks

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
  workflow_call:
    inputs:
      config:
        description: The mesh's file, if it is not the nearest meshcheck.yaml or repo map.
        type: string
        default: ""
      live-url:
        description: The control plane for the scenarios, which may cost money. Without one, only the audit runs.
        type: string
        default: ""
      runner:
        type: string
        default: ubuntu-24.04
    secrets:
      MESHCHECK_TOKEN:
        description: Reads the private siblings.
        required: false
      CREATEOS_API_KEY:
        description: The key for live-url.
        required: false
      MESHCHECK_SOURCE_TOKEN:
        description: Reads the repo that this file lies in, if that is private.
        required: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # GitHub decides who reads the logs, whatever the config says.
  AUDIENCE: ${{ github.event.repository.private && 'private' || 'public' }}
  CONFIG: ${{ inputs.config || vars.MESHCHECK_CONFIG }}
  FAIL_ON: broken

jobs:
  build:
    # A caller always has inputs. This repo's own schedule waits until it is given a mesh.
    if: inputs.runner != '' || vars.MESHCHECK_CONFIG != ''
    uses: ./.github/workflows/build.yml
    with:
      runner: ${{ inputs.runner || 'ubuntu-24.04' }}
    secrets:
      MESHCHECK_SOURCE_TOKEN: ${{ secrets.MESHCHECK_SOURCE_TOKEN }}

  audit:
    needs: build
    runs-on: ${{ inputs.runner || 'ubuntu-24.04' }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: meshcheck-tool
          path: ${{ runner.temp }}/meshcheck-tool
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/meshcheck-cache/public
          key: meshcheck-public-${{ github.run_id }}
          restore-keys: meshcheck-public-
      - name: Audit
        env:
          MESHCHECK_TOKEN: ${{ secrets.MESHCHECK_TOKEN }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          exec meshcheck audit "${flags[@]}" --format markdown >"$RUNNER_TEMP/report.md"
      - name: Summarize
        if: ${{ !cancelled() }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          cat "$RUNNER_TEMP/report.md"
          summarize "$RUNNER_TEMP/report.md"

  live:
    needs: build
    if: inputs.live-url != '' || vars.MESHCHECK_LIVE_URL != ''
    runs-on: ${{ inputs.runner || 'ubuntu-24.04' }}
    timeout-minutes: 310
    # Two runs would each use the whole cap on sandboxes, and the same names.
    concurrency: meshcheck-live
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: meshcheck-tool
          path: ${{ runner.temp }}/meshcheck-tool
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/meshcheck-cache/hosts
          key: meshcheck-hosts-${{ runner.os }}-${{ runner.arch }}-${{ job.workflow_sha }}
      - name: Allow user namespaces, which scenarios are isolated in
        if: runner.environment == 'github-hosted'
        run: sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run the scenarios
        timeout-minutes: 300
        env:
          MESHCHECK_TOKEN: ${{ secrets.MESHCHECK_TOKEN }}
          CREATEOS_SANDBOX_URL: ${{ inputs.live-url || vars.MESHCHECK_LIVE_URL }}
          CREATEOS_API_KEY: ${{ secrets.CREATEOS_API_KEY }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          exec meshcheck conform "${flags[@]}" --format markdown >"$RUNNER_TEMP/report.md"
      # A cancelled step has ten seconds to clean up, and the ledger is discarded with the runner.
      - name: Sweep
        if: always()
        env:
          CREATEOS_SANDBOX_URL: ${{ inputs.live-url || vars.MESHCHECK_LIVE_URL }}
          CREATEOS_API_KEY: ${{ secrets.CREATEOS_API_KEY }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          exec meshcheck conform --live --sweep
      - name: Summarize
        if: ${{ !cancelled() }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          cat "$RUNNER_TEMP/report.md"
          summarize "$RUNNER_TEMP/report.md"
