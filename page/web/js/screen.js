// The playing screen: draws a session, and passes on what the person does.

import { AnalysisPanel } from "./analysis.js";
import { drawBoard, setShape, slide } from "./board.js";
import { byId } from "./dom.js";
import { focusFirst, followArrow, hasKeyboardFocus, isFocusLost } from "./focus.js";
import { MoveList } from "./moves.js";
import { Picker } from "./picker.js";
import { drawPlayer } from "./players.js";
import { listenToPointer } from "./pointer.js";
import { startOfTurn } from "./session.js";
import { drawStatus } from "./status.js";

/** @typedef {import("./session.js").Session} Session */

/** Milliseconds. */
const [SLIDE, FLASH] = [200, 1200];
/** @type {Action[]} */
const NO_ACTIONS = [];

/**
 * The last action of `steps`, with those before it in the same turn.
 * @param {Step[]} steps
 */
function trailOf(steps) {
  const end = steps.findLastIndex((step) => !step.chance);
  return steps.slice(startOfTurn(steps, end), end + 1);
}

export class Screen {
  /** @type {Frame | null} */
  #drawn = null;
  #wasDropped = false;
  /** The keyboard's focus was on something that went away, and is yet to find a place. */
  #isFocusAdrift = false;
  #analysis = new AnalysisPanel(() => this.draw());
  #picker = new Picker(
    (action) => this.session.play(action),
    () => this.draw(),
  );
  #moves = new MoveList(byId("moves"), (cursor) => this.session.goTo(cursor));

  /**
   * @param {Session} session
   * @param {() => void} playAgain
   */
  constructor(session, playAgain) {
    this.session = session;
    this.playAgain = playAgain;
    listenToPointer(byId("table"), this.#picker, () => (this.#wasDropped = true));
    const controls = {
      hint: () => this.#hint(),
      undo: () => this.session.undo(),
      flip: () => this.session.flip(),
      first: () => this.session.goTo(0),
      back: () => this.session.goTo(this.session.cursor - 1),
      forward: () => this.session.goTo(this.session.cursor + 1),
      last: () => this.session.goTo(Infinity),
    };
    for (const [id, control] of Object.entries(controls)) byId(id).onclick = control;
    window.addEventListener("keydown", (event) => this.#pressKey(event));
  }

  /** @param {Session} session */
  show(session) {
    this.session = session;
    this.#drawn = null;
    window.scrollTo(0, 0);
  }

  draw() {
    const [session, picker] = [this.session, this.#picker];
    const { frame, steps, cursor, activity, bottom } = session;
    const hadFocus = hasKeyboardFocus();
    picker.offer(session.isOpen ? frame.actions : NO_ACTIONS, frame.view);
    const trail = trailOf(steps.slice(0, cursor));
    const overlay = {
      movable: picker.actions,
      targets: picker.choices.length > 0 ? picker.choices : picker.targets,
      selected: picker.source,
      trail: trail.map((step) => step.action),
      hinted: session.pointedAt ?? session.advice?.action,
    };
    setShape(document.body, frame.view);
    drawBoard(byId("board"), frame.view, bottom, overlay);
    picker.drawChoices(byId("chooser"));
    drawPlayer(byId("near-player"), session, bottom, picker);
    drawPlayer(byId("far-player"), session, bottom === "white" ? "black" : "white", picker);
    drawStatus(session, { playAgain: this.playAgain, review: () => this.#review() });
    this.#analysis.draw(session);
    this.#moves.draw(steps, cursor);

    const enabled = {
      hint: frame.actions.length > 0 && (activity === null || activity === "hinting"),
      undo: session.undoTarget >= 0,
      first: cursor > 0,
      back: cursor > 0,
      forward: cursor < steps.length,
      last: cursor < steps.length,
    };
    for (const [id, isEnabled] of Object.entries(enabled)) byId(id, HTMLButtonElement).disabled = !isEnabled;
    byId("main").ariaBusy = String(activity !== null);
    this.#isFocusAdrift ||= hadFocus && isFocusLost();
    if (this.#isFocusAdrift) this.#placeFocus();
    if (frame !== this.#drawn) this.#animate(trail.at(-1));
    this.#drawn = frame;
  }

  /**
   * Shows how the frame came about, if it is one step on from the one that was drawn before.
   * @param {Step | undefined} last The last step that was not a roll.
   */
  #animate(last) {
    const { steps, cursor, rules, pace } = this.session;
    const [step, before] = [steps[cursor - 1], steps[cursor - 2]?.position ?? rules.frame.position];
    const isStill = this.#wasDropped || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#wasDropped = false;
    if (!step || !last || pace === 0 || before !== this.#drawn?.position) return;
    if (!isStill && (!step.chance || last.action.odds)) slide(byId("board"), last, SLIDE);
    // A pass, or the outcome of a gamble, is easy to miss on the board.
    if (!step.action.to && !step.action.piece) {
      const face = step.chance && last.action.odds ? step.face : undefined;
      byId("flash").textContent = (face ? `Rolled ${face}: ` : "") + step.action.label;
      byId("flash").animate({ opacity: [0, 1, 1, 1, 1, 0] }, FLASH);
    }
  }

  /** A piece in the hand has no square to point at, so it is picked up. */
  async #hint() {
    if (this.session.activity === "hinting") return;
    await this.session.hint();
    const action = this.session.advice?.action;
    if (action?.piece && !action.from) this.#picker.pickUp(action.piece.kind);
    if (action?.to && hasKeyboardFocus()) focusFirst(`[data-square="${action.from ?? action.to}"]`);
  }

  #review() {
    this.#analysis.toggle(true);
    byId("analysis").scrollIntoView({ block: "nearest" });
  }

  /** While the opponent moves, the focus waits on the square just played to. */
  #placeFocus() {
    if (this.session.activity !== null) return focusFirst("#board .last.occupied");
    this.#isFocusAdrift = false;
    focusFirst(
      "#offers [data-action]",
      "#board .selected",
      "#board .movable",
      "#board .target",
      "#offers button",
    );
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    const { key, target, altKey, metaKey } = event;
    if (key === "Tab" || key.startsWith("Arrow")) this.#isFocusAdrift = false;
    if (altKey || metaKey || target instanceof HTMLSelectElement || document.querySelector("dialog[open]"))
      return;
    if (key === "Escape") this.#picker.pickUp(this.#picker.choices.length ? this.#picker.source : null);
    if (followArrow(event)) return;
    if (key === "ArrowLeft") byId("back").click();
    if (key === "ArrowRight") byId("forward").click();
  }
}
