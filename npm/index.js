// Gatewright's tools as an AgentOS extension pack. Each call runs `gatewright tool`.

import { spawn, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

/** @import { Context, Pack, Response, Tool, ToolSpec } from "./types.js" */

/** @type {{name: string, version: string}} */
const { name, version } = createRequire(import.meta.url)("./package.json");

const UNANSWERED = "Security violation: approval is needed";

/**
 * @param {Context} [context]
 * @returns {Pack}
 */
export function createExtensionPack({ options = {}, logger, onActivate, onDeactivate } = {}) {
  const { priority = 50, binary = process.env.GATEWRIGHT_BIN || "gatewright", approve, ...rest } = options;
  // Not as an argument, which every user of the machine could read.
  const env = { ...process.env, GATEWRIGHT_EXECUTOR_OPTIONS: JSON.stringify(rest) };
  /** @type {Set<import("node:child_process").ChildProcess>} */
  const running = new Set();

  /**
   * @param {string[]} words
   * @param {unknown} input
   * @returns {Promise<Response>}
   */
  async function call(words, input) {
    const json = JSON.stringify(input ?? {});
    const child = spawn(binary, ["tool", ...words, "-"], { env });
    running.add(child);
    const started = new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
    // If it exits without reading, its own answer says why.
    child.stdin.on("error", () => {}).end(json);
    try {
      const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), started]);
      return parse(stdout, stderr);
    } catch (error) {
      return { success: false, error: cannotRun(error) };
    } finally {
      running.delete(child);
    }
  }

  /**
   * @param {string} stdout
   * @param {string} stderr
   * @returns {Response}
   */
  function parse(stdout, stderr) {
    if (stderr) (logger ?? console).warn?.(stderr.trim());
    return stdout ? JSON.parse(stdout) : { success: false, error: `gatewright gave no answer. ${stderr}` };
  }

  /** @param {unknown} cause */
  function cannotRun(cause) {
    return `cannot run ${binary} (${cause}); install Gatewright, or set the option "binary"`;
  }

  /**
   * @param {ToolSpec} spec
   * @returns {Tool}
   */
  function tool(spec) {
    return {
      ...spec,
      id: `cli-${spec.name.replaceAll("_", "-")}-v1`,
      category: "system",
      validateArgs: (input) => validate(spec, input),
      async execute(input) {
        const response = await call([spec.name], input);
        // With an output, the error is a command's own text and could say anything.
        const reason = response.output ? undefined : response.error;
        const approved = reason?.startsWith(UNANSWERED) && (await approve?.({ tool: spec.name, input, reason }));
        return approved === true ? call(["--yes", spec.name], input) : response;
      },
    };
  }

  const listed = spawnSync(binary, ["tool", "--list"], { env, encoding: "utf8" });
  if (listed.error) throw new Error(cannotRun(listed.error));
  const { output, error } = parse(listed.stdout, listed.stderr);
  if (!output) throw new Error(error);

  return {
    name,
    version,
    descriptors: /** @type {ToolSpec[]} */ (output.tools).map((spec) => ({
      id: spec.name,
      kind: "tool",
      priority,
      payload: tool(spec),
    })),
    async onActivate() {
      await onActivate?.();
    },
    async onDeactivate() {
      for (const child of running) child.kill();
      await onDeactivate?.();
    },
  };
}

/**
 * A quick look at names and types. The binary checks everything again.
 * @param {ToolSpec} spec
 * @param {Record<string, unknown>} input
 */
function validate({ inputSchema: { required = [], properties } }, input) {
  const errors = required.filter((field) => input?.[field] == null).map((field) => `${field} is required`);
  for (const [field, value] of Object.entries(input ?? {})) {
    const type = properties[field]?.type?.replace("integer", "number");
    if (!type) errors.push(`${field} is not a known field`);
    else if (value != null && typeof value !== type) errors.push(`${field} must be of type ${type}`);
  }
  return errors.length === 0 ? { isValid: true } : { isValid: false, errors };
}

export default createExtensionPack;
