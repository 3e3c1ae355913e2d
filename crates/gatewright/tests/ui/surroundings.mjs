import assert from "node:assert/strict";

import { editRule, ends, isAccessible, keepExample, pageTest, press, sees, write } from "./browser.mjs";
import { folder, server, start, until } from "./server.mjs";

const FOR_A_MODEL = "Veröffentlichen ist gesperrt, sobald spent in costs.json 900 erreicht.\n";

pageTest("a model that hangs or fails is named as the cause, and the choice of none is remembered", async (page) => {
  await write(page, FOR_A_MODEL, "0 of 1");
  await sees(page, "#readings", "drafter will try it");
  await page.selectOption("#model", "silent");
  await press(page, "Compile and judge");
  await sees(page, "#verdict .note", "Asking the model");
  assert.match(await page.innerText("#verdict .banner"), /Waiting for the model silent/);
  await page.keyboard.press("Escape");
  await ends(page, "#verdict", "CANCELLED");

  await page.selectOption("#model", "broken");
  await press(page, "Compile and judge");
  assert.match(await ends(page, "#verdict", "ERROR"), /The model drafted nothing: the model's server is failing/);

  await page.selectOption("#model", "");
  await until("the choice is stored", async () => (await server.call("workbench")).choices.model === "");
  await page.reload();
  await sees(page, "#model-note", "No model is chosen");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "NOT ENFORCED");
  assert.equal(await page.locator("#verdict .note").count(), 0);
});

function withResolver() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

pageTest("what is kept, edited and typed while a model drafts stays, beside the model's rule", async (page) => {
  await write(page, `${FOR_A_MODEL}\nDeploys must not use more than 10 max instances.\n`, "1 of 2");
  const { promise: mayAnswer, resolve: answer } = withResolver();
  await page.route("**/api/consult", (route) => mayAnswer.then(() => route.continue()));
  await press(page, "Compile and judge");
  await sees(page, "#verdict .banner", "Waiting for the model drafter");
  await keepExample(page, "deploy --max-instances 77", "max-instances");
  await editRule(page, "max-instances", "level: block", "level: warn");
  await page.locator("#policy").press("Control+End");
  await page.keyboard.insertText("\nThis page is short.\n");
  answer();
  await ends(page, "#verdict", "ACCEPTED");
  await sees(page, "#verdict .step", "--max-instances 77");

  await press(page, "Freeze");
  await sees(page, "#readings", "CHANGE_TICKET");
  await press(page, /^policy\.md/);
  await sees(page, "#kept", "--max-instances 77");
  await sees(page, "#readings", "Warns about deploy");
  await sees(page, "#mirror", "This page is short.");
  await sees(page, "#readings", "Stops at 900. (by model)");
  await page.getByRole("tab", { name: "Rationale" }).click();
  await sees(page, "#rationale", "Finance asked");
});

// This home has the CLI from an earlier install, so the button need not download it again.
const withoutCli = async () => (await start({ AGENTS_CLI_BIN: "no-such-cli", GATEWRIGHT_HOME: process.env.JUDGE_HOME }, folder())).url;

pageTest("with no CLI and no model, the page says so and offers the install", async (page) => {
  await sees(page, "#setup", "pip install google-agents-cli==1.11.0");
  await sees(page, "#model-note", "No model is set. The phrasebook works");
  assert.ok(await page.isDisabled("#compile"));
  await isAccessible(page);
  await press(page, "Look again");
  await sees(page, "#looked", "still not there");
  await press(page, "Install it for me");
  await sees(page, "#cli", "agents-cli 1.11.0");
  await sees(page, "#tally", "4 of 4");
  assert.ok(await page.isHidden("#setup"));
}, withoutCli);

pageTest("without its token, the page says which URL to open", async (page, complaints) => {
  await page.goto(server.url.origin);
  await sees(page, "#unkept", "open the URL that gatewright ui printed");
  await page.goto(server.url.href);
  assert.match(complaints.splice(0).join(), /401/);
});
