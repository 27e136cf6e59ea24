// Fingers, keys and forms, and what the page shows of the rules and of a game.

import assert from "node:assert/strict";

import { PHONE, pageTest } from "./harness.js";
import { FIVE_GAMES, askServer } from "./requests.js";

const ATTACKS = "6k1/7p/8/3d4/4P3/8/6PP/3R3K w - - 0 1 dd";

pageTest(
  "on a phone, nothing moves or lands under a finger",
  { serve: ["dragon-chess"], device: { ...PHONE, colorScheme: "dark" } },
  async (table) => {
    const { page } = table;
    const box = (selector) =>
      page.$eval(selector, (element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return [top + scrollY, bottom + scrollY];
      });
    const places = () => Promise.all(["#board", "#undo", "#back", "#save"].map(box));
    await table.newGame({ people: "Both sides", options: { quiet_limit: 60 } });
    const before = await places();
    for (const selector of ["#board", "#undo", "#back", "#offers"]) {
      assert.ok((await box(selector))[1] <= PHONE.viewport.height, `${selector} is out of view`);
    }

    await table.paste(ATTACKS);
    await table.button("Hint");
    assert.deepEqual(await places(), before);
    await table.screenshot("phone-hint");
    await table.move("e4", "d5");
    const [card, target] = [await box("#chooser .card"), await box('[data-square="d5"]')];
    assert.ok(card[1] <= target[0] + 1 || card[0] >= target[1] - 1, "the card covers its target");
    await table.screenshot("phone-odds");
    await table.square("d5");
    assert.deepEqual(await table.steps(), []);

    await table.newGame({ game: "Checkmate", people: "Both sides" });
    const isCountOnTop = (count) => {
      count.parentElement.querySelector(".piece").style.pointerEvents = "auto";
      const { x, y, height } = count.getBoundingClientRect();
      return document.elementFromPoint(x + 3, y + height / 2) === count;
    };
    assert.ok(await page.$eval('#near-player [data-held="pawn"] .count', isCountOnTop));
    await table.screenshot("phone-placing");
  },
);

pageTest("drags, keys and mistyped numbers", { serve: ["dice-chess"] }, async (table) => {
  const { page } = table;
  const focused = () => page.evaluate(() => document.activeElement.dataset.square);
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    await table.settle();
  }
  await page.dragAndDrop('#near-player [data-held="queen"]', '[data-square="c2"]');
  await table.settle();
  assert.equal(await table.describe("c2"), "c2, white queen");

  await table.newGame({ game: "Dragon chess", people: "Both sides" });
  await table.button("Position");
  await page.fill("#position-text", ATTACKS);
  await press("Enter");
  await page.waitForSelector("#position", { state: "hidden" });
  await page.focus("#hint");
  await press("Enter");
  assert.equal(await focused(), (await table.text("#hinted")).slice(0, 2));
  await page.focus('[data-square="e4"]');
  await press("Enter", "ArrowUp", "ArrowLeft", "Enter", "Escape");
  assert.equal(await focused(), "e4");
  await press("ArrowUp", "ArrowLeft", "Enter", "Enter");
  assert.equal((await table.steps())[0], "e4d5");
  assert.ok((await table.squares(".movable")).includes(await focused()));

  await table.newGame({ game: "First to 8", options: { width: 5 } });
  await table.button("New game");
  await page.fill('[name="komi"]', "");
  await page.locator('[name="komi"]').pressSequentially("1-");
  await table.button("Play");
  assert.match(await table.text("#setup-problem"), /^Komi: This is not a number/);
});

pageTest(
  "the rules are those in play",
  { serve: ["first-to-8:width=5,rows=2,capture=optional"] },
  async (table) => {
    await table.button("Rules");
    const rules = await table.text("#rules");
    for (const passage of [
      /5 squares wide and 8 high/,
      /nearest 2 of/,
      /Bring 5 men/,
      /With optional you may step/,
    ]) {
      assert.match(rules, passage);
    }
    assert.equal(await table.text("#rules del"), "You must jump if you can.");
    await table.screenshot("rules-in-play");
    await table.button("Close");
    await table.newGame({ game: "Dragon chess", options: { checks_needed: 2, attack_roll: 6 } });
    await table.button("Rules");
    assert.match(await table.text("#rules"), /After 2, your dragons[^]*in any form\s+6/);
    const html = async (variant) => (await askServer(table.server)("variant", { variant })).words;
    assert.match(await html("dragon-chess:giles_survives=false"), /<del>Your last pawn survives/);
    assert.doesNotMatch(await html("dice-chess:mode=throne"), /You are mated|back rank freezes/);
    assert.doesNotMatch(
      await html("first-to-8:width=3,height=3,rows=1,start=p2/3/2P b -"),
      /White moves first/,
    );
    assert.match(await html("hexapawn:start=p2/3/2P b"), /Play begins from the position/);
    for (const variant of FIVE_GAMES) assert.doesNotMatch(await html(variant), /<del>|<ins>/);
  },
);

pageTest(
  "analysis ranks the moves, and tells a blunder from a bad roll",
  { exported: "dice-chess:mode=throne" },
  async (table) => {
    const { page } = table;
    // White's rook could take the throne and does not. Then Black rolls the only piece that wins at once.
    const record = {
      variant: "dice-chess:mode=throne",
      start: "kb5R/pn6/8/8/8/8/4p3/K7 w - - 0 1 2",
      actions: ["h8g8", "roll:1", "e2e1q"],
      result: "black",
      white: "human",
      black: "human",
    };
    await table.open(JSON.stringify(record), "Play from here");
    await table.button("End");
    await table.button("Review the game");
    assert.match(await table.text('[data-turning="blunder"]'), /1\. White’s blunder\s+h8g8; better was h8e8/);
    assert.match(await table.text('[data-turning="bad-roll"]'), /1\. Black’s lucky roll\s+Rolled 1/);
    assert.match(await table.text(".plot"), /100%\s+50%\s+0%[^]*move 1\s+move 1/);
    const [row, panel] = await Promise.all(
      ['[data-turning="bad-roll"]', "#analysis"].map((selector) => page.locator(selector).boundingBox()),
    );
    assert.ok(row.y + row.height <= panel.y + panel.height, "the rows do not fit");
    assert.equal(await page.locator(".graph .turning").count(), 2);

    await table.press('[data-turning="blunder"]');
    assert.equal(await table.position(), record.start);
    const [best, ...others] = await page.locator("[data-worth]").allInnerTexts();
    assert.match(best, /^h8e8\s+Proven\.\s+100%$/);
    assert.equal(others.length, 12);
    await table.press("[data-worth]");
    assert.deepEqual(await table.squares(".hinted"), ["e8", "h8"]);
    await table.screenshot("analysis");
    await table.button("Forward");
    assert.match(await table.text("#worths"), /after each roll\s+roll:1 \(17%\)[^%]*100%/);
  },
);
