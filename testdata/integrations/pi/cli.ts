// Shared by the stand-ins for Pi and OpenCode.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const workspace = "/root/workspace";

export function attempt(...args: string[]): Promise<{ code: number; output: string }> {
  return new Promise((resolve) => {
    execFile("createos", ["sandbox", ...args], (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), output: stdout + stderr }));
  });
}

export async function sandbox(...args: string[]): Promise<string> {
  const { code, output } = await attempt(...args);
  if (code !== 0) throw new Error(output);
  return output;
}

const children: ChildProcess[] = [];

export function background(...args: string[]): string {
  children.push(spawn("createos", ["sandbox", ...args], { stdio: "ignore" }));
  return "started";
}

/** Gives the flag once for each value. */
export function option(flag: string, values?: string | string[]): string[] {
  return [values ?? []].flat().flatMap((value) => [flag, value]);
}

export interface Settings {
  name?: string;
  shape?: string;
  rootfs?: string;
  networks?: string[];
}

export async function create({ name, shape = "s-2vcpu-2gb", rootfs, networks }: Settings): Promise<string> {
  const flags = [...option("--name", name), ...option("--rootfs", rootfs), ...option("--network", networks)];
  const { id } = JSON.parse(await sandbox("create", "--ingress", "--shape", shape, ...flags)) as { id: string };
  await sandbox("exec", id, "--", "mkdir", "-p", workspace);
  return id;
}

const keyFolders: string[] = [];

export function sync(id: string, local: string, remote: string, excluded?: string[]): string {
  const folder = mkdtempSync(join(tmpdir(), "key-"));
  keyFolders.push(folder);
  const key = join(folder, "id");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  return background("sync", "--yes", "-i", key, "--local", local, "--remote", remote, ...option("--exclude", excluded), id);
}

export function cleanUp(): void {
  for (const child of children.splice(0)) child.kill();
  for (const folder of keyFolders.splice(0)) rmSync(folder, { recursive: true });
}
