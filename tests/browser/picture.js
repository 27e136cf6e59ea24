// Takes the manual's picture: `npm run picture`. White follows the hints for a few moves, then picks up a dragon.

import assert from "node:assert/strict";

import { pageTest } from "./harness.js";

const DECISIONS = 4;

pageTest(
  "the picture",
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
