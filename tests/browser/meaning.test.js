// A click does what it was meant to do, and the page says one thing in one way.

import assert from "node:assert/strict";

import { PHONE, Table, pageTest } from "./harness.js";

pageTest("a click drops a piece only where that is meant", { serve: ["crazyhouse"] }, async (table) => {
  await table.newGame({ people: "Both sides" });
  await table.paste("4k3/8/8/8/8/p7/P7/4K2R[N] w - - 0 1");
  for (const square of ["d4", "a2", "a4"]) await table.square(square);
  await table.press('[data-held="knight"]:enabled');
  for (const square of ["a2", "a4", "h1", "h5"]) await table.square(square);
  assert.deepEqual(await table.steps(), ["h1h5"]);

  await table.newGame({ game: "Connect four", people: "Both sides" });
  for (const square of ["d6", "d4", "d1"]) await table.square(square);
  assert.deepEqual(await table.squares(".occupied"), ["d1", "d2"]);
  assert.equal(await table.text("#offers"), "");

  const drawings = await table.page.evaluate(async () => {
    const { pieceArt } = await import("./js/art.js");
    const symbolOf = (kind) =>
      pieceArt({ side: "white", kind, letter: "X" }).querySelector("use").href.baseVal;
    return ["disc", "stone", "man"].map((kind) => document.querySelector(symbolOf(kind)).innerHTML);
  });
  assert.equal(new Set(drawings).size, 3);
});

pageTest("a phone's second tap does nothing, and all is in view", { device: PHONE }, async (table) => {
  const { page } = table;
  async function doubleTap(selector) {
    await page.locator(selector).first().scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator(selector).first().boundingBox();
    // The clock is the page's own, so that a busy machine cannot part the taps.
    await page.evaluate(() =>
      Object.defineProperty(Event.prototype, "timeStamp", { value: 0, configurable: true }),
    );
    for (const _ of [1, 2]) {
      await page.touchscreen.tap(x + width / 2, y + height / 2);
      await table.settle();
      await page.waitForFunction(() => !document.querySelector("#recent[open]"));
    }
    await page.evaluate(() =>
      Object.defineProperty(Event.prototype, "timeStamp", { get: () => performance.now() }),
    );
  }
  const cut = (selector) =>
    page.$$eval(selector, (all) =>
      all
        .filter((one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight + 2)
        .map((one) => one.textContent),
    );

  await page.getByRole("radio", { name: "Chess", exact: true }).check();
  await table.settle();
  assert.match(await table.text("#stand-in"), /“Trained bot” cannot play these rules/);
  await page.getByRole("radio", { name: "Dragon chess" }).check();
  await table.settle();
  assert.equal(await page.locator(".seat:visible select").inputValue(), "Trained bot");
  const [seat, foot] = await Promise.all(
    [".seat:visible", "#setup footer"].map((one) => page.locator(one).boundingBox()),
  );
  assert.ok(seat.y + seat.height <= foot.y, "the opponent is out of view");
  await table.screenshot("phone-new-game");

  await table.newGame({ people: "Both sides" });
  await doubleTap("#offers button");
  assert.equal((await table.steps()).length, 1);
  await doubleTap("#show-link");
  assert.ok(await page.isVisible("#link"));
  await page.keyboard.press("Escape");

  await table.paste("6k1/7p/8/3p4/8/3p4/3D2PP/7K w - - 0 1 dd");
  await table.move("d2", "d5");
  await table.screenshot("phone-choices");
  assert.equal(await page.locator("#chooser .choice").count(), 2);
  assert.deepEqual(await cut("#chooser .card"), []);
  await page.keyboard.press("Escape");

  await table.newGame({ game: "Home row", opponent: "Monte Carlo search" });
  await table.screenshot("phone-names");
  assert.deepEqual(await cut("#title, .who > *"), []);
  await table.button("Games");
  await doubleTap("#recent-list button");
  assert.equal((await table.steps()).length, 1);
  assert.deepEqual(await table.squares(".selected"), []);
});

const PIE = "first-to-8:height=4,pie=true,rows=1,target=1,width=3";

pageTest("an older tab, a link and the pie rule tell the same game", { serve: [PIE] }, async (table) => {
  const { page } = table;
  await table.newGame({ people: "Both sides" });
  await table.move("a1", "a2");
  const older = new Table(await page.context().newPage());
  await older.page.goto(page.url());
  await older.settle();
  await page.bringToFront();
  await table.button("Swap sides");
  await table.move("c4", "b3");
  await table.move("a2", "c4");
  await older.button("Flip");
  await older.reload();
  assert.deepEqual(await older.steps(), ["a1a2", "swap", "c4b3", "a2c4"]);
  assert.equal(await older.text("#headline"), "Player 2 wins, as White");
  assert.match(await older.text(".player:has(.winner)"), /Player 2/);
  await older.button("Games");
  assert.deepEqual(await older.page.locator("#recent-list .chip").allInnerTexts(), ["On the board"]);

  await table.newGame({ game: "Dragon chess", people: "Both sides" });
  await table.button("Games");
  assert.match(await table.text("#recent-list"), /Player 2 won/);
  await page.keyboard.press("Escape");
  await table.paste("6k1/7p/8/3d4/4P3/8/6PP/3R3K w - - 0 1 dd");
  const attack = async (one, from) => {
    await one.move(from, "d5");
    await one.page.keyboard.press("Enter");
    await one.settle();
    return one.page.getAttribute("#near-player .die", "aria-label");
  };
  const face = await attack(table, "e4");
  await table.button("Link");
  const link = await page.inputValue("#link-text");
  await older.page.evaluate(() => localStorage.clear());
  await older.page.keyboard.press("Escape");
  await older.page.goto(link);
  await older.page.waitForSelector('[data-step="e4d5"]');
  await older.settle();
  await older.button("Games");
  assert.match(await older.text("#recent-list"), /dragon-chess · 2 actions/);
  await older.page.keyboard.press("Escape");
  await older.button("Start");
  await older.button("Play from here");
  assert.equal(await attack(older, "d1"), face);
});
