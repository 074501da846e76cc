// Keeps a host's session alive across the lines of a script, and answers client.bash.
import { closeSync, writeSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";

export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
}

export interface Tool {
  name: string;
  parameters: Schema;
  /** Checks the arguments as the host does, and returns what a model would read. */
  call(args: Record<string, unknown>): Promise<string>;
}

export interface Session {
  tools(): Tool[];
  /** Ends the session as its user would. */
  stop(): Promise<string>;
  verbs: Record<string, (...args: string[]) => Promise<string>>;
}

/** Returns the session, and what it told its user while it started. */
export type Open = (flags: string[], withSandbox: boolean) => Promise<[Session, string]>;

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`$${name} is not set`);
  return value;
}

/** A tool's own, orderly failure. */
class Refusal extends Error {}

// Tools wrap what they catch, so only its words tell a fault of their code from a refusal.
const crash =
  /is not (a function|defined|an object|iterable|a constructor)|Cannot (access|destructure|find (module|package))|JSON Parse error|Right side of assignment cannot be destructured/;

function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}

function parse(tool: Tool, pairs: string[]): Record<string, unknown> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [key = "", ...rest] = pair.split("=");
      const [schema, value] = [tool.parameters.properties?.[key], rest.join("=")];
      if (!schema) throw new Error(`${tool.name} has no parameter ${key}`);
      return [key, schema.type === "string" ? value : JSON.parse(value)];
    }),
  );
}

async function call(session: Session, [name, ...pairs]: string[], mayRefuse: boolean): Promise<string> {
  const tool = session.tools().find((each) => each.name === name);
  if (!tool) throw new Error(`no tool ${name} is registered`);
  const { text, isRefusal } = await tool.call(parse(tool, pairs)).then(
    (answer) => ({ text: answer, isRefusal: false }),
    (error: unknown) => {
      if (error instanceof TypeError || error instanceof RangeError) throw new Error(`${name} crashed: ${error.message}`);
      return { text: messageOf(error), isRefusal: true };
    },
  );
  if (crash.test(text)) throw new Error(`${name} crashed: ${text}`);
  if (isRefusal && !mayRefuse) throw new Refusal(`${name} failed: ${text}`);
  return text;
}

/** Serves on a free port of loopback, whose number goes to descriptor 3. */
export function serve(open: Open): void {
  let session: Session | undefined;

  async function answer([verb = "", ...args]: string[]): Promise<string> {
    if (!session) {
      const [opened, said] = await open(args, verb === "start");
      session = opened;
      return said;
    }
    if (verb === "tools") return JSON.stringify(session.tools());
    if (verb === "call" || verb === "try") return call(session, args, verb === "try");
    const act = verb === "stop" ? session.stop : session.verbs[verb];
    if (!act) throw new Error(`agent has no verb ${verb}`);
    return act(...args);
  }

  const server = createServer((socket) => {
    let request = "";
    socket.setEncoding("utf8").on("data", async (chunk) => {
      request += chunk;
      const [count, record, ...words] = request.split("\0").slice(0, -1);
      if (record === undefined || words.length < Number(count)) return;
      // What a call starts, even in the background, is recorded where its client says.
      process.env.MESHCHECK_FAKE_RECORD = record;
      const reply = await answer(words).then(
        (text) => `0\n${Bun.stripANSI(text)}`,
        (error: unknown) => `${error instanceof Refusal ? 1 : 2}\n${Bun.stripANSI(messageOf(error)).replace(/\s+/g, " ").trim()}`,
      );
      socket.end(reply);
    });
  });
  server.listen(0, "127.0.0.1", () => {
    writeSync(3, `${(server.address() as AddressInfo).port}\n`);
    closeSync(3);
  });
}
