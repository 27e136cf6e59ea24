// Turning clicks into one of the actions that the server offered.

import { icon, pieceArt } from "./art.js";
import { fill, make, percent } from "./dom.js";

/**
 * Puts the card on the side of the target where the window has more room, so that a second tap cannot land on it.
 * @param {HTMLElement} chooser
 * @param {Element | null} target
 */
function keepClear(chooser, target) {
  const [stage, square] = [chooser, target ?? chooser].map((element) => element.getBoundingClientRect());
  const isLow = square.top < innerHeight - square.bottom;
  chooser.style.setProperty("--room", `${isLow ? innerHeight - square.bottom : square.top}px`);
  chooser.classList.toggle("low", isLow);
  chooser.style.setProperty("--clear", `${isLow ? square.bottom - stage.top : stage.bottom - square.top}px`);
}

export class Picker {
  /** @type {Action[]} */
  actions = [];
  /** @type {string | null} */
  source = null;
  /** The actions among which the person has yet to choose. @type {Action[]} */
  choices = [];
  /** @type {string | null} */
  #lastPlayed = null;
  /** The kinds that a hand shows. @type {Set<string>} */
  #held = new Set();
  /** @type {View | null} */
  #view = null;

  /**
   * @param {(action: Action) => void} play
   * @param {() => void} onChange
   */
  constructor(play, onChange) {
    this.play = play;
    this.onChange = onChange;
  }

  /**
   * What a person picks up for an action: a square, a kind of piece in the hand, or nothing.
   * @param {Action} action
   */
  #sourceOf({ from, to, piece }) {
    return from ?? (to && piece && this.#held.has(piece.kind) ? piece.kind : null);
  }

  /** @param {string | null} square */
  #isMovable(square) {
    return square !== null && this.actions.some(({ from }) => from === square);
  }

  /** An action that needs nothing picked up takes one click, or two on a piece that could also move. */
  get targets() {
    const square = this.#isMovable(this.source) ? this.source : null;
    return this.actions.filter((action) => {
      const source = this.#sourceOf(action);
      if (source !== null) return source === this.source;
      return action.to !== null && (square ? action.to === square : !this.#isMovable(action.to));
    });
  }

  /**
   * Starts afresh if the actions are new. A lone movable piece is picked up at once, and so is one from the hand
   * if none on the board can move.
   * @param {Action[]} actions
   * @param {View} view
   */
  offer(actions, view) {
    if (actions === this.actions) return;
    this.#view = view;
    this.#held = new Set(view.hands.map(([piece]) => piece.kind));
    const onBoard = actions.filter(({ to }) => to);
    const sources = new Set(onBoard.map((action) => this.#sourceOf(action)));
    const canMove = onBoard.some(({ from }) => from);
    const fromHand = canMove ? [] : onBoard.flatMap((action) => this.#sourceOf(action) ?? []);
    const inHand = fromHand.find((kind) => kind === this.#lastPlayed) ?? fromHand.at(-1) ?? null;
    Object.assign(this, { actions, choices: [], source: sources.size === 1 ? [...sources][0] : inHand });
  }

  /** @param {string | null} source */
  pickUp(source) {
    this.source = this.actions.some((action) => this.#sourceOf(action) === source) ? source : null;
    this.choices = [];
    this.onChange();
  }

  /**
   * A gamble is never made by one click: its odds are shown first.
   * @param {string} square
   */
  touch(square) {
    const arrivals = this.#arrivalsAt(square);
    if (arrivals.length === 1 && !arrivals[0].odds) return this.#choose(arrivals[0]);
    if (arrivals.length > 0) {
      // The server lists the plainest action first, and the last is the one most often wanted.
      this.choices = arrivals.reverse();
      return this.onChange();
    }
    const isOnlyPiece = this.actions.every((action) => !action.to || this.#sourceOf(action) === this.source);
    const isFromHand = this.source !== null && this.#held.has(this.source);
    const canMove = this.actions.some(({ from }) => from);
    if (isOnlyPiece || (isFromHand && !canMove)) return this.pickUp(this.source);
    this.pickUp(square === this.source ? null : square);
  }

  /**
   * Under gravity, any empty square of a file stands for the one that a piece falls to.
   * @param {string} square
   */
  #arrivalsAt(square) {
    const exact = this.targets.filter(({ to }) => to === square);
    const isFree = this.#view?.has_gravity && this.#view.pieces.every((piece) => piece.square !== square);
    if (exact.length > 0 || !isFree) return exact;
    return this.targets.filter(({ from, to }) => !from && to?.[0] === square[0]);
  }

  /** @param {HTMLElement} chooser */
  drawChoices(chooser) {
    const wasHidden = chooser.hidden;
    chooser.hidden = this.choices.length === 0;
    if (chooser.hidden) return;
    const [{ from, to }, cancel] = [this.choices[0], () => this.pickUp(this.source)];
    const close = make("button", { class: "quiet", "aria-label": "Cancel", click: cancel }, icon("close"));
    const buttons = this.choices.map((action) => this.#choiceButton(action));
    fill(
      chooser,
      make(
        "div",
        { class: "card" },
        make("header", {}, make("h2", {}, from ? `${from} to ${to}` : to), close),
        ...buttons,
      ),
    );
    keepClear(chooser, document.querySelector(`[data-square="${to}"]`));
    chooser.onclick = ({ target }) => target === chooser && cancel();
    if (wasHidden) buttons[0].focus({ preventScroll: true });
  }

  /** @param {Action} action */
  #choiceButton(action) {
    const { text, label, detail, piece, odds } = action;
    return make(
      "button",
      { class: "choice", "data-action": text, click: () => this.#choose(action) },
      piece && pieceArt(piece),
      make("span", { class: "words" }, make("b", {}, label), detail && make("small", {}, detail)),
      odds &&
        make(
          "span",
          { class: "gamble" },
          make("b", {}, percent(odds[0] / odds[1])),
          make("small", {}, odds.join(" in ")),
        ),
    );
  }

  /** @param {Action} action */
  #choose(action) {
    this.#lastPlayed = this.#sourceOf(action);
    this.play(action);
  }
}
