// One story told through the npm client, which finds the fake by its variables alone.
import assert from "node:assert/strict";
import * as sdk from "@nodeops-createos/sandbox";

assert.match(process.env.CREATEOS_SANDBOX_BASE_URL, /^http:\/\/127\.0\.0\.1:\d+$/, "run this through meshcheck fake");
const client = sdk.createClient();
const shape = "s-1vcpu-1gb";
const control = (name, body) => client.http.request("POST", `/_fake/${name}`, { body });
const output = async (box, script) => (await box.sh(script)).result.stdout.trim();

async function step(name, run) {
  await run();
  console.log("ok", name);
}

async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

let box, fork;

await step("catalog", async () => {
  assert.equal((await client.healthz()).up, true);
  assert.ok((await client.listShapes()).some(({ id }) => id === shape));
  assert.equal((await client.listRootfs()).default, "devbox:1");
});

await step("errors", async () => {
  await assert.rejects(sdk.createClient({ apiKey: "wrong" }).whoami(), sdk.CreateosSandboxAuthError);
  await assert.rejects(client.getSandbox("sb-none"), sdk.CreateosSandboxNotFoundError);
  await assert.rejects(client.createSandbox({ shape: "huge" }), sdk.CreateosSandboxValidationError);
});

await step("create, retried after a 503", async () => {
  await control("faults", { route: "POST /v1/sandboxes", status: 503 });
  box = await client.createSandbox({ shape, name: "story", envs: { GREETING: "hello" }, egress: ["a.test"] });
  assert.equal(box.status, "running");
  const creates = (await client.http.request("GET", "/_fake/calls")).filter(({ route }) => route === "POST /v1/sandboxes");
  assert.deepEqual(creates.map(({ status }) => status), [400, 503, 200]);
});

await step("exec", async () => {
  const { result } = await box.runCommand("sh", ["-c", "echo $GREETING; echo oops >&2; exit 3"]);
  assert.deepEqual(result, { stdout: "hello\n", stderr: "oops\n", exit_code: 3 });
  assert.deepEqual(await collect(box.streamCommand("echo", ["hi"])), [{ type: "stdout", data: "hi\n" }, { type: "exit", exitCode: 0 }]);
});

await step("files", async () => {
  await box.files.upload("/work/in.txt", "shout");
  await box.sh("tr a-z A-Z </work/in.txt >/work/out.txt");
  assert.equal(Buffer.from(await box.files.download("/work/out.txt")).toString(), "SHOUT");
  await assert.rejects(box.files.download("/work/none"), sdk.CreateosSandboxNotFoundError);
});

await step("egress", async () => {
  await control("hosts", { name: "b.test" });
  const reach = "(: >/dev/tcp/b.test/80) 2>/dev/null && echo open || echo shut";
  assert.equal(await output(box, reach), "shut");
  assert.deepEqual((await box.setEgress(["*.test"])).egress, ["*.test"]);
  assert.equal(await output(box, reach), "open");
});

await step("ingress to a server that outlives its exec", async () => {
  const server = `$s = IO::Socket::INET->new(LocalPort => 8080, Listen => 9); $SIG{PIPE} = "IGNORE";
    while ($c = $s->accept) { while (<$c>) { last if /^\\r$/ } print $c "HTTP/1.0 200 OK\\r\\n\\r\\nserved"; close $c }`;
  await box.files.upload("/work/server.pl", server);
  await box.sh("perl -MIO::Socket::INET /work/server.pl >/dev/null 2>&1 &");
  await box.waitForPortReady(8080, { intervalMs: 50 });
  await box.setIngress(true);
  assert.equal(await (await fetch(box.previewUrl(8080))).text(), "served");
});

await step("pause, fork and resume", async () => {
  await assert.rejects(box.fork(), sdk.CreateosSandboxValidationError);
  await (await box.pause()).waitUntilPaused();
  fork = await box.fork();
  await box.resume();
  await Promise.all([fork.waitUntilRunning(), box.waitUntilRunning()]);
  assert.equal(await output(fork, "cat /work/out.txt"), "SHOUT");
  assert.equal((await client.getSandboxByIP(box.ip)).id, box.id);
});

await step("auto-pause", async () => {
  await fork.setAutoPause(60);
  await control("clock", { advance: "2m" });
  assert.deepEqual((await client.listSandboxes({ status: "paused" })).map(({ id }) => id), [fork.id]);
});

await step("networks", async () => {
  const { id } = await client.networks.create({ name: "lan" });
  await box.attachNetwork(id);
  assert.equal((await client.networks.get("lan")).members[0].sandbox_id, box.id);
  await assert.rejects(client.networks.delete(id), sdk.CreateosSandboxValidationError);
  await box.detachNetwork(id);
  await client.networks.delete(id);
});

await step("disks", async () => {
  const config = { bucket: "b", endpoint: "https://s3.test" };
  const { id: diskId } = await client.disks.create({ name: "data", kind: "s3", config, credentials: { access_key: "a", secret_key: "s" } });
  await box.attachDisk({ diskId, mountPath: "/a" });
  await box.sh("echo kept >/a/file");
  await box.detachDisk({ diskId, mountPath: "/a" });
  await box.attachDisk({ diskId, mountPath: "/b" });
  assert.equal(await output(box, "cat /b/file"), "kept");
  assert.deepEqual((await box.listDisks()).map((disk) => disk.mount_status), ["mounted"]);
});

await step("templates", async () => {
  const { id } = await client.templates.create({ name: "tools", dockerfile: "FROM nodeops/sandbox:debian\nRUN echo built >/root/mark" });
  assert.deepEqual((await collect(client.templates.followLogs(id))).at(-1), { final: true, status: "ready" });
  assert.equal(await output(await client.createSandbox({ shape, rootfs: "tools" }), "cat /root/mark"), "built");
});

await step("destroy", async () => {
  await Promise.all((await client.listSandboxes()).map(async (each) => {
    assert.equal((await each.destroy()).status, "destroying");
    await each.waitUntilDestroyed();
  }));
  assert.deepEqual((await client.whoami()).stats, { running: 0, paused: 0, other: 0, total: 3 });
});
