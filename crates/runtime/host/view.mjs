// Draws a view with Ink. Gatewright relays keys and frames, so it can always take the terminal back.

import { createRequire } from "node:module";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";

import { send } from "./channel.mjs";

const HEARTBEAT_MILLISECONDS = 200;

/** @typedef {{columns: number, rows: number}} Size */

/**
 * @param {string} folder Where React and Ink are installed.
 * @param {boolean} colour
 * @returns {Promise<import("./api.mjs").Ui>}
 */
export async function loadUi(folder, colour) {
  const { resolve } = createRequire(join(folder, "package.json"));
  const names = ["react", "ink", "chalk"];
  const modules = names.map((name) => import(pathToFileURL(resolve(name)).href));
  const [react, Ink, chalk] = await Promise.all(modules);
  // Chalk sees only a pipe here.
  const deep = /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? "");
  chalk.default.level = colour ? (deep ? 3 : 2) : 0;
  return { React: react.default, Ink };
}

/** The two streams that Ink takes for a terminal. */
export class Screen {
  /** @param {Size} size */
  constructor(size) {
    const ignore = () => {};
    const controls = { isTTY: true, setRawMode: ignore, ref: ignore, unref: ignore };
    this.keys = Object.assign(new Readable({ read: ignore }), controls);
    /** @type {import("node:stream").WritableOptions["write"]} */
    const write = (chunk, _, done) => {
      send({ type: "frame", text: String(chunk) });
      done();
    };
    this.frames = Object.assign(new Writable({ write }), { isTTY: true });
    this.resize(size);
  }

  /** @param {Size} size */
  resize({ columns, rows }) {
    // Views ask either of the two for their width.
    for (const stream of [this.frames, process.stdout]) {
      Object.assign(stream, { columns, rows }).emit("resize");
    }
  }
}

/**
 * Shows a view until it closes, and gives the value that it closed with.
 * @param {import("./api.mjs").Ui} ui
 * @param {{title: string, component: import("react").FunctionComponent<any>}} view
 * @param {object} props
 * @param {Screen} screen
 * @param {AbortSignal} signal
 */
export async function show({ React, Ink }, view, props, screen, signal) {
  /** @type {(value?: unknown) => void} */
  let close = () => {};
  const closed = new Promise((resolve) => (close = resolve));
  signal.addEventListener("abort", () => close());

  function Modal() {
    Ink.useInput((_, key) => key.escape && close());
    return React.createElement(
      Ink.Box,
      { flexDirection: "column", paddingX: 1 },
      React.createElement(Ink.Text, { bold: true }, view.title),
      React.createElement(view.component, { ...props, close }),
    );
  }

  const [stdin, stdout] = /** @type {any[]} */ ([screen.keys, screen.frames]);
  const options = { stdin, stdout, stderr: stdout, exitOnCtrlC: false, interactive: true };
  const instance = Ink.render(React.createElement(Modal), options);
  const heartbeat = setInterval(() => send({ type: "alive" }), HEARTBEAT_MILLISECONDS);
  const exited = instance.waitUntilExit();
  try {
    return await Promise.race([closed, exited]);
  } finally {
    clearInterval(heartbeat);
    instance.rerender(null);
    instance.unmount();
    await exited.catch(() => {});
  }
}
