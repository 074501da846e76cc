// ctx HOST [ARG...] starts a host, which stays: `mount` is a bare Cordis context, and `launch` is dsh itself.
// ctx ACTION [ARG...] has that host do one of the actions of files.ts, processes.ts, terminals.ts or its own.
// It exits 1 when the plugin refuses, and 2 when it hangs or takes the host down.
import { mkdirSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { home, profile, socket } from "./channel.ts";

const patience = 20_000;
const log = join(home, "log");
const lastWords = () => readFileSync(log, "utf8").trim() || "the host ended without a word";

function quit(code: number, message: string): never {
  console.error(message);
  process.exit(code);
}

async function start(host: string, args: string[]): Promise<void> {
  mkdirSync(home, { recursive: true });
  const output = openSync(log, "w");
  const { promise: isReady, resolve } = Promise.withResolvers<boolean>();
  const child = Bun.spawn([process.execPath, "--no-install", join(import.meta.dir, `${host}.ts`), ...args], {
    stdio: ["ignore", output, output],
    env: {
      ...process.env,
      CREATEOS_SANDBOX_SHAPE: process.env.SHAPE || undefined,
      CREATEOS_SANDBOX_ROOTFS: process.env.ROOTFS || undefined,
      // Under Bun, the loader imports from its own folder and not from the profile.
      NODE_PATH: join(profile, "node_modules"),
    },
    ipc: () => resolve(true),
    onExit: () => resolve(false),
  });
  if (!(await isReady)) quit(1, lastWords());
  console.log(JSON.stringify({ pid: child.pid }));
}

async function call(words: string[]): Promise<void> {
  const request = { unix: socket, method: "POST", body: JSON.stringify(words) };
  const reply = await fetch("http://localhost/", request).catch(() => quit(2, `the host is gone: ${lastWords()}`));
  const text = await reply.text();
  if (!reply.ok) quit(1, text);
  await Bun.write(Bun.stdout, text);
}

const [action = "", ...args] = process.argv.slice(2);
setTimeout(() => quit(2, `${action} did not finish in ${patience / 1000} s`), patience);
await (["mount", "launch"].includes(action) ? start(action, args) : call([action, ...args]));
process.exit(0);
