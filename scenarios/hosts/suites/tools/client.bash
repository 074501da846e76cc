# The body of bin/agent, which sets $driver. It is bash, since a script calls it many times and Bun is slower to start.
#
#   agent open [FLAG...]               starts a session in $WORK/project, which lasts until stop or the script's end
#   agent start [FLAG...]              does so too, and sees that the session has its sandbox
#   agent tools                        prints the tools and their schemas, as JSON
#   agent call TOOL [KEY=VALUE...]     prints the answer; exits 1 if the tool refuses, and 2 if it crashes
#   agent try TOOL [KEY=VALUE...]      takes a refusal for an answer
#   agent stop                         ends the session
#
# A VALUE is JSON, unless the schema wants a string. Each driver has a few more verbs.
state=$WORK/.agent

lost() {
  cat "$state.log" >&2
  echo "the host has exited: $(grep -m 1 -i error "$state.log")" >&2
  exit 2
}

if [[ $1 == open || $1 == start ]]; then
  mkdir -p "$WORK/project" && cd "$WORK/project" || exit 2
  export BUN_JSC_useDFGJIT=0 # optimising costs a short session more than it saves
  read -r port < <(exec bun --no-install "$driver" 3>&1 >"$state.log" 2>&1 </dev/null) || lost
  echo "$port" >"$state.port"
fi

read -r port <"$state.port" || exit 2
exec 3<>"/dev/tcp/127.0.0.1/$port" || lost
printf '%s\0' $# "$MESHCHECK_FAKE_RECORD" "$@" >&3
read -r code <&3 || lost
IFS= read -r -d '' text <&3
printf '%s\n' "$text" >&$((code == 0 ? 1 : 2))
exit "$code"
