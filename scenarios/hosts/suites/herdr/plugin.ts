// Installs the plugin and runs its commands as Herdr does: by its manifest, as a bare argv, in its own folder.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Pane } from "./panes.ts";

interface Entry {
  id?: string;
  command: string[];
  platforms?: string[];
}

type Table = "build" | "actions" | "panes";

export interface Outcome {
  ok: boolean;
  stdout: string;
  stderr: string;
}

const source = process.env.PLUGIN ?? "";
export const work = process.env.WORK ?? "";
export const home = join(work, ".herdr");
export const root = join(home, "plugin");

function manifest(): { id: string } & Partial<Record<Table, Entry[]>> {
  const text = new TextDecoder().decode(readFileSync(join(source, "herdr-plugin.toml")));
  return Bun.TOML.parse(text) as ReturnType<typeof manifest>;
}

export function entries(table: Table): Entry[] {
  return (manifest()[table] ?? []).filter((entry) => entry.platforms?.includes("linux") ?? true);
}

export function commandOf(table: Table, id: string): string[] {
  const entry = entries(table).find((candidate) => candidate.id === id);
  if (!entry) throw new Error(`herdr-plugin.toml has no ${id} among its ${table}`);
  return entry.command;
}

export function run(command: string[], cwd: string, env: Record<string, string> = {}): Outcome {
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd, env: { ...process.env, ...env } });
  return { ok: success, stdout: stdout.toString(), stderr: stderr.toString() };
}

export function demand(what: string, outcome: Outcome): void {
  if (!outcome.ok) throw new Error(`${what} failed: ${(outcome.stderr.trim() || outcome.stdout.trim()).split(/\s*\n\s*/).slice(-4).join(" / ")}`);
}

// Herdr builds in a temporary checkout, which it then moves. The build can download nothing, so it runs no installer.
export function install(config: string): void {
  const [checkout, offline, modules] = [join(home, "checkout"), join(home, "offline"), join(source, "node_modules")];
  cpSync(source, checkout, { recursive: true, dereference: true, filter: (path) => path !== modules && path !== join(source, ".git") });
  if (existsSync(modules)) symlinkSync(modules, join(checkout, "node_modules"));
  for (const folder of ["offline", "config", "state"]) mkdirSync(join(home, folder));
  for (const program of ["curl", "wget"]) writeFileSync(join(offline, program), "#!/bin/sh\nexit 7\n", { mode: 0o755 });
  for (const { command } of entries("build")) {
    demand(`the build step \`${command.join(" ")}\``, run(command, checkout, { PATH: `${offline}:${process.env.PATH}` }));
  }
  renameSync(checkout, root);
  writeFileSync(join(home, "config", "config.json"), config);
}

export function environment(focused: Pane): Record<string, string> {
  const context = { workspace_id: "w1", workspace_cwd: focused.cwd, tab_id: "w1:t1", focused_pane_id: focused.pane_id, focused_pane_cwd: focused.cwd };
  return {
    HERDR_ENV: "1",
    HERDR_BIN_PATH: join(import.meta.dir, "bin", "herdr"),
    HERDR_PLUGIN_ID: manifest().id,
    HERDR_PLUGIN_ROOT: root,
    HERDR_PLUGIN_CONFIG_DIR: join(home, "config"),
    HERDR_PLUGIN_STATE_DIR: join(home, "state"),
    HERDR_PLUGIN_CONTEXT_JSON: JSON.stringify(context),
    HERDR_WORKSPACE_ID: context.workspace_id,
    HERDR_TAB_ID: context.tab_id,
    HERDR_PANE_ID: focused.pane_id,
    // Nearly every scenario starts an agent, and only start-terminal-size is about these.
    MESHCHECK_FAKE_OVERLOOK: process.env.MESHCHECK_FAKE_OVERLOOK ?? "--rows --cols",
  };
}
