// ctx mount [CONFIG]: mounts the plugin's own rows on a bare Cordis context.
// CONFIG is JSON that goes over the config of each row that has one, as a profile's patch would.
import { addedRows, install, isOwn, load, loadRows, variable } from "./bundle.ts";
import { main } from "./channel.ts";
import type { Context, Fiber } from "./seams.ts";
import { serve } from "./serve.ts";

await main(async () => {
  const runtime = variable("HOST_DSH");
  install(runtime);
  const cordis = await load<{ Context: new () => Context }>("@deepseek-ai/cordis", runtime);
  const rows = (await addedRows(runtime)).filter(isOwn);
  if (rows.length === 0) throw new Error("the patch adds no row from this package");
  const modules = await loadRows(rows);

  const ctx = new cordis.Context();
  const overrides: object = JSON.parse(process.argv[2] ?? "{}");
  const fibers: Fiber[] = rows.map((row, i) => ctx.plugin(modules[i].default ?? modules[i], row.config && { ...row.config, ...overrides }));
  // A row that waits for another starts only once that has, so each round settles at least one more.
  for (let round = 0; round < fibers.length; round++) await Promise.all(fibers.map((fiber) => fiber.await()));

  serve(ctx, {
    config: async () => JSON.stringify(fibers.map((fiber) => fiber.config)),
    unload: () => ctx.fiber.dispose(),
  });
});
