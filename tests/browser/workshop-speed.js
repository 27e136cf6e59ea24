// `make bench-workshop`: from a keystroke to its board or its mistakes, and from an edit to its first bot.

import assert from "node:assert/strict";
import { loadavg } from "node:os";

import { workshopTest } from "./workshop.js";

const GAMES = ["breakthrough", "chess", "havannah"];
const KEYSTROKES = 40;
const LIMITS = { keystroke: 200, bot: 15_000 };

/** Notes the milliseconds from each key to the frame that shows another list of mistakes. */
function watchKeystrokes() {
  let pressedAt = null;
  window.times = [];
  addEventListener("keydown", ({ timeStamp }) => (pressedAt = timeStamp), { capture: true });
  new MutationObserver(() => {
    const since = pressedAt;
    pressedAt = null;
    if (since) requestAnimationFrame(() => setTimeout(() => window.times.push(performance.now() - since)));
  }).observe(document.getElementById("findings"), { childList: true });
}

/** The keys break the rules and mend them in turn. */
async function timeKeystrokes({ page }) {
  await page.evaluate(() => (window.times = []));
  for (let count = 1; count <= KEYSTROKES; count++) {
    await page.keyboard.press(count % 2 ? "x" : "Backspace");
    await page.waitForFunction((count) => window.times.length >= count, count, { polling: 50 });
  }
  const times = (await page.evaluate(() => window.times)).sort((a, b) => a - b);
  return { median: Math.round(times[KEYSTROKES / 2]), slowest: Math.round(times.at(-1)) };
}

for (const game of GAMES) {
  workshopTest(game, { rules: `name = "game"\nextends = "${game}"\nabout = 1\n` }, async (shop) => {
    const { page } = shop;
    await page.evaluate(watchKeystrokes);
    await page.focus(".cm-content");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(`name = "game"\nextends = "${game}"\nendings.length.count = 9999`);
    const editedAt = performance.now();
    await shop.sees("#findings", "No mistakes");
    await shop.tab("Play");
    await page.frameLocator("#table").locator("#far-player", { hasText: "Trained bot" }).waitFor();
    const bot = Math.round(performance.now() - editedAt);

    await shop.tab("Rules");
    await page.focus(".cm-content");
    const training = await timeKeystrokes(shop);
    await shop.tab("Fairness");
    await shop.click("Is it fair?");
    await page.waitForSelector("#study progress[value]");
    await shop.tab("Rules");
    await page.focus(".cm-content");
    const studying = await timeKeystrokes(shop);

    console.log(
      `${game}, in milliseconds, at a load of ${loadavg()[0].toFixed(1)}: the first bot after ${bot}`,
    );
    console.table({ "keystroke while a bot trains": training, "keystroke while a study runs": studying });
    assert.ok(bot <= LIMITS.bot, "the first bot is late");
    assert.ok(Math.max(training.slowest, studying.slowest) <= LIMITS.keystroke, "a keystroke is late");
  });
}
