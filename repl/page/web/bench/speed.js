// Measures the page beside the program and beside an empty Go program, in one run. docs/speed.md has the method.
import { chromium } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { address, chromiumPath, pageFile, program, root } from "../test/setting.js";

const rounds = Number(process.argv[2] ?? 7);
const scratch = mkdtempSync(join(tmpdir(), "houserule-bench"));
const browser = await chromium.launch({ executablePath: chromiumPath });

/**
 * Takes some measurements in turn, so that each meets the same load, and gives their medians.
 * @param {() => Promise<number[]>} round
 */
async function medians(round) {
  /** @type {number[][]} */
  const all = [];
  for (let n = 0; n < rounds; n++) all.push(await round());
  const columns = (all[0] ?? []).map((_, i) => all.map((row) => row[i] ?? NaN).sort((a, b) => a - b));
  return columns.map((times) => times[times.length >> 1] ?? NaN);
}

/** @type {(what: string, time?: number, base?: number, first?: number) => void} */
const print = (what, time = NaN, base = NaN, first) => {
  const ratios = `${(time / base).toFixed(1)} | ${first ? (first / base).toFixed(1) : ""}`;
  console.log(`| ${what} | ${time.toFixed(0)} ms | ${base.toFixed(0)} ms | ${ratios} |`);
};

/** @param {string[]} args */
function native(args) {
  const start = performance.now();
  execFileSync(program, args, { maxBuffer: 1 << 28 });
  return performance.now() - start;
}

/** @param {string} url */
async function visit(url) {
  const page = await browser.newPage({ offline: true });
  await page.waitForTimeout(500); // for the browser to finish making a profile
  await page.goto(url);
  return page;
}

/**
 * When the page first made a mark, from the start of its navigation.
 * @param {import("@playwright/test").Page} page
 * @param {string} name
 */
async function mark(page, name) {
  const time = await page.waitForFunction((n) => performance.getEntriesByName(n)[0]?.startTime, name, { polling: 100 });
  return (await time.jsonValue()) ?? NaN;
}

/**
 * Clears the marks, and makes one when a key is pressed.
 * @param {import("@playwright/test").Page} page
 * @param {string} wanted
 */
const watchFor = (page, wanted) =>
  page.evaluate((name) => {
    performance.clearMarks();
    addEventListener("keydown", ({ key }) => key === name && performance.mark("pressed"), { capture: true });
  }, wanted);

/** An empty Go program as one file that starts it in a worker, with nothing else to do. */
function emptyPage() {
  writeFileSync(join(scratch, "main.go"), "package main\n\nfunc main() {}\n");
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  execFileSync("go", ["build", "-ldflags=-s -w", "-o", "empty.wasm", "main.go"], { cwd: scratch, env });
  const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
  const worker = `${readFileSync(join(goRoot, "lib/wasm/wasm_exec.js"), "utf8")}
    onmessage = async ({ data }) => {
      const plain = new Response(Uint8Array.fromBase64(data)).body.pipeThrough(new DecompressionStream("gzip"));
      const go = new Go();
      await go.run((await WebAssembly.instantiate(await new Response(plain).arrayBuffer(), go.importObject)).instance);
      postMessage(0);
    };`;
  const html = `<!doctype html><meta charset="utf-8"><script>
    const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(worker)}])));
    worker.onmessage = () => performance.mark("started");
    worker.postMessage("${gzipSync(readFileSync(join(scratch, "empty.wasm"))).toString("base64")}");</script>`;
  writeFileSync(join(scratch, "empty.html"), html);
  return pathToFileURL(join(scratch, "empty.html")).href;
}

async function starting() {
  const empty = emptyPage();
  const parcel = { ruleset: "risky-magic", files: {}, line: "odds damage after cast fireball with level=5" };
  const link = `${address}#rules=${gzipSync(JSON.stringify(parcel)).toString("base64url")}`;
  const [base, drawn, live, linked] = await medians(async () => {
    const bare = await visit(empty);
    const started = await mark(bare, "started");
    await bare.close();
    const page = await visit(address);
    const times = [started, await mark(page, "chart drawn"), await mark(page, "engine answered")];
    await page.close();
    const followed = await visit(link);
    times.push(await mark(followed, "engine answered"));
    await followed.close();
    return times;
  });
  print("The first answer is drawn", drawn, base);
  print("The engine has started, and given it again", live, base);
  print("A question in a link is answered", linked, base);
}

const longSweeps = `
every_spell | risky-magic | mean damage after cast with spell=spells level=0..20 int=3..18 ritual=[no, yes]
six_casts | risky-magic | mean total(damage) after cast fireball 6 times with level=1..20 int=3..18
all_points | spell-points | mean total(damage) after cast fireball until refused with level=1..12 max_points=20..120`;

async function asking() {
  const page = await visit(address);
  await mark(page, "rehearsed");
  const listed = readFileSync(join(root, "docs/compare/files/workloads.txt"), "utf8") + longSweeps;
  let chosen = "";
  for (const row of listed.matchAll(/^(\w+) \|(.*)\|(.*)$/gm)) {
    const [name = "", ruleset = "", line = ""] = row.slice(1).map((cell) => cell.trim());
    if (ruleset && ruleset !== chosen) {
      chosen = ruleset;
      await page.getByRole("button", { name: /^Ruleset/ }).click();
      await page.getByRole("button", { name: new RegExp(`^${ruleset.replace("-", " ")}`, "i") }).click();
      await page.getByRole("figure").first().waitFor();
    }
    const prompt = page.getByRole("textbox", { name: "Question" });
    await prompt.fill(line);
    const args = [ruleset, line].filter(Boolean);
    let first = NaN;
    const [time, base] = await medians(async () => {
      await watchFor(page, "Enter");
      await prompt.press("Enter");
      const taken = (await mark(page, "engine answered")) - (await mark(page, "pressed"));
      await page.waitForTimeout(300); // for the chart to stop moving
      first ||= taken;
      return [taken, native(args)];
    });
    print(`\`${name}\``, time, base, first);
  }
  await page.close();
}

async function editing() {
  const page = await visit(address);
  const question = await page.getByRole("textbox", { name: "Question" }).innerText();
  await page.getByRole("button", { name: "Rules", exact: true }).click();
  await mark(page, "rules checked");
  await page.getByRole("textbox", { name: "Rules", exact: true }).press("Control+f");
  await page.keyboard.type("result - 2");
  for (const key of ["Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  const file = join(root, "rulesets/risky-magic.rules");
  const [time, base] = await medians(async () => {
    await page.waitForTimeout(600); // a pause between edits
    await watchFor(page, "ArrowUp");
    await page.keyboard.press("Alt+ArrowUp");
    const shown = Math.max(await mark(page, "rules checked"), await mark(page, "pin answered"));
    return [shown - (await mark(page, "pressed")), native(["check", file]) + native([file, question])];
  });
  print("An edit shows its mistakes and its odds", time, base);
  await page.close();
}

console.log(`The page is ${(statSync(pageFile).size / 1e6).toFixed(2)} MB.\n`);
console.log("| | The page | Beside | Ratio | The first time |\n|---|--:|--:|--:|--:|");
await starting();
await asking();
await editing();
await browser.close();
rmSync(scratch, { recursive: true });
