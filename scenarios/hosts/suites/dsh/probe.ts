// A Cordis plugin that lets `ctx` call the tools of a running dsh, as its agent would.
import { type Context, service } from "./seams.ts";
import { serve } from "./serve.ts";

let host: Context;

export function apply(ctx: Context): void {
  host = ctx;
  // The launcher insists on this service, only to watch the profile for edits.
  ctx.provide("hmr", { registerConfig: async () => async () => {} });
}

export function listen(): void {
  serve(host, {
    async tool(name, input) {
      const call = { callId: "meshcheck", name, arguments: JSON.parse(input), signal: new AbortController().signal };
      const result = await service(host, "tools").execute(call);
      const text = result.content.map((part) => part.text ?? "").join("\n");
      if (result.isError) throw new Error(`the tool ${name} failed: ${text}`);
      return text;
    },
  });
}
