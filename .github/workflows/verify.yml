# `meshcheck release` with a job for each part. See docs/workflows.md.
name: Verify a release

on:
  workflow_call:
    inputs:
      config:
        description: The mesh's file, if it is not the nearest meshcheck.yaml or repo map.
        type: string
        default: ""
      refs:
        description: REPO=REF pairs, parted by spaces or lines. Other repos are read at HEAD.
        type: string
        default: ""
      lock:
        description: A lock file in the calling repo, in place of refs.
        type: string
        default: ""
      fail-on:
        description: missing also fails on a repo that lags behind; broken only on errors.
        type: string
        default: missing
      cli-artifact:
        description: An artifact of this run whose one file is the built CLI.
        type: string
        default: ""
      live-url:
        description: A control plane to run the scenarios on, in place of the fake. This may cost money.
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
  # GitHub decides who reads the logs and artifacts, whatever the config says.
  AUDIENCE: ${{ github.event.repository.private && 'private' || 'public' }}
  CONFIG: ${{ inputs.config }}
  FAIL_ON: ${{ inputs.fail-on }}

jobs:
  build:
    uses: ./.github/workflows/build.yml
    with:
      runner: ${{ inputs.runner }}
    secrets:
      MESHCHECK_SOURCE_TOKEN: ${{ secrets.MESHCHECK_SOURCE_TOKEN }}

  plan:
    needs: build
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 20
    outputs:
      parts: ${{ steps.plan.outputs.parts }}
      lock: ${{ steps.plan.outputs.lock }}
    steps:
      - uses: actions/checkout@v6.0.2 # earlier ones drop the message of the tag that was pushed
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: meshcheck-tool
          path: ${{ runner.temp }}/meshcheck-tool
      - if: inputs.cli-artifact != ''
        uses: actions/download-artifact@v8
        with:
          name: ${{ inputs.cli-artifact }}
          path: ${{ runner.temp }}/meshcheck-cli
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/meshcheck-cache/public
          key: meshcheck-public-${{ github.run_id }}
          restore-keys: meshcheck-public-
      - name: Pin the commits and list the parts
        id: plan
        env:
          MESHCHECK_TOKEN: ${{ secrets.MESHCHECK_TOKEN }}
          CREATEOS_SANDBOX_URL: ${{ inputs.live-url }}
          CREATEOS_API_KEY: ${{ secrets.CREATEOS_API_KEY }}
          CLI_ARTIFACT: ${{ inputs.cli-artifact }}
          REFS: ${{ inputs.refs }}
          LOCK: ${{ inputs.lock }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          set -f
          for ref in $REFS; do flags+=("--ref=$ref"); done
          parts=$(meshcheck release "${flags[@]}" ${LOCK:+"--lock=$LOCK"} --write-lock "$RUNNER_TEMP/release.lock" --list-parts)
          lock=$(seal <"$RUNNER_TEMP/release.lock")
          printf 'parts=%s\nlock=%s\n' "$parts" "$lock" >>"$GITHUB_OUTPUT"

  part:
    name: ${{ matrix.part }}
    needs: plan
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 130
    strategy:
      fail-fast: false
      # The cap on live sandboxes holds for one job.
      max-parallel: ${{ inputs.live-url != '' && 1 || 256 }}
      matrix:
        part: ${{ fromJSON(needs.plan.outputs.parts) }}
    steps:
      - uses: actions/checkout@v6.0.2 # earlier ones drop the message of the tag that was pushed
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: meshcheck-tool
          path: ${{ runner.temp }}/meshcheck-tool
      - if: inputs.cli-artifact != ''
        uses: actions/download-artifact@v8
        with:
          name: ${{ inputs.cli-artifact }}
          path: ${{ runner.temp }}/meshcheck-cli
      - uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/meshcheck-cache/public
          key: meshcheck-public-${{ github.run_id }}
      - if: startsWith(matrix.part, 'scenarios/')
        uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/meshcheck-cache/hosts
          key: meshcheck-hosts-${{ runner.os }}-${{ runner.arch }}-${{ matrix.part }}-${{ job.workflow_sha }}
      - name: Allow user namespaces, which scenarios are isolated in
        if: startsWith(matrix.part, 'scenarios/') && runner.environment == 'github-hosted'
        run: sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      # The verdict is the merge's, which also refuses a report that is cut short.
      - name: Run the part
        continue-on-error: true
        timeout-minutes: 120
        env:
          MESHCHECK_TOKEN: ${{ secrets.MESHCHECK_TOKEN }}
          CREATEOS_SANDBOX_URL: ${{ inputs.live-url }}
          CREATEOS_API_KEY: ${{ secrets.CREATEOS_API_KEY }}
          CLI_ARTIFACT: ${{ inputs.cli-artifact }}
          SEALED_LOCK: ${{ needs.plan.outputs.lock }}
          PART: ${{ matrix.part }}
          INDEX: ${{ strategy.job-index }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          seal -d <<<"$SEALED_LOCK" >"$RUNNER_TEMP/release.lock"
          exec meshcheck release "${flags[@]}" --lock "$RUNNER_TEMP/release.lock" "--part=$PART" >"$RUNNER_TEMP/part-$INDEX.json"
      - name: Sweep
        if: always() && inputs.live-url != '' && startsWith(matrix.part, 'scenarios/')
        env:
          CREATEOS_SANDBOX_URL: ${{ inputs.live-url }}
          CREATEOS_API_KEY: ${{ secrets.CREATEOS_API_KEY }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          exec meshcheck conform --live --sweep
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: meshcheck-part-${{ strategy.job-index }}
          path: ${{ runner.temp }}/part-${{ strategy.job-index }}.json
          if-no-files-found: error
          overwrite: true
          retention-days: 1

  # Require this job: one that is skipped would count as passed.
  verdict:
    needs: [build, plan, part]
    if: always()
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 10
    steps:
      - name: Require every job
        if: always() && needs.part.result != 'success'
        env:
          RESULTS: build ${{ needs.build.result }}, plan ${{ needs.plan.result }}, parts ${{ needs.part.result }}
        run: |
          echo "::error title=meshcheck::the release was not verified: $RESULTS"
          exit 3
      - uses: actions/download-artifact@v8
        with:
          name: meshcheck-tool
          path: ${{ runner.temp }}/meshcheck-tool
      - uses: actions/download-artifact@v8
        with:
          pattern: meshcheck-part-*
          merge-multiple: true
          path: ${{ runner.temp }}/meshcheck-parts
      - name: Merge the parts
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          exec meshcheck merge "$RUNNER_TEMP/meshcheck-parts" --out "$RUNNER_TEMP/meshcheck-evidence"
      - name: Summarize
        if: ${{ !cancelled() && needs.part.result == 'success' }}
        run: |
          source "$RUNNER_TEMP/meshcheck-tool/job.sh"
          summarize "$RUNNER_TEMP/meshcheck-evidence/release.md"
      - if: ${{ !cancelled() && needs.part.result == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: meshcheck-evidence
          path: ${{ runner.temp }}/meshcheck-evidence
          overwrite: true
