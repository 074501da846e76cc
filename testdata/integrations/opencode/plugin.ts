// A stand-in for an OpenCode plugin that drives CreateOS sandboxes.
import { type Plugin, tool } from "@opencode-ai/plugin";
import { cleanUp, create, sandbox } from "./cli.ts";
import { type Args, type Tool, tools, types } from "./tools.ts";

const z = tool.schema;
const schemas = { string: z.string(), array: z.array(z.string()), boolean: z.boolean(), number: z.number() };

export const StandIn: Plugin = async () => {
  if (process.env.CREATEOS_ENABLED === "false") return {};
  let own: string | undefined;

  const offer = ({ required, optional, run }: Tool) =>
    tool({
      description: "Acts on a sandbox.",
      args: Object.fromEntries([...required.map((key) => [key, schemas[types[key]]]), ...optional.map((key) => [key, schemas[types[key]].optional()])]),
      async execute(args) {
        own ??= await create({ shape: process.env.CREATEOS_SHAPE, rootfs: process.env.CREATEOS_ROOTFS });
        return run(args as Args, (args as Args).sandbox_id ?? own);
      },
    });

  return {
    tool: Object.fromEntries(Object.entries(tools).map(([name, each]) => [name, offer(each)])),
    async "experimental.chat.system.transform"(_input, { system }) {
      system.push("Run commands with sandbox_exec.");
    },
    async event({ event }) {
      if (event.type !== "session.deleted" || !own) return;
      cleanUp();
      await sandbox("rm", "--force", own);
      own = undefined;
    },
  };
};
