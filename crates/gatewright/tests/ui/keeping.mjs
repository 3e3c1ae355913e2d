import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { comeBack, download, holds, isAccessible, isKept, keepExample, pageTest, press, sees, write } from "./browser.mjs";
import { CARD_POLICY, HOME, folder, gatewright, read, replaceIn, reset, server, start, withFiles } from "./server.mjs";

const REGION = "- Only deploy to us-east1.\n";
const INSTANCES = "- Deploys must not use more than 10 max instances.\n";

/** The folder of the shared project's drafts. */
async function store() {
  await server.call("workbench");
  return path.join(HOME, "drafts", ...fs.readdirSync(path.join(HOME, "drafts")));
}

let own;
const project = folder();

pageTest("a draft outlasts its tab and its server, and belongs to its project", async (page, complaints) => {
  await write(page, CARD_POLICY, "1 of 1");
  await sees(page, "#outcome", /ALLOWED.*publish/);
  await isKept("CARD.md", "policy.md", own);
  await own.stop();
  await page.getByLabel("CARD.md is missing").check();
  await sees(page, "#outcome", /No decision.*server does not answer/);
  await page.fill("#policy", `${CARD_POLICY}\n${REGION}`);
  await sees(page, "#unkept", "not being kept");
  const [text] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(read(await text.path()), `${CARD_POLICY}\n${REGION}`);
  await page.close();

  const other = folder();
  fs.writeFileSync(`${other}/policy.md`, INSTANCES);
  const tab = await page.context().newPage();
  for (const [place, policy] of [[other, INSTANCES], [project, `${CARD_POLICY}\n${REGION}`]]) {
    const next = await start({}, place, own.url.port);
    await tab.goto(next.url.href);
    await holds(tab, policy);
    await next.stop();
  }
  assert.deepEqual(complaints.splice(0).filter((text) => !/ERR_CONNECTION|ERR_EMPTY/.test(text)), []);
}, async () => (own = await start({}, project)).url);

pageTest("a sentence added on disk joins the draft, and is in the download", async (page) => {
  await write(page, REGION + INSTANCES, "2 of 2");
  await isKept("max instances");
  fs.appendFileSync("policy.md", "- Only deploy from the main branch.\n");
  await page.reload();
  await sees(page, "#tally", "3 of 3");
  await sees(page, "#news", "policy.md changed on disk");
  assert.equal(read(`${await download(page)}/policy.md`), `${REGION}${INSTANCES}- Only deploy from the main branch.\n`);
}, withFiles({ "policy.md": REGION }));

pageTest("an example kept here and an edit of the rules on disk both stay", async (page) => {
  await sees(page, "#tally", "1 of 1");
  await keepExample(page, "deploy --max-instances 77", "max-instances");
  assert.equal(gatewright("draft").status, 0);
  replaceIn("policy.rules.yaml", "level: block", "level: warn");
  await comeBack(page);
  await sees(page, "#news", "policy.rules.yaml changed on disk");
  await sees(page, "#rules", /level: warn.*--max-instances 77/s);

  await keepExample(page, "deploy --max-instances 88", "max-instances");
  replaceIn("policy.rules.yaml", "    level: warn", "    # Finance asked.\n    level: ask");
  await page.reload();
  await sees(page, "#rules", /level: ask.*--max-instances 77.*--max-instances 88/s);
}, withFiles({ "policy.md": INSTANCES }));

pageTest("two tabs add to one draft, and text that was replaced can be restored", async (page) => {
  await write(page, `# Ours\n\n${REGION}`, "1 of 1");
  await isKept("us-east1.");
  const tab = await page.context().newPage();
  await tab.goto(server.url.href);
  await write(tab, `# Ours\n\n${REGION}${INSTANCES}`, "2 of 2");
  await isKept("max instances");
  await page.fill("#policy", `# Theirs\n\n${REGION}`);
  await holds(page, `# Theirs\n\n${REGION}${INSTANCES}`);
  await sees(page, "#news", "changed in another tab");
  await tab.close();

  await write(page, "", "No sentences");
  await isKept('"policy":""');
  await page.reload();
  await sees(page, "#tally", "No sentences");
  await press(page, "Earlier versions");
  await sees(page, "#dialog", "The example as it came");
  await isAccessible(page);
  await page.getByRole("button", { name: "Restore: Before a passage was removed" }).first().click();
  await holds(page, `# Theirs\n\n${REGION}${INSTANCES}`);
});

pageTest("a policy that cannot be read says why, and is never saved over", async (page) => {
  await sees(page, "#tally", "No sentences");
  await page.fill("#policy", REGION);
  await sees(page, "#tally", "1 of 1");
  await sees(page, "#unreadable:visible", "it is not UTF-8 text");
  assert.ok(await page.isDisabled("#save"));
  assert.match((await server.call("save", { name: "policy.md", policy: REGION })).error, /not UTF-8/);

  fs.writeFileSync("policy.md", INSTANCES);
  await comeBack(page);
  await holds(page, REGION + INSTANCES);
  assert.ok(await page.isHidden("#unreadable"));
}, withFiles({ "policy.md": Buffer.from("Gr\xf6\xdfe", "latin1") }));

pageTest("drafts of format 1 are read", async (page) => {
  await holds(page, "Only deploy to us-east1.\n\nOnly deploy from the main branch.\n");
  await sees(page, "#model-note", "No model is chosen");
  assert.ok(await page.getByLabel("claude").isChecked());
  await press(page, "Earlier versions");
  await press(page, "Restore: As it was left");
  await holds(page, "Only deploy to europe-west1.\n");
}, async () => {
  fs.cpSync(new URL("formats/v1", import.meta.url), await store(), { recursive: true });
  return withFiles({ "policy.md": "Only deploy to us-east1.\n" })();
});

test("what two writers do to the same lines and rules is merged, and a clash is named", async () => {
  const merged = async (base, mine, theirs) => {
    reset();
    await withFiles({ "policy.md": theirs.policy, "policy.rules.yaml": theirs.rules })();
    const { text, notices } = await server.call("sync", { name: "policy.md", edit: { from: base, to: mine } });
    return { ...text, said: notices.join() };
  };
  const lines = (...texts) => merged(...texts.map((policy) => ({ policy, rules: "" })));
  const neighbours = await lines("a\nb\nc\n", "a\nB\nc\n", "A\nb\n");
  assert.deepEqual([neighbours.policy, /reworded/.test(neighbours.said)], ["A\nB\n", false]);
  const both = await lines("a\nb\n", "x\nb\n", "y\nb\n");
  assert.deepEqual([both.policy, /both wordings are here/.test(both.said)], ["x\ny\nb\n", true]);

  const policy = REGION + INSTANCES;
  const { rules } = await server.call("draft", { policy });
  const edited = (...texts) => merged(...[rules, ...texts].map((text) => ({ policy, rules: text })));
  const clash = await edited(rules.replaceAll("level: block", "level: warn"), rules.replace("level: block", "level: ask"));
  assert.match(clash.rules, /id: region.*level: ask.*id: max-instances.*level: warn/s);
  assert.match(clash.said, /Both changed region,/);
  const invalid = await edited("rules: [", rules.replace("level: block", "level: ask"));
  assert.match(invalid.said, /yours was set aside/);
  assert.ok((await server.call("earlier", { name: "policy.md" })).versions.some((version) => version.rules === "rules: ["));
});

test("a draft of a newer format is left alone, and a damaged one is kept aside", async () => {
  reset();
  const file = path.join(await store(), "policy.md.json");
  const edit = { from: { policy: "", rules: "" }, to: { policy: REGION, rules: "" } };
  fs.writeFileSync(file, '{"version": 2}');
  assert.match((await server.call("sync", { name: "policy.md", edit })).error, /format version 2.*upgrade/);
  assert.equal(read(file), '{"version": 2}');

  fs.writeFileSync(file, '{"version": 1, "policy": "Only dep');
  const [notice] = (await server.call("sync", { name: "policy.md" })).notices;
  assert.match(read(/`(.*)`/.exec(notice)[1]), /Only dep$/);
});
