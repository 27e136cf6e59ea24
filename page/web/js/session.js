// The game under way: its history, who plays it, and the loop that rolls the dice and lets the bots move.

import { Unanswered, call, explain } from "./api.js";
import { sideName } from "./variant.js";

export const HUMAN = "human";
/** The least milliseconds that each kind of step takes at the relaxed pace. */
const PAUSES = { roll: 450, move: 700, placing: 250, pass: 1500 };

/**
 * @param {number} milliseconds
 * @returns {Promise<void> | undefined}
 */
function pause(milliseconds) {
  return milliseconds > 0 ? new Promise((resolve) => setTimeout(resolve, milliseconds)) : undefined;
}

/** @param {Frame} frame */
export function isPlacing({ is_setting_up, actions }) {
  return is_setting_up && actions.some(({ to }) => to);
}

/**
 * The first of the actions that one side took in a row, with no roll between, up to the one at `index`.
 * @param {Step[]} steps
 * @param {number} index
 */
export function startOfTurn(steps, index) {
  return (
    steps.findLastIndex(
      (step, place) => place < index && (step.chance || step.mover !== steps[index].mover),
    ) + 1
  );
}

/** @param {Opponent} opponent */
export function usualAgent(opponent) {
  return opponent.levels[opponent.usual_level].agent;
}

export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * Whether the page makes this step by itself, whoever plays.
 * @param {Step} step
 */
function isAutomatic({ chance, forced, action }) {
  return chance || (forced && !action.to);
}

/** @typedef {{ opponent: Opponent, level: number }} Seat */

export class Session {
  id = newId();
  /** @type {Step[]} */
  steps = [];
  /** How many of the steps lead to the frame on show. */
  cursor = 0;
  /** How the last step ends the game, if it does. @type {Frame["result"]} */
  result = null;
  /** An agent's text for each side, or `human`. */
  names = { white: HUMAN, black: HUMAN };
  /** Which bot each name stood for when it sat down. @type {Record<Side, string | null>} */
  hashes = { white: null, black: null };
  /** The seed that fixes all the rolls, once there has been one. @type {number | null} */
  dice = null;
  /** Rolls from a record, which no seed repeats, that were taken back. @type {Record<string, string>} */
  undoneRolls = {};
  /** The side that is nearest on the screen. @type {Side} */
  bottom = "white";
  /** A record is being stepped through, so nobody moves. */
  isReview = false;
  /** A link, unlike a file, may not be at hand again, so its game is kept from the start. */
  isFromLink = false;
  isPaused = false;
  /** The side whose pieces the adviser is placing. @type {Side | null} */
  delegated = null;
  /** @type {"waiting" | "thinking" | "hinting" | null} */
  activity = null;
  /** A hint, or in a game between bots the last mover's estimate. @type {{ side: Side, action?: Action, estimate?: Chances | null } | null} */
  advice = null;
  /** A move of the analysis that is marked on the board. @type {Action | undefined} */
  pointedAt;
  problem = "";
  /** What every pause is multiplied by. */
  pace = 1;
  onChange = () => {};
  #work = new AbortController();
  /** @type {WeakMap<Step, Frame>} */
  #frames = new WeakMap();

  /**
   * @param {Rules} rules Its frame is where the game starts.
   * @param {Names} names
   */
  constructor(rules, { white, black }) {
    this.rules = rules;
    this.frame = rules.frame;
    this.sit("white", white);
    this.sit("black", black);
    if (white !== HUMAN && black === HUMAN) this.bottom = "black";
  }

  /** A new game between the same players. */
  rematch(rules = this.rules) {
    return Object.assign(new Session(rules, this.names), { hashes: { ...this.hashes } });
  }

  get isLive() {
    return !this.isReview && this.cursor === this.steps.length;
  }

  get isWatching() {
    return !this.isHuman("white") && !this.isHuman("black");
  }

  /** Whether a person may move now. */
  get isOpen() {
    const isFree = this.activity === null || this.activity === "hinting";
    return isFree && this.isLive && this.frame.actions.length > 0 && this.isHuman(this.frame.mover);
  }

  /** Whether the game waits for an agent that is not at hand. */
  get isStranded() {
    const { actions, mover } = this.frame;
    return this.isLive && !this.activity && actions.length > 0 && !this.isHuman(mover) && !this.seat(mover);
  }

  /** The step to go back to for the last thing that a person did, or -1. */
  get undoTarget() {
    if (!this.isLive) return -1;
    const own = this.steps.filter((step) => !isAutomatic(step) && this.isHuman(step.mover));
    // Pieces that were placed for a person at one click all go back together.
    const byHand = own.findLastIndex((step) => step.by === HUMAN);
    const isPlaced = own.slice(byHand + 1).every(({ action }) => action.to && !action.from);
    const target = (isPlaced && own[byHand + 1]) || own.at(-1);
    if (!target) return -1;
    // Within a turn its last action goes back, and afterwards all of it.
    const index = this.steps.lastIndexOf(target);
    const isUnderWay = index === this.steps.length - 1 && this.frame.mover === target.mover;
    return isUnderWay || target.by !== HUMAN ? index : startOfTurn(this.steps, index);
  }

  /** The strongest judge at hand: the first opponent that has a level for hints. */
  get adviser() {
    const { opponents } = this.rules;
    const opponent = opponents.find(({ hint_level }) => hint_level !== null) ?? opponents[0];
    return { opponent, level: opponent.hint_level ?? 0 };
  }

  /** @param {Side} side */
  isHuman(side) {
    return this.names[side] === HUMAN;
  }

  /** @param {Side} side */
  sideName(side) {
    return sideName(this.frame.position, side);
  }

  /**
   * The pieces that a side plays, which the pie rule may have swapped.
   * @param {Side} side
   * @returns {Side}
   */
  colourOf(side) {
    return this.frame.view.is_swapped === (side === "white") ? "black" : "white";
  }

  /**
   * The opponent and level that play a side; `null` for a person, or for an agent that is not at hand.
   * @param {Side} side
   * @returns {Seat | null}
   */
  seat(side) {
    for (const opponent of this.rules.opponents) {
      const level = opponent.levels.findIndex(({ agent }) => agent === this.names[side]);
      if (level >= 0 && (this.hashes[side] ?? opponent.hash) === opponent.hash) return { opponent, level };
    }
    return null;
  }

  /**
   * @param {Side} side
   * @param {string} name
   */
  sit(side, name) {
    this.names[side] = name;
    this.hashes[side] = null;
    this.hashes[side] = this.seat(side)?.opponent.hash ?? null;
  }

  /**
   * @param {Side} side
   * @param {string} name
   */
  substitute(side, name) {
    this.sit(side, name);
    return this.resume();
  }

  /** Goes on from the frame on show, unless the game is paused. */
  carryOn() {
    return this.#run("waiting", async () => {});
  }

  resume() {
    this.isPaused = false;
    return this.carryOn();
  }

  pause() {
    this.isPaused = true;
    return this.carryOn();
  }

  /** Ends all work, when another game takes the board. */
  leave() {
    this.onChange = () => {};
    this.#work.abort();
  }

  flip() {
    this.bottom = this.bottom === "white" ? "black" : "white";
    this.onChange();
  }

  /** @param {Action} action */
  play(action) {
    return this.#run("waiting", async (signal) =>
      this.#push(await this.#ask("act", { action: action.text }, signal), HUMAN),
    );
  }

  hint() {
    return this.#run("hinting", async (signal) => {
      const { step, estimate } = await this.#think(this.adviser, signal);
      this.advice = { side: step.mover, action: step.action, estimate };
    });
  }

  /** @param {Action | undefined} action */
  pointAt(action) {
    this.pointedAt = action;
    this.onChange();
  }

  /** Lets the adviser place the rest of the mover's pieces. */
  delegate() {
    this.delegated = this.frame.mover;
    return this.resume();
  }

  /**
   * Nothing changes until the frame is there, so a request that fails leaves the game as it was.
   * @param {number} wanted
   * @param {() => void} [onArrival]
   */
  goTo(wanted, onArrival) {
    const cursor = Math.max(0, Math.min(wanted, this.steps.length));
    return this.#run("waiting", async (signal) => {
      const frame = await this.frameAt(cursor, signal);
      signal.throwIfAborted();
      Object.assign(this, { frame, cursor });
      onArrival?.();
    });
  }

  undo() {
    return this.playFrom(this.undoTarget);
  }

  /**
   * Drops the steps after `cursor`. In a record between agents, a person takes over the side to move.
   * @param {number} cursor
   */
  playFrom(cursor) {
    return this.goTo(cursor, () => {
      this.#forgetFrom(cursor);
      if (this.isReview && this.isWatching) this.sit(this.frame.mover, HUMAN);
      Object.assign(this, { isReview: false, isPaused: false, delegated: null, result: this.frame.result });
    });
  }

  /**
   * @param {number} cursor
   * @param {AbortSignal} [signal]
   * @returns {Promise<Frame>}
   */
  async frameAt(cursor, signal) {
    const step = this.steps[cursor - 1];
    if (!step) return this.rules.frame;
    const frame = this.#frames.get(step) ?? (await this.#ask("frame", { position: step.position }, signal));
    this.#frames.set(step, frame);
    return frame;
  }

  /**
   * What a request needs for an agent to look at the frame on show.
   * @param {Seat} seat
   */
  requestFor({ opponent: { id, levels, hash }, level }) {
    const place = { variant: this.rules.variant, position: this.frame.position };
    return { ...place, opponent: id, level, agent: levels[level].agent, hash };
  }

  /** @param {number} cursor */
  #forgetFrom(cursor) {
    let number = 0;
    this.steps.forEach(({ chance, face, action }, index) => {
      const before = this.steps[index - 1]?.position ?? this.rules.frame.position;
      if (chance && !face && index >= cursor) this.undoneRolls[`${number} ${before}`] = action.text;
      number += Number(chance);
    });
    this.steps = this.steps.slice(0, cursor);
  }

  /**
   * Abandons any work under way, does `task`, and then plays on until a person is needed.
   * @param {"waiting" | "hinting"} activity
   * @param {(signal: AbortSignal) => Promise<void>} task
   * @returns {Promise<void>}
   */
  async #run(activity, task) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    Object.assign(this, { activity, advice: null, pointedAt: undefined, problem: "" });
    try {
      this.onChange();
      await task(signal);
      while (this.isLive && !this.isPaused && (await this.#advance(signal)));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Unanswered) && (await this.#haveOpponentsChanged(signal))) {
        return this.#run(activity, activity === "hinting" ? task : async () => {});
      }
      if (!signal.aborted) this.problem = explain(error);
    }
    if (signal.aborted) return;
    this.activity = null;
    this.onChange();
  }

  /**
   * A refusal may mean that the server was started again, with other agents.
   * @param {AbortSignal} signal
   */
  async #haveOpponentsChanged(signal) {
    const { opponents: known, rules_file: rules } = this.rules;
    const { opponents } = await this.#ask("variant", { rules }, signal).catch(() => this.rules);
    this.rules = { ...this.rules, opponents };
    return JSON.stringify(opponents) !== JSON.stringify(known);
  }

  /**
   * Makes the next step, unless it is a person's or the game is over.
   * @param {AbortSignal} signal
   */
  async #advance(signal) {
    signal.throwIfAborted();
    const due = this.#due(signal);
    if (!due) return false;
    this.activity = due.activity;
    this.onChange();
    const [advance] = await Promise.all([due.request, pause(due.least * this.pace)]);
    signal.throwIfAborted();
    this.#push(advance, due.by);
    return true;
  }

  /**
   * Asks for the roll, the bot's move or the forced pass that is due.
   * @param {AbortSignal} signal
   * @returns {{ activity: "waiting" | "thinking", request: Promise<Advance>, least: number, by?: string } | null}
   */
  #due(signal) {
    const { turn, mover, actions } = this.frame;
    const placing = isPlacing(this.frame);
    if (!placing) this.delegated = null;
    if (turn === "over") return null;
    if (turn === "chance") return { activity: "waiting", request: this.#roll(signal), least: PAUSES.roll };
    if (actions.length === 1 && !actions[0].to) {
      const request = this.#ask("act", { action: actions[0].text }, signal);
      return { activity: "waiting", request, least: PAUSES.pass, by: this.names[mover] };
    }
    const seat = this.delegated === mover ? this.adviser : this.seat(mover);
    return (
      seat && {
        activity: "thinking",
        request: this.#think(seat, signal),
        least: PAUSES[placing ? "placing" : "move"],
        by: seat.opponent.levels[seat.level].agent,
      }
    );
  }

  /** @param {AbortSignal} signal */
  #roll(signal) {
    const number = this.steps.filter((step) => step.chance).length;
    const action = this.undoneRolls[`${number} ${this.frame.position}`];
    return action
      ? this.#ask("act", { action }, signal)
      : this.#ask("roll", { dice: this.dice, number }, signal);
  }

  /**
   * @param {Advance} advance
   * @param {string | undefined} by
   */
  #push({ step, frame, estimate, dice }, by) {
    step.by = by;
    this.#frames.set(step, frame);
    this.cursor = this.steps.push(step);
    this.frame = frame;
    this.result = frame.result;
    this.dice ??= dice ?? null;
    if (estimate && this.isWatching) this.advice = { side: step.mover, estimate };
  }

  /**
   * @param {Seat} seat
   * @param {AbortSignal} signal
   * @returns {Promise<Advance>}
   */
  #think(seat, signal) {
    return call("think", this.requestFor(seat), signal);
  }

  /**
   * @param {string} name
   * @param {object} request
   * @param {AbortSignal} [signal]
   */
  #ask(name, request, signal) {
    return call(name, { variant: this.rules.variant, position: this.frame.position, ...request }, signal);
  }
}
