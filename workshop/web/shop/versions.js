// The versions of the game, side by side, each with its verdict and what it changed.

import { thumbnail } from "../js/board.js";
import { byId, fill, make } from "../js/dom.js";
import { ask, complain } from "./api.js";
import { Gauge, ordinaryOf, scoreWords, verdictChip } from "./verdicts.js";

/** @typedef {import("./bench.js").Bench} Bench */

const MOST_LINES = 6;

/**
 * The lines of `text` that `other` lacks.
 * @param {string} text
 * @param {string} other
 */
function linesBeyond(text, other) {
  const rest = other.split("\n");
  return text.split("\n").filter((line) => {
    const index = rest.indexOf(line);
    if (index >= 0) rest.splice(index, 1);
    return index < 0 && line.trim() !== "";
  });
}

/**
 * @param {Version} version
 * @param {Version} earlier
 */
function changesArt({ text }, earlier) {
  const shown = (/** @type {"del" | "ins"} */ tag, /** @type {string[]} */ lines) => [
    ...lines.slice(0, MOST_LINES).map((line) => make(tag, { title: line }, line)),
    lines.length > MOST_LINES && make("small", {}, `and ${lines.length - MOST_LINES} more`),
  ];
  return make(
    "div",
    { class: "changes" },
    make("small", {}, `Since version ${earlier.number}`),
    ...shown("del", linesBeyond(earlier.text, text)),
    ...shown("ins", linesBeyond(text, earlier.text)),
  );
}

export class VersionsPane {
  #shown = "";

  /**
   * @param {Bench} bench
   * @param {(text: string) => void} replaceText
   */
  constructor(bench, replaceText) {
    this.bench = bench;
    this.replaceText = replaceText;
    byId("keep").onclick = () =>
      bench
        .ask("keep")
        .then(() => this.enter())
        .catch(complain);
  }

  /** A study that ends, here or for other rules, may bring a verdict. */
  draw() {
    const { study, verdict } = this.bench.status ?? {};
    const subject = JSON.stringify([verdict, study?.is_busy_elsewhere]);
    if (subject !== this.#shown) this.enter().catch(complain);
    this.#shown = subject;
  }

  async enter() {
    /** @type {Version[]} */
    const versions = await ask("versions", { file: this.bench.file });
    fill(
      byId("versions"),
      ...versions.map((version, index) => this.#card(version, versions[index - 1])).reverse(),
    );
    byId("keep").hidden = versions.some(({ text }) => text === this.bench.text);
  }

  /**
   * @param {Version} version
   * @param {Version | undefined} earlier
   */
  #card(version, earlier) {
    const { number, time, text, view, verdict } = version;
    const ordinary = ordinaryOf(verdict);
    const isCurrent = text === this.bench.text;
    const when = new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const restore = async () => {
      await this.bench.ask("keep");
      this.replaceText(text);
    };
    const button = { disabled: isCurrent, "data-weighty": true, click: () => restore().catch(complain) };
    return make(
      "li",
      { class: "card version", "aria-current": isCurrent && "true" },
      make("header", {}, make("h3", {}, `Version ${number}`), make("small", {}, when)),
      make("div", { class: "picture" }, view ? thumbnail(view) : make("small", {}, "It has mistakes.")),
      make("p", { class: "chips" }, verdictChip(verdict), ordinary && verdictChip(ordinary)),
      new Gauge(verdict).element,
      make("small", {}, verdict && scoreWords(verdict)),
      make("button", button, isCurrent ? "These are the rules now" : "Restore"),
      earlier && changesArt(version, earlier),
    );
  }
}
