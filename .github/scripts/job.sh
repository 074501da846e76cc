# shellcheck shell=bash
# What the steps of verify.yml and scheduled.yml share. build.yml ships it beside the binary.

chmod +x "$RUNNER_TEMP/meshcheck-tool/meshcheck" # an artifact keeps no file modes
PATH=$RUNNER_TEMP/meshcheck-tool:$PATH
export MESHCHECK_CACHE_DIR=$RUNNER_TEMP/meshcheck-cache

# Reports quote repos, so the runner is to obey no command in the rest of this step's output.
echo "::stop-commands::$(openssl rand -hex 16)"

flags=("--config=$CONFIG" "--audience=$AUDIENCE" "--fail-on=$FAIL_ON")
if [[ -n ${CREATEOS_SANDBOX_URL:-} ]]; then flags+=(--live); fi
if [[ -n ${CLI_ARTIFACT:-} ]]; then
  cli=("$RUNNER_TEMP"/meshcheck-cli/*)
  if ((${#cli[@]} != 1)) || [[ ! -f ${cli[0]} ]]; then
    echo "the artifact that cli-artifact names must hold one file, the built CLI" >&2
    exit 2
  fi
  chmod +x "${cli[0]}"
  flags+=("--cli=${cli[0]}")
fi

# seal encrypts, and with -d decrypts. A lock names commits of private repos, and a log shows what passes between jobs.
seal() {
  PASSWORD=lock:$MESHCHECK_TOKEN openssl enc -aes-256-cbc -pbkdf2 -a -A -pass env:PASSWORD "$@"
}

# summarize FILE adds Markdown to the step's summary, which GitHub drops whole if it is over 1 MiB.
summarize() {
  local limit=1000000
  [[ -f $1 ]] || return 0 # the step that should have written it has failed, and said why
  if (($(wc -c <"$1") <= limit)); then
    cat "$1"
  else
    head -c "$limit" "$1" | LC_ALL=C sed '$d'
    printf '\nThe report is cut here; the log has all of it.\n'
  fi >>"$GITHUB_STEP_SUMMARY"
}
