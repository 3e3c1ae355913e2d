import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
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

test("a policy with no rules ends in one done event that says so", async () => {
  const done = (await server.events("verify", { policy: "# Only a heading" })).at(-1);
  assert.deepEqual([done.type, done.verdict, done.exit_code], ["done", "ERROR", 1]);
  assert.match(done.error, /has no rules/);
});

test("rules that were never accepted cannot be downloaded", async () => {
  const response = await server.post("download", { policy: "Publishing requires OTHER.md to exist." });
  assert.equal(response.status, 422);
  assert.match((await response.json()).error, /compile them first/);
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
