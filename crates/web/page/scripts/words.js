// Small turns of phrase.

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
