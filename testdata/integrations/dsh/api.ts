export interface Frame {
  type: string;
  stream?: "stdout" | "stderr" | "pty";
  data_base64?: string;
  error?: string;
  exit_code?: number;
  signal?: string;
}

export async function send(method: string, path: string, body?: object | string): Promise<Response> {
  const reply = await fetch(`${process.env.CREATEOS_SANDBOX_BASE_URL}/v1/sandboxes${path}`, {
    method,
    headers: {
      "X-Api-Key": process.env.CREATEOS_SANDBOX_API_KEY ?? "",
      "Content-Type": typeof body === "string" ? "application/octet-stream" : "application/json",
    },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  if (!reply.ok) throw new Error(`the platform answered ${reply.status}: ${await reply.text()}`);
  return reply;
}

export async function ask<Data>(method: string, path: string, body?: object): Promise<Data> {
  return ((await (await send(method, path, body)).json()) as { data: Data }).data;
}

/** The process routes of one sandbox. */
export function processClient(sandbox: string) {
  const base = `/${sandbox}/processes`;
  return {
    create: async (spec: object) => (await ask<{ process_id: string }>("POST", base, spec)).process_id,
    list: async () => (await ask<{ processes: object[] }>("GET", base)).processes,
    inspect: (id: string) => ask<object>("GET", `${base}/${id}`),
    resize: (id: string, rows: number, cols: number) => ask<void>("POST", `${base}/${id}/resize`, { rows, cols }),
    signal: (id: string, signal: string) => ask<void>("POST", `${base}/${id}/signal`, { signal }),
    close: (id: string) => ask<void>("POST", `${base}/${id}/stdin/close`),
    stop: (id: string, grace: number) => ask<void>("DELETE", `${base}/${id}?grace_ms=${grace}`),
    awaitTree: (id: string) => ask<void>("GET", `${base}/${id}/wait?scope=tree`),
    async input(id: string, data: Buffer) {
      const most = 128 * 1024;
      for (let at = 0; at < data.length; at += most) {
        await ask("POST", `${base}/${id}/input`, { data_base64: data.toString("base64", at, at + most) });
      }
    },
    async *connect(id: string, after: number): AsyncGenerator<Frame> {
      const reply = await send("GET", `${base}/${id}/connect?after=${after}`);
      let rest = "";
      for await (const chunk of reply.body!) {
        const lines = (rest + Buffer.from(chunk)).split("\n");
        rest = lines.pop()!;
        yield* lines.map((line) => JSON.parse(line) as Frame);
      }
    },
  };
}
