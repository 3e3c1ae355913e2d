// Hosts the runtime code of one package, and answers Gatewright's requests for it.

import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

import { commit, createApi, missingUi, nothingRegistered } from "./api.mjs";
import { describe, listen, send } from "./channel.mjs";
import { Screen, loadUi, show } from "./view.mjs";

const exit = process.exit.bind(process);
const workspaceRoot = process.cwd();

let registered = nothingRegistered();
let ui = missingUi("React and Ink are not loaded");
let asksForUi = false;
/** @type {Record<string, unknown>} */
let options = {};
/** @type {(() => unknown)[]} */
const cleanups = [];
/** @type {Map<string, any>} */
const providers = new Map();
/** Props stay on this side, since they may hold functions. @type {object} */
let viewProps = {};
/** @type {Screen | undefined} */
let screen;
let current = new AbortController();

/** @param {string} name */
const getOption = (name) => (Object.hasOwn(options, name) ? options[name] : undefined);

/** @param {unknown} value */
const text = (value) =>
  value === undefined || value === null || typeof value === "string" ? value : JSON.stringify(value);

/** @type {Record<string, (parameters: any, signal: AbortSignal) => unknown>} */
const requests = {
  async prepare({ uiFolder, uiMissing, colour }) {
    ui = uiFolder ? await loadUi(uiFolder, colour) : missingUi(uiMissing);
  },

  async activate({ extension, entries }) {
    const collected = nothingRegistered();
    const useUi = () => {
      asksForUi = true;
      return ui;
    };
    const api = createApi(extension, collected, useUi, getOption);
    for (const entry of entries) {
      const module = await import(pathToFileURL(entry).href);
      const fallback = module.default;
      const activate = module.activate ?? (typeof fallback === "function" ? fallback : fallback?.activate);
      if (typeof activate !== "function") throw new Error(`${basename(entry)} exports no activate function`);
      const deactivate = module.deactivate ?? fallback?.deactivate;
      let returned;
      try {
        returned = await activate.call(fallback, api);
      } finally {
        const found = [returned, deactivate].filter((one) => typeof one === "function");
        cleanups.push(...found.map((cleanup) => cleanup.bind(fallback)));
      }
    }
    registered = commit(collected);
    asksForUi ||= registered.views.length > 0;
    return registered;
  },

  asksForUi: () => asksForUi,

  async deactivate() {
    const failures = [];
    for (const cleanup of cleanups.splice(0).reverse()) {
      try {
        await cleanup();
      } catch (error) {
        failures.push(describe(error));
      }
    }
    if (failures.length > 0) throw new Error(failures.join("; "));
  },

  async command({ name, args, isNonInteractive, views }) {
    /** @type {(viewId: string, props?: object) => object} */
    const open = (viewId, props) => {
      if (!views.includes(viewId)) throw new Error(`Unknown extension view "${viewId}"`);
      return { type: "extension-view", viewId, props };
    };
    const command = registered.commands.find((one) => one.command === name);
    const context = { args, workspaceRoot, isNonInteractive, cli: { getOption }, ui: { open } };
    const result = await command.execute(context);
    if (result?.type !== "extension-view") return { text: text(result) };
    const { viewId, props = {} } = result;
    open(viewId);
    viewProps = props;
    const isOwn = registered.views.some((view) => view.id === viewId);
    return { view: viewId, props: isOwn ? undefined : props };
  },

  async view({ id, props, args, size }, signal) {
    const view = registered.views.find((one) => one.id === id);
    screen = new Screen(size);
    return text(await show(ui, view, { ...(props ?? viewProps), workspaceRoot, args }, screen, signal));
  },

  hook: ({ position, context }) => registered.hooks[position].handler(context),

  async complete({ name, config, rootConfig, request }, signal) {
    if (!providers.has(name)) {
      const made = registered.providers.find((one) => one.name === name).create(config, rootConfig);
      providers.set(name, { made, model: config.model });
    }
    const provider = providers.get(name);
    if (provider.model !== request.model) provider.made.setModel((provider.model = request.model));
    if ((await provider.made.isAvailable?.()) === false) throw new Error("it says that it is not available");
    if (provider.made.getCapabilities?.()?.nativeToolCalling === false) delete request.tools;
    // `raw` is left behind: it is often a whole HTTP response, which JSON cannot carry.
    const { content, finishReason, usage, toolCalls } = await provider.made.complete({ ...request, signal });
    return { content, finishReason, usage, toolCalls };
  },
};

/** @type {Record<string, (parameters: any) => void>} */
const notices = {
  options: (given) => (options = given),
  keys: (bytes) => screen?.keys.push(Buffer.from(bytes)),
  resize: (size) => screen?.resize(size),
  cancel() {
    current.abort();
    // After the view, if there is one, has cleared itself away.
    if (!screen) send({ type: "cancelled" });
  },
};

listen(async ({ id, method, parameters }) => {
  if (id === undefined) return notices[method](parameters);
  current = new AbortController();
  screen = undefined;
  try {
    send({ type: "result", id, value: await requests[method](parameters, current.signal) });
  } catch (error) {
    send({ type: "thrown", id, message: describe(error) });
  }
});

new Worker(new URL("./watchdog.mjs", import.meta.url), { workerData: process.ppid });

process.on("uncaughtException", (error) => {
  send({ type: "crashed", message: describe(error) }, () => exit(1));
});
