// Starts `gatewright ui`, and calls it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

export const CARD_POLICY = "Publishing requires CARD.md to exist.\n";

export const HOME = path.join(process.env.HOME, ".gatewright");

const started = [];
process.on("exit", () => started.forEach((child) => child.kill()));

export function folder() {
  return fs.mkdtempSync(path.join(process.env.HOME, "folder-"));
}

/** Takes the shared project, and the server's memory of it, back to how they began. */
export function reset() {
  for (const name of fs.readdirSync(".")) if (!["Dockerfile", "agents-cli-manifest.yaml"].includes(name)) fs.rmSync(name, { recursive: true });
  for (const name of ["drafts", "decisions.jsonl"]) fs.rmSync(path.join(HOME, name), { recursive: true, force: true, maxRetries: 5 });
}

export function read(file) {
  return fs.readFileSync(file, "utf8");
}

export function replaceIn(file, old, text) {
  assert.ok(read(file).includes(old), `${file} lacks ${old}`);
  fs.writeFileSync(file, read(file).replace(old, text));
}

/** Runs gatewright in the shared project. */
export function gatewright(...words) {
  return spawnSync("gatewright", words, { encoding: "utf8", timeout: 100_000 });
}

/** For `pageTest`: the shared server, with these files in its project. */
export function withFiles(files) {
  return async () => {
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(name, content);
    return server.url;
  };
}

export async function start(variables, cwd, port = "0") {
  const temporary = folder();
  const env = { ...process.env, TMPDIR: temporary, ...variables };
  const child = spawn("gatewright", ["ui", "--port", port], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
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
  const stop = async () => {
    child.kill("SIGINT");
    await until("the server has stopped", () => child.exitCode !== null || child.signalCode !== null);
  };
  return { child, url, token, temporary, post, call, events, stop };
}

export function linesOf(ndjson) {
  return ndjson.trimEnd().split("\n").map((line) => JSON.parse(line));
}

export async function until(what, condition) {
  for (const deadline = Date.now() + 25_000; !(await condition()); await pause(50)) {
    assert.ok(Date.now() < deadline, `still waiting until ${what}`);
  }
}

const hosts = folder();
fs.symlinkSync(process.env.CLAUDE_PROGRAM, path.join(hosts, "claude"));

export const server = await start({ PATH: `${hosts}:${process.env.PATH}`, GATEWRIGHT_BASE_URL: process.env.MODEL_URL, GATEWRIGHT_MODEL: "drafter" });
