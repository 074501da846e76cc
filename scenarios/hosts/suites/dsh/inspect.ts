// inspect.ts packages|types: what would stop dsh from booting with the bundle on a user's machine.
import { relative } from "node:path";
import { addedRows, copy, install, isOwn, load, loadRows, manifest, packageOf, supplies, variable } from "./bundle.ts";
import { main } from "./channel.ts";

async function packages(): Promise<void> {
  const runtime = variable("HOST_DSH_HOST");
  const absent = (await addedRows(runtime))
    .filter((row) => !isOwn(row))
    .map(packageOf)
    .filter((name) => !supplies(runtime, name) && !manifest.dependencies?.[name]);
  if (absent.length > 0) throw new Error(`the patch adds ${absent.join(", ")}, which neither dsh nor the package depends on`);
}

/** amaro is the code with which Node strips types. */
async function types(): Promise<void> {
  const runtime = variable("HOST_DSH");
  install(runtime);
  await loadRows((await addedRows(runtime)).filter(isOwn));
  const amaro = await load<{ transformSync(source: string, options: object): unknown }>("amaro", runtime);
  const sources = Object.keys(require.cache).filter((path) => path.startsWith(`${copy}/`) && /\.[cm]?ts$/.test(path));
  const places = new Map<string, string[]>();
  for (const path of sources.toSorted()) {
    try {
      amaro.transformSync(await Bun.file(path).text(), { mode: "strip-only" });
    } catch (error) {
      const { message, startLine } = error as { message: string; startLine: number };
      places.set(message, [...(places.get(message) ?? []), `${relative(copy, path)}:${startLine}`]);
    }
  }
  const refusals = Array.from(places, ([message, files]) => `${files.join(", ")}: ${message}`);
  if (refusals.length > 0) throw new Error(`Node cannot load ${refusals.join("; ")}`);
}

await main(process.argv[2] === "packages" ? packages : types);
