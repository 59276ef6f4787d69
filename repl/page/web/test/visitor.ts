// What a game master does on the page. Any test fails if a page logs an error or asks the network for anything.
import { test as base, expect, type BrowserContext, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { address } from "./setting.js";

export { expect };

export const luck = `ruleset luck "A game of chance"
value target = 11
kind hero
  has gold = 0
# Try your luck.
action gamble by hero
  gives wins
  rule wins = d20 >= target
  rule pay when wins
    set gold += 1
`;

/** It takes minutes, so no machine finishes it before Stop is pressed. */
export const longQuestion = Array.from({ length: 30 }, (_, i) => `odds largest_set(${200 + i}d100)`).join("; ");

export class Visitor {
  constructor(readonly page: Page) {}

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  box = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  sheet = (name: string) => this.page.getByRole("article", { name, exact: true });
  turnTo = (view: string) => this.page.getByRole("navigation").getByRole("button", { name: view }).click();

  get leaf() {
    return this.page.locator(".leaf:visible");
  }

  /** The cells of the row that starts with some text. */
  row(first: string) {
    const head = this.page.getByRole("rowheader", { name: first, exact: true });
    return this.leaf.getByRole("row").filter({ has: head }).first().locator("td:not(.bar)");
  }

  async enter(box: string, line: string) {
    await this.box(box).fill(line);
    await this.box(box).press("Enter");
  }

  async choose(ruleset: string) {
    await this.page.getByRole("button", { name: /^Ruleset/ }).click();
    await this.page.getByRole("button", { name: new RegExp(`^${ruleset}`, "i") }).click();
  }

  async open(files: Record<string, string | Buffer>) {
    await this.turnTo("Share");
    const chosen = Object.entries(files).map(([name, text]) => ({ name, mimeType: "", buffer: Buffer.from(text) }));
    await this.leaf.locator("input[type=file]").setInputFiles(chosen);
  }

  async openRules(text = luck) {
    await this.open({ "luck.rules": text });
    await expect(this.box("Rules")).toContainText("ruleset luck");
  }

  async append(text: string) {
    await this.box("Rules").press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  /** The page objects to being left while work is on its way to the disk, and Playwright would overrule it. */
  async reload() {
    await this.page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await this.page.reload();
  }

  async save(button: string) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await download.path());
  }
}

type Visit = (url?: string, profile?: BrowserContext) => Promise<Visitor>;

export const test = base.extend<{ visit: Visit; gm: Visitor; freshProfile: BrowserContext }>({
  visit: async ({ context }, use) => {
    const faults: string[] = [];
    await use(async (url = address, profile = context) => {
      const page = await profile.newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on(
        "request",
        (request) => /^(blob|data):/.test(request.url()) || request.isNavigationRequest() || faults.push(request.url()),
      );
      await page.goto(url);
      return new Visitor(page);
    });
    expect(faults).toEqual([]);
  },
  gm: async ({ visit }, use) => use(await visit()),
  freshProfile: async ({ browser }, use) => {
    const profile = await browser.newContext({ offline: true });
    await use(profile);
    await profile.close();
  },
});
