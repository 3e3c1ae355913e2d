// Builds elements. Strings always become text, never markup.

/** @import { Tone } from "./types.js" */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Like `fill`, but an item that has not changed keeps its element, with any focus and typing in it.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
export function patch(parent, items, draw) {
  /** @type {Map<string | undefined, HTMLElement[]>} */
  const spare = new Map();
  for (const child of /** @type {HTMLElement[]} */ ([...parent.children])) {
    const key = drawnFrom.get(child);
    const alike = spare.get(key) ?? [];
    alike.push(child);
    spare.set(key, alike);
  }
  const elements = items.map((item) => {
    const key = JSON.stringify(item);
    const element = spare.get(key)?.shift() ?? draw(item);
    drawnFrom.set(element, key);
    return element;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  let next = parent.firstElementChild;
  for (const element of elements) {
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
  }
  return elements;
}

/** @param {string} id */
export function find(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  use.setAttribute("href", `#icon-${name}`);
  svg.append(use);
  return svg;
}

const ICONS = { good: "check", caution: "alert", bad: "cross", busy: "spinner", plain: "dash", defining: "equals" };

/**
 * A round sign whose shape, and not its colour alone, tells its meaning.
 * @param {Tone | "defining"} tone
 * @param {string} [label]
 */
export function mark(tone, label) {
  return make("span", { class: `mark ${tone}` }, icon(ICONS[tone]), label && make("span", { class: "unseen" }, label));
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  return onPress(make("button", attributes, ...children), action);
}

/**
 * @param {HTMLElement} element
 * @param {() => void} action
 */
export function onPress(element, action) {
  element.addEventListener("click", (event) => {
    // The second click of a double click would land on whatever the first one put there.
    const isStray = event.detail > 1 && !("repeats" in element.dataset);
    if (element.ariaDisabled !== "true" && !isStray) action();
  });
  return element;
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLElement} element
 * @param {string | false} reason Why it cannot be used now, if so.
 */
export function disable(element, reason) {
  element.ariaDisabled = String(Boolean(reason));
  element.title = reason || "";
}

/**
 * @param {HTMLElement} element A button whose last child is its label.
 * @param {() => string} text
 */
export function copies(element, text) {
  const label = element.lastElementChild ?? element;
  onPress(element, async () => {
    label.textContent = await navigator.clipboard.writeText(text()).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (label.textContent = "Copy"), 1500);
  });
}

/**
 * @param {string} title
 * @param {string} hint
 */
export function empty(title, hint) {
  return make("div", { class: "empty" }, make("p", {}, make("strong", {}, title)), soft(hint));
}

/** @param {string} text */
export function soft(text) {
  return make("p", { class: "soft" }, ...withCode(text));
}

/**
 * Text whose parts in backticks are set as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? make("code", {}, part) : part));
}

/** @param {Child[]} children */
export function rowBody(...children) {
  return make("div", { class: "row-body" }, ...children);
}
