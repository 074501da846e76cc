// Finds the plugin's module. Run by itself, it prints a file for .opencode/plugins that loads it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { variable } from "../tools/session.ts";

const plugin = variable("PLUGIN");
// The source comes first, since `main` is built only for a release, and may be stale.
export const entry = ["index.ts", "src/index.ts"].map((file) => join(plugin, file)).find(existsSync) ?? Bun.resolveSync(plugin, plugin);

if (import.meta.main) console.log(`export * from ${JSON.stringify(entry)};`);
