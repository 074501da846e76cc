// Actions on ctx.fs. A GUARD or OPTIONS is JSON, in dsh's own terms.
import { type Actions, type Context, type Files, service, type Target } from "./seams.ts";

export function fileActions(ctx: Context): Actions {
  function onFile(act: (fs: Files, target: Target, ...args: string[]) => Promise<string | void>) {
    return async (path: string, ...args: string[]) => {
      const fs = service(ctx, "fs");
      return act(fs, await fs.resolve(path), ...args);
    };
  }
  return {
    resolve: onFile(async (fs, target) => fs.processPath(target)),
    stat: onFile(async (fs, target) => JSON.stringify((await fs.stat(target)) ?? "absent")),
    list: onFile(async (fs, target) => (await fs.listDir(target)).map(({ name, type }) => `${type} ${name}\n`).join("")),
    read: onFile((fs, target) => fs.readText(target)),
    stream: onFile(async (fs, target) => (await Array.fromAsync(await fs.streamText(target))).join("")),
    bytes: onFile(async (fs, target, limit) => Buffer.from(await fs.readBytes(target, undefined, Number(limit))).toString("hex")),
    write: onFile(async (fs, target, text, guard?: string) => {
      await fs.writeText(target, text, guard && JSON.parse(guard));
    }),
    edit: onFile(async (fs, target, oldString, newString, options = "{}") => {
      const { replaceAll = false, version } = JSON.parse(options) as { replaceAll?: boolean; version?: string };
      await fs.editText(target, { oldString, newString, replaceAll }, version ? { version } : undefined);
    }),
  };
}
