// The package inside the real AgentOS host.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ExtensionManager } from "@framers/agentos";
import { ToolExecutor } from "@framers/agentos/core/tools";
import { createExtensionPack } from "gatewright-agentos";

import { RISKY, SLOW, scratch } from "./scratch.js";

function hosted(manager) {
  const registry = manager.getRegistry("tool");
  const executor = new ToolExecutor(undefined, undefined, registry);
  const call = (name, input) =>
    executor.executeTool({ toolCallRequest: { id: "1", name, arguments: input }, personaCapabilities: [] });
  return { registry, call, shell: (command) => call("shell_execute", { command }) };
}

async function load(t, options = {}, logger = undefined) {
  const place = scratch(t);
  const pack = createExtensionPack({ options: { workingDirectory: place.work, ...options }, logger });
  const manager = new ExtensionManager();
  await manager.loadPackFromFactory(pack);
  return { ...place, ...hosted(manager), pack };
}

test("the host registers and runs all six tools", async (t) => {
  const { registry, call, shell } = await load(t, { priority: 70, env: { GREETING: "hello" } });
  const { priority, payload } = registry.getActive("shell_execute");
  assert.deepEqual([priority, payload.id], [70, "cli-shell-execute-v1"]);

  assert.equal((await shell("echo $GREETING$GATEWRIGHT_EXECUTOR_OPTIONS")).output.stdout, "hello\n");
  const long = "é".repeat(300_000);
  assert.equal((await call("file_write", { path: "a/b.txt", content: long })).output.bytesWritten, 600_000);
  assert.ok((await call("file_read", { path: "a/b.txt" })).output.content === long);
  assert.equal((await call("create_pdf", { path: "a/c.pdf", content: "Hello" })).output.pages, 1);
  assert.equal((await call("read_document", { path: "a/c.pdf" })).output.content, "Hello");
  assert.equal((await call("list_directory", { path: "a" })).output.count, 2);
});

test("a manifest loads it, and the agent's workspace gives the folder and the roots", async (t) => {
  const { work } = scratch(t);
  const options = {
    agentWorkspace: { agentId: "writer", baseDir: work },
    filesystem: { allowRead: true, allowWrite: true },
  };
  const module = import.meta.resolve("gatewright-agentos");
  const manager = new ExtensionManager({ manifest: { packs: [{ module, options }] } });
  await manager.loadManifest();
  const { call, shell } = hosted(manager);

  assert.match((await call("file_write", { path: "../out", content: "" })).error, /^Security violation:/);
  const { output } = await shell("touch in ../out");
  assert.deepEqual([output.exitCode, output.confinement.files], [1, true]);
  assert.deepEqual(readdirSync(join(work, "writer")), ["assets", "exports", "in", "tmp"]);
  assert.deepEqual(readdirSync(work), ["writer"]);
});

test("the host's schema defaults leave a configured timeout alone", async (t) => {
  const { shell } = await load(t, { timeout: 100 });
  assert.equal((await shell("sleep 20")).output.timedOut, true);
});

test("a risky command needs the approve option to say yes", async (t) => {
  for (const [approve, marker] of [[undefined, ""], [() => false, ""], [async () => true, "ran\n"]]) {
    const { shell, read } = await load(t, { approve });
    assert.deepEqual([(await shell(RISKY)).success, read("marker")], [marker !== "", marker]);
  }
});

test("skipping the checks is loud", async (t) => {
  const logger = { warn: t.mock.fn() };
  const { shell } = await load(t, { dangerouslySkipSecurityChecks: true }, logger);
  assert.match(logger.warn.mock.calls[0].arguments[0], /checks are OFF/);
  assert.equal((await shell(RISKY)).output.risk, "critical");
});

test("deactivating ends running commands", async (t) => {
  const { shell, pack, childStarted, childEnded } = await load(t);
  const slow = shell(SLOW);
  await childStarted();
  await pack.onDeactivate();
  assert.equal((await slow).output.cancelled, true);
  await childEnded();
});

test("mistakes are named", async (t) => {
  assert.throws(() => createExtensionPack({ options: { timeOut: 1 } }), /unknown field `timeOut`/);
  assert.throws(() => createExtensionPack({ options: { binary: "/no/such/file" } }), /install Gatewright/);
  const { payload } = (await load(t)).registry.getActive("file_read");
  assert.deepEqual(payload.validateArgs({ path: "a", lines: 1 }), { isValid: true });
  assert.deepEqual(payload.validateArgs({ lines: "1", line: 1 }).errors, [
    "path is required",
    "lines must be of type number",
    "line is not a known field",
  ]);
});
