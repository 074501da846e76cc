// model.ts PROGRAM [ARG...] runs a host against a loopback server at $MODEL_URL that refuses every request.
// The text of those requests, which a model would have read, is left in prompt.txt.
function texts(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(texts) : [];
}

const received = new Set<string>();
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    if (request.method === "POST") for (const text of texts(await request.json())) received.add(text);
    return Response.json({ type: "error", error: { type: "invalid_request_error", message: "there is no model" } }, { status: 400 });
  },
});
// The host's exit code only reflects that refusal.
await Bun.spawn(Bun.argv.slice(2), { env: { ...process.env, MODEL_URL: server.url.origin }, stdout: "inherit" }).exited;
await Bun.write("prompt.txt", [...received].join("\n"));
await server.stop(true);

export {};
