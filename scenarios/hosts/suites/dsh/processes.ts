// Actions on ctx.subprocess, one process at a time. SPEC is JSON that goes over dsh's spawn request.
import { finished } from "node:stream/promises";
import { type Actions, type Child, type Context, type Outcome, service } from "./seams.ts";

export function requireSuccess({ exitCode, signal }: Outcome, output: string): string {
  if (exitCode === 0) return output;
  const end = signal ? `was ended by ${signal}` : `exited with ${exitCode}`;
  throw new Error(`the process ${end}, having printed ${JSON.stringify(output)}`);
}

/** Waits until the output holds the text, or no more can come. */
export async function awaitText(output: () => string, text: string, done: Promise<Outcome>): Promise<string> {
  while (!output().includes(text)) {
    const hasEnded = await Promise.race([done, Bun.sleep(20)]);
    if (hasEnded && !output().includes(text)) throw new Error(`the process printed ${JSON.stringify(output())} and ended without ${text}`);
  }
  return output();
}

export function processActions(ctx: Context): Actions {
  const abort = new AbortController();
  let child: Child;
  let piped = "";
  let inputError: unknown;

  function spawn(script: string, spec = "{}"): void {
    const { stdio, ...rest } = JSON.parse(spec) as { stdio?: object };
    const collect = { maxBytes: 4096 };
    child = service(ctx, "subprocess").spawn({
      argv: ["sh", "-c", script],
      cwd: process.cwd(),
      stdio: { stdin: "pipe", stdout: collect, stderr: collect, ...stdio },
      graceMs: 10_000,
      signal: abort.signal,
      ...rest,
    });
    child.done.catch(() => {});
    child.stdin?.on("error", (error) => (inputError = error));
    child.stdout?.setEncoding("utf8").on("data", (text: string) => (piped = (piped + text).slice(-collect.maxBytes))).on("error", () => {});
  }

  const stdout = () => child.collected.stdout?.readFrom(0).text ?? piped;

  async function result(): Promise<string> {
    const outcome = await child.done;
    if (child.stdout) await finished(child.stdout);
    if (inputError && outcome.exitCode === 0) throw inputError;
    return requireSuccess(outcome, stdout());
  }

  /** The script first reads its input to the end, so that its exit cannot race with the closing. */
  function run(script: string, spec = "{}"): Promise<string> {
    const given = JSON.parse(spec) as { stdio?: object };
    spawn(`cat >/dev/null; ${script}`, JSON.stringify({ ...given, stdio: { stdin: "ignore", ...given.stdio } }));
    return result();
  }

  function stdin() {
    if (!child.stdin) throw new Error("the process has no stdin, though a pipe was asked for");
    return child.stdin;
  }

  const send = (text: string) => new Promise<void>((resolve, reject) => stdin().write(text, (error) => (error ? reject(error) : resolve())));
  const client = () => service(ctx, "createos").getProcesses();

  return {
    which: (name) => service(ctx, "subprocess").resolveExecutable(name),
    run,
    async spawn(script, spec, firstLine?: string) {
      spawn(script, spec);
      if (firstLine) await send(`${firstLine}\n`);
    },
    await: (text) => awaitText(stdout, text, child.done),
    send: (line, count = "1") => send(`${line}\n`.repeat(Number(count))),
    close: () => finished(stdin().end()),
    terminate: async () => child.terminate(),
    abort: async () => abort.abort(),
    result,
    output: async (stream, offset = "0") => JSON.stringify(child.collected[stream as "stdout"]?.readFrom(Number(offset))),
    "await-tree": async () => {
      if (!(await child.waitForExit())) throw new Error("waitForExit gave up, though nothing aborted it");
    },

    // These take a process of the platform, through the plugin's own client.
    processes: async () => (await (await client()).list()).map((process) => `${process.process_id}\n`).join(""),
    state: async (id) => (await (await client()).inspect(id)).state,
    signal: async (id, signal) => (await client()).signal(id, signal),
    resize: async (id, rows, cols) => (await client()).resize(id, Number(rows), Number(cols)),
    async replay(id, after) {
      const frames = await Array.fromAsync((await client()).connect(id, Number(after)));
      const failure = frames.find((frame) => frame.type === "error");
      if (failure) throw new Error(failure.error);
      return frames.map((frame) => Buffer.from(frame.data_base64 ?? "", "base64")).join("");
    },
  };
}
