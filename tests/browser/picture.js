// Takes the manual's pictures: `npm run picture`.

import assert from "node:assert/strict";

import { pageTest } from "./harness.js";
import { workshopTest } from "./workshop.js";

const DECISIONS = 4;

// White follows the hints for a few moves, then picks up a dragon.
pageTest(
  "the page",
  { serve: ["dragon-chess"], device: { viewport: { width: 1000, height: 740 } } },
  async (table) => {
    await table.page.selectOption("#pace", "Relaxed");
    for (let made = 0; made < DECISIONS; made++) {
      await table.button("Hint");
      const hinted = await table.text("#hinted");
      if ((await table.squares(".hinted")).length > 0)
        await table.move(hinted.slice(0, 2), hinted.slice(2, 4));
      if (await table.page.isVisible(`[data-action="${hinted}"]`))
        await table.press(`[data-action="${hinted}"]`);
    }
    await table.button("Hint");
    const dragons = await table.squares('.movable:has([data-kind="dragon"], [data-kind="tower"])');
    await table.square(dragons[0] ?? assert.fail("White has no dragon left to show"));
    await table.page.waitForFunction(() => document.getAnimations().length === 0);
    await table.screenshot("dragon-chess");
  },
);

workshopTest("the workshop", { device: { viewport: { width: 1240, height: 860 } } }, async (shop) => {
  const { page } = shop;
  await page.getByText("New, on hexagons").click();
  await page.fill("#name", "Bee line");
  await shop.click("Begin");
  await page.waitForSelector("#board .square");
  await page.selectOption("#add", "A piece that slides");
  await page.keyboard.type("wasp");
  for (const [piece, square] of [
    ["Black wasp", "c6"],
    ["White wasp", "e2"],
  ]) {
    await shop.click(piece);
    await shop.square(square);
    await page.waitForSelector(`[data-square="${square}"].occupied`);
  }
  await shop.sees("#findings", /trial games|Warning/);
  await page.$eval(".cm-scroller", (scroller) => (scroller.scrollTop = 116));
  await shop.screenshot("workshop");
});
