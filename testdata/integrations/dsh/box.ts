import { type Context, Service } from "@deepseek-ai/cordis";
import { ask, processClient } from "./api.ts";

interface Config {
  shape?: string;
  rootfs?: string;
  lifetimeMs: number;
}

async function shell(id: string, script: string, ...args: string[]): Promise<string> {
  type Reply = { result: { exit_code: number; stdout: string; stderr: string } };
  const { result } = await ask<Reply>("POST", `/${id}/exec`, { cmd: "sh", args: ["-ec", script, "sh", ...args] });
  if (result.exit_code !== 0) throw new Error(result.stderr || `${script} failed`);
  return result.stdout;
}

const destroy = (id: string) => ask<void>("DELETE", `/${id}`).catch(() => {});

async function open({ shape, rootfs, lifetimeMs }: Config): Promise<string> {
  const { id } = await ask<{ id: string }>("POST", "", { shape, rootfs });
  try {
    await shell(id, 'mkdir -p "$1"', process.cwd());
  } catch (error) {
    await destroy(id);
    throw error;
  }
  setTimeout(destroy, lifetimeMs, id).unref();
  return id;
}

export default class Box extends Service {
  readonly id: Promise<string>;

  constructor(ctx: Context, config: Config) {
    super(ctx, "createos");
    if (!process.env.CREATEOS_SANDBOX_API_KEY) throw new Error("there is no API key");
    if (!config.shape) throw new Error("there is no shape");
    this.id = open(config);
    this.id.catch(() => {});
    ctx.effect(() => () => this.id.then(destroy, () => {}));
  }

  async shell(script: string, ...args: string[]): Promise<string> {
    return shell(await this.id, script, ...args);
  }

  async getProcesses() {
    return processClient(await this.id);
  }
}
