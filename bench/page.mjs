// Shows how long the web page takes from a key to the painted read-back, on documents of 300 lines.
//
// Usage: NODE_PATH="$(bash npm/tools/install.sh)" node bench/page.mjs target/release/gatewright
// It needs chromium, and agents-cli on PATH or in AGENTS_CLI_BIN.

/* global document, MutationObserver, requestAnimationFrame */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";

const KEYS = 15;
// The number in each sentence makes it a rule of its own.
const SENTENCES = [
  "Deploys to project shop-{} must not use more than 4 CPUs.",
  "Every deploy needs a `team-{}` label, because finance asked.",
  "Never deploy from the `spike-{}` branch.",
  "Services must set FEATURE_{}.",
];
const rule = (number) => `- ${SENTENCES[number % SENTENCES.length].replace("{}", number)}\n`;
const section = (number) =>
  `## Team ${number} notes\n\nThis section was written after the outage in week ${number}.\nQuestions go to #team-${number}.\n\n` +
  `${rule(3 * number)}${rule(3 * number + 1)}${rule(3 * number + 2)}- Reviews should be kind and quick for team ${number}.\n\n`;
const DOCUMENTS = {
  "a handbook with 90 rules": Array.from({ length: 30 }, (_, number) => section(number)).join(""),
  "300 rules": Array.from({ length: 300 }, (_, number) => rule(number)).join(""),
};

/** Runs in the page. Its `time` then settles with the milliseconds that the next key takes. */
function awaitKey() {
  globalThis.time = new Promise((resolve) => {
    const input = document.getElementById("policy");
    const place = input.value.indexOf("FEATURE_") + "FEATURE_".length;
    let pressed = 0;
    input.focus();
    input.setSelectionRange(place, place);
    input.addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    new MutationObserver(painted).observe(document.getElementById("sentences"), { childList: true });
  });
}

async function measure(binary, browser, policy) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "gatewright-bench-"));
  const env = { PATH: process.env.PATH, AGENTS_CLI_BIN: process.env.AGENTS_CLI_BIN, HOME: path.join(cwd, "home") };
  fs.writeFileSync(path.join(cwd, "policy.md"), policy);
  execFileSync("sh", ["-c", '"$0" draft || [ $? = 3 ]', binary], { cwd, env, stdio: "ignore" });
  const server = spawn(binary, ["ui"], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  const page = await browser.newPage();
  try {
    const [url] = await once(readline.createInterface(server.stdout), "line");
    await page.goto(url);
    await page.locator("#results li").first().waitFor({ timeout: 120_000 });
    const times = [];
    for (let key = 0; key < KEYS; key++) {
      await page.evaluate(awaitKey);
      await page.keyboard.press(String(key % 10));
      times.push(await page.evaluate(() => globalThis.time));
    }
    return times.sort((a, b) => a - b);
  } finally {
    await page.close();
    server.kill("SIGINT");
    await once(server, "exit");
    fs.rmSync(cwd, { recursive: true });
  }
}

const executablePath = execFileSync("bash", [fileURLToPath(new URL("../scripts/browser.sh", import.meta.url))], { encoding: "utf8" }).trim();
const browser = await createRequire(import.meta.url)("playwright-core").chromium.launch({ executablePath });
for (const [name, policy] of Object.entries(DOCUMENTS)) {
  const times = await measure(path.resolve(process.argv[2]), browser, policy);
  console.log(`${name}: median ${times[KEYS >> 1].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
}
await browser.close();
