import { statSync } from "node:fs";
import { pageFile } from "./setting.js";
import { expect, longQuestion, test } from "./visitor";

test("the page is at most 7 MB", () => {
  expect(statSync(pageFile).size).toBeLessThanOrEqual(7_000_000);
});

// Fireball's margin is d20 + level + INT bonus - 6. Below 0 is critical, up to 9 partial, and up to 19 normal.
test("a first what-if", async ({ gm }) => {
  const { page } = gm;
  await expect(page.getByRole("img", { name: /Chart of outcome/ })).toBeVisible();
  await expect(gm.row("0")).toHaveText(["20%", "50%", "30%", "0%"]);

  await page.getByRole("slider", { name: "int" }).fill("18");
  await expect(gm.box("Question")).toHaveText("odds outcome after cast fireball with level=0..12 int=18");
  await expect(gm.row("0")).toHaveText(["10%", "50%", "40%", "0%"]);

  await page.getByRole("img", { name: /Chart of outcome/ }).press("ArrowRight");
  await expect(page.getByRole("figure")).toContainText("10% critical");
  expect(String(await gm.save("Save as CSV"))).toMatch(/^\uFEFFlevel,/);
  expect(String(await gm.save("Save as Markdown"))).toContain("| 0 | 10% | 50% | 40% | 0% |");
  expect((await gm.save("Save as Picture")).subarray(1, 4).toString()).toBe("PNG");

  await page.getByLabel("compare across level").uncheck();
  await page.getByLabel("compare across ritual").check();
  await expect(gm.box("Question")).toHaveText("odds outcome after cast fireball with ritual=[no, yes] int=18");
  await expect(gm.row("outcome: critical")).toHaveText(["5%", "0%", "-5 pts"]);
  await gm.button("Why?").click();
  await expect(gm.leaf).toContainText("margin = result - 2 * 3");
});

test("the prompt completes, and an error offers a command", async ({ gm }) => {
  await gm.box("Question").fill("");
  await gm.box("Question").pressSequentially("odds works after cast fireb");
  await expect(gm.page.getByRole("listbox").getByRole("option")).toHaveText(["fireball"]);
  await gm.page.getByRole("listbox").getByRole("option").click();
  await expect(gm.box("Question")).toHaveText("odds works after cast fireball ");

  await gm.enter("Question", "what are the odds of a critical fireball at level 0");
  await gm.button("Try that").click();
  await expect(gm.row("critical").first()).toHaveText("25%");
});

test("another ruleset opens on a question of its own", async ({ gm }) => {
  await gm.choose("usage die");
  await expect(gm.box("Question")).toContainText("after use");
  await expect(gm.page.getByRole("figure").first()).toBeVisible();
});

test("a long question shows progress, and can be stopped", async ({ gm }) => {
  await gm.enter("Question", longQuestion);
  await expect(gm.page.locator("progress[value]")).toBeVisible();
  await gm.button("Stop").click();
  await expect(gm.leaf).toContainText("Stopped.");
  await gm.enter("Question", "odds 2d6 == 7");
  await expect(gm.row("2d6 == 7")).toHaveText(["16.67%", "(1/6)"]);
});
