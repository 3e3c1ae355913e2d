// Opens the page in Chromium. Any complaint in the console, or any outside request, fails the test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { after, test } from "node:test";

import { folder, reset, server, until } from "./server.mjs";

// Only `require` looks in NODE_PATH.
const require = createRequire(import.meta.url);
const browser = await require("playwright-core").chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
// An open browser would keep the tests from ending.
after(() => browser.close());

const context = await browser.newContext({ reducedMotion: "reduce", timezoneId: "Europe/Berlin", permissions: ["clipboard-read", "clipboard-write"] });

/** The tests share a tab, because opening one takes longer than most of them. */
async function cleanTab() {
  const [page = await context.newPage(), ...others] = context.pages();
  await Promise.all(others.map((other) => other.close()));
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await page.goto(new URL("scripts/words.js", server.url).href);
  await page.evaluate(() => localStorage.clear());
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.emulateMedia({ colorScheme: "light" });
  page.setDefaultTimeout(25_000);
  return page;
}

export function pageTest(name, body, address = async () => server.url) {
  test(name, async () => {
    const [page, complaints] = [await cleanTab(), []];
    reset();
    const url = await address();
    const listeners = Object.entries({
      console: (message) => message.location().url.endsWith("favicon.ico") || complaints.push(message.text()),
      pageerror: (error) => complaints.push(error.message),
      request: (request) => ![url.origin, server.url.origin].includes(new URL(request.url()).origin) && complaints.push(request.url()),
    });
    for (const [event, listener] of listeners) page.on(event, listener);
    try {
      await page.goto(url.href);
      await body(page, complaints);
      assert.deepEqual(complaints, []);
      if (!page.isClosed()) assert.equal(await page.innerText(".notices"), await page.innerText("#news"));
    } finally {
      for (const [event, listener] of listeners) page.off(event, listener);
    }
  });
}

/** Playwright's own wait soon looks only twice a second, which adds up. */
export function sees(page, place, text) {
  return until(`${place} shows ${text}`, () => page.locator(place).filter({ hasText: text }).first().isVisible());
}

export function press(page, name) {
  return page.getByRole("button", { name }).click();
}

/** Types a policy, and waits for the tally that it should get. */
export async function write(page, policy, tally) {
  await sees(page, "#tally", "enforced");
  await page.fill("#policy", policy);
  await sees(page, "#tally", tally);
}

/** Waits until the editor holds this text, or text that matches. */
export async function holds(page, wanted) {
  const fits = (text) => (wanted instanceof RegExp ? wanted.test(text) : text === wanted);
  await until(`the editor holds ${wanted}`, async () => fits(await page.inputValue("#policy")));
}

/** Waits until the server has stored a draft with these words in it. */
export function isKept(words, name = "policy.md", by = server) {
  return until(`${words} is kept`, async () => JSON.stringify((await by.call("sync", { name })).text).includes(words));
}

/** What happens when one comes back to the tab from another window. */
export function comeBack(page) {
  return page.evaluate(() => dispatchEvent(new Event("focus")));
}

export async function keepExample(page, command, rule) {
  await page.getByLabel("Command", { exact: true }).fill(command);
  await sees(page, "#results", command.split(" ").at(-1));
  await press(page, `Keep as example of ${rule}`);
  await sees(page, "#kept", command);
}

export async function editRule(page, id, old, text) {
  await press(page, `Edit the rule ${id}`);
  const field = page.getByLabel(`The rule ${id}`, { exact: true });
  await field.fill((await field.inputValue()).replace(old, text));
}

export async function save(page) {
  await press(page, "Save to the project");
  await press(page, "Save these changes");
  await sees(page, "#kept-as", "Saved in the project");
}

/** Unpacks the page's download in a new folder. */
export async function download(page, place = folder()) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  execFileSync("python3", ["-m", "zipfile", "-e", await file.path(), place]);
  return place;
}

/** Waits for a run to end, and checks its word. Gives its banner's text. */
export async function ends(page, place, word) {
  // A rehearsal starts the real CLI cold, which on a busy machine takes longer than the page's own waits.
  await page.locator(`${place} .word`).filter({ hasNotText: "RUNNING" }).waitFor({ timeout: 120_000 });
  const banner = await page.innerText(`${place} .banner`);
  assert.equal(await page.innerText(`${place} .word`), word, banner);
  return banner;
}

export async function isAccessible(page) {
  await page.evaluate(require("axe-core").source);
  const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].target} ${nodes[0].failureSummary}`), []);
}
