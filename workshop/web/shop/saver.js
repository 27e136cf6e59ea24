// Keeps the editor and the file in step. Text that the file does not have yet is also in the browser's storage.

import { Unanswered, explain } from "../js/api.js";
import { byId } from "../js/dom.js";
import { attempt } from "../js/memory.js";
import { notify } from "../js/notice.js";
import { newId } from "../js/session.js";
import { ask, complain, sentence } from "./api.js";

/** Milliseconds from a keystroke to its save, and between looks at the file. */
const DELAY = { save: 300, look: 1000 };

/** @typedef {{ text: string, bases: string[] }} Unsaved `bases` are what the file may hold without another's change. */

export class Saver {
  /** Called when the file has been changed from elsewhere. @type {(text: string) => void} */
  onForeignText = () => {};
  #isStored = true;
  #isBusy = false;
  #timer = 0;

  /**
   * Reads the file, with what any earlier page left unsaved.
   * @param {string} folderId
   * @param {string} file
   */
  static async open(folderId, file) {
    const prefix = `evenboard-unsaved/${folderId}/${file}/`;
    const { text } = await ask("read", { file });
    const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(prefix)) ?? [];
    const saver = new Saver(prefix + newId(), file, text);
    for (const key of keys) await saver.#takeOver(key).catch(complain);
    return saver;
  }

  /**
   * Goes on with an earlier page's unsaved text, or else keeps it as a version. If that fails, it stays in the browser.
   * @param {string} key
   */
  async #takeOver(key) {
    /** @type {Unsaved | null} */
    const unsaved = attempt(() => JSON.parse(localStorage[key]));
    if (unsaved?.bases.includes(this.text)) {
      this.change(unsaved.text);
      if (!this.#isStored) return;
    } else if (unsaved && unsaved.text !== this.text) {
      const { number } = await ask("text", { do: "keep", file: this.file, text: unsaved.text });
      notify(`${this.file} has changed since you last typed here. What you had typed is version ${number}.`);
    }
    localStorage.removeItem(key);
  }

  /**
   * @param {string} key
   * @param {string} file
   * @param {string} text
   */
  constructor(key, file, text) {
    this.key = key;
    this.file = file;
    /** The editor's text, what the file was last known to hold, and what was last sent to it. */
    this.text = this.base = this.sent = text;
    window.addEventListener("beforeunload", (event) => this.#isStored || event.preventDefault());
    this.#syncAfter(DELAY.look);
    this.#store();
  }

  /** @param {string} text */
  change(text) {
    this.text = text;
    this.#store();
    if (!this.#isBusy) this.#syncAfter(DELAY.save);
  }

  /** @param {string} [problem] */
  #store(problem) {
    const isSaved = this.text === this.base && this.text === this.sent;
    const unsaved = JSON.stringify({ text: this.text, bases: [this.base, this.sent] });
    const store = () =>
      isSaved ? localStorage.removeItem(this.key) : localStorage.setItem(this.key, unsaved);
    this.#isStored = attempt(store) !== null || isSaved;
    const words = problem ?? (isSaved ? `Saved in ${this.file}` : "Saving…");
    if (byId("saved").textContent !== words) byId("saved").textContent = byId("saved").title = words;
    byId("saved").classList.toggle("problem", problem !== undefined);
  }

  /** @param {number} delay */
  #syncAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sync(), delay);
  }

  /** One request at a time, so that an old answer is never taken for a change from elsewhere. */
  async #sync() {
    this.#isBusy = true;
    try {
      await (this.text === this.base && this.text === this.sent ? this.#look() : this.#save());
      this.#store();
      this.#syncAfter(this.text === this.base ? DELAY.look : DELAY.save);
    } catch (error) {
      this.#store(error instanceof Unanswered ? "Not connected" : sentence(explain(error)));
      this.#syncAfter(DELAY.look);
    }
    this.#isBusy = false;
  }

  async #save() {
    const { file, text, base } = this;
    this.sent = text;
    const { displaced } = await ask("text", { do: "save", file, text, base });
    this.base = text;
    if (displaced)
      notify(`${file} was also changed somewhere else. That text is kept as version ${displaced}.`);
  }

  async #look() {
    const { text, is_missing: isMissing } = await ask("read", { file: this.file });
    if (isMissing)
      throw new Error(`${this.file} is gone from its folder, and is written again when you type`);
    if (text === this.base || this.text !== this.base) return;
    this.text = this.base = this.sent = text;
    this.onForeignText(text);
  }
}
