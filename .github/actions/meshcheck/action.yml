name: meshcheck gate
description: Fails on what this change breaks or leaks, in this repo or a sibling.

inputs:
  token:
    description: Reads this repo, and writes the comment.
    default: ${{ github.token }}
  siblings-token:
    description: Reads the other repos of the mesh. Public ones need none.
    default: ""
  config:
    description: The mesh's file, if it is not the nearest meshcheck.yaml or repo map.
    default: ""
  scenarios:
    description: Whether to run the scenarios too, true or false.
    default: "false"
  sarif:
    description: A file to write SARIF to.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request, true or false.
    default: "true"
  fail-on:
    description: broken fails on errors; missing also on a repo that lags behind.
    default: broken
  working-directory:
    description: The checkout, if it is not the workspace itself.
    default: .

outputs:
  result:
    description: pass, fail, incomplete or waiting.
    value: ${{ steps.gate.outputs.result }}
  errors:
    description: The number of errors.
    value: ${{ steps.gate.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.gate.outputs.warnings }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.report }}
  sarif:
    description: The path of the SARIF file, if one was asked for.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Check the inputs
      shell: bash
      env:
        SCENARIOS: ${{ inputs.scenarios }}
        COMMENT: ${{ inputs.comment }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHECKOUT: ${{ inputs.working-directory }}
      # No value is echoed: it could hold a workflow command.
      run: |
        refuse() { echo "::error title=meshcheck::$1"; exit 2; }
        [[ $SCENARIOS =~ ^(true|false)$ ]] || refuse "the input scenarios must be true or false"
        [[ $COMMENT =~ ^(true|false)$ ]] || refuse "the input comment must be true or false"
        [[ $FAIL_ON =~ ^(broken|missing)$ ]] || refuse "the input fail-on must be broken or missing"
        [[ -d $CHECKOUT ]] || refuse "the input working-directory must name a folder"
        [[ $RUNNER_OS != Windows ]] || refuse "meshcheck runs on Linux and macOS"

    # An action's files come without their git history, so a digest of them is the version.
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        digest=$(find . -name .git -prune -o -type f -exec shasum -a 256 {} + | LC_ALL=C sort | shasum -a 256)
        {
          echo "top=$PWD"
          echo "version=source-${digest:0:16}"
          echo "key=meshcheck-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-${digest:0:64}"
        } >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/meshcheck-bin
        key: ${{ steps.source.outputs.key }}

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ steps.source.outputs.top }}/go.mod
        cache: false

    - name: Build meshcheck
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        VERSION: ${{ steps.source.outputs.version }}
      # setup-go's matcher would turn each line of the report that names a Go file into an annotation.
      run: |
        echo "::remove-matcher owner=go::"
        exec "$GITHUB_ACTION_PATH/../../../.ci/build" "$VERSION" "$RUNNER_TEMP/meshcheck-bin/meshcheck"

    # It is saved before the gate runs, so a red gate keeps it and no scenario can change it.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/meshcheck-bin
        key: ${{ steps.source.outputs.key }}

    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        MESHCHECK_TOKEN: ${{ inputs.siblings-token }}
        CONFIG: ${{ inputs.config }}
        SCENARIOS: ${{ inputs.scenarios }}
        SARIF: ${{ inputs.sarif }}
        COMMENT: ${{ inputs.comment }}
        FAIL_ON: ${{ inputs.fail-on }}
      # The runner empties RUNNER_TEMP after the job, and with it the clones of private repos.
      run: |
        export MESHCHECK_CACHE_DIR=${MESHCHECK_CACHE_DIR:-$RUNNER_TEMP/meshcheck-cache}
        flags=("--fail-on=$FAIL_ON" ${CONFIG:+"--config=$CONFIG"} ${SARIF:+"--sarif=$SARIF"})
        [[ $SCENARIOS == false ]] || flags+=(--scenarios)
        [[ $COMMENT == true ]] || flags+=(--no-comment)
        exec "$RUNNER_TEMP/meshcheck-bin/meshcheck" gate "${flags[@]}"
