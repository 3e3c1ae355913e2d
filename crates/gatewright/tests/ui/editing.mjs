import assert from "node:assert/strict";

import { ends, holds, isAccessible, pageTest, press, sees, write } from "./browser.mjs";
import { CARD_POLICY, withFiles } from "./server.mjs";

function margin(page) {
  return page.locator("#mirror > div").evaluateAll((lines) => lines.map((line) => line.dataset.standing));
}

pageTest("a sentence that is not enforced can be reworded, marked as prose or left out", async (page) => {
  const policy = `${CARD_POLICY}\nPublishing needs a\n(signed) PRIVACY.md.\n`;
  await write(page, policy, "1 of 2");
  await page.selectOption("#model", "");
  assert.deepEqual(await margin(page), ["enforced", "", "open", "", ""]);

  await page.locator("#readings .ways button").first().click();
  await sees(page, "#tally", "2 of 2");
  assert.doesNotMatch(await page.inputValue("#policy"), /signed/);
  await page.keyboard.press("Control+z");
  await sees(page, "#tally", "1 of 2");
  await press(page, "mark it as prose");
  await sees(page, "#tally", "1 of 1");

  await write(page, policy, "1 of 2");
  await press(page, "Compile and judge");
  assert.match(await ends(page, "#verdict", "NOT ENFORCED"), /Line 3/);
  await sees(page, "#standing", "Not enforced");
  await press(page, "Compile without it");
  assert.match(await ends(page, "#verdict", "ACCEPTED"), /leaves out 1 sentence/);
  await sees(page, "#standing", "Accepted in part");
});

pageTest("a rewording keeps the writer's values, comes into view, and happens once", async (page) => {
  const filler = "Some history.\n\n".repeat(30);
  await write(page, `${filler}- **Only** deploy to *europe-west4* in a [hurry](https://example.com/why).\n- Only deploy from the trunk branch in a hurry.\n`, "0 of 2");
  await page.locator("#editor").evaluate((editor) => editor.scrollTo(0, 0));
  await page.getByRole("button", { name: "Only deploy to europe-west4." }).dblclick({ delay: 150 });
  await sees(page, "#tally", "1 of 2");
  await holds(page, `${filler}- Only deploy to europe-west4.\n- Only deploy from the trunk branch in a hurry.\n`);
  const [line, editor] = await Promise.all(["#mirror [data-standing=enforced]", "#editor"].map((place) => page.locator(place).boundingBox()));
  assert.ok(line.y >= editor.y && line.y + line.height <= editor.y + editor.height, "the change is out of sight");
});

pageTest("the margin shows status and scope, and a missing definition is answered in place", async (page) => {
  const background = "New colleagues run `agents-cli install` on their first day.";
  await write(page, `${background} Only deploy to us-east1.\n\n## Production\n\n- No deploys on Fridays after 15:00.\n`, "1 of 2");
  assert.equal(await page.innerText("#mirror .background"), background);
  await page.getByLabel(/Answer: the project/).fill("shop-prod");
  await page.keyboard.press("Enter");
  await page.getByLabel("Answer: a time zone").fill("whenever we like");
  await isAccessible(page);
  await press(page, "Add to the policy");
  await sees(page, "#questions", "does not settle it");
  await page.getByLabel("Answer: a time zone").fill("Asia/Tokyo");
  await press(page, "Add to the policy");
  await sees(page, "#tally", "2 of 2");
  await holds(page, /15:00\.\n\nProduction is the project `shop-prod`\.\n\nTimes are Asia\/Tokyo\.\n$/);
  assert.deepEqual((await margin(page)).slice(4, 9), ["enforced", "", "definition", "", "definition"]);
  assert.deepEqual(await page.locator("#mirror .scope").allInnerTexts(), ["in production"]);
});

pageTest("a sentence that only mentions a reserved command does not get the policy rejected", async (page) => {
  await write(page, `${CARD_POLICY}\nRun \`agents-cli install\` after cloning.\n`, "1 of 2");
  await page.selectOption("#model", "");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "NOT ENFORCED");
});

pageTest("AGENTS.md is read as addressed to agents, and its advice is dimmed", async (page) => {
  await press(page, "AGENTS.md");
  await sees(page, "#tally", "1 of 1");
  await sees(page, "#readings", /agents.*terraform destroy/i);
  assert.deepEqual(await margin(page), ["enforced", "background", ""]);
  await sees(page, "#rules", /AGENTS\.rules\.yaml.*agent_rules/s);
  await page.reload();
  await holds(page, /terraform destroy/);
}, withFiles({ "AGENTS.md": "- Never run `terraform destroy`.\n- Keep functions small and well named.\n" }));

pageTest("starters, suggestions and the phrasebook give sentences that are enforced", async (page) => {
  await sees(page, "#tally", "4 of 4");
  await press(page, "Safety");
  await sees(page, "#lifecycle .gated", "publish");
  await sees(page, "#tally", "4 of 4");
  await press(page, "Freeze");
  await sees(page, "#readings", "CHANGE_TICKET");
  await sees(page, "#tally", "4 of 4");

  for (const [time, outcome] of [["2026-03-06T14:59", "ALLOWED"], ["2026-03-06T15:01", "BLOCKED"]]) {
    await page.getByLabel("Date and time").fill(time);
    await sees(page, "#results", time.slice(-5));
    await sees(page, "#outcome", outcome);
  }
  await page.getByLabel("Command", { exact: true }).fill("deplo");
  await sees(page, "#outcome", "no command deplo");

  await page.getByRole("tab", { name: "Suggestions" }).click();
  await sees(page, "#suggestions", "Dockerfile:1");
  await press(page, /Add: .*runs as root/);
  await sees(page, "#tally", "5 of 5");
  await page.getByRole("tab", { name: "Phrasebook" }).click();
  await page.getByLabel("Filter the phrasebook").fill("memory must");
  await page.locator("#phrases button").first().click();
  await sees(page, "#tally", "6 of 6");
});

pageTest("the keyboard alone reaches a verdict and every tab", async (page) => {
  const focused = () => page.evaluate(() => document.activeElement.id);
  await sees(page, "#tally", "4 of 4");
  for (let presses = 0; (await focused()) !== "policy"; presses++) {
    assert.ok(presses < 15);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Control+a");
  await page.keyboard.type(CARD_POLICY);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await focused(), "tab-phrasebook");
  assert.ok(await page.isVisible("#phrase-filter"));
  await page.keyboard.press("Control+Enter");
  assert.match(await ends(page, "#verdict", "ACCEPTED"), /hands publish/);
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "run-gated");
  await page.keyboard.press("Enter");
  await ends(page, "#extra", "ALLOWED");
  await page.getByLabel("CARD.md is missing").check();
  await sees(page, "#outcome", "BLOCKED");
  assert.ok(await page.isHidden("#extra"), "the run was about another case");
});
