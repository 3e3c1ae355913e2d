import assert from "node:assert/strict";

import { ends, isAccessible, pageTest, press, sees, write } from "./browser.mjs";

const WIDTHS = [1440, 1280, 1184, 1024, 921, 920, 820, 390];

async function holdsAtEveryWidth(page) {
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    const { left, right, overflow, cut } = await page.evaluate(() => {
      const [left, right] = [...document.querySelectorAll(".panel")].map((panel) => panel.getBoundingClientRect().toJSON());
      const { scrollWidth, clientWidth } = document.documentElement;
      const parts = document.querySelectorAll(".card, .pane, .editor, .steps, #policy");
      const cut = [...parts].filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.className);
      return { left, right, overflow: scrollWidth - clientWidth, cut };
    });
    const ratio = left.width / right.width;
    assert.ok(ratio >= 0.8 && ratio <= 1.25, `at ${width}, the ratio is ${ratio}`);
    assert.equal(left.top === right.top, width > 920, `at ${width}, the panels are wrongly placed`);
    assert.deepEqual({ width, overflow, cut }, { width, overflow: 0, cut: [] });
  }
}

pageTest("an empty page holds its layout", async (page) => {
  await write(page, "", "No sentences");
  await sees(page, "#rules", "Nothing is written yet");
  await holdsAtEveryWidth(page);
  await isAccessible(page);
});

pageTest("on a small laptop the editor shows a dozen lines, and can be made taller", async (page) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const { x, y, width, height } = await page.locator("#editor").boundingBox();
  assert.ok(height >= 12 * 22 + 28, `it is ${height} pixels high`);
  await page.mouse.move(x + width - 4, y + height - 5);
  await page.mouse.down();
  await page.mouse.move(x + width - 4, y + height + 145);
  await page.mouse.up();
  assert.equal((await page.locator("#editor").boundingBox()).height, height + 150);
});

pageTest("a very long line holds the layout, and markup stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await write(page, `Publishing requires CARD.md to exist and mention \`${markup}${"W".repeat(600)}\`.`, "1 of 1");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "ACCEPTED");
  for (const place of ["#mirror", "#readings", "#rules", "#verdict .output", "#results"]) await sees(page, place, `${markup}WWW`);
  await holdsAtEveryWidth(page);
  await press(page, "Save to the project");
  await sees(page, "#dialog", `${markup}WWW`);
  assert.equal(await page.locator("main img, dialog img").count(), 0);
});
