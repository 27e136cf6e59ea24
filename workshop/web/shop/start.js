// The board beside the text: it shows the start, a piece's moves, and turns clicks into a new picture.

import { icon, pieceArt } from "../js/art.js";
import { drawBoard, setShape } from "../js/board.js";
import { byId, fill, heading, make } from "../js/dom.js";
import { followArrow } from "../js/focus.js";
import { complain } from "./api.js";

/** @typedef {import("./bench.js").Bench} Bench */
/** @typedef {Piece | "move" | "erase"} Tool */

const HINTS = {
  move: "Point at a piece to see its moves. Click it, and then a cell, to move it there.",
  erase: "Click a piece to take it off the board.",
  piece: "Click a cell to put this piece there, and again to take it off.",
};

/** @param {Tool} tool */
function keyOf(tool) {
  return typeof tool === "string" ? tool : tool.letter;
}

/** @param {Piece} piece */
function nameOf({ side, kind, is_neutral }) {
  return `${is_neutral ? "Neutral" : heading(side)} ${kind}`;
}

/** @param {Event} event */
function squareOf({ target }) {
  return (target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square")) || null;
}

export class StartBoard {
  /** The latest game without mistakes. @type {Draft | null} */
  #game = null;
  /** @type {Tool} */
  #tool = "move";
  /** The cell of a piece that is to be moved. @type {string | null} */
  #held = null;
  /** @type {string | null} */
  #pointedAt = null;
  /** @type {Action[]} */
  #moves = [];
  #caption = "";
  #words = "";
  /** Each edit waits for the one before it, whose text it builds on. */
  #edits = Promise.resolve();

  /**
   * @param {Bench} bench
   * @param {(text: string) => void} replaceText
   */
  constructor(bench, replaceText) {
    this.bench = bench;
    this.replaceText = replaceText;
    const board = byId("board");
    board.onclick = (event) => this.#click(squareOf(event));
    board.onpointerover = (event) => this.#pointAt(squareOf(event));
    board.addEventListener("focusin", (event) => this.#pointAt(squareOf(event)));
    board.onpointerleave = () => this.#pointAt(null);
    board.onkeydown = (event) => void followArrow(event);
    byId("outline").onchange = () => this.#reshape();
    byId("outline").onsubmit = (event) => event.preventDefault();
  }

  /** While the text has mistakes, the last good board stays in view. */
  show() {
    const game = this.bench.board;
    byId("start").classList.toggle("stale", !game);
    byId("words").classList.toggle("stale", !this.bench.game);
    if (!game && !this.#game)
      byId("pointing").textContent = "The board shows here once the mistakes are mended.";
    if (!game) return;
    const isNew = game.variant !== this.#game?.variant;
    // The only markup from the back end, which escapes all that an inventor wrote.
    if (this.bench.game && game.words !== this.#words) byId("words").innerHTML = this.#words = game.words;
    this.#game = game;
    if (!isNew) return;
    this.#tool = this.#tools().find((tool) => keyOf(tool) === keyOf(this.#tool)) ?? "move";
    this.#held = null;
    this.#drawOutline(game);
    this.#drawPalette();
    this.#pointAt(this.#pointedAt, true);
  }

  /** @returns {Tool[]} */
  #tools() {
    return ["move", ...(this.#game?.pieces ?? []), "erase"];
  }

  /** @param {string | null} square */
  #pieceOn(square) {
    return this.#game?.view.pieces.find((piece) => piece.square === square);
  }

  #draw() {
    if (!this.#game) return;
    const overlay = { movable: [], targets: this.#moves, selected: this.#held, trail: [], hinted: undefined };
    setShape(byId("start"), this.#game.view);
    drawBoard(byId("board"), this.#game.view, "white", overlay);
    byId("board").querySelector("button")?.setAttribute("tabindex", "0");
    byId("pointing").textContent =
      this.#caption || HINTS[typeof this.#tool === "string" ? this.#tool : "piece"];
  }

  #drawPalette() {
    const button = (/** @type {Tool} */ tool) => {
      const label = typeof tool === "string" ? heading(tool) : nameOf(tool);
      const click = () => {
        this.#tool = tool;
        this.#held = null;
        buttons.forEach((other) => (other.ariaPressed = String(other === own)));
        this.#draw();
      };
      const attributes = {
        "aria-label": label,
        title: label,
        "aria-pressed": String(tool === this.#tool),
        click,
      };
      const own = make("button", attributes, typeof tool === "string" ? icon(tool) : pieceArt(tool));
      return own;
    };
    const buttons = this.#tools().map(button);
    fill(byId("palette"), ...buttons);
  }

  /** @param {Draft} game */
  #drawOutline({ shape, view, keys }) {
    const hasOneSize = shape === "hexagon" || shape === "triangle";
    byId("outline").hidden = keys.includes("board.lines") || keys.includes("board.track");
    byId("shape", HTMLSelectElement).value = shape;
    byId("width-name").textContent = hasOneSize ? "Side" : "Width";
    const across = (/** @type {number} */ cells) => String(shape === "hexagon" ? (cells + 1) / 2 : cells);
    byId("width", HTMLInputElement).value = across(view.width);
    byId("height", HTMLInputElement).value = across(view.height);
    byId("height-field").hidden = hasOneSize;
  }

  /**
   * Shows the moves of the piece on a cell, or of the one that a click would put there.
   * @param {string | null} square
   * @param {boolean} [isBoardNew]
   */
  async #pointAt(square, isBoardNew = false) {
    const shown = this.#held ?? square;
    if (shown === this.#pointedAt && !isBoardNew) return;
    this.#pointedAt = shown;
    this.#moves = [];
    this.#caption = shown ? `Cell ${shown}` : "";
    this.#draw();
    const piece = this.#pieceOn(shown) ?? (typeof this.#tool === "string" ? null : this.#tool);
    if (!shown || !piece || !this.bench.board) return;
    const game = this.#game;
    /** @type {Action[]} */
    const moves = await this.bench.ask("moves", { square: shown, letter: piece.letter }).catch(() => null);
    if (!moves || shown !== this.#pointedAt || game?.variant !== this.#game?.variant) return;
    const count = new Set(moves.map(({ to }) => to)).size;
    const reach = count === 0 ? "has no move" : `can go to ${count} ${count === 1 ? "cell" : "cells"}`;
    this.#moves = moves;
    this.#caption = `${nameOf(piece)} on ${shown} ${reach} at the start.`;
    this.#draw();
  }

  /** @param {string | null} square */
  #click(square) {
    if (!square) return;
    const tool = this.#tool;
    const there = this.#pieceOn(square);
    const held = this.#pieceOn(this.#held);
    if (tool === "erase") return there && this.#place([square, null]);
    if (tool !== "move") return this.#place([square, there?.letter === tool.letter ? null : tool.letter]);
    if (held && held.square !== square) this.#place([held.square, null], [square, held.letter]);
    this.#held = there && !held ? square : null;
    this.#pointAt(square, true);
  }

  /** @param {[string, string | null][]} changes */
  #place(...changes) {
    this.#edit("place", { changes });
  }

  #reshape() {
    if (!byId("outline", HTMLFormElement).reportValidity()) return;
    const shape = byId("shape", HTMLSelectElement).value;
    let [width, height] = ["width", "height"].map((id) => byId(id, HTMLInputElement).valueAsNumber);
    // A new shape is about as far across as the old one.
    if (this.#game && shape !== this.#game.shape) {
      ({ width, height } = this.#game.view);
      if (shape === "hexagon") width = Math.ceil((Math.max(width, height) + 1) / 2);
    }
    this.#edit("reshape", { shape, width, height });
  }

  /**
   * @param {string} name
   * @param {object} request
   */
  #edit(name, request) {
    const edit = async () => {
      if (!this.bench.board) throw new Error("mend the mistakes in the rules first");
      this.replaceText((await this.bench.edit(name, request)).text);
    };
    this.#edits = this.#edits.then(edit).catch(complain);
  }
}
