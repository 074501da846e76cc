// Shared by the stand-ins for Pi and OpenCode.
import { attempt, background, create, option, sandbox, sync } from "./cli.ts";

/** The type of each parameter. No tool has them all. */
export const types = {
  sandbox_id: "string",
  name: "string",
  shape: "string",
  rootfs: "string",
  networks: "array",
  command: "string",
  paused: "boolean",
  enabled: "boolean",
  rules: "array",
  port: "number",
  remote_port: "number",
  local_port: "number",
  local_dir: "string",
  remote_dir: "string",
  exclude: "array",
  bucket: "string",
  endpoint: "string",
  access_key: "string",
  secret_key: "string",
  region: "string",
  path_style: "boolean",
  disk_name: "string",
  mount_path: "string",
  network: "string",
} as const;

type Key = keyof typeof types;
export type Args = { [K in Key]: { string: string; array: string[]; boolean: boolean; number: number }[(typeof types)[K]] };

export interface Tool {
  required: Key[];
  optional: Key[];
  run(args: Args, id: string): Promise<string> | string;
}

export const define = (required: Key[], optional: Key[], run: Tool["run"]): Tool => ({ required, optional, run });

async function device(): Promise<string> {
  const id = /dev-\w+/.exec(await sandbox("devices", "list"))?.[0];
  if (!id) throw new Error("no device is registered");
  return id;
}

async function get(id: string): Promise<{ ingress_url_template: string; bandwidth: { quota_bytes: number } }> {
  return JSON.parse(await sandbox("get", id));
}

function createDisk(a: Args): Promise<string> {
  const place = ["--bucket", a.bucket, "--endpoint", a.endpoint, ...option("--region", a.region), ...(a.path_style ? ["--path-style"] : [])];
  return sandbox("disk", "create", ...place, "--access-key", a.access_key, "--secret-key", a.secret_key, a.name);
}

export const tools: Record<string, Tool> = {
  sandbox_create: define([], ["name", "shape", "rootfs", "networks"], (a) => create(a)),
  sandbox_exec: define(["sandbox_id", "command"], [], async (a, id) => {
    const { code, output } = await attempt("exec", id, "--", "sh", "-c", a.command);
    return `${output}exit code ${code}`;
  }),
  sandbox_info: define([], ["sandbox_id"], (_, id) => sandbox("get", id)),
  sandbox_list: define([], [], () => sandbox("list")),
  sandbox_pause: define([], ["sandbox_id"], (_, id) => sandbox("pause", id)),
  sandbox_resume: define(["sandbox_id"], [], (_, id) => sandbox("resume", id)),
  sandbox_fork: define([], ["sandbox_id", "paused"], async (a, id) => {
    if (a.paused) await attempt("pause", id);
    return sandbox("fork", ...(a.paused ? ["--paused"] : []), id);
  }),
  sandbox_destroy: define(["sandbox_id"], [], (_, id) => sandbox("rm", "--force", id)),
  sandbox_ingress: define(["enabled"], ["sandbox_id"], (a, id) => sandbox("edit", "--ingress", a.enabled ? "on" : "off", id)),
  sandbox_firewall: define(["rules"], ["sandbox_id"], (a, id) =>
    a.rules.length > 0 ? sandbox("firewall", "set", id, ...a.rules) : sandbox("firewall", "clear", id),
  ),
  sandbox_bandwidth: define([], ["sandbox_id"], async (_, id) => `quota: ${(await get(id)).bandwidth.quota_bytes} bytes`),
  sandbox_shapes: define([], [], () => sandbox("shapes")),
  sandbox_images: define([], [], () => sandbox("rootfs")),
  sandbox_preview_url: define(["port"], [], async (a, id) => (await get(id)).ingress_url_template.replace("<port>", String(a.port))),
  sandbox_tunnel: define(["remote_port", "local_port"], [], (a, id) => background("tunnel", "--remote", `${a.remote_port}`, "--local", `${a.local_port}`, id)),
  sandbox_sync: define(["local_dir", "remote_dir"], ["exclude"], (a, id) => sync(id, a.local_dir, a.remote_dir, a.exclude)),
  sandbox_network_create: define(["name"], [], (a) => sandbox("network", "create", a.name)),
  sandbox_network_list: define([], [], () => sandbox("network", "ls")),
  sandbox_network_show: define(["name"], [], (a) => sandbox("network", "show", a.name)),
  sandbox_network_attach: define(["name"], [], (a, id) => sandbox("network", "attach", a.name, id)),
  sandbox_network_detach: define(["name"], [], (a, id) => sandbox("network", "detach", "--yes", a.name, id)),
  sandbox_network_delete: define(["name"], [], (a) => sandbox("network", "rm", "--yes", a.name)),
  sandbox_disk_create: define(["name", "bucket", "endpoint", "access_key", "secret_key"], ["region", "path_style"], createDisk),
  sandbox_disk_list: define([], [], () => sandbox("disk", "ls")),
  sandbox_disk_show: define(["name"], [], (a) => sandbox("disk", "show", a.name)),
  sandbox_disk_attach: define(["disk_name", "mount_path"], ["sandbox_id"], (a, id) => sandbox("disk", "attach", id, a.disk_name, a.mount_path)),
  sandbox_disk_detach: define(["disk_name", "mount_path"], ["sandbox_id"], (a, id) => sandbox("disk", "detach", "--yes", id, a.disk_name, a.mount_path)),
  sandbox_disk_delete: define(["name"], [], (a) => sandbox("disk", "rm", "--yes", a.name)),
  sandbox_device_register: define([], ["name"], (a) => sandbox("devices", "register", ...option("--name", a.name))),
  sandbox_device_status: define([], [], () => sandbox("devices", "list")),
  sandbox_device_attach: define(["network"], [], async (a) => sandbox("network", "attach", a.network, await device())),
  sandbox_device_detach: define(["network"], [], async (a) => sandbox("network", "detach", "--yes", a.network, await device())),
  sandbox_vpn_up: define([], [], () => "Run `createos sandbox vpn up` yourself."),
};
