import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";

import { download, ends, holds, isAccessible, pageTest, press, save, sees, write } from "./browser.mjs";
import { CARD_POLICY, gatewright, read, withFiles } from "./server.mjs";

pageTest("a changed policy is saved and then applied, by the copied line or the button, and the gate is live", async (page) => {
  assert.equal(gatewright("draft").status, 0);
  await page.reload();
  await sees(page, "#kept-as", "Saved in the project");
  await write(page, CARD_POLICY.replace("CARD", "NOTES"), "1 of 1");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "ACCEPTED");
  await sees(page, "#install-line", "Save to get the install line");
  assert.deepEqual([await page.isDisabled("#copy-install"), await page.isDisabled("#apply")], [true, true]);

  await press(page, "Save to the project");
  await sees(page, "#dialog del", "CARD.md");
  await sees(page, "#dialog ins", "exists('NOTES.md')");
  await isAccessible(page);
  assert.equal(read("policy.md"), CARD_POLICY);
  await press(page, "Save these changes");
  await sees(page, "#install-line", "gatewright apply");
  await press(page, "Copy the install line");
  await sees(page, "#copy-install", "Copied");
  execSync(await page.evaluate(() => navigator.clipboard.readText()), { stdio: "pipe" });
  assert.match(read("extensions/policy/policy.rules.yaml"), /NOTES\.md/);
  assert.equal(gatewright("verify").status, 0);

  await write(page, CARD_POLICY.replace("CARD", "OTHER"), "1 of 1");
  await press(page, "Compile and judge");
  await sees(page, "#verdict .step", "OTHER.md");
  await ends(page, "#verdict", "ACCEPTED");
  await save(page);
  await press(page, "Apply");
  await ends(page, "#extra", "LIVE");
  const verified = gatewright("verify");
  assert.equal(verified.status, 0, verified.stdout);
  assert.equal(read("extensions/policy/policy.rules.yaml"), read("policy.rules.yaml"));
  assert.equal(JSON.parse(gatewright("draft", "--json").stdout).written, false);
}, withFiles({ "policy.md": CARD_POLICY }));

pageTest("a file that changes while the preview is open is not overwritten", async (page) => {
  await write(page, `# Ours\n\n${CARD_POLICY}`, "1 of 1");
  await press(page, "Save to the project");
  await sees(page, "#dialog ins", "# Ours");
  const onDisk = `${CARD_POLICY}\nOnly deploy to us-east1.\n`;
  fs.writeFileSync("policy.md", onDisk);
  await press(page, "Save these changes");
  await sees(page, "#dialog", "nothing was written");
  assert.equal(read("policy.md"), onDisk);
  await press(page, "Save these changes");
  await sees(page, "#kept-as", "Saved in the project");
  assert.equal(read("policy.md"), `# Ours\n\n${onDisk}`);
}, withFiles({ "policy.md": CARD_POLICY }));

pageTest("saving and downloading keep the byte order mark and each line's end", async (page) => {
  await press(page, "CLAUDE.md");
  await holds(page, "# Notes\n\n- Never edit `dist/`.\n");
  await write(page, "# Notes\n\n- Never edit `dist/`.\n- Never run `terraform destroy`.\n", "2 of 2");
  const wanted = "\ufeff# Notes\r\n\n- Never edit `dist/`.\r\n- Never run `terraform destroy`.\r\n";
  assert.equal(read(`${await download(page)}/CLAUDE.md`), wanted);
  await save(page);
  assert.equal(read("CLAUDE.md"), wanted);
  assert.deepEqual(fs.readdirSync("."), ["CLAUDE.md", "CLAUDE.rules.yaml", "Dockerfile", "agents-cli-manifest.yaml"]);
  assert.match(gatewright("assess", "echo x > dist/app.js").stdout, /^deny/);
}, withFiles({ "CLAUDE.md": "\ufeff# Notes\r\n\n- Never edit `dist/`.\r\n" }));

pageTest("an example that is saved becomes policy.md, and the draft that it displaces is kept", async (page) => {
  await write(page, `# Unsaved\n\n${CARD_POLICY}`, "1 of 1");
  await press(page, "Freeze");
  await sees(page, "#tally", "4 of 4");
  await save(page);
  assert.match(read("policy.md"), /^# Change control/);
  await sees(page, "#documents [aria-pressed=true]", "policy.md");
  await press(page, "Earlier versions");
  await press(page, "Restore: The draft, before saving");
  await holds(page, /^# Unsaved/);
}, withFiles({ "policy.md": CARD_POLICY }));
