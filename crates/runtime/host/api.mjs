// The object that a package's `activate` is given, and what it collects.

/**
 * @typedef {{id: string, version: string, root: string, scope: string}} Identity
 * @typedef {{React: typeof import("react"), Ink: typeof import("ink")}} Ui
 * @typedef {ReturnType<typeof nothingRegistered>} Registered
 */

/** The key under which each kind of registration holds its function. */
const FUNCTIONS = /** @type {const} */ ([
  ["commands", "execute"],
  ["views", "component"],
  ["hooks", "handler"],
  ["providers", "create"],
]);

export function nothingRegistered() {
  const list = () => /** @type {any[]} */ ([]);
  return {
    commands: list(),
    views: list(),
    statusLines: list(),
    helpLines: list(),
    keybindings: list(),
    flags: list(),
    hooks: list(),
    providers: list(),
    policies: list(),
  };
}

/**
 * @param {Identity} extension
 * @param {Registered} registered
 * @param {() => Ui} ui
 * @param {(name: string) => unknown} getOption
 */
export function createApi(extension, registered, ui, getOption) {
  /** @type {(list: unknown[]) => (value: unknown) => void} */
  const into = (list) => (value) => void list.push(value);
  return {
    version: 1,
    extension,
    commands: { register: into(registered.commands) },
    ui: {
      get React() {
        return ui().React;
      },
      get Ink() {
        return ui().Ink;
      },
      registerView: into(registered.views),
      setStatusLine: into(registered.statusLines),
      setHelpLine: into(registered.helpLines),
    },
    keybindings: { register: into(registered.keybindings) },
    cli: { registerFlag: into(registered.flags), getOption },
    hooks: {
      /** @type {(event: unknown, handler: unknown) => void} */
      on: (event, handler) => void registered.hooks.push({ event, handler }),
    },
    providers: { register: into(registered.providers) },
    permissions: { registerPolicy: into(registered.policies) },
  };
}

/**
 * A copy that later calls cannot add to. Only what JSON cannot carry is checked here.
 * @param {Registered} registered
 * @returns {Registered}
 */
export function commit(registered) {
  for (const [kind, key] of FUNCTIONS) {
    const position = registered[kind].findIndex((one) => typeof one?.[key] !== "function");
    if (position >= 0) throw new Error(`${kind}[${position}].${key} is not a function`);
  }
  const lists = Object.entries(registered).map(([kind, list]) => [kind, [...list]]);
  return Object.fromEntries(lists);
}

/**
 * Stands in for React and Ink, so that a package can name them and still work without views.
 * @param {string} reason
 * @returns {Ui}
 */
export function missingUi(reason) {
  function unavailable() {
    throw new Error(reason);
  }
  const module = /** @type {any} */ (new Proxy({}, { get: () => unavailable }));
  return { React: module, Ink: module };
}
