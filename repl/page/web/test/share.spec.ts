import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { address, pageFile } from "./setting.js";
import { expect, luck, test } from "./visitor";

test("a saved page opens in a fresh profile, with its rules and its question", async ({
  gm,
  visit,
  freshProfile,
}, info) => {
  await gm.open({ "luck.rules": luck, "grim.rules": "ruleset grim\nextends luck\nreplace value target = 16\n" });
  await expect(gm.box("Rules")).toContainText("ruleset grim");
  await gm.turnTo("Play");
  await gm.enter("Command", "new hero Confidential");
  await gm.turnTo("Ask");
  await gm.enter("Question", "odds gold after gamble 2 times");
  await expect(gm.row("2").first()).toHaveText("6.25%");
  await gm.turnTo("Share");
  const saved = await gm.save("Save the page");
  expect(saved.includes("Confidential")).toBe(false);
  writeFileSync(info.outputPath("grim.html"), saved);

  const friend = await visit(pathToFileURL(info.outputPath("grim.html")).href, freshProfile);
  await expect(friend.box("Question")).toHaveText("odds gold after gamble 2 times");
  await expect(friend.row("2").first()).toHaveText("6.25%");
  await friend.turnTo("Rules");
  await expect(friend.box("Rules")).toContainText("ruleset grim");
  await friend.append("# The friend's own.\n");
  await friend.turnTo("Share");
  expect(String(await friend.save("Save grim.rules"))).toContain("The friend's own.");
  await friend.reload();
  await friend.turnTo("Rules");
  await expect(friend.box("Rules")).toContainText("The friend's own.");
});

test("a link carries the rules and the question, and replaces nothing", async ({ gm, visit, freshProfile }) => {
  const friend = await visit(address, freshProfile);
  await friend.openRules(luck.replace("11", "19"));
  await friend.turnTo("Ask");
  await friend.enter("Question", "odds wins after gamble");
  await expect(friend.row("wins").first()).toHaveText("10%");
  await friend.turnTo("Share");
  await expect(friend.box("The link")).toHaveValue(/#rules=/);
  const link = await friend.box("The link").inputValue();

  await gm.openRules();
  await gm.page.goto(link);
  await expect(gm.row("wins").first()).toHaveText("10%");
  await gm.turnTo("Rules");
  await expect(gm.box("Rules")).toContainText("target = 19");
  await gm.page.getByRole("button", { name: /^Ruleset/ }).click();
  await gm.page.getByRole("button", { name: /^luck/i }).first().click();
  await expect(gm.box("Rules")).toContainText("target = 11");

  const cutShort = await visit(link.slice(0, -9));
  await expect(cutShort.page.getByRole("alert").filter({ hasText: "This link is damaged" })).toBeVisible();
  await expect(cutShort.box("Rules")).toContainText("target = 11");
});

test("a damaged file or page gets a clear message", async ({ gm, visit }, info) => {
  await gm.open({ "night.json": '{"format": "houserule campaign", "vers' });
  await expect(gm.page.getByRole("alert")).toContainText("night.json is damaged");
  await gm.open({ "rules.docx": "PK\x03\x04" });
  await expect(gm.page.getByRole("alert").last()).toContainText("not plain text");

  writeFileSync(info.outputPath("half.html"), readFileSync(pageFile).subarray(0, 3_000_000));
  const half = await visit(pathToFileURL(info.outputPath("half.html")).href);
  await half.turnTo("Ask");
  await expect(half.leaf).toContainText("may be cut short or damaged");
});

test("the handout is printed, with the campaign's rulings", async ({ gm }) => {
  await gm.turnTo("Play");
  await gm.enter("Command", "set lost_spell = forgotten");
  await expect(gm.page.getByRole("log")).toContainText("forgotten");
  await gm.turnTo("Share");
  await gm.button("Make the handout").click();
  const handout = gm.page.frameLocator("iframe").locator("body");
  await expect(handout).toContainText(/must be learned again/);
  await expect(handout).not.toContainText("teeth hatch");
  await gm.page.locator("iframe").evaluate(({ contentWindow, dataset }: HTMLIFrameElement) => {
    if (contentWindow) contentWindow.print = () => (dataset.printed = "yes");
  });
  await gm.button("Print").click();
  await expect(gm.page.locator("iframe")).toHaveAttribute("data-printed", "yes");
});
