// The little of Cordis, of dsh's services and of the plugin's own client that the drivers use.
import type { Readable, Writable } from "node:stream";

export interface Fiber {
  config?: unknown;
  await(): Promise<unknown>;
  dispose(): Promise<void>;
}

export interface Context {
  fiber: Fiber;
  plugin(plugin: unknown, config: unknown): Fiber;
  provide(name: string, service: unknown): void;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
}

export interface Services {
  fs: Files;
  subprocess: Subprocess;
  createos: { getProcesses(): Promise<ProcessClient> };
  tools: { execute(call: object): Promise<{ isError: boolean; content: { text?: string }[] }> };
}

export interface Target {
  targetKey: string;
}

export interface Files {
  resolve(path: string): Promise<Target>;
  processPath(target: Target): string;
  stat(target: Target): Promise<object | undefined>;
  listDir(target: Target): Promise<{ name: string; type: string }[]>;
  readText(target: Target): Promise<string>;
  streamText(target: Target): Promise<AsyncIterable<string>>;
  readBytes(target: Target, signal: undefined, limit: number): Promise<Uint8Array>;
  writeText(target: Target, text: string, guard?: object): Promise<unknown>;
  editText(target: Target, edit: object, guard?: object): Promise<unknown>;
}

export interface Outcome {
  exitCode: number | null;
  signal: string | null;
}

export interface Child {
  stdin?: Writable;
  collected: Partial<Record<"stdout" | "stderr", { readFrom(offset: number): { text: string; lossy: boolean } }>>;
  stdout?: Readable;
  done: Promise<Outcome>;
  terminate(): void;
  waitForExit(): Promise<boolean>;
}

export interface Terminal {
  output: Readable;
  done: Promise<Outcome>;
  write(text: string): Promise<void>;
  signalForeground(signal: string): Promise<number>;
  terminate(): Promise<void>;
}

export interface Subprocess {
  resolveExecutable(name: string): Promise<string>;
  spawn(spec: object): Child;
  spawnTerminal(spec: object): Promise<Terminal>;
}

/** Reaches the routes for which dsh has no service of its own. */
export interface ProcessClient {
  list(): Promise<{ process_id: string }[]>;
  inspect(id: string): Promise<{ state: string }>;
  connect(id: string, after: number): AsyncIterable<{ type: string; data_base64?: string; error?: string }>;
  resize(id: string, rows: number, cols: number): Promise<void>;
  signal(id: string, signal: string): Promise<void>;
}

/** What `ctx NAME ARG...` runs. It returns the text to print. */
export type Actions = Record<string, (...args: string[]) => Promise<string | void>>;

export function service<Name extends keyof Services>(ctx: Context, name: Name): Services[Name] {
  const found = ctx.get(name);
  if (!found) throw new Error(`nothing provides ctx.${name}`);
  return found;
}
