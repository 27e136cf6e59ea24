// Opening and saving record files.

import { call, explain } from "./api.js";
import { byId, download, fill, make } from "./dom.js";
import { notify } from "./notice.js";
import { playedIn, sessionOfRecord } from "./stored.js";
import { sideName } from "./variant.js";

const GAMES_PER_PAGE = 200;

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{ line: number, record: GameRecord }} Entry */

/** @param {Session} session */
export async function saveRecord(session) {
  /** @type {GameRecord} */
  const record = await call("record", playedIn(session));
  const content = new Blob([`${JSON.stringify(record)}\n`], { type: "application/jsonl" });
  download(`${record.variant.split(/[:@]/)[0]}.jsonl`, content);
}

/**
 * Not `file.text()`, which would garble the UTF-16 that Windows may save.
 * @param {File} file
 * @returns {Promise<string>}
 */
function readText(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/**
 * A game in a list.
 * @param {GameRecord} game
 * @param {string} whence
 * @param {() => void} click
 * @param {string} [mark] In place of its result.
 */
export function gameRow({ white, black, variant, start, actions, result }, whence, click, mark) {
  const count = actions.length === 1 ? "1 action" : `${actions.length} actions`;
  const about = make("small", {}, `${whence} · ${variant} · ${count}`);
  const words = make("span", { class: "words" }, make("b", {}, `${white} – ${black}`), about);
  const outcome =
    result === null ? "Unfinished" : result === "draw" ? "Draw" : `${sideName(start, result)} won`;
  return make(
    "li",
    {},
    make("button", { class: "choice", click }, words, make("span", { class: "chip" }, mark ?? outcome)),
  );
}

export class RecordShelf {
  #dialog = byId("records", HTMLDialogElement);
  #name = "";
  #note = "";
  /** @type {Entry[]} */
  #entries = [];

  /**
   * @param {number} maxBytes
   * @param {(session: Session) => void} begin
   */
  constructor(maxBytes, begin) {
    this.maxBytes = maxBytes;
    this.begin = begin;
    const input = byId("file", HTMLInputElement);
    // A file of many games stays at hand, so that another of them can be picked.
    byId("open").onclick = () => (this.#entries.length > 1 ? this.#show(this.#note) : input.click());
    byId("other-file").onclick = () => input.click();
    byId("more-records").onclick = () => this.#listMore();
    input.onchange = async () => {
      const file = input.files?.[0];
      if (file) await this.#load(file);
      input.value = "";
    };
  }

  /** @param {File} file */
  async #load(file) {
    [this.#name, this.#note, this.#entries] = [file.name, "", []];
    fill(byId("record-list"));
    try {
      if (file.size > this.maxBytes)
        throw new Error(`${file.name} is larger than the limit of ${this.maxBytes >> 20} MiB.`);
      /** @type {(Entry | { fault: string })[]} */
      const lines = await call("records", { name: file.name, text: await readText(file) });
      this.#entries = lines.filter((line) => "record" in line);
      const faults = lines.flatMap((line) => ("fault" in line ? [line.fault] : []));
      this.#note = faults.length > 0 ? `Bad lines were left out. ${faults.join("; ")}` : "";
    } catch (error) {
      return this.#show(explain(error));
    }
    this.#listMore();
    return this.#entries.length === 1 ? this.#open(this.#entries[0]) : this.#show(this.#note);
  }

  /** @param {Entry} entry */
  async #open({ line, record }) {
    try {
      this.begin(await sessionOfRecord(record));
      this.#dialog.close();
      if (this.#note && this.#entries.length === 1) notify(this.#note);
    } catch (error) {
      this.#show(`${this.#name}, line ${line}: ${explain(error)}`);
    }
  }

  #listMore() {
    const list = byId("record-list");
    for (const entry of this.#entries.slice(
      list.childElementCount,
      list.childElementCount + GAMES_PER_PAGE,
    )) {
      list.append(gameRow(entry.record, `Line ${entry.line}`, () => this.#open(entry)));
    }
    byId("more-records").hidden = list.childElementCount === this.#entries.length;
  }

  /** @param {string} problem */
  #show(problem) {
    byId("records-title").textContent = this.#name;
    byId("records-problem").textContent = problem;
    byId("more-records").hidden ||= this.#entries.length === 0;
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}
