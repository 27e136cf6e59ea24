// Starts the workshop, and joins its parts.

import { loadArt } from "../js/art.js";
import { ignoreStrayClicks } from "../js/clicks.js";
import { byId, fill, heading, make } from "../js/dom.js";
import { announce, ask, complain } from "./api.js";
import { Bench, isBusy } from "./bench.js";
import { Editor } from "./editor.js";
import { FairnessPane } from "./fairness.js";
import { addressOf, showGallery } from "./gallery.js";
import { PlayPane } from "./play.js";
import { Saver } from "./saver.js";
import { SharePane } from "./share.js";
import { StartBoard } from "./start.js";
import { verdictChip } from "./verdicts.js";
import { VersionsPane } from "./versions.js";

/** @typedef {{ enter?: () => Promise<void>, draw?: () => void }} Pane */

/** The tabs that need a game without mistakes. */
const NEED_A_GAME = ["play", "fairness", "share"];

/** @param {Status | null} status */
function drawStanding(status) {
  const isStudying = [status?.study, status?.fix].some((work) => isBusy(work) || work?.is_busy_elsewhere);
  const chip = isStudying
    ? make("span", { class: "chip" }, "Studying…")
    : status?.verdict && verdictChip(status.verdict);
  if (byId("standing").textContent !== (chip?.textContent ?? "")) fill(byId("standing"), chip);
}

/**
 * @param {Hello} hello
 * @param {string} file
 */
async function openGame(hello, file) {
  const saver = await Saver.open(hello.id, file);
  const bench = new Bench(file, saver.text);
  const editor = new Editor(saver.text, hello, (text) => {
    saver.change(text);
    bench.change(text);
  });
  const replaceText = (/** @type {string} */ text) => editor.replace(text);
  saver.onForeignText = replaceText;
  const board = new StartBoard(bench, replaceText);
  /** @type {Record<string, Pane>} */
  const panes = {
    rules: {},
    play: new PlayPane(bench),
    fairness: new FairnessPane(bench, replaceText),
    versions: new VersionsPane(bench, replaceText),
    share: new SharePane(bench),
  };
  const tab = () => Object.keys(panes).find((name) => `#${name}` === location.hash) ?? "rules";

  function drawStatus() {
    editor.list(bench.mistakes, bench.status?.check.warnings);
    drawStanding(bench.status);
    panes[tab()].draw?.();
  }

  function showTab() {
    const isBlocked = NEED_A_GAME.includes(tab()) && !bench.game;
    byId("broken").hidden = !isBlocked;
    for (const name of Object.keys(panes)) byId(`${name}-pane`).hidden = name !== tab() || isBlocked;
    for (const link of byId("tabs").querySelectorAll("a"))
      link.ariaCurrent = link.hash === `#${tab()}` ? "page" : null;
    panes[tab()].enter?.().catch(complain);
    drawStatus();
  }

  bench.onStatus = drawStatus;
  bench.onCheck = () => {
    if (bench.checked === editor.text) editor.mark(bench.mistakes);
    editor.language.paths = bench.game?.keys ?? editor.language.paths;
    if (bench.game) byId("title").textContent = heading(bench.game.name);
    document.title = `${byId("title").textContent} – Evenboard workshop`;
    board.show();
    showTab();
  };
  window.addEventListener("hashchange", showTab);
  byId("title").textContent = file;
  byId("tabs").hidden = false;
  await bench.watch();
}

async function start() {
  /** @type {[Hello, void]} */
  const [hello] = await Promise.all([ask("hello"), loadArt()]);
  announce(hello.id);
  ignoreStrayClicks();
  if (!location.search && hello.file && !hello.is_file_new)
    history.replaceState(null, "", addressOf(hello.file));
  const file = new URLSearchParams(location.search).get("game");
  await (file ? openGame(hello, file) : showGallery(hello));
}

start()
  .catch(complain)
  .finally(() => (document.body.ariaBusy = "false"));
