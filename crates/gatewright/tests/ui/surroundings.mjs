import assert from "node:assert/strict";

import { ends, isAccessible, pageTest, press, sees, write } from "./browser.mjs";
import { folder, server, start } from "./server.mjs";

pageTest("the model that is picked drafts what the phrasebook cannot, unless cancelled", async (page) => {
  await write(page, "Veröffentlichen ist gesperrt, sobald spent in costs.json 900 erreicht.", "0 of 1");
  await sees(page, "#readings", "drafter will try it");
  await page.selectOption("#model", "silent");
  await press(page, "Compile and judge");
  await sees(page, "#verdict .note", "Asking the model");
  await page.keyboard.press("Escape");
  await ends(page, "#verdict", "CANCELLED");

  await page.selectOption("#model", "drafter");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "ACCEPTED");
  await sees(page, "#readings", "Stops at 900. (by model)");
  assert.match(await page.textContent("#rationale"), /Finance asked/);
});

// This home has the CLI from an earlier install, so the button need not download it again.
const withoutCli = async () => (await start({ AGENTS_CLI_BIN: "no-such-cli", GATEWRIGHT_HOME: process.env.JUDGE_HOME }, folder())).url;

pageTest("with no CLI and no model, the page says so and offers the install", async (page) => {
  await sees(page, "#setup", "pip install google-agents-cli==1.11.0");
  await sees(page, "#model-note", "No model is set. The phrasebook works");
  assert.ok(await page.isDisabled("#compile"));
  await isAccessible(page);
  await press(page, "Install it for me");
  await sees(page, "#cli", "agents-cli 1.11.0");
  await sees(page, "#tally", "4 of 4");
  assert.ok(await page.isHidden("#setup"));
}, withoutCli);

pageTest("without its token, the page says which URL to open", async (page, complaints) => {
  await page.goto(server.url.origin);
  await sees(page, "#fault", "open the URL that gatewright ui printed");
  await page.goto(server.url.href);
  assert.match(complaints.splice(0).join(), /401/);
});
