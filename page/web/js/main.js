// Starts the page, and joins its parts.

import { call, explain } from "./api.js";
import { icon, loadArt } from "./art.js";
import { drawBoard, setShape } from "./board.js";
import { ignoreStrayClicks } from "./clicks.js";
import { byId, fill, make } from "./dom.js";
import { LinkOpener, showLink } from "./links.js";
import { Memory, recallPace, rememberPace } from "./memory.js";
import { notify } from "./notice.js";
import { showPosition } from "./position.js";
import { showRecent } from "./recent.js";
import { RecordShelf, saveRecord } from "./records.js";
import { drawRules } from "./rules.js";
import { Screen } from "./screen.js";
import { HUMAN, Session, usualAgent } from "./session.js";
import { Setup } from "./setup.js";
import { keptOf, sessionOfKept } from "./stored.js";
import { splitVariant, withoutHash } from "./variant.js";

/** The workshop opens the page so when it seats another bot. */
const NEW_GAME = "#new";

/**
 * Says why there is no game to show. Nothing that the browser keeps has been touched.
 * @param {unknown} error
 * @param {HTMLElement[]} offers
 */
function showFailedStart(error, ...offers) {
  byId("headline").textContent = "The game could not be opened";
  byId("problem").textContent = explain(error);
  const retry = make("button", { class: "primary", click: () => location.reload() }, "Try again");
  fill(byId("offers"), retry, ...offers);
  byId("main").ariaBusy = "false";
}

function addCloseButtons() {
  for (const dialog of document.querySelectorAll("dialog")) {
    const close = { type: "button", class: "quiet", "aria-label": "Close", click: () => dialog.close() };
    dialog.querySelector("header")?.append(make("button", close, icon("close")));
    // A stray click must not throw away what was typed.
    if (!dialog.querySelector("form"))
      dialog.onpointerdown = ({ target }) => target === dialog && dialog.close();
  }
}

/** @param {string} variant */
async function firstSession(variant) {
  /** @type {Rules} */
  const rules = await call("variant", { variant });
  return new Session(rules, { white: HUMAN, black: usualAgent(rules.opponents[0]) });
}

/** @param {Kept} kept */
function recalledSession(kept) {
  /** @returns {Promise<null>} */
  const askWhatToDo = (/** @type {unknown} */ error) =>
    new Promise((resolve) => {
      showFailedStart(error, make("button", { click: () => resolve(null) }, "Keep it for later"));
    });
  return sessionOfKept(kept).catch(askWhatToDo);
}

/** An exported page shows the start at once, while its engine is being compiled. */
async function drawFirstSight() {
  const [view] = await Promise.all([globalThis.evenboard?.startView, loadArt()]);
  if (!view) return;
  setShape(document.body, view);
  drawBoard(byId("board"), view, "white", {
    movable: [],
    targets: [],
    trail: [],
    selected: null,
    hinted: undefined,
  });
}

async function start() {
  document.body.classList.toggle("in-workshop", frameElement?.id === "table");
  /** @type {[Catalogue, void]} */
  const [catalogue] = await Promise.all([call("catalogue", {}), drawFirstSight()]);
  catalogue.games.push(...catalogue.library);
  const home = catalogue.variant;
  const memory = new Memory(catalogue.is_for_one_game ? withoutHash(splitVariant(home).game) : "");
  const kept = location.hash === NEW_GAME ? null : memory.recall(home);
  const recalled = kept && (await recalledSession(kept));
  let session = recalled ?? (await firstSession(home));
  const screen = new Screen(session, () => begin(session.rematch()));
  const setup = new Setup(catalogue, begin);
  const links = new LinkOpener(catalogue.max_link_length, begin);
  new RecordShelf(catalogue.max_record_file_bytes, begin);

  const pace = byId("pace", HTMLSelectElement);
  pace.value = recallPace() ?? pace.value;
  pace.onchange = () => {
    session.pace = Number(pace.value);
    rememberPace(pace.value);
  };

  function showChange() {
    memory.keep(keptOf(session, home));
    screen.draw();
  }

  /** @param {Session} next */
  function begin(next) {
    if (next !== session) session.leave();
    session = Object.assign(next, { pace: Number(pace.value), onChange: showChange });
    drawRules(catalogue, session.rules);
    screen.show(session);
    session.carryOn();
  }

  addCloseButtons();
  ignoreStrayClicks();
  byId("new-game").onclick = () => setup.open(session);
  byId("show-rules").onclick = () => byId("rules", HTMLDialogElement).showModal();
  byId("show-recent").onclick = () => showRecent(memory.recent(), session.id, begin);
  byId("show-position").onclick = () => showPosition(session, begin);
  byId("show-link").onclick = () => showLink(session);
  byId("save").onclick = () => saveRecord(session).catch((error) => notify(`Not saved: ${explain(error)}`));

  begin(session);
  const hasLink = await links.openOwnAddress();
  if (!hasLink && !recalled && !catalogue.is_variant_chosen) setup.open(session);
}

start().catch(showFailedStart);
