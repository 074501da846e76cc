import { execFileSync } from "node:child_process";
import { attempt, create, sandbox, workspace } from "./cli.ts";

/** Copies a small folder, as one argument. */
export async function upload(id: string, local: string, remote: string, ignoredToo: boolean): Promise<void> {
  const pack = ignoredToo ? "tar --exclude=.git -cz ." : "git ls-files -zco --exclude-standard | tar --null -T - -cz";
  const archive = execFileSync("sh", ["-c", pack], { cwd: local }).toString("base64");
  await sandbox("exec", id, "--", "sh", "-c", 'mkdir -p "$1" && echo "$2" | base64 -d | tar -C "$1" -xz', "sh", remote, archive);
}

interface Job {
  name: string;
  command: string;
  port?: number;
  environment?: { name: string; value: string }[];
}

export interface FanoutArgs {
  scenarios: Job[];
  rootfs?: string;
}

const job = { type: "object", properties: { name: { type: "string" }, command: { type: "string" } }, required: ["name", "command"] };
export const fanoutSchema = {
  type: "object",
  properties: { scenarios: { type: "array", items: job, maxItems: 25 }, rootfs: { type: "string" } },
  required: ["scenarios"],
};

async function run({ command, port, environment = [] }: Job, rootfs?: string): Promise<string> {
  const id = await create({ rootfs });
  await upload(id, process.cwd(), workspace, true);
  const variables = environment.map(({ name, value }) => `${name}=${value}`);
  const { code, output } = await attempt("exec", id, "--", "env", "-C", workspace, ...variables, "sh", "-c", command);
  if (port) {
    const url: string = JSON.parse(await sandbox("get", id)).ingress_url_template.replace("<port>", port);
    if ((await fetch(url)).ok) return url;
  }
  await sandbox("rm", "--force", id);
  if (port) return "the health check failed";
  return code === 0 ? output : "failed";
}

export async function fanout({ scenarios, rootfs }: FanoutArgs): Promise<string> {
  const atOnce = 3;
  const lines: string[] = [];
  while (scenarios.length > 0) lines.push(...(await Promise.all(scenarios.splice(0, atOnce).map((each) => run(each, rootfs)))));
  return lines.join("\n");
}
