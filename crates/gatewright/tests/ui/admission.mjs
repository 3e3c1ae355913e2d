import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";

import { server } from "./server.mjs";

const { url, token } = server;
const bearer = { authorization: `Bearer ${token}` };

// `fetch` would not send another Host.
async function status(path, headers = {}, body = "{}", method = "POST") {
  const [response] = await once(http.request(new URL(path, url), { method, headers, agent: false }).end(body), "response");
  response.resume();
  return response.statusCode;
}

test("the first line is a loopback URL with a long token", () => {
  assert.match(url.href, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
});

test("every call needs the token, in the query or as a bearer", async () => {
  for (const name of ["status", "verify", "install", "sync", "save", "apply", "nothing"]) assert.equal(await status(`api/${name}`), 401);
  assert.equal(await status("api/phrasebook?token="), 401);
  assert.equal(await status("api/phrasebook", { authorization: `Bearer ${token.slice(1)}` }), 401);
  assert.equal(await status(`api/phrasebook?token=${token}`), 200);
  assert.equal(await status("api/phrasebook", bearer), 200);
});

test("another Host or Origin is refused, even with the token", async () => {
  const others = [{ host: "site.example" }, { host: "localhost.site.example" }, { origin: "http://site.example" }, { origin: "null" }, { origin: "http://127.0.0.1:1" }];
  for (const headers of others) assert.equal(await status("api/phrasebook", { ...bearer, ...headers }), 403, JSON.stringify(headers));
  assert.equal(await status("/", { host: "site.example" }, "", "GET"), 403);
  assert.equal(await status("api/phrasebook", { ...bearer, host: "localhost:9000", origin: "http://localhost:9000" }), 200);
});

test("a bad request is refused with its cause", async () => {
  assert.equal(await status("api/verify", bearer, "x".repeat((2 << 20) + 1)), 413);
  assert.equal(await status("api/verify", bearer, "{"), 400);
  assert.equal(await status("api/verify", bearer, "", "GET"), 405);
  assert.equal(await status("api/nothing", bearer), 404);
  assert.equal(await status("scripts/types.d.ts", {}, "", "GET"), 404);
  assert.match((await server.call("verify", {})).error, /missing field `policy`/);
});

test("the page comes under a strict content security policy", async () => {
  const policy = (await fetch(url)).headers.get("content-security-policy");
  assert.match(policy, /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  assert.doesNotMatch(policy, /unsafe|\*|data:/);
});

test("a port that is taken names the fix", () => {
  const second = spawnSync("gatewright", ["ui", "--port", url.port], { encoding: "utf8", timeout: 25_000 });
  assert.deepEqual([second.status, second.stdout], [2, ""]);
  assert.match(second.stderr, /choose another with --port/);
});
