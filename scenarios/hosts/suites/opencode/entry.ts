// Finds the plugin's module. Run by itself, it prints a file for .opencode/plugins that loads it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { variable } from "../tools/session.ts";

const plugin = variable("PLUGIN");
const { main = "index.js", exports } = (await Bun.file(join(plugin, "package.json")).json()) as { main?: string; exports?: unknown };
const declared = join(firstPath(exports) ?? main);
// The source comes first, since what the package declares is built only for a release, and may be stale.
const source = declared.replace(/^(dist|build|lib|out)\//, "").replace(/\.[cm]?js$/, ".ts");
const candidates = [source, `src/${source}`, "index.ts", "src/index.ts", declared];

function firstPath(value: unknown): string | undefined {
  if (typeof value === "string") return /\.d\.[cm]?ts$|\.json$/.test(value) ? undefined : value;
  return Object.values(value ?? {}).map(firstPath).find(Boolean);
}

function refuse(): never {
  console.error(`error: package.json leads to ${declared}, and there is neither that nor its source ${source}`);
  process.exit(1);
}

export const entry = candidates.map((file) => join(plugin, file)).find(existsSync) ?? refuse();

if (import.meta.main) console.log(`export * from ${JSON.stringify(entry)};`);
