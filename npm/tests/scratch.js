import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** A command that is harmless, and that the guard asks about because it cannot read it. */
export const RISKY = "echo 'echo ran >> marker' | rev | rev | bash";

/** A command that notes the id of its child and then waits. */
export const SLOW = "sleep 100 & echo $! > child; wait";

export function scratch(t) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "gatewright-test-")));
  t.after(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const work = join(root, "work");
  mkdirSync(work);
  const read = (name) => readOrEmpty(join(work, name));
  return {
    work,
    home: join(root, "home"),
    read,
    write: (name, content) => writeFileSync(join(work, name), content),
    log: () => read("../home/decisions.jsonl").split("\n").filter(Boolean).map((line) => JSON.parse(line)),
    childStarted: () => eventually(() => read("child").endsWith("\n")),
    childEnded: () => eventually(() => !/\) [^Z]/.test(readOrEmpty(`/proc/${read("child").trim()}/stat`))),
  };
}

function readOrEmpty(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

export async function eventually(holds) {
  for (let tries = 0; !holds(); tries++) {
    if (tries > 3000) throw new Error(`never happened: ${holds}`);
    await sleep(10);
  }
}
