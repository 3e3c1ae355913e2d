// Written by gatewright compile. Has Gatewright decide each tool call by the policy beside this file.

import { execFile } from "node:child_process";
import { join } from "node:path";

const TIMEOUT_MILLISECONDS = 30_000;

/**
 * @typedef {{ tool: string, args: unknown, workspace: string }} Call
 * @typedef {{ decision: string, reason: string } | undefined} Answer
 * @typedef {(call: Call) => Promise<Answer>} Handler
 */

/** @param {{ extension: { root: string }, hooks: { on(event: string, handler: Handler): void } }} api */
export function activate(api) {
  const rules = join(api.extension.root, "policy.rules.yaml");
  api.hooks.on("pre-tool", (call) => decide(rules, call));
}

/**
 * @param {string} rules
 * @param {Call} call
 * @returns {Promise<Answer>}
 */
async function decide(rules, { tool, args, workspace }) {
  /** @type {string} */
  const answer = await new Promise((resolve) => {
    const words = ["hook", "--host", "autohand", "--rules", rules];
    const hook = execFile("gatewright", words, { timeout: TIMEOUT_MILLISECONDS }, (error, output, complaint) => {
      resolve(error ? JSON.stringify({ decision: "deny", reason: complaint || error.message }) : output);
    });
    // A hook that did not start is reported above.
    hook.stdin?.on("error", () => {});
    hook.stdin?.end(JSON.stringify({ tool_name: tool, tool_input: args, cwd: workspace }));
  });
  return answer.trim() ? JSON.parse(answer) : undefined;
}
