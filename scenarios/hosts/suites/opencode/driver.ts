// Imports the plugin, and calls its hooks as OpenCode does. Its own verbs: `idle` ends a turn, and `prompt AGENT` prints
// what the plugin tells that agent.
import { type Schema, type Session, serve, type Tool, variable } from "../tools/session.ts";
import { entry } from "./entry.ts";

interface Definition {
  args: object;
  execute(args: unknown, context: object): Promise<string | { output: string }>;
}

interface Hooks {
  tool?: Record<string, Definition>;
  config?(config: object): Promise<void>;
  event?(input: { event: { type: string; properties: object } }): Promise<void>;
  "experimental.chat.system.transform"?(input: object, output: { system: string[] }): Promise<void>;
}

type Plugin = (input: object) => Promise<Hooks>;

interface Zod {
  object(shape: object): { parse(value: unknown): unknown };
  toJSONSchema(schema: object, options: { io: "input" }): Schema;
}

const directory = process.cwd();
const { tool } = (await import(Bun.resolveSync("@opencode-ai/plugin", variable("HOST_OPENCODE_PLUGIN")))) as { tool: { schema: Zod } };

async function load(): Promise<Hooks[]> {
  const exported = (await import(entry)) as Record<string, Plugin | { server: Plugin }>;
  const done = async () => ({ data: true });
  const input = {
    project: { id: crypto.randomUUID(), worktree: directory },
    client: { app: { log: done }, tui: { showToast: done } },
    $: Bun.$,
    directory,
    worktree: directory,
  };
  return Promise.all([...new Set(Object.values(exported))].map((plugin) => (typeof plugin === "function" ? plugin : plugin.server)(input)));
}

serve(async (_flags, withSandbox) => {
  const plugins = await load();
  const agent: Record<string, { prompt?: string }> = { build: {}, plan: {}, general: {}, explore: {} };
  const config = { agent };
  for (const hooks of plugins) await hooks.config?.(config);

  let sessionID = crypto.randomUUID();
  async function announce(type: string): Promise<void> {
    for (const hooks of plugins) await hooks.event?.({ event: { type, properties: { sessionID, info: { id: sessionID, directory } } } });
  }
  await announce("session.created");

  function asTool([name, definition]: [string, Definition]): Tool {
    const schema = tool.schema.object(definition.args);
    return {
      name,
      get parameters() {
        return tool.schema.toJSONSchema(schema, { io: "input" });
      },
      async call(args) {
        const context = { sessionID, messageID: "message", agent: "build", directory, worktree: directory, abort: new AbortController().signal };
        const result = await definition.execute(schema.parse(args), { ...context, metadata() {}, async ask() {} });
        return typeof result === "string" ? result : result.output;
      },
    };
  }
  const tools = plugins.flatMap((hooks) => Object.entries(hooks.tool ?? {})).map(asTool);

  const opened: Session = {
    tools: () => tools,
    // The plugin outlives a session, and serves the next.
    async stop() {
      await announce("session.deleted");
      sessionID = crypto.randomUUID();
      await announce("session.created");
      return "";
    },
    verbs: {
      idle: () => announce("session.idle").then(() => ""),
      async prompt(name) {
        const output = { system: [config.agent[name]?.prompt ?? ""] };
        for (const hooks of plugins) await hooks["experimental.chat.system.transform"]?.({ sessionID, model: {} }, output);
        const text = output.system.join("\n").trim();
        if (!text) throw new Error("neither a config hook nor experimental.chat.system.transform adds to the system prompt");
        return text;
      },
    },
  };
  // The first call makes the sandbox.
  if (withSandbox) await tools.find(({ name }) => name === "sandbox_info")?.call({});
  return [opened, ""];
});
