// The page must print what the program does, to the byte, for the project's own cases.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { program, root } from "./setting.js";
import { expect, test } from "./visitor";

interface Case {
  ruleset: string;
  files: Record<string, string>;
  lines: string[];
}

/** A script ends at its first error, so one of those goes last and the others are left out. */
function sessions(file: string): Case[] {
  return readFileSync(join(root, "interp/testdata/sessions", file), "utf8")
    .split("\n---\n")
    .map((part) => {
      const typed = part.split("\n").filter((line) => line.startsWith("> "));
      const isError = (line: string) => line.includes(" => error");
      const lines = [...typed.filter((line) => !isError(line)), ...typed.filter(isError).slice(0, 1)];
      const files = { "case.rules": `\n${part}`.split("\n> ")[0] ?? "" };
      return { ruleset: "case.rules", files, lines: lines.map((line) => line.slice(2).replace(/ => .*/, "")) };
    });
}

function bundled(): Case[] {
  const rows = readFileSync(join(root, "docs/rulesets.md"), "utf8").matchAll(/^\| `([a-z-]+)` \|.*\| `(.*)` \|$/gm);
  return [...rows].map(([, ruleset = "", line = ""]) => ({ ruleset, files: {}, lines: [line] }));
}

/** The program also says where in its script an error was. */
const linesOf = (printed: string) =>
  printed.split("\n").map((line) => (line.startsWith('{"error"') ? line.replace(/,"file":.*/, "") : line));

const [seed, budget] = [1, 0.02];
const lots = {
  "the bundled rulesets' questions": bundled(),
  "the session tests": readdirSync(join(root, "interp/testdata/sessions")).flatMap(sessions),
};

for (const [title, cases] of Object.entries(lots)) {
  test(`the page and the program agree on ${title}`, async ({ gm }, info) => {
    expect(cases.length).toBeGreaterThan(15);
    await expect(gm.box("Question")).toBeVisible();
    for (const one of cases) {
      for (const [name, text] of Object.entries(one.files)) writeFileSync(info.outputPath(name), text);
      const flags = ["--format", "json", "--seed", String(seed), "--budget", String(budget), one.ruleset];
      const options = { cwd: info.outputPath(), input: one.lines.join("\n"), maxBuffer: 1 << 28 };
      const inPage = gm.page.evaluate((script) => window.houserule(script), { ...one, seed, budget });
      const printed = String(spawnSync(program, flags, options).stdout);
      expect(printed).not.toBe("");
      expect.soft(linesOf(await inPage), one.lines[0]).toEqual(linesOf(printed));
    }
  });
}

/**
 * Runs in the leading worker, so that a script's sweep is shared on a machine of any speed. Its clock races until it
 * has sent for help, and then stands still until a helper's part has come.
 */
function rigClock() {
  const [take, tell] = [toEngine, fromEngine];
  const clock = { now: performance.now(), tick: 1, partsHeard: 0 };
  performance.now = () => (clock.now += clock.tick);
  globalThis.toEngine = (message) => {
    if (message.includes('"op":"script"')) clock.tick = 1000;
    if (message.includes('"op":"part"')) {
      clock.tick = 1;
      clock.partsHeard++;
    }
    take(message);
  };
  globalThis.fromEngine = (message) => {
    if (message.startsWith('{"job"')) clock.tick = 0;
    tell(message);
  };
  return clock;
}

test("the page and the program agree on a sweep that is shared among workers", async ({ gm }) => {
  const { page } = gm;
  const ruleset = "risky-magic";
  const line = "odds total(damage) after cast fireball 3 times with level=1..12 int=3..18";
  const inPage = (lines: string[]) => page.evaluate((script) => window.houserule(script), { ruleset, lines });
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }));
  await expect(gm.box("Question")).toBeVisible();
  await page.reload();
  await expect(gm.box("Question")).toBeVisible();
  await inPage([]); // the engine has started
  const clock = await page.workers()[0]?.evaluateHandle(rigClock);

  const shared = await inPage([line]);
  expect(await clock?.evaluate(({ partsHeard }) => partsHeard)).toBeGreaterThan(0);
  expect(
    shared === String(spawnSync(program, ["--format", "json", ruleset, line], { maxBuffer: 1 << 28 }).stdout),
  ).toBe(true);
});
