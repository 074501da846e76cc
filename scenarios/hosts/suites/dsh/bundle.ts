// Installs the plugin as a bundle of a dsh profile, and reads what its patch adds.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { explain, home, profile } from "./channel.ts";

export interface Row {
  id: string;
  name: string;
  config?: Record<string, unknown>;
  disabled?: unknown;
}

interface Manifest {
  name: string;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  dsh?: { bundle?: { patch?: string | string[] } };
}

export const copy = join(home, "plugin");

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`$${name} is not set`);
  return value;
}

export const manifest: Manifest = await Bun.file(join(variable("PLUGIN"), "package.json")).json();

export async function load<Module>(name: string, from: string): Promise<Module> {
  try {
    return await import(Bun.resolveSync(name, from));
  } catch (cause) {
    throw new Error(`cannot load ${name}: ${explain(cause)}`, { cause });
  }
}

/** One after another, so that a failure names the same row each time. */
export function loadRows(rows: Row[]): Promise<{ default?: unknown }[]> {
  return Array.fromAsync(rows, (row) => load<{ default?: unknown }>(row.name, profile));
}

export function packageOf(row: Row): string {
  return row.name.split("/", row.name.startsWith("@") ? 2 : 1).join("/");
}

export function isOwn(row: Row): boolean {
  return packageOf(row) === manifest.name;
}

export function supplies(runtime: string, name: string): boolean {
  return existsSync(join(runtime, "node_modules", name));
}

function link(target: string, parent: string, name: string): void {
  const path = join(parent, "node_modules", name);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** The checkout is read-only, so a copy gets the packages: only those that it declares, as under pnpm. */
export function install(runtime: string): void {
  if (existsSync(copy)) return;
  const filter = (path: string) => !["node_modules", ".git"].includes(basename(path));
  cpSync(variable("PLUGIN"), copy, { recursive: true, dereference: true, filter });
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
    link(join(supplies(runtime, name) ? runtime : variable("PLUGIN"), "node_modules", name), copy, name);
  }
  link(copy, profile, manifest.name);
}

/** The rows that the patch adds and leaves on, read by Cordis' own code, with each `!!js` evaluated. */
export async function addedRows(runtime: string): Promise<Row[]> {
  interface Include {
    entryListSchema: unknown;
    applyEntryPatches(rows: Row[], patches: unknown[], warn: () => void): Row[];
  }
  const [yaml, include, loader] = await Promise.all([
    load<{ load(text: string, options: object): unknown }>("js-yaml", runtime),
    load<Include>("@deepseek-ai/cordis-plugin-include", runtime),
    load<{ interpolate(scope: object, rows: Row[]): Row[] }>("@deepseek-ai/cordis-plugin-loader", runtime),
  ]);
  const files = manifest.dsh?.bundle?.patch;
  if (!files) throw new Error("package.json has no dsh.bundle.patch");
  const patches = [files].flat().flatMap((file) => {
    return yaml.load(readFileSync(join(variable("PLUGIN"), file), "utf8"), { schema: include.entryListSchema });
  });
  const rows = include.applyEntryPatches([], patches, () => {});
  return loader.interpolate({ dshHomePath: (...parts: string[]) => join(home, ...parts) }, rows).filter((row) => !row.disabled);
}
