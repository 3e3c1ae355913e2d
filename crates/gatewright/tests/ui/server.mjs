// Starts `gatewright ui`, and calls it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

export const CARD_POLICY = "Publishing requires CARD.md to exist.\n";

const started = [];
process.on("exit", () => started.forEach((child) => child.kill()));

export function folder() {
  return fs.mkdtempSync(path.join(process.env.HOME, "folder-"));
}

export async function start(variables, cwd) {
  const temporary = folder();
  const env = { ...process.env, TMPDIR: temporary, ...variables };
  const child = spawn("gatewright", ["ui"], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  started.push(child);
  const [line] = await once(readline.createInterface(child.stdout), "line");
  // An open pipe or a running child would keep the tests from ending.
  child.stdout.destroy();
  child.unref();
  const url = new URL(line);
  const token = url.searchParams.get("token");
  const post = (name, body, signal) => {
    return fetch(new URL(`api/${name}`, url), { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body), signal });
  };
  const call = async (name, body) => (await post(name, body)).json();
  const events = async (name, body) => linesOf(await (await post(name, body)).text());
  return { child, url, token, temporary, post, call, events };
}

export function linesOf(ndjson) {
  return ndjson.trimEnd().split("\n").map((line) => JSON.parse(line));
}

export async function until(what, condition) {
  for (const deadline = Date.now() + 25_000; !(await condition()); await pause(50)) {
    assert.ok(Date.now() < deadline, `still waiting until ${what}`);
  }
}

export const server = await start({ GATEWRIGHT_BASE_URL: process.env.MODEL_URL, GATEWRIGHT_MODEL: "drafter" });
