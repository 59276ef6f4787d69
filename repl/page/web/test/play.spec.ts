import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { program } from "./setting.js";
import { expect, longQuestion, test } from "./visitor";

test.use({ viewport: { width: 360, height: 740 } });

test("a game night, across a reload and on to the command line", async ({ gm }, info) => {
  const { page } = gm;
  const mira = gm.sheet("Mira");
  const newest = page.getByRole("log").getByRole("article").first();
  await gm.turnTo("Play");
  await gm.button("Add someone").click();
  await gm.box("Name").fill("Mira");
  await page.getByRole("slider", { name: "level" }).fill("3");
  await page.getByRole("checkbox", { name: "Web" }).check();
  await gm.button("Add").click();
  await expect(mira).toContainText("2/2, 1/1");

  // 12 + 3 - 4 is a normal casting, which lasts 120 rounds a level.
  await page.getByRole("switch", { name: "Real dice" }).check();
  await gm.button("Roll: cast").click();
  await gm.enter("Mira, cast Web: d20 for natural?", "12");
  await expect(mira).toContainText("2/2, 0/1");
  await expect(mira).toContainText("Web 360 rounds");
  await gm.button("Why?").click();
  await expect(newest).toContainText("margin = 15 - 2 * 2 = 11");
  await gm.button("Wait a round").click();
  await expect(mira).toContainText("Web 359 rounds");

  await gm.button("Roll: cast").click();
  await gm.button("Close").click();
  await expect(newest).toContainText("Stopped.");

  await gm.reload();
  await expect(mira).toContainText("Web 359 rounds");
  await gm.button("Undo").click();
  await expect(mira).toContainText("Web 360 rounds");
  await gm.button("Recap").click();
  await expect(newest).toContainText("Mira casts Web");

  await gm.turnTo("Share");
  const file = info.outputPath("night.json");
  writeFileSync(file, await gm.save("Save the campaign"));
  expect(
    execFileSync(program, ["--campaign", file, "set level = 9; show"], { encoding: "utf8", stdio: "pipe" }),
  ).toContain("360 rounds");
  await gm.open({ "night.json": readFileSync(file) });
  await expect(mira).toContainText("level9");
});

test("Stop keeps the game", async ({ gm }) => {
  await gm.openRules();
  await gm.turnTo("Play");
  await gm.enter("Command", `new hero Ann gold=7; ${longQuestion}`);
  await expect(gm.page.locator("progress[value]")).toBeVisible();
  await gm.button("Stop").click();
  await expect(gm.page.getByRole("log")).toContainText("Stopped.");
  await gm.reload();
  await expect(gm.sheet("Ann")).toContainText("gold7");
});

test("a game follows an edit to its rules, and a sheet can be changed", async ({ gm }) => {
  await gm.openRules();
  await gm.turnTo("Play");
  await gm.enter("Command", "new hero Old Pete gold=7");
  await gm.button("Change Old Pete").click();
  await gm.page.getByRole("slider", { name: "gold" }).fill("9");
  await gm.button("Change").click();
  await gm.turnTo("Rules");
  await gm.append("change hero\n  has luck = 3\n");
  await gm.turnTo("Play");
  await expect(gm.sheet("Old Pete")).toContainText("gold9luck3");
  await gm.button("Change Old Pete").click();
  await gm.button("Remove from the game").click();
  await expect(gm.sheet("Old Pete")).toBeHidden();
});

const wager = `ruleset luck
action bet
  gives won
  rule first = d6
  rule again = choose([no, yes], no)
  rule won = d6 when again otherwise first
`;

test("a choice is put to the table, and best play advises on it", async ({ gm }) => {
  await gm.openRules(wager);
  await gm.turnTo("Play");
  await gm.enter("Command", "dice 2 5; bet");
  await expect(gm.button("no as usual")).toBeFocused();
  await gm.button("yes").click();
  await expect(gm.page.getByRole("log")).toContainText("won 5");

  // Rolling again on 1 to 3 gives (3 * 3.5 + 4 + 5 + 6) / 6.
  await gm.turnTo("Ask");
  await gm.page.getByLabel("What to ask for").selectOption("most");
  await expect(gm.box("Question")).toHaveText("most won after bet");
  await expect(gm.page.getByRole("figure")).toContainText("mean 4.25");
  await expect(gm.leaf.locator(".advice")).toContainText("again");
});
