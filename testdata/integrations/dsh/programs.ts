import { PassThrough, Writable } from "node:stream";
import { callbackify } from "node:util";
import { SubprocessRuntime } from "@deepseek-ai/dsh-subprocess";
import type Box from "./box.ts";

interface Command {
  argv: string[];
  cwd: string;
  env?: Record<string, string>;
  graceMs: number;
}

type Output = "pipe" | { maxBytes: number };

interface Spawn extends Command {
  stdio: { stdin: "pipe" | "ignore" | { data: string }; stdout: Output; stderr: Output };
  signal?: AbortSignal;
}

const signalNames: Record<string, string> = { terminated: "SIGTERM", killed: "SIGKILL", "user defined signal 1": "SIGUSR1" };

function tail(stream: PassThrough, mode: Output) {
  if (mode === "pipe") return undefined;
  let all = Buffer.alloc(0);
  stream.on("data", (chunk: Buffer) => (all = Buffer.concat([all, chunk])));
  return {
    readFrom(offset: number) {
      const first = all.length - mode.maxBytes;
      return { text: all.toString("utf8", Math.max(offset, first)), nextOffset: all.length, lossy: offset < first };
    },
  };
}

async function start(box: Box, { argv, cwd, env = {} }: Command, pty?: object) {
  const client = await box.getProcesses();
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const id = await client.create({ cmd: "env", args: [...variables, ...argv], cwd, pty });
  return { client, id };
}

async function follow({ client, id }: Awaited<ReturnType<typeof start>>, streams: Record<string, PassThrough>) {
  for await (const frame of client.connect(id, 0)) {
    if (frame.error) throw new Error(frame.error);
    if (frame.stream) streams[frame.stream].write(Buffer.from(frame.data_base64!, "base64"));
    if (frame.type === "exit") {
      for (const stream of Object.values(streams)) stream.end();
      return { exitCode: frame.exit_code ?? null, signal: signalNames[frame.signal ?? ""] ?? null };
    }
  }
  throw new Error("the output broke off");
}

export default class Programs extends SubprocessRuntime {
  static inject = ["createos"];

  async resolveExecutable(name: string): Promise<string> {
    return (await this.ctx.createos.shell('command -v "$1"', name)).trim();
  }

  spawn(spec: Spawn) {
    const started = start(this.ctx.createos, spec);
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    const stdin = new Writable({
      write: callbackify((data: Buffer, _encoding: string) => started.then(({ client, id }) => client.input(id, data))),
      final: callbackify(() => started.then(({ client, id }) => client.close(id))),
    });
    const input = spec.stdio.stdin;
    if (input !== "pipe") stdin.on("error", () => {}).end(input === "ignore" ? "" : input.data);
    const terminate = () => void started.then(({ client, id }) => client.stop(id, spec.graceMs));
    spec.signal?.addEventListener("abort", terminate);
    return {
      stdin: input === "pipe" ? stdin : undefined,
      stdout: spec.stdio.stdout === "pipe" ? stdout : undefined,
      collected: { stdout: tail(stdout, spec.stdio.stdout), stderr: tail(stderr, spec.stdio.stderr) },
      done: started.then((running) => follow(running, { stdout, stderr })),
      terminate,
      waitForExit: () => started.then(({ client, id }) => client.awaitTree(id)).then(() => true),
    };
  }

  async spawnTerminal(spec: Command & { rows: number; cols: number }) {
    const { client, id } = await start(this.ctx.createos, spec, { rows: spec.rows, cols: spec.cols });
    const output = new PassThrough();
    return {
      output,
      done: follow({ client, id }, { pty: output }),
      write: (text: string) => client.input(id, Buffer.from(text)),
      signalForeground: (signal: string) => client.signal(id, signal),
      terminate: () => client.stop(id, spec.graceMs),
    };
  }
}
