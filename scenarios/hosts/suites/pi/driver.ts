// Runs the extension in a session of Pi's own SDK. The flags are the extension's, as --NAME or --NAME=VALUE, and
// --continue for a session that is saved. Its own verbs: `command TEXT` types a slash command, and `turn` starts a turn.
import { type Session, serve, type Tool, variable } from "../tools/session.ts";
import { ai, pi, type ToolDefinition } from "./host.ts";

const cwd = process.cwd();

async function load() {
  const loader = new pi.DefaultResourceLoader({ cwd, agentDir: pi.getAgentDir(), additionalExtensionPaths: [variable("PLUGIN")] });
  await loader.reload();
  const { extensions, errors } = loader.getExtensions();
  if (errors.length > 0 || extensions.length === 0) throw new Error(`Pi loads no extension: ${errors[0]?.error ?? "it finds none"}`);
  return loader;
}

function savedSession() {
  const store = pi.SessionManager.continueRecent(cwd);
  // Pi writes a session's file only once the model has spoken.
  store.appendMessage({ role: "assistant", content: [], stopReason: "stop", timestamp: Date.now() });
  return store;
}

serve(async (flags, withSandbox) => {
  pi.initTheme();
  const resourceLoader = await load();
  const sessionManager = flags.includes("--continue") ? savedSession() : pi.SessionManager.inMemory();
  const { session } = await pi.createAgentSession({ resourceLoader, sessionManager });
  const runner = session.extensionRunner;

  for (const flag of withSandbox ? ["--inside-createos-sandbox", ...flags] : flags) {
    const [name = "", value] = flag.slice(2).split("=");
    if (name !== "continue" && !runner.getFlags().has(name)) throw new Error(`the extension registers no flag --${name}`);
    runner.setFlagValue(name, value ?? true);
  }

  const notices: { text: string; level?: string }[] = [];
  /** Returns what the user was shown since the last look. */
  function shown(mayFail = false): string {
    const fresh = notices.splice(0);
    const failure = fresh.find(({ level }) => level === "error");
    if (failure && !mayFail) throw new Error(`the extension reports: ${failure.text}`);
    return fresh.map(({ text }) => text).join("\n");
  }
  await session.bindExtensions({
    uiContext: { ...runner.getUIContext(), confirm: async () => true, notify: (text: string, level?: string) => notices.push({ text, level }) },
    onError: ({ event, error }) => notices.push({ text: `${event} threw: ${error}`, level: "error" }),
  });

  const asTool = (definition: ToolDefinition): Tool => ({
    name: definition.name,
    parameters: definition.parameters,
    async call(args) {
      const valid = ai.validateToolArguments(definition, { name: definition.name, arguments: args });
      const { content } = await definition.execute("call", valid, new AbortController().signal, undefined, runner.createContext());
      return content.map(({ text }) => text).join("\n");
    },
  });

  const opened: Session = {
    tools: () => runner.getAllRegisteredTools().map(({ definition }) => asTool(definition)),
    stop: () => runner.emit({ type: "session_shutdown", reason: "quit" }).then(() => shown()),
    verbs: {
      command: (...words) => session.prompt(words.join(" ")).then(() => shown()),
      async turn() {
        const changed = await runner.emitBeforeAgentStart("Hello", undefined, session.systemPrompt, { cwd, ...resourceLoader.getSkills() });
        return shown() + (changed?.systemPrompt ?? session.systemPrompt);
      },
    },
  };
  return [opened, shown(!withSandbox)];
});
