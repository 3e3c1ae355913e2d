import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { CARD_POLICY as policy, folder, linesOf, server } from "./server.mjs";

test("verify streams the events that compile --events prints", async () => {
  const cwd = folder();
  fs.writeFileSync(`${cwd}/policy.md`, policy);
  const printed = linesOf(execFileSync("gatewright", ["compile", "--events"], { cwd, encoding: "utf8" }));
  const streamed = await server.events("verify", { policy });
  // The times and the folder are each run's own.
  const comparable = (events) => JSON.stringify(events, (key, value) => (["seconds", "extension"].includes(key) ? typeof value : value));
  assert.equal(comparable(streamed), comparable(printed));
  assert.deepEqual(streamed.slice(-2).map(({ kind, verdict }) => kind ?? verdict), ["refusal", "ACCEPTED"]);
});

test("the server, which remembers what it has read, reads each document as a fresh process does", async () => {
  const sentences = "At most 4 CPUs.\n\nNo deploys on Fridays.\n\nOnly deploy to us-east1 in a hurry.\n\nRun the tests before committing.\n";
  const defined = "Production is `shop-prod`. Times are UTC. Tests are run with `make test`.\n\n";
  const moved = defined.replace("shop-prod", "shop-live").replace("UTC", "Asia/Tokyo").replace("make test", "make check");
  const documents = [["policy.md", ""], ["policy.md", `${defined}## Production`], ["policy.md", `${moved}## Production`], ["AGENTS.md", defined], ["AGENTS.md", moved]];
  for (const [file, top] of documents) {
    const [cwd, policy] = [folder(), `${top}\n\n${sentences}`];
    fs.writeFileSync(`${cwd}/${file}`, policy);
    const fresh = JSON.parse(spawnSync("gatewright", ["draft", "--json", "--policy", file], { cwd, encoding: "utf8" }).stdout);
    assert.deepEqual((await server.call("read", { file, policy })).draft.sentences, fresh.draft.sentences);
  }
});

test("a policy with no rules ends in one done event that says so", async () => {
  const done = (await server.events("verify", { policy: "# Only a heading" })).at(-1);
  assert.deepEqual([done.type, done.verdict, done.exit_code], ["done", "ERROR", 1]);
  assert.match(done.error, /has no rules/);
});

test("a request can name only a policy's own files, and saves only what was shown", async () => {
  for (const name of ["../policy.md", "Dockerfile", "/tmp/policy.md"]) {
    assert.equal((await server.post("save", { name, policy })).status, 400);
    assert.equal((await server.post("sync", { name })).status, 400);
    assert.equal((await server.post("apply", { file: name, policy })).status, 400);
  }
  assert.deepEqual(await server.call("save", { name: "policy.md", policy }), { saved: false });
  assert.match((await server.events("apply", { policy })).at(-1).error, /save first/);
  assert.deepEqual(fs.readdirSync("."), ["Dockerfile", "agents-cli-manifest.yaml"]);
});

test("nothing is saved through a link that leaves the project", async () => {
  const outside = `${folder()}/notes.md`;
  fs.writeFileSync(outside, "Notes.\n");
  fs.symlinkSync(outside, "policy.md");
  const { seen } = await server.call("changes", { name: "policy.md", policy });
  assert.match((await server.call("save", { name: "policy.md", policy, seen })).error, /is a link to/);
  assert.deepEqual([fs.readFileSync(outside, "utf8"), fs.existsSync("policy.rules.yaml")], ["Notes.\n", false]);
  fs.rmSync("policy.md");
});

test("a case may run only a gated command, and write only inside its project", async () => {
  const refusal = async (example) => (await server.events("run", { policy, case: { expect: "allow", ...example } })).at(-1).error;
  assert.match(await refusal({ run: "info" }), /does not gate `info`/);
  assert.match(await refusal({ run: "publish gemini", files: { "../outside": "" } }), /cannot be written/);
  assert.match(await refusal({ run: "publish gemini", env: { PATH: "" } }), /cannot set the variable/);
});

test("an example's stand-in tools do not outlast its run", async () => {
  const tools = { gatewright: "echo stand-in; exit 7" };
  const broken = await server.events("run", { policy, case: { expect: "allow", run: "publish gemini", tools } });
  assert.equal(broken.at(-1).verdict, "REJECTED");
  const next = await server.events("run", { policy, case: { expect: "allow", run: "publish gemini" } });
  assert.match(next.at(-2).output, /BLOCK/);
});
