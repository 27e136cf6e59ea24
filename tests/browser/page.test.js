// All that surrounds the board.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { FOLDER, PHONE, evenboard, pageTest } from "./harness.js";

pageTest("the form sets any rule option, and says what is wrong", {}, async (table) => {
  const { page } = table;
  await table.screenshot("new-game");
  await table.newGame({ options: { height: 4 } });
  assert.match(await table.text("#setup-problem"), /set rows to 1/);
  assert.equal(await page.locator('#options [aria-invalid="true"]').count(), 1);
  assert.match(
    await table.text('.option:has([aria-invalid="true"]) .problem'),
    /at height 4; set rows to 1\.$/,
  );
  await table.screenshot("form-error");
  await table.newGame({ options: { rows: 1, width: 5, komi: -0.5, capture: "optional" } });
  assert.equal((await table.squares("")).length, 20);
  assert.deepEqual(await page.locator("#changes li").allInnerTexts(), [
    "capture=optional",
    "height=4",
    "komi=-0.5",
    "rows=1",
    "width=5",
  ]);
  await table.screenshot("small-board");

  await table.newGame({ game: "Home row", options: { frozen_counts: false, setup: "standard" } });
  assert.equal(await table.text("#title"), "Dice chess · Home row");
  await table.button("New game");
  assert.ok((await page.isVisible('[name="frozen_counts"]')) && !(await page.isVisible('[name="check"]')));
  assert.equal(await table.text("#variant"), "dice-chess:frozen_counts=false,mode=home-row,setup=standard");
  await table.screenshot("options");
  await table.button("Close");

  await table.button("Rules");
  assert.match(await table.text("#rules"), /Your game has frozen_counts=false, setup=standard[^]*The goal/);
  await table.screenshot("rules");
});

pageTest(
  "hint, drag, undo, stepping back, flip and reload",
  { serve: ["first-to-8", "--agent", "untrained"] },
  async (table) => {
    const { page } = table;
    await table.button("Hint");
    const hinted = await table.text("#hinted");
    const [from, to] = [hinted.slice(0, 2), hinted.slice(2)];
    assert.deepEqual(await table.squares(".hinted"), [from, to].sort());
    const figures = (await table.text(".figures")).match(/Win (\d+)%\s+Draw (\d+)%\s+Loss (\d+)%/);
    assert.ok(Math.abs(figures.slice(1).reduce((sum, figure) => sum + Number(figure), 0) - 100) <= 1);

    await page.dragAndDrop(`[data-square="${from}"]`, `[data-square="${to}"]`);
    await table.settle();
    const round = await table.steps();
    assert.deepEqual([round[0], round.length], [hinted, 2]);

    await page.reload();
    await table.settle();
    assert.deepEqual(await table.steps(), round);

    await page.keyboard.press("ArrowLeft");
    await table.settle();
    assert.deepEqual([await table.text("#headline"), await table.squares(".movable")], ["Black to move", []]);
    await table.button("Back to the game");
    await table.button("Undo");
    assert.deepEqual(await table.steps(), []);
    assert.ok(await page.isDisabled("#undo"));

    await table.button("Flip");
    assert.equal(await page.getAttribute("#board .square", "data-square"), "h1");
  },
);

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

pageTest(
  "a position is copied, and a bad one refused",
  { serve: ["dragon-chess"], device: CLIPBOARD },
  async (table) => {
    await table.button("Position");
    await table.button("Copy");
    await table.page.getByRole("button", { name: "Copied" }).waitFor();
    assert.match(
      await table.page.evaluate(() => navigator.clipboard.readText()),
      /^rdbqkbdr\/.* \?\? 0\+0 -$/,
    );
    await table.button("Close");
    await table.paste("<b>8/8");
    assert.match(await table.text("#position-problem"), /BOARD: `<b>8\/8` has 2 ranks/);
  },
);

pageTest(
  "two bots play to the end, and can be paused",
  { serve: ["first-to-8:width=4,rows=1"] },
  async (table) => {
    const { page } = table;
    await table.newGame({ people: "Just watch", opponent: "Greedy" });
    assert.ok(await page.isVisible("#status.over"));

    await page.selectOption("#pace", "Relaxed");
    await page.getByRole("button", { name: "Play again" }).click();
    await table.button("Pause");
    assert.ok(!(await page.isVisible("#status.over")));
    await page.selectOption("#pace", "Instant");
    await table.button("Resume");
    assert.ok(await page.isVisible("#status.over"));
  },
);

pageTest("a match's record is opened and stepped through", { serve: ["first-to-8"] }, async (table) => {
  const { page } = table;
  evenboard("match", "dragon-chess", "greedy", "random", "--games", "4", "--record", "games.jsonl");
  const text = readFileSync(join(FOLDER, "games.jsonl"), "utf8").replaceAll("greedy", "<i>greedy</i>");
  const second = JSON.parse(text.split("\n")[1]);

  await table.open(text, "Line 4");
  await table.screenshot("records");
  await page.click("#record-list li:nth-child(2) button");
  await page.waitForSelector("#records", { state: "hidden" });
  await table.settle();
  assert.deepEqual(await table.steps(), second.actions);
  assert.equal(await table.text("#far-player .who b"), "<i>greedy</i>");
  assert.equal(await table.position(), second.start);
  await table.button("End");
  assert.ok(await page.isVisible("#status.over"));
  await table.button("Start");
  await table.button("Forward");
  await table.button("Play from here");
  await table.button("Aggressive on dark squares");
  assert.deepEqual((await table.steps()).slice(0, 2), [second.actions[0], "aggressive:dark"]);

  await table.open(text.slice(0, -20), "games.jsonl, line 4: the record is cut short");
  assert.equal(await page.locator("#record-list li").count(), 3);
  await table.open(
    `\n${JSON.stringify({ ...second, actions: ["e2e5"] })}`,
    "games.jsonl, line 2: item 1 of `actions`",
  );
});

pageTest("nothing is wider than a phone, and a lost server is reported", { device: PHONE }, async (table) => {
  const overflow = () =>
    Math.max(
      ...[...document.querySelectorAll("html, dialog[open] .body")].map(
        (box) => box.scrollWidth - box.clientWidth,
      ),
    );
  await table.screenshot("phone-new-game");
  for (const game of ["Dragon chess", "Home row"]) {
    await table.newGame({ game, options: { quiet_limit: 60 } });
    assert.equal(await table.page.evaluate(overflow), 0);
    for (const dialog of ["New game", "Rules", "Games", "Link"]) {
      await table.button(dialog);
      assert.equal(await table.page.evaluate(overflow), 0, dialog);
      await table.button("Close");
    }
  }
  await table.stopServer();
  await table.square("a1");
  assert.match(await table.text("#problem"), /The server does not answer/);
});
