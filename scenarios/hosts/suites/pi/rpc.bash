# Types one slash command into Pi's own program, prints what Pi says up to its response, and then lets it quit.
set -o pipefail
cd "$WORK" && mkfifo answered || exit
{
  printf '{"type": "prompt", "message": "%s"}\n' "$1"
  read -r <answered
} | PI_OFFLINE=1 bun --no-install "$HOST_PI/node_modules/@earendil-works/pi-coding-agent/dist/cli.js" \
  --mode rpc --no-session --extension "$PLUGIN" --inside-createos-sandbox 2>errors | {
  while IFS= read -r line && printf '%s\n' "$line" && [[ $line != *'"type":"response"'* ]]; do :; done
  echo >answered
  cat
} && exit
grep -v '^Hint' errors >&2
exit 1
