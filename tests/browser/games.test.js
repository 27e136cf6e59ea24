// A whole game of each of the five and of some rules files, by clicks alone, in an exported page and a served one.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { FOLDER, PHONE, evenboard, pageTest } from "./harness.js";

/** What can be clicked next, by the page's own highlights. The first kind that is on show goes first. */
const CLICKABLE = ["#chooser:not([hidden]) .choice", "#offers [data-action]", ".target", ".movable"];

function randomNumbers(seed) {
  return (bound) => (seed = (seed * 48271) % 2147483647) % bound;
}

/** Marks what to click next; false once the game is over. */
function markNext([kinds, ticket]) {
  document.querySelector("[data-next]")?.removeAttribute("data-next");
  const found = kinds.map((kind) => document.querySelectorAll(kind)).find((all) => all.length > 0);
  found?.[ticket % found.length].setAttribute("data-next", "");
  return Boolean(found);
}

async function playToTheEnd(table, t, variant, people) {
  const [{ page }, below, picture] = [table, randomNumbers(7), variant.replace(/\W+(mode=)?/g, "-")];
  let clicks = 0;
  while (await page.evaluate(markNext, [CLICKABLE, below(1000)])) {
    await table.press("[data-next]");
    if (++clicks === 25) await table.screenshot(`${picture}-under-way`);
  }
  await table.screenshot(`${picture}-over`);

  const record = await table.save();
  assert.equal(record[people.toLowerCase()], "human");
  assert.deepEqual(record.actions, await table.steps());
  const shown = evenboard("show", variant, "--actions", record.actions.join(" "));
  assert.equal(record.variant, shown.variant);
  assert.equal(record.result, shown.result);
  assert.equal(await table.position(), shown.position);
  assert.notEqual(await table.text("#detail"), "");
  t.diagnostic(`${clicks} clicks, ${record.actions.length} actions: ${await table.text("#detail")}`);
  return shown.result;
}

const HEADLINES = { white: "White wins", black: "Black wins", draw: "Draw" };

for (const [variant, people, device] of [
  ["first-to-8", "White", PHONE],
  ["dice-chess", "White"],
  ["dice-chess:mode=throne", "Black", PHONE],
  ["dice-chess:mode=home-row,quiet_limit=8", "White"],
  ["dragon-chess", "Black"],
]) {
  pageTest(`a whole game of ${variant}, exported`, { exported: variant, device }, async (table, t) => {
    await table.newGame({ people, level: "Steady" });
    const result = await playToTheEnd(table, t, variant, people);
    assert.equal(await table.text("#headline"), HEADLINES[result]);
  });
}

for (const [game, variant, people, device] of [
  ["Connect four", "connect-four", "White", PHONE],
  ["Checkers", "checkers", "Black"],
]) {
  pageTest(`a whole game of ${variant}, served`, { device }, async (table, t) => {
    await table.newGame({ game, people, opponent: "Minimax", level: "Casual" });
    const result = await playToTheEnd(table, t, variant, people);
    assert.equal(await table.text("#headline"), HEADLINES[result]);
  });
}

const MARKUP = "</script><img src=x onerror=alert(1)> *a* [b](c) &amp;";

function trainOwnGame() {
  const rules = `
    name = "own"
    extends = "hexapawn"
    about = "${MARKUP}"
    board = { width = 4, height = 5 }
    options.tall = { help = "${MARKUP}", board.height = 6 }
    dice = { faces = ["pawn", "any"] }`;
  writeFileSync(join(FOLDER, "own.toml"), rules);
  evenboard("train", "own.toml:tall=true", "--games", "40", "--out", "run");
}

pageTest(
  "a whole game of a rules file, exported, whose words stay text",
  { prepare: trainOwnGame, exported: ["run", "--variant", "own.toml:tall=true"] },
  async (table, t) => {
    for (const [button, places] of [
      ["Rules", ["#rules-text", "#rules-in-play"]],
      ["New game", ["#summary", "#options"]],
    ]) {
      await table.button(button);
      for (const place of places) assert.ok((await table.text(place)).includes(MARKUP), place);
      assert.equal(await table.page.locator("dialog :is(img, script, em, a)").count(), 0);
      await table.button("Close");
    }
    const result = await playToTheEnd(table, t, "own.toml:tall=true", "White");
    assert.equal(await table.text("#headline"), HEADLINES[result]);
    assert.match((await table.save()).black, /^run@[0-9a-f]{8}:sims=64$/);
  },
);

pageTest("a whole game by keyboard", { serve: ["first-to-8:width=3,height=5,rows=1"] }, async (table) => {
  const { page } = table;
  const focused = () => page.evaluate(() => document.activeElement.dataset.square);
  async function enter(square) {
    const here = await focused();
    for (const [at, less, more] of [
      [0, "ArrowLeft", "ArrowRight"],
      [1, "ArrowDown", "ArrowUp"],
    ]) {
      const distance = square.charCodeAt(at) - here.charCodeAt(at);
      for (let step = 0; step < Math.abs(distance); step++)
        await page.keyboard.press(distance < 0 ? less : more);
    }
    assert.equal(await focused(), square);
    await page.keyboard.press("Enter");
    await table.settle();
  }
  for (let tabs = 0; tabs < 10 && !(await focused()); tabs++) await page.keyboard.press("Tab");
  while (!(await page.isVisible("#status.over"))) {
    await enter((await table.squares(".target"))[0] ?? (await table.squares(".movable"))[0]);
  }
  assert.ok((await table.steps()).length >= 4);
});
