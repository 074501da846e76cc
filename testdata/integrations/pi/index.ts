// A stand-in for a Pi extension that drives CreateOS sandboxes.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { builtIns } from "./builtins.ts";
import { cleanUp, create, sandbox, sync, workspace } from "./cli.ts";
import { fanout, fanoutSchema, type FanoutArgs, upload } from "./project.ts";
import { type Args, tools, types } from "./tools.ts";

export default function extension(pi: ExtensionAPI): void {
  for (const name of ["inside-createos-sandbox", "createos-sync-once", "createos-watch", "createos-avoid-git-ignore"]) pi.registerFlag(name, { type: "boolean" });
  for (const name of ["createos-shape", "createos-rootfs", "createos-network"]) pi.registerFlag(name, { type: "string" });
  const isOn = (name: string) => pi.getFlag(name) === true;
  const setting = (name: string) => pi.getFlag(name) as string | undefined;
  let own = "";

  function register<T>(name: string, parameters: object, run: (args: T) => Promise<string> | string): void {
    const execute = async (_id: string, args: unknown) => ({ content: [{ type: "text" as const, text: await run(args as T) }], details: {} });
    pi.registerTool({ name, label: name, description: name, parameters, execute });
  }

  for (const [name, { required, optional, run }] of Object.entries(tools)) {
    const properties = Object.fromEntries([...required, ...optional].map((key) => [key, { type: types[key] }]));
    register<Args>(name, { type: "object", properties, required }, (args) => run(args, args.sandbox_id ?? own));
  }
  register<FanoutArgs>("sandbox_fanout", fanoutSchema, fanout);
  for (const tool of builtIns(() => (isOn("inside-createos-sandbox") ? own : undefined))) pi.registerTool(tool);

  pi.registerCommand("sandbox", { handler: async (_text, ctx) => ctx.ui.notify(await sandbox("get", own)) });
  pi.registerCommand("network", {
    async handler(text, ctx) {
      const [verb = "", name = ""] = text.split(" ");
      ctx.ui.notify(await sandbox("network", verb, name, ...({ attach: [own], rm: ["--yes"] }[verb] ?? [])));
    },
  });

  async function obtain(ctx: ExtensionContext): Promise<string> {
    const saved = ctx.sessionManager.getEntries().find((entry) => entry.type === "custom");
    if (saved) {
      await sandbox("resume", String(saved.data));
      return String(saved.data);
    }
    const id = await create({ shape: setting("createos-shape"), rootfs: setting("createos-rootfs"), networks: setting("createos-network")?.split(",") });
    pi.appendEntry("sandbox", id);
    return id;
  }

  pi.on("session_start", async (_event, ctx) => {
    if (!isOn("inside-createos-sandbox")) return;
    if (isOn("createos-sync-once") && isOn("createos-watch")) throw new Error("give --createos-sync-once or --createos-watch");
    own = await obtain(ctx);
    if (isOn("createos-sync-once")) await upload(own, ctx.cwd, workspace, isOn("createos-avoid-git-ignore"));
    if (isOn("createos-watch")) sync(own, ctx.cwd, workspace);
  });

  pi.on("before_agent_start", async ({ systemPromptOptions }) => {
    if (own) for (const { baseDir } of systemPromptOptions.skills ?? []) await upload(own, baseDir, baseDir, true);
  });

  pi.on("session_shutdown", async (_event, ctx) => {
    cleanUp();
    if (own && !ctx.sessionManager.getSessionFile()) await sandbox("rm", "--force", own);
  });
}
