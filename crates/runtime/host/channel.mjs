// The line to Gatewright: JSON documents on a socket of their own, which no output can reach.

import { Socket } from "node:net";
import { createInterface } from "node:readline";

const socket = new Socket({ fd: 3 });
// Taken before a package can replace them.
const { parse, stringify } = JSON;
const kill = process.kill.bind(process);

/** @type {(key: string, value: unknown) => unknown} */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

/**
 * The first line break ends whatever else may have been written to the descriptor.
 * @param {Record<string, unknown>} message
 * @param {() => void} [then]
 */
export function send(message, then) {
  socket.write(`\n${stringify(message, wellFormed)}\n`, then);
}

/**
 * Ends this process and all that it started once Gatewright has gone.
 * @param {(message: any) => void} receive
 */
export function listen(receive) {
  const end = () => kill(0, "SIGKILL");
  createInterface({ input: socket })
    .on("line", (line) => receive(parse(line)))
    .on("error", end)
    .on("close", end);
}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Error ? error.message || error.name : String(error);
}
