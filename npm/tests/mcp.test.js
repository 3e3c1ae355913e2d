// `gatewright mcp` against both generations of the official client.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

import { RISKY, SLOW, eventually, scratch } from "./scratch.js";

const generations = {
  "2025-11-25": {
    Client: OldClient,
    Transport: OldTransport,
    elicitation: ElicitRequestSchema,
    call: (client, request, options) => client.callTool(request, undefined, options),
  },
  "2026-07-28": {
    Client,
    Transport: StdioClientTransport,
    settings: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
    elicitation: "elicitation/create",
    call: (client, request, options) => client.callTool(request, options),
  },
};

for (const [protocol, sdk] of Object.entries(generations)) {
  async function connect(t, { flags = [], answer } = {}) {
    const place = scratch(t);
    const capabilities = answer ? { elicitation: {} } : {};
    const client = new sdk.Client({ name: "test", version: "1" }, { capabilities, ...sdk.settings });
    if (answer) client.setRequestHandler(sdk.elicitation, answer);
    const transport = new sdk.Transport({
      command: "gatewright",
      args: ["mcp", ...flags],
      cwd: place.work,
      env: { PATH: process.env.PATH, GATEWRIGHT_HOME: place.home },
    });
    await client.connect(transport);
    t.after(() => client.close());
    const call = (name, input, options) => sdk.call(client, { name, arguments: input }, options);
    const shell = (command, options) => call("shell_execute", { command }, options);
    return { ...place, client, transport, call, shell };
  }

  describe(`protocol ${protocol}`, () => {
    test("lists six tools and runs them", async (t) => {
      const { client, call, shell } = await connect(t);
      const { tools } = await client.listTools();
      const readers = tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name);
      assert.deepEqual([tools.length, readers], [6, ["file_read", "list_directory", "read_document"]]);

      await call("file_write", { path: "a.txt", content: "hello" });
      // The bare `cat` would swallow the protocol if it shared the server's input.
      const result = await shell("cat; cat a.txt");
      assert.equal(result.structuredContent.output.stdout, "hello");
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    });

    test("mistakes and denials are tool errors, and a denial asks nobody", async (t) => {
      const answer = t.mock.fn(() => ({ action: "accept", content: {} }));
      const { call, shell, read, log } = await connect(t, { flags: ["--block", "tee"], answer });
      for (const [result, expected] of [
        [await call("file_read", { path: 7 }), /Invalid call: path/],
        [await shell("echo ran | tee marker"), /Security violation/],
      ]) {
        assert.ok(result.isError);
        assert.match(result.structuredContent.error, expected);
      }
      await assert.rejects(call("nothing", {}), { code: -32602 });
      assert.deepEqual([read("marker"), answer.mock.callCount()], ["", 0]);
      assert.deepEqual(log().map(({ source, outcome }) => [source, outcome]), [["mcp", "deny"]]);
    });

    test("a risky command runs only when the user accepts, and only once", async (t) => {
      const actions = ["decline", "accept", "cancel"];
      const answer = t.mock.fn(() => ({ action: actions.shift(), content: {} }));
      const { shell, read, log } = await connect(t, { answer });
      const results = [await shell(RISKY), await shell(RISKY), await shell(RISKY)];
      assert.deepEqual(results.map((result) => result.isError), [true, false, true]);
      assert.equal(read("marker"), "ran\n");
      assert.ok(answer.mock.calls[0].arguments[0].params.message.includes(RISKY));
      assert.deepEqual(log().map((record) => record.approved), [false, true, undefined]);
    });

    test("a client that cannot ask gets a refusal", async (t) => {
      const { shell, read } = await connect(t);
      assert.match((await shell(RISKY)).structuredContent.error, /approval is needed/);
      assert.equal(read("marker"), "");
    });

    test("cancelling ends the process tree, while other calls go on", async (t) => {
      const { shell, childStarted, childEnded } = await connect(t);
      const stop = new AbortController();
      const slow = assert.rejects(shell(SLOW, { signal: stop.signal }));
      await childStarted();
      assert.equal((await shell("echo meanwhile")).structuredContent.output.stdout, "meanwhile\n");
      stop.abort();
      await Promise.all([slow, childEnded()]);
      assert.equal((await shell("true")).isError, false);
    });

    test("stopping the server ends what it started", async (t) => {
      const { shell, transport, childStarted, childEnded } = await connect(t);
      const slow = assert.rejects(shell(SLOW));
      await childStarted();
      process.kill(transport.pid);
      await Promise.all([slow, childEnded()]);
    });

    if (!sdk.settings) {
      test("cancelling withdraws an open question", async (t) => {
        const stop = new AbortController();
        const answer = () => new Promise(() => stop.abort());
        const { shell, read, log } = await connect(t, { answer });
        await assert.rejects(shell(RISKY, { signal: stop.signal }));
        await eventually(() => log().length === 1);
        assert.deepEqual([log()[0].approved, read("marker")], [undefined, ""]);
      });
    }
  });
}
