// Packages through `gatewright mcp`, with both generations of the official client.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const generations = [
  ["2025-11-25", OldClient, OldTransport, {}],
  ["2026-07-28", Client, StdioClientTransport, { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
];

for (const [protocol, Kind, Transport, settings] of generations) {
  test(`a package is served until it is disabled, in protocol ${protocol}`, async (t) => {
    execFileSync("gatewright", ["extensions", "enable", "acme.a"]);
    const client = new Kind({ name: "test", version: "1" }, settings);
    await client.connect(new Transport({ command: "gatewright", args: ["mcp"] }));
    t.after(() => client.close());
    const greet = () => client.callTool({ name: "acme_a_greet", arguments: { name: "$(date)" } });
    const prompts = async () => (await client.listPrompts()).prompts.map((prompt) => prompt.name);

    assert.deepEqual((await client.listTools()).tools.at(-1).inputSchema.required, ["name"]);
    assert.equal((await greet()).structuredContent.output.stdout, "Hello, $(date)!\n");
    assert.deepEqual(await prompts(), ["acme-a-greeter", "acme-a-greeting"]);
    const { messages } = await client.getPrompt({ name: "acme-a-greeter", arguments: { task: "Ada" } });
    assert.match(messages[0].content.text, /^Greet each.*use only: acme_a_greet\.$/s);
    assert.equal(messages[1].content.text, "Ada");

    execFileSync("gatewright", ["extensions", "disable", "acme.a"]);
    await assert.rejects(greet(), { code: -32602 });
    assert.deepEqual(await prompts(), []);
    await assert.rejects(client.getPrompt({ name: "acme-a-greeter" }), /no prompt/);
  });
}
