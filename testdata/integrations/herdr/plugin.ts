// A small plugin that keeps every promise of the herdr suite.
import { $ } from "bun";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

interface Link {
  box: string;
  tree: string;
  program: string;
  agent: string;
  askedAt?: number;
}

const { HERDR_PLUGIN_CONFIG_DIR: configs, HERDR_PLUGIN_STATE_DIR: states, HERDR_BIN_PATH: herdr = "" } = process.env;
const { focused_pane_id: focused, focused_pane_cwd: cwd } = JSON.parse(process.env.HERDR_PLUGIN_CONTEXT_JSON ?? "") as { focused_pane_id: string; focused_pane_cwd: string };
const defaults = { agent: "shell", shape: "s-2vcpu-4gb", rootfs: "devbox:1", autoPause: "30m", remoteRoot: "/workspace", egress: [] as string[], excludes: [] as string[], syncExcludes: [] as string[] };
const config = { ...defaults, ...(JSON.parse(readFileSync(`${configs}/config.json`, "utf8")) as object) };
const programs: Record<string, string> = { shell: "bash", "claude-code": "claude", cursor: "cursor-agent" };
const secrets = "{.env,.env.*,.*rc,.ssh/*,.aws/*,.gnupg/*,.kube/*,gcloud/*,.docker/*,.terraform/*,id_*,*credentials*,*.{pem,key,p12,pfx,keystore,jks,tfstate,backup}}";
const snapshot = "git add -A && git -c user.name=box -c user.email=box@example.test commit -qm snapshot";

const save = (pane: string, link: Link) => writeFileSync(`${states}/${pane}`, JSON.stringify(link));
const load = () => JSON.parse(readFileSync(`${states}/${focused}`, "utf8")) as Link;
const inBox = (box: string, script: string) => $`createos sandbox exec ${box} -- sh -ec ${`mkdir -p ${config.remoteRoot}; cd ${config.remoteRoot}; ${script}`}`.text();
const status = async (box: string) => ((await $`createos sandbox get ${box}`.json()) as { status: string }).status;
const each = (flag: string, values: string[]) => values.flatMap((value) => [flag, value]);
const show = (pane: string, words: string[]) => $`${herdr} pane run ${pane} ${words.map((word) => `'${word}'`)}`.quiet();

async function split(...flags: string[]): Promise<string> {
  const reply = (await $`${herdr} pane split ${focused} --direction down ${flags}`.json()) as { result: { pane: { pane_id: string } } };
  return reply.result.pane.pane_id;
}

async function launch(box: string, program: string): Promise<string> {
  return ((await $`createos sandbox process start --pty --cwd ${config.remoteRoot} ${box} -- ${program}`.json()) as { process_id: string }).process_id;
}

function isWanted(path: string): boolean {
  const matches = (glob: string) => new Bun.Glob(glob).match(path);
  if (config.excludes.some((rule) => matches(rule.replace(/^\*/, "**/*").replace(/\/$/, "/**")))) return false;
  return matches("**/.env.{example,sample,template}") || !matches(`**/${secrets}`);
}

async function upload(box: string, tree: string): Promise<void> {
  const list = async (...flags: string[]) => (await $`git -C ${tree} ls-files -z --exclude-standard ${flags}`.text()).split("\0");
  const dropped = [...(await list("-ci")), ...(await list("-d"))];
  const files = (await list("-co")).filter((path) => !dropped.includes(path) && isWanted(path));
  await $`tar -C ${tree} --no-recursion -cf ${states}/tree.tar ${files} && createos sandbox push ${box} ${states}/tree.tar /tmp/tree.tar`.quiet();
  await inBox(box, `tar -xf /tmp/tree.tar; git init -q; ${snapshot}`);
}

const actions: Record<string, () => Promise<unknown>> = {
  async start() {
    const [stray, name] = [Object.keys(config).find((key) => !(key in defaults)), programs[config.agent]];
    if (stray) throw new Error(`config.json has no key ${stray}`);
    if (!name) throw new Error(`there is no agent ${config.agent}`);
    if (!/^[\w/.-]+$/.test(config.remoteRoot)) throw new Error("remoteRoot is no plain path");
    const tree = (await $`git -C ${cwd} rev-parse --show-toplevel`.text()).trim();
    const flags = ["--shape", config.shape, "--rootfs", config.rootfs, "--auto-pause", config.autoPause, ...each("--egress", config.egress)];
    const { id: box } = (await $`createos sandbox create ${flags}`.json()) as { id: string };
    const undo = async (error: Error): Promise<never> => {
      await $`createos sandbox rm --force ${box}`.quiet();
      throw error;
    };
    await upload(box, tree).catch(undo);
    const install = name === "bash" ? "" : `curl https://agents.test/${name} | sh;`;
    const program = (await inBox(box, `${install} PATH=~/.local/bin:$PATH command -v ${name}`).catch(undo)).trim();
    const agent = await launch(box, program).catch(undo);
    const pane = await split("--focus", "--env", `HERDR_AGENT=${name}`).catch(undo);
    save(pane, { box, tree, program, agent });
    await show(pane, ["createos", "sandbox", "process", "attach", box, agent]);
  },
  async attach() {
    const link = load();
    if ((await status(link.box)) === "paused") await $`createos sandbox resume ${link.box}`.quiet();
    const { state } = (await $`createos sandbox process get ${link.box} ${link.agent}`.json()) as { state: string };
    if (state !== "running") link.agent = await launch(link.box, link.program);
    save(focused, link);
    await show(focused, ["createos", "sandbox", "process", "attach", link.box, link.agent]);
  },
  async sync() {
    const { box, tree } = load();
    const flags = ["--yes", "--mode", "two-way", "--local", tree, "--remote", config.remoteRoot, ...each("--exclude", config.syncExcludes)];
    await show(await split(), ["createos", "sandbox", "sync", ...flags, box]);
  },
  async apply() {
    const { box, tree } = load();
    const patch = await inBox(box, "git add -A; git diff --cached --binary");
    if (!patch) return "no-changes";
    await $`git -C ${tree} apply < ${Buffer.from(patch)}`.quiet();
    await inBox(box, snapshot);
    return "applied";
  },
  pause: async () => await $`createos sandbox pause ${load().box}`.text(),
  resume: async () => await $`createos sandbox resume ${load().box}`.text(),
  info: async () => ({ ...load(), kind: config.agent, remote: config.remoteRoot, status: await status(load().box) }),
  async delete() {
    const link = load();
    if (Date.now() - (link.askedAt ?? 0) > 60_000) return save(focused, { ...link, askedAt: Date.now() });
    await $`createos sandbox rm --force ${link.box}`.quiet();
    rmSync(`${states}/${focused}`);
  },
};

const action = process.argv[2] ?? "";
const report = (ok: boolean, result: unknown) => console.log(`CREATEOS_HERDR_RESULT: ${JSON.stringify({ action, ok, result })}`);
try {
  if (action !== "start" && !existsSync(`${states}/${focused}`)) throw new Error("this pane has no sandbox");
  report(true, await actions[action]?.());
} catch (error) {
  const message = error instanceof $.ShellError ? `${error.stderr}${error.stdout}` : String(error);
  report(false, message);
  console.error(message);
  process.exit(1);
}
