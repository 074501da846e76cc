// ctx launch: boots dsh's own launcher on a profile of its base bundle, the plugin and probe.ts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addedRows, install, isOwn, manifest, packageOf, supplies, variable } from "./bundle.ts";
import { explain, home, main, profile } from "./channel.ts";
import { listen } from "./probe.ts";

/** The launcher wraps an error once for each level of its tree. */
function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : error;
}

await main(async () => {
  const runtime = variable("HOST_DSH_HOST");
  install(runtime);
  // A row whose package is not there is the subject of bundle-packages.
  const absent = (await addedRows(runtime)).filter((row) => !isOwn(row) && !supplies(runtime, packageOf(row)));
  const patch = [
    ...absent.map(({ id }) => ({ id, disabled: true })),
    // Hot reloading needs Node's internals.
    { id: "hmr", disabled: true },
    { insert: [{ id: "meshcheck-probe", name: join(import.meta.dir, "probe.ts") }] },
  ];
  const bundles = ["@deepseek-ai/dsh-base", manifest.name];
  writeFileSync(join(profile, "package.json"), JSON.stringify({ dsh: { profile: { bundles } } }));
  writeFileSync(join(profile, "cordis.patch.yml"), JSON.stringify(patch));

  Object.assign(process.env, { DSH_HOME: home, DSH_TELEMETRY_DISABLED: "1" });
  process.argv.splice(2, Infinity, "--profile", "meshcheck");
  await import(join(runtime, "node_modules/.bin/dsh")).catch((error: unknown) => {
    throw new Error(`dsh did not boot: ${explain(rootCause(error))}`);
  });
  listen();
});
