// Small turns of phrase.

/** @import { Example } from "./types.js" */

const MOST_QUOTED = 240;

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/**
 * All that a case holds besides its command line, a phrase for each part.
 * @param {Example} example
 */
export function setting({ at, git, env = {}, files = {}, tools = {} }) {
  /** @param {string} text */
  const quoted = (text) => {
    const line = text.trim().replace(/\s+/g, " ").replaceAll("`", "'");
    return line ? `\`${line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED)}…` : line}\`` : "nothing";
  };
  return [
    ...(at ? [`at ${new Date(at).toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short" })}`] : []),
    ...(git ? [`on the branch ${quoted(git.branch)}${git.dirty ? ", with uncommitted changes" : ""}`] : []),
    ...Object.entries(env).map(([name, value]) => `${name} is ${quoted(value)}`),
    ...Object.entries(files).map(([path, text]) => `${path} holds ${quoted(text)}`),
    ...Object.entries(tools).map(([name, bash]) => `${name} does ${quoted(bash)}`),
  ];
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A command as it is typed.
 * @param {string} command
 */
export function typed(command) {
  return command.replaceAll(".", " ");
}

/**
 * A message from the command line, as a sentence.
 * @param {string} text
 */
export function sentence(text) {
  // A name, such as agents-cli or policy.md, keeps its case.
  return text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/(?<![.!?:])$/, ".");
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
