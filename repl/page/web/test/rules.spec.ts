import { expect, luck, test } from "./visitor";

test("a variant moves a chart, and is there after a reload", async ({ gm }) => {
  const { page } = gm;
  await gm.enter("Question", "odds works after cast fireball with level=0");
  await expect(gm.row("works").first()).toHaveText("75%");
  await gm.button("Pin, and change the rules").click();
  await gm.button("Make a variant").click();
  await gm.enter("Name", "Harsh Magic");
  await expect(gm.box("Rules")).toContainText("ruleset harsh-magic");
  const chart = gm.leaf.locator("canvas");
  const picture = () => chart.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const before = await picture();

  await gm.append("\nchange cast\n  replace rule margin = original - 2");
  await expect(gm.row("works")).toHaveText(["75%", "65%", "-10 pts"]);
  expect(await picture()).not.toBe(before);
  await page.keyboard.press("Alt+ArrowUp");
  await expect(gm.row("works")).toHaveText(["75%", "60%", "-15 pts"]);

  await page.keyboard.insertText(" + lvel");
  await expect(page.getByRole("button", { name: /^Line \d+.*level/ })).toBeVisible();
  await expect(gm.leaf).toContainText("These wait until the mistakes are mended.");
  for (let n = 0; n < " + lvel".length; n++) await page.keyboard.press("Backspace");
  await expect(gm.leaf).toContainText("No mistakes found.");

  await gm.reload();
  await expect(gm.row("works")).toHaveText(["75%", "60%", "-15 pts"]);
});

test("an edit to a bundled ruleset makes a copy, which can be compared with it", async ({ gm }) => {
  await gm.turnTo("Rules");
  await expect(gm.box("Rules")).toContainText("ruleset risky-magic");
  await gm.append("\nchange cast\n  replace rule margin = original - 2\n");
  await expect(gm.page.getByRole("button", { name: "Ruleset my risky magic" })).toBeVisible();
  await gm.turnTo("Ask");
  await gm.enter("Question", "odds works after cast fireball with level=0 ruleset=[risky-magic, my-risky-magic]");
  await expect(gm.row("works")).toHaveText(["75%", "65%", "-10 pts"]);
});

test("the editor has colours, completion, help, definitions, formatting and tests", async ({ gm }) => {
  const { page } = gm;
  await gm.openRules('ruleset luck\nextends risky-magic\ntest "sums"\n       expect 1 + 1 == 3\nvalue v of caster = ');
  await expect(page.locator(".token-keyword").first()).toHaveText("ruleset");
  await gm.box("Rules").press("Control+End");
  await page.keyboard.type("missi");
  await page.getByRole("option", { name: /^missiles/ }).click();
  await expect(gm.leaf).toContainText("Nothing uses the value v.");

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await expect(page.locator(".cm-lsp-hover-tooltip")).toContainText("Magic Missile's darts");
  await page.keyboard.press("F12");
  await expect(page.getByRole("dialog").locator(".cm-activeLine")).toContainText("value missiles of caster");
  await gm.button("Close").click();

  await gm.button("Tidy").click();
  await expect.poll(() => page.locator(".cm-line", { hasText: "expect" }).textContent()).toBe("  expect 1 + 1 == 3");
  await gm.button("Run the tests").click();
  await expect(gm.leaf).toContainText("FAILED: sums");
});

test("a table from a spreadsheet or a web page arrives as a table", async ({ gm }) => {
  await gm.openRules();
  const paste = async (clip: Record<string, string>) => {
    await gm.box("Rules").press("Control+End");
    await gm.box("Rules").evaluate((editor, flavours) => {
      const clipboardData = new DataTransfer();
      for (const [type, data] of Object.entries(flavours)) clipboardData.setData(type, data);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, clip);
  };
  await paste({ "text/plain": "d6\tsky\r\n1-3\tFog\r\n4-6\tRain\r\n" });
  await expect(gm.box("Rules")).toContainText("| 4-6 | Rain |");
  await gm.append("\ntable loot\n");
  const cells = "<tr><th>d4<th>find<th>worth<tr><td>1<td rowspan=2>Old<br>coins<td>2<tr><td>2–4<td><b>5</b>";
  await paste({ "text/plain": "d4 find worth 1 Old coins 2 2–4 5", "text/html": `<table>${cells}</table>` });
  await expect(gm.box("Rules")).toContainText("| 2–4 | Old coins | 5 |");
  await gm.turnTo("Ask");
  await gm.enter("Question", "mean roll(loot).worth");
  await expect(gm.row("mean roll(loot).worth").first()).toHaveText("4.25");
});

test("a stranger's ruleset stays text", async ({ gm }) => {
  const markup = "<img src=x onerror=alert(1)></script> [a](https://example.invalid)";
  await gm.openRules(
    luck.replace("A game of chance", markup).replace("Try your luck.", markup) + `    say "${markup}"\n`,
  );
  await gm.page.locator(".token-method", { hasText: "gamble" }).click();
  await gm.page.keyboard.press("F1");
  await expect(gm.page.locator(".cm-lsp-hover-tooltip")).toContainText(markup);
  await expect(gm.page.locator("img:not(.cm-widgetBuffer), a")).toHaveCount(0);
  await gm.turnTo("Ask");
  await expect(gm.leaf).toContainText(markup);
  await gm.turnTo("Play");
  await gm.enter("Command", "dice 20; gamble");
  await expect(gm.page.getByRole("log")).toContainText(markup);
  await gm.turnTo("Share");
  await gm.button("Make the handout").click();
  await expect(gm.page.frameLocator("iframe").locator("body")).toContainText("<img src=x onerror=alert(1)>");
  await expect(gm.page.locator("img:not(.cm-widgetBuffer), a")).toHaveCount(0);
});
