// A stand-in for Herdr. Plugins call `herdr pane ...`; the other commands are a user's doings, for scenarios.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Pane, prompt, type Reply } from "./panes.ts";
import { commandOf, demand, entries, environment, home, install, type Outcome, root, run, work } from "./plugin.ts";

const socket = join(home, "socket");
const patience = 10_000;
const resultMark = "CREATEOS_HERDR_RESULT:";

async function pane(...args: string[]): Promise<Pane> {
  const response = await fetch("http://localhost/", { unix: socket, method: "POST", body: JSON.stringify(args) });
  const reply = (await response.json()) as Reply;
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.pane;
}

function lastWords({ screen }: Pane): string {
  const lines = Bun.stripANSI(screen).replaceAll(prompt, "").split(/[\r\n]+/);
  return lines.filter((line) => line.trim() !== "" && !line.includes("<<")).slice(-2).join(" / ") || "nothing";
}

async function watch(which: string, what: string, isDone: (pane: Pane) => boolean): Promise<void> {
  for (let pause = 5, giveUp = Date.now() + patience; ; pause = Math.min(2 * pause, 200)) {
    const shown = await pane(which);
    if (isDone(shown)) return;
    const isBackAtPrompt = shown.screen.split(prompt).length > shown.linesTyped + 1;
    if (isBackAtPrompt || Date.now() > giveUp) throw new Error(`${what}; the pane shows: ${lastWords(shown)}`);
    await Bun.sleep(pause);
  }
}

async function act(action: string): Promise<Outcome> {
  const clock: Record<string, string> = process.env.SECONDS_LATER ? { BUN_OPTIONS: `--preload=${join(import.meta.dir, "later.ts")}` } : {};
  return run(commandOf("actions", action), root, { ...environment(await pane("current")), ...clock, HERDR_PLUGIN_ACTION_ID: action });
}

const commands: Record<string, (...args: string[]) => Promise<void>> = {
  async pane(...args) {
    const { pane_id, cwd, label, env } = await pane(...args);
    console.log(JSON.stringify({ id: `cli:pane:${args[0]}`, result: { pane: { pane_id, cwd, label, env } } }));
  },

  // Commits all that is in a folder, installs the plugin with the script's config.json, and opens a pane there.
  async open(folder = "project") {
    const [project, config] = [resolve(folder), join(work, "config.json")];
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, "README.md"), "A project.\n");
    const commit = "git init -q --template= && git add -Af && git -c user.name=test -c user.email=test@example.test -c maintenance.auto=false commit -qm first";
    demand("git", run(["sh", "-c", commit], project));
    install(existsSync(config) ? readFileSync(config, "utf8") : '{"agent": "shell"}');
    const server = Bun.spawn([process.execPath, join(import.meta.dir, "panes.ts"), socket], { cwd: project, detached: true, stderr: "ignore" });
    if ((await server.stdout.getReader().read()).done) throw new Error("the stand-in herdr's server did not start");
  },

  // Invokes an action on the focused pane.
  async invoke(action = "") {
    const outcome = await act(action);
    await Bun.write(Bun.stdout, outcome.stdout);
    demand(action, outcome);
  },

  // Invokes these actions, or all, and demands of each a result line that agrees with its exit code.
  async results(...actions) {
    for (const action of actions.length > 0 ? actions : entries("actions").map(({ id }) => id ?? "")) {
      const { ok, stdout } = await act(action);
      const lines = stdout.split("\n").filter((line) => line.startsWith(resultMark));
      if (lines.length !== 1) throw new Error(`${action} ${ok ? "succeeded" : "failed"} and printed ${lines.length} ${resultMark} lines`);
      const result = JSON.parse(lines.join("").slice(resultMark.length)) as { action?: string; ok?: boolean };
      if (result.action !== action || result.ok !== ok) throw new Error(`${action} ${ok ? "succeeded" : "failed"} and printed ${lines.join("")}`);
      console.log(action, ok);
    }
  },

  // Types shell words into the focused pane, and prints what the agent, a shell, makes of them.
  async ask(words = "") {
    const { pane_id, screen } = await pane("current");
    const id = crypto.randomUUID().slice(0, 8);
    await pane("run", pane_id, `echo "<<${id}"":\${HERDR_PANE_ID:-agent}:${words}>>"`);
    await watch("current", "no agent answers in the pane", (shown) => {
      const [, by, answer] = new RegExp(`<<${id}:(agent|${pane_id}):(.*)>>`).exec(shown.screen.slice(screen.length)) ?? [];
      if (by === pane_id) throw new Error(`no agent is attached to the pane, which shows: ${lastWords(shown)}`);
      if (by) console.log(answer);
      return by !== undefined;
    });
  },

  // Opens one of the manifest's panes, and waits for it to show a text.
  async overlay(id = "", text = "") {
    const env = Object.entries(environment(await pane("current"))).flatMap(([key, value]) => ["--env", `${key}=${value}`]);
    const { pane_id } = await pane("split", "--direction", "down", "--cwd", root, ...env);
    await pane("run", pane_id, ...commandOf("panes", id).map((word) => `'${word.replaceAll("'", `'\\''`)}'`));
    await watch("newest", `${id} does not show ${text}`, ({ screen }) => screen.includes(text));
  },

  // Waits for what runs in the newest pane to bring a local file.
  async arrives(file = "") {
    await watch("newest", `${file} did not arrive`, () => existsSync(file));
  },
};

try {
  const [name = "", ...args] = process.argv.slice(2);
  const command = commands[name];
  if (!command) throw new Error(`the stand-in herdr has no command ${name}`);
  await command(...args);
  process.exit(0);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
