// Written by Gatewright. Has it decide each of OpenCode's tool calls.

import { execFile } from "node:child_process";

const [PROGRAM, ...WORDS] = ["gatewright", "hook", "--host", "opencode"];
const TIMEOUT_MILLISECONDS = 30_000;

/**
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 * @typedef {{ systemMessage?: string, hookSpecificOutput?: { permissionDecisionReason: string } }} Reply
 */

/** @param {{ directory: string }} place */
export async function Gatewright({ directory }) {
  /** @type {Map<string, string>} */
  const warnings = new Map();

  /** @type {(event: string, call: Call, more: object) => Promise<Reply>} */
  const tell = (event, { tool, sessionID, callID }, more) =>
    send({ hook_event_name: event, tool_name: tool, session_id: sessionID, tool_use_id: callID, cwd: directory, ...more });

  return {
    /** @type {(call: Call, input: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async (call, { args }) => {
      const { hookSpecificOutput, systemMessage } = await tell("PreToolUse", call, { tool_input: args });
      // An error is how a plugin refuses a call.
      if (hookSpecificOutput) throw new Error(hookSpecificOutput.permissionDecisionReason);
      if (systemMessage) warnings.set(call.callID, systemMessage);
    },
    /** @type {(call: Call & { args: unknown }, result: { output?: string, metadata?: { exit?: number } }) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const warning = warnings.get(call.callID);
      warnings.delete(call.callID);
      if (warning && result.output !== undefined) result.output += `\n${warning}`;
      if (call.tool !== "bash") return;
      const tool_response = { exit_code: result.metadata?.exit };
      // The command has run, and a receipt that is missing will say so itself.
      await tell("PostToolUse", call, { tool_input: call.args, tool_response }).catch(() => {});
    },
  };
}

/**
 * @param {object} input
 * @returns {Promise<Reply>}
 */
async function send(input) {
  /** @type {string} */
  const reply = await new Promise((resolve, reject) => {
    const hook = execFile(PROGRAM, WORDS, { timeout: TIMEOUT_MILLISECONDS }, (error, output, complaint) => {
      if (error) reject(new Error(complaint || `Gatewright could not check it: ${error.message}`));
      else resolve(output);
    });
    // A hook that did not start is reported above.
    hook.stdin?.on("error", () => {});
    hook.stdin?.end(JSON.stringify(input));
  });
  return reply.trim() ? JSON.parse(reply) : {};
}
