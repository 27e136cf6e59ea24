// Choosing the opponent and the strength for one side.

import { fill, heading, make } from "./dom.js";

export class SeatField {
  /** @type {Opponent[]} */
  #opponents = [];
  #level = 0;
  /** Whom the person last had or chose. It outlasts a look at rules that this opponent cannot play. */
  #wanted = { agent: "", label: "" };

  /** @param {Side} side */
  constructor(side) {
    this.side = side;
    this.title = make("b");
    this.select = make("select", {
      name: `${side}-opponent`,
      change: () => {
        this.#choose(this.#opponent.usual_level);
        this.#want();
      },
    });
    this.levels = make("div", {
      class: "segments",
      role: "radiogroup",
      "aria-label": `${heading(side)}’s strength`,
    });
    this.note = make("small");
    this.element = make(
      "div",
      { class: "seat" },
      make("label", {}, this.title, this.select),
      this.levels,
      this.note,
    );
  }

  get #opponent() {
    return this.#opponents[this.select.selectedIndex];
  }

  /** The text of the agent that is chosen. */
  get agent() {
    return this.#opponent?.levels[this.#level].agent;
  }

  /** Says so if somebody stands in for the opponent that is wanted. */
  get standIn() {
    if (this.agent === this.#wanted.agent) return "";
    return `“${this.#wanted.label}” cannot play these rules, so “${this.#opponent.label}” will.`;
  }

  /**
   * Lists those who can play the variant, and makes `agent` the one that is wanted if it is among them.
   * @param {Opponent[]} opponents
   * @param {string} [agent]
   */
  open(opponents, agent = this.#wanted.agent) {
    this.#wanted.agent = agent;
    this.offer(opponents);
    this.#want();
  }

  #want() {
    this.#wanted = { agent: this.agent, label: this.#opponent.label };
  }

  /**
   * Lists those who can play the variant, and chooses the one that is wanted if it is among them.
   * @param {Opponent[]} opponents
   */
  offer(opponents) {
    const levelIn = (/** @type {Opponent} */ { levels }) =>
      levels.findIndex((level) => level.agent === this.#wanted.agent);
    const kept = opponents.find((opponent) => levelIn(opponent) >= 0);
    this.#opponents = opponents;
    fill(
      this.select,
      ...opponents.map((opponent) => make("option", { selected: opponent === kept }, opponent.label)),
    );
    this.#choose(kept ? levelIn(kept) : opponents[0].usual_level);
  }

  /** @param {number} chosen */
  #choose(chosen) {
    const { levels, note } = this.#opponent;
    const radios = levels.map(({ label, agent }, index) => {
      const radio = {
        type: "radio",
        name: `${this.side}-level`,
        checked: index === chosen,
        change: () => {
          this.#level = index;
          this.#want();
        },
      };
      return make("label", { title: agent }, make("input", radio), label);
    });
    this.#level = chosen;
    fill(this.levels, ...radios);
    this.levels.hidden = levels.length < 2;
    this.note.textContent = note
      ? "This bot was trained on other rules, so it may play these less well."
      : "";
  }
}
