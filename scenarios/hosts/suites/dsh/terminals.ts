// Actions on one terminal of ctx.subprocess.
import { finished } from "node:stream/promises";
import { awaitText, requireSuccess } from "./processes.ts";
import { type Actions, type Context, service, type Terminal } from "./seams.ts";

export function terminalActions(ctx: Context): Actions {
  let terminal: Terminal;
  let screen = "";
  return {
    async "terminal-open"(rows, cols, script) {
      const size = { rows: Number(rows), cols: Number(cols) };
      terminal = await service(ctx, "subprocess").spawnTerminal({ argv: ["sh", "-c", script], cwd: process.cwd(), graceMs: 10_000, ...size });
      terminal.done.catch(() => {});
      terminal.output.setEncoding("utf8").on("data", (text: string) => (screen += text.replaceAll("\r", ""))).on("error", () => {});
    },
    "terminal-await": (text) => awaitText(() => screen, text, terminal.done),
    "terminal-type": (line) => terminal.write(`${line}\n`),
    "terminal-signal": async (signal) => void (await terminal.signalForeground(signal)),
    "terminal-close": () => terminal.terminate(),
    async "terminal-result"() {
      const [outcome] = await Promise.all([terminal.done, finished(terminal.output)]);
      return requireSuccess(outcome, screen);
    },
  };
}
