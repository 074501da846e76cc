import { explain, socket } from "./channel.ts";
import { fileActions } from "./files.ts";
import { processActions } from "./processes.ts";
import type { Actions, Context } from "./seams.ts";
import { terminalActions } from "./terminals.ts";

/** Answers `ctx` from now on, and tells the one that started this host. */
export function serve(ctx: Context, own: Actions): void {
  const actions: Actions = { ...fileActions(ctx), ...processActions(ctx), ...terminalActions(ctx), ...own };
  Bun.serve({
    unix: socket,
    async fetch(request, server) {
      server.timeout(request, 0);
      const [name, ...args] = (await request.json()) as string[];
      try {
        if (!Object.hasOwn(actions, name)) throw new Error(`ctx has no action ${name}`);
        return new Response((await actions[name](...args)) ?? "");
      } catch (error) {
        return new Response(explain(error), { status: 500 });
      }
    },
  });
  process.send?.("ready");
}
