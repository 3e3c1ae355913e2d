import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { ends, pageTest, press, sees } from "./browser.mjs";
import { server, until, withFiles } from "./server.mjs";

// The second example never ends, so whatever is seen while it runs was sent before the end.
const SECONDS = `900.${process.pid}`;
const policy = "# Written by hand\n";
const rules = `version: 1
rules:
  - id: slow
    commands: [publish.gemini]
    script: {timeout_seconds: 900, bash: '[[ $* != *slow* ]] || exec sleep ${SECONDS}'}
    examples:
      - {expect: allow, run: publish gemini}
      - {expect: allow, run: publish gemini --display-name slow}
`;

function isSleeping() {
  return fs.readdirSync("/proc").some((id) => {
    try {
      return fs.readFileSync(`/proc/${id}/cmdline`, "utf8") === `sleep\0${SECONDS}\0`;
    } catch {
      return false;
    }
  });
}

pageTest("the project's own rules are judged step by step, and Cancel ends their processes", async (page) => {
  await sees(page, "#rules", "id: slow");
  assert.match(await page.textContent("#scripts"), /exec sleep/);
  await press(page, "Compile and judge");
  await until("the script runs", isSleeping);
  await sees(page, "#verdict .step", "slow allows its example");
  assert.equal(await page.innerText("#verdict .word"), "RUNNING");
  await press(page, "Cancel");
  await ends(page, "#verdict", "CANCELLED");
  await until("the script is gone", () => !isSleeping());
}, withFiles({ "policy.md": policy, "policy.rules.yaml": rules }));

test("a fifth run is refused, and a client that leaves frees its place", async () => {
  const clients = new AbortController();
  const admitted = [];
  await until("four runs are admitted", async () => {
    const response = await server.post("verify", { policy, rules }, clients.signal);
    return response.ok && admitted.push(response) === 4;
  });
  assert.equal((await server.post("verify", { policy, rules })).status, 429);
  assert.ok((await server.call("draft", { policy, rules })).written, "typing must not wait for a run");
  await until("the script runs", isSleeping);
  clients.abort();
  await until("the script is gone", () => !isSleeping());
});

test("stopping the server in a run leaves no process and no folder", async () => {
  let response;
  await until("a run is admitted", async () => (response = await server.post("verify", { policy, rules })).ok);
  const reading = response.text().catch(() => "cut short");
  await until("the script runs", isSleeping);
  server.child.kill("SIGINT");
  await until("the server has stopped", () => server.child.exitCode !== null);
  assert.deepEqual([server.child.exitCode, isSleeping(), fs.readdirSync(server.temporary)], [0, false, []]);
  assert.equal(await reading, "cut short");
});
