// The games of the folder, and those that a new one can begin from.

import { explain } from "../js/api.js";
import { thumbnail } from "../js/board.js";
import { byId, fill, heading, make } from "../js/dom.js";
import { ask, sentence } from "./api.js";
import { verdictChip } from "./verdicts.js";

/** @type {Record<string, string>} */
const BLANKS = { "blank-squares": "New, on squares", "blank-hexagons": "New, on hexagons" };

/** @param {string} file */
export function addressOf(file) {
  return `?${new URLSearchParams({ game: file })}`;
}

/**
 * @param {string} title
 * @param {Card} card
 */
function face(title, { view, about }) {
  return [
    make("span", { class: "picture" }, view && thumbnail(view)),
    make("b", {}, title),
    make("small", { title: about }, about ?? "Its rules have mistakes."),
  ];
}

/**
 * @param {string} from
 * @param {string} suggested
 */
function askForName(from, suggested) {
  const dialog = byId("naming", HTMLDialogElement);
  const name = byId("name", HTMLInputElement);
  byId("naming-title").textContent = BLANKS[from] ?? `Begin from ${heading(from)}`;
  byId("naming-problem").textContent = "";
  byId("naming-cancel").onclick = () => dialog.close();
  byId("naming-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      location.assign(addressOf((await ask("create", { name: name.value, from })).file));
    } catch (error) {
      byId("naming-problem").textContent = sentence(explain(error));
    }
  };
  name.value = suggested;
  dialog.showModal();
  name.select();
}

/** @param {Hello} hello */
export async function showGallery({ folder, file, is_file_new }) {
  /** @type {Gallery} */
  const { own, blanks, library } = await ask("gallery");
  const stem = (/** @type {string} */ file) => file.replace(/\.toml$/i, "");
  const ownCard = (/** @type {Gallery["own"][number]} */ card) =>
    make(
      "a",
      { class: "card tile", href: addressOf(card.file) },
      ...face(heading(stem(card.file)), card),
      card.verdict && verdictChip(card.verdict),
    );
  const newCard = (/** @type {Gallery["library"][number]} */ card) => {
    const usual = card.from in BLANKS ? "My game" : `My ${card.from}`;
    const click = () => askForName(card.from, file && is_file_new ? stem(file) : usual);
    return make(
      "button",
      { class: "card tile", click },
      ...face(BLANKS[card.from] ?? heading(card.from), card),
    );
  };
  byId("title").textContent = "Evenboard workshop";
  byId("own-section").hidden = own.length === 0;
  byId("folder").textContent = `In the folder “${folder ?? "/"}”.`;
  fill(byId("own"), ...own.map(ownCard));
  fill(byId("library"), ...[...blanks, ...library].map(newCard));
  byId("gallery-pane").hidden = false;
}
