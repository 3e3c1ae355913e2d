import assert from "node:assert/strict";
import { test } from "node:test";

import { documents } from "../../../web/page/scripts/ndjson.js";

test("events survive chunks of every size, which split lines and characters", async () => {
  const events = [{ output: "❌ Fehler: größer\n𝄞" }, { type: "done" }];
  const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  for (let size = 1; size <= bytes.length; size++) {
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
    const read = [];
    for await (const event of documents(ReadableStream.from(chunks))) read.push(event);
    assert.deepEqual(read, events);
  }
});
