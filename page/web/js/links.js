// Links that carry a game in their fragment, which a browser never sends to a server.

import { call, explain } from "./api.js";
import { byId, offerCopy } from "./dom.js";
import { notify } from "./notice.js";
import { playedIn, sessionOfRecord } from "./stored.js";

/** @typedef {import("./session.js").Session} Session */

const MARK = "#game=";

function pageAddress() {
  return location.href.split("#")[0];
}

/** A page from a disk gives only its file's name: the folders are private, and of no use to anyone else. */
function publicAddress() {
  const isOnTheWeb = ["http:", "https:"].includes(location.protocol);
  return isOnTheWeb ? pageAddress() : (location.pathname.split(/\/|%2F/i).pop() ?? "");
}

/**
 * @param {Session} session
 * @param {boolean} isWhole Whether it has every move, or only the position on the board.
 */
async function linkTo(session, isWhole) {
  const played = playedIn(session);
  const position = { ...played, position: session.frame.position, actions: [], played_by: [] };
  const cursor = isWhole ? session.cursor : 0;
  const record = await call("record", isWhole ? played : position);
  const faces = session.steps.map((step) => step.face ?? 0);
  const rolls = isWhole && session.dice !== null ? { dice: session.dice, faces } : {};
  const { text } = await call("link", { record, cursor, ...rolls });
  return publicAddress() + MARK + text;
}

/** @param {Session} session */
export function showLink(session) {
  const [dialog, text] = [byId("link", HTMLDialogElement), byId("link-text", HTMLTextAreaElement)];
  const whole = byId("link-whole", HTMLInputElement);
  async function draw() {
    const isWhole = whole.checked;
    [text.value, byId("link-problem").textContent, dialog.ariaBusy] = ["", "", "true"];
    offerCopy(byId("copy-link"), text);
    try {
      const link = await linkTo(session, isWhole);
      if (isWhole === whole.checked) text.value = link;
    } catch (error) {
      byId("link-problem").textContent = explain(error);
    }
    dialog.ariaBusy = "false";
  }
  byId("link-kind").onchange = draw;
  dialog.showModal();
  draw();
}

export class LinkOpener {
  /**
   * @param {number} maxLength
   * @param {(session: Session) => void} begin
   */
  constructor(maxLength, begin) {
    this.maxLength = maxLength;
    this.begin = begin;
    window.addEventListener("hashchange", () => this.openOwnAddress());
    byId("paste-form").onsubmit = async (event) => {
      event.preventDefault();
      const field = byId("pasted-link", HTMLInputElement);
      const problem = await this.#open(field.value);
      byId("recent-problem").textContent = problem;
      if (problem) return;
      field.value = "";
      byId("recent", HTMLDialogElement).close();
    };
  }

  /** Opens the game in the page's address, if there is one, and says whether there was. */
  async openOwnAddress() {
    const link = location.hash;
    if (!link.startsWith(MARK)) return false;
    document.body.ariaBusy = "true";
    const problem = await this.#open(link);
    if (problem) notify(problem);
    // Or a reload would open the link again, in place of the game that has gone on from it.
    history.replaceState(null, "", pageAddress());
    document.body.ariaBusy = "false";
    return true;
  }

  /**
   * @param {string} link
   * @returns {Promise<string>} What is wrong with it, if anything.
   */
  async #open(link) {
    // Mail breaks long lines.
    const text = link.replace(/\s/g, "").split(MARK)[1];
    try {
      if (text === undefined) throw new Error(`it has no “${MARK}”, so it carries no game`);
      if (text.length > this.maxLength)
        throw new Error(`it is past the limit of ${this.maxLength} characters`);
      const { record, cursor, dice = null, faces = [] } = await call("unlink", { text });
      const session = await sessionOfRecord(record, cursor);
      session.steps.forEach((step, index) => (step.face = faces[index] || undefined));
      this.begin(Object.assign(session, { dice, isFromLink: true }));
      return "";
    } catch (error) {
      return `The link was not opened: ${explain(error)}`;
    }
  }
}
