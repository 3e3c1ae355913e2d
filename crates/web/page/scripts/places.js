// Finds where a sentence stands in the Markdown, which may spell it with emphasis, links and line breaks.

/** What Markdown does not read out. Code comes first, since inside it nothing is hidden. */
const HIDDEN = /(`[^`\n]*`)|\]\([^)\s]*\)|<!--[^]*?-->|<\/?(?:b|i|u|em|strong|code|kbd|br|span|a)\b[^>\n]*>|~~[^~\n]*~~/g;
const WORDS = /[\p{L}\p{N}]+/gu;

/** The text's letters and digits, with the place of each and of each line. */
let index = { text: "", letters: "", places: [0], lines: [{ place: 0, letter: 0 }] };

/** @param {string} text */
function indexOf(text) {
  if (index.text === text) return index;
  index = { text, letters: "", places: [], lines: [] };
  let place = 0;
  for (const line of text.replace(HIDDEN, (whole, code) => code ?? whole.replace(/[^\n]/g, " ")).split("\n")) {
    index.lines.push({ place, letter: index.letters.length });
    for (const { 0: word, index: column } of line.matchAll(WORDS)) {
      index.letters += word;
      for (let step = 0; step < word.length; step++) index.places.push(place + column + step);
    }
    place += line.length + 1;
  }
  return index;
}

/**
 * There is no place for a sentence that was made from a table's cell and its header.
 * @param {string} text
 * @param {{ text: string, line: number }} sentence
 */
export function locate(text, sentence) {
  const { letters, places, lines } = indexOf(text);
  const wanted = sentence.text.match(WORDS)?.join("");
  const [from, next] = [lines[sentence.line - 1]?.letter, lines[sentence.line]?.letter ?? letters.length];
  const offset = wanted && from !== undefined ? letters.slice(from, next + wanted.length - 1).indexOf(wanted) : -1;
  if (!wanted || offset < 0) return null;
  let [start, end] = [places[from + offset], places[from + offset + wanted.length - 1] + 1];
  // The marks that cling to its first and last words are part of it.
  while (start > 0 && /[^\s|>]/.test(text[start - 1]) && start - 1 !== places[from + offset - 1]) start--;
  while (end < text.length && /[^\s|<]/.test(text[end]) && end !== places[from + offset + wanted.length]) end++;
  return { start, end };
}

/**
 * The text without a sentence, and without its line if that holds nothing else.
 * @param {string} text
 * @param {{ text: string, line: number }} sentence
 */
export function without(text, sentence) {
  const place = locate(text, sentence);
  if (!place) return text;
  const [before, after] = [text.slice(0, place.start), text.slice(place.end).replace(/^ +/, "")];
  const bullet = /(?<=^|\n)[ \t]*(?:(?:[-*+•]|\d+[.)]) +(?:\[[ xX]\] +)?)?$/.exec(before);
  return bullet && /^(\n|$)/.test(after) ? before.slice(0, bullet.index) + after.slice(1) : before + after;
}

/**
 * The one passage in which two texts differ.
 * @param {string} old
 * @param {string} text
 */
export function difference(old, text) {
  let [start, oldEnd, end] = [0, old.length, text.length];
  while (start < oldEnd && start < end && old[start] === text[start]) start++;
  while (oldEnd > start && end > start && old[oldEnd - 1] === text[end - 1]) [oldEnd, end] = [oldEnd - 1, end - 1];
  return { start, oldEnd, end };
}
