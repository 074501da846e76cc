import * as pi from "@earendil-works/pi-coding-agent";
import { sandbox, workspace } from "./cli.ts";

interface Args {
  command: string;
  path: string;
  content: string;
  pattern: string;
  edits: { oldText: string; newText: string }[];
}

type Shell = (script: string, ...args: string[]) => Promise<string>;

const write = (sh: Shell, path: string, text: string) => sh('mkdir -p "$(dirname "$1")" && printf %s "$2" >"$1"', path, text);

const remote: Record<string, (sh: Shell, args: Args) => Promise<string>> = {
  bash: (sh, a) => sh('sh -c "$1" || { echo "exit code $?"; exit 1; }', a.command),
  read: (sh, a) => sh('cat "$1"', a.path),
  write: (sh, a) => write(sh, a.path, a.content),
  edit: async (sh, a) => write(sh, a.path, a.edits.reduce((text, edit) => text.replace(edit.oldText, edit.newText), await sh('cat "$1"', a.path))),
  ls: (sh) => sh("ls"),
  find: (sh, a) => sh('find . -name "$1"', a.pattern),
  grep: (sh, a) => sh('grep -r "$1" .', a.pattern),
};

/** Pi's own tools, run in the sandbox that `target` names, or here if it gives undefined. */
export function builtIns(target: () => string | undefined): pi.ToolDefinition[] {
  const makers = [pi.createBashTool, pi.createReadTool, pi.createWriteTool, pi.createEditTool, pi.createLsTool, pi.createFindTool, pi.createGrepTool];
  return makers
    .map((make) => make(process.cwd()) as pi.ToolDefinition)
    .map((local) => ({
      ...local,
      async execute(...call) {
        const id = target();
        if (id === undefined) return local.execute(...call);
        const sh: Shell = (script, ...args) => sandbox("exec", id, "--", "sh", "-c", `cd ${workspace} && ${script}`, "sh", ...args);
        return { content: [{ type: "text", text: await remote[local.name](sh, call[1] as Args) }], details: {} };
      },
    }));
}
