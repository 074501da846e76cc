// Loads Pi from its runtime's bundle, and describes the little of it that the driver uses.
import { join } from "node:path";
import { type Schema, variable } from "../tools/session.ts";

export interface ToolDefinition {
  name: string;
  parameters: Schema;
  execute(id: string, args: unknown, signal: AbortSignal, onUpdate: undefined, context: unknown): Promise<{ content: { text?: string }[] }>;
}

interface Runner {
  getAllRegisteredTools(): { definition: ToolDefinition }[];
  getFlags(): Map<string, unknown>;
  setFlagValue(name: string, value: string | boolean): void;
  getUIContext(): object;
  createContext(): unknown;
  emit(event: { type: string; reason: string }): Promise<unknown>;
  emitBeforeAgentStart(prompt: string, images: undefined, system: string, options: object): Promise<{ systemPrompt?: string } | undefined>;
}

interface AgentSession {
  extensionRunner: Runner;
  systemPrompt: string;
  bindExtensions(bindings: { uiContext: object; onError(failure: { event: string; error: string }): void }): Promise<void>;
  prompt(text: string): Promise<void>;
}

interface Loader {
  reload(): Promise<void>;
  getExtensions(): { extensions: unknown[]; errors: { error: string }[] };
  getSkills(): { skills: unknown[] };
}

interface Store {
  appendMessage(message: object): void;
}

interface Modules {
  "@earendil-works/pi-coding-agent": {
    initTheme(): void;
    getAgentDir(): string;
    DefaultResourceLoader: new (options: { cwd: string; agentDir: string; additionalExtensionPaths: string[] }) => Loader;
    SessionManager: { inMemory(): Store; continueRecent(cwd: string): Store };
    createAgentSession(options: { resourceLoader: Loader; sessionManager: Store }): Promise<{ session: AgentSession }>;
  };
  "@earendil-works/pi-ai": {
    validateToolArguments(tool: ToolDefinition, call: { name: string; arguments: unknown }): unknown;
  };
}

const runtime = variable("HOST_PI");
const loader = join(runtime, "node_modules/@earendil-works/pi-coding-agent/dist/core/extensions/loader.js");
Object.assign(globalThis, {
  piLoader: { url: Bun.pathToFileURL(loader).href, resolve: (name: string) => Bun.pathToFileURL(Bun.resolveSync(name, runtime)).href },
});
const { modules } = require(join(runtime, "bundle/modules.js")) as { modules: Modules };

// Pi's loader first tries Bun's own import, which is quick, and which finds the lent modules here.
Bun.plugin({
  name: "pi",
  setup(build) {
    for (const [name, exports] of Object.entries(modules)) build.module(name, () => ({ loader: "object", exports: { ...exports } }));
  },
});

export const { "@earendil-works/pi-coding-agent": pi, "@earendil-works/pi-ai": ai } = modules;
