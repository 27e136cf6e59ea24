// The game on the bench: its text, what the back end makes of that, and the work on those rules.

import { ask, complain } from "./api.js";

/** Milliseconds that an edit must stand before a bot is trained for it, and between looks at the work. */
const DELAY = { settle: 1000, look: 700 };

export class Bench {
  /** `null` while the text has mistakes. @type {Draft | null} */
  game = null;
  /** The game, or what is left of it without its endings if only those have mistakes. @type {Draft | null} */
  board = null;
  /** @type {Mistake[]} */
  mistakes = [];
  /** The work on `game`, once it is known. @type {Status | null} */
  status = null;
  /** The text that `game` and `mistakes` are of. @type {string | null} */
  checked = null;
  onCheck = () => {};
  onStatus = () => {};
  /** @type {Promise<void> | null} */
  #checking = null;
  #settling = 0;
  #looks = 0;
  /** The rules whose bot was last begun unasked. */
  #begun = "";

  /**
   * @param {string} file
   * @param {string} text
   */
  constructor(file, text) {
    this.file = file;
    this.text = text;
  }

  /** Checks the text, and then keeps up with the work. */
  async watch() {
    await this.change(this.text);
    await this.look();
    setTimeout(() => this.watch(), DELAY.look);
  }

  /**
   * Keystrokes that come during a check are checked together after it.
   * @param {string} text
   */
  change(text) {
    this.text = text;
    return (this.#checking ??= this.#check()
      .catch(complain)
      .finally(() => (this.#checking = null)));
  }

  /**
   * A request about the text as it is now.
   * @param {string} name
   * @param {object} [request]
   */
  ask(name, request) {
    return ask("text", { do: name, file: this.file, text: this.text, ...request });
  }

  /**
   * A request that answers with a new text. It fails if the text was changed meanwhile, since that change would be lost.
   * @param {string} name
   * @param {object} request
   */
  async edit(name, request) {
    const before = this.text;
    const answer = await this.ask(name, request);
    if (this.text !== before) throw new Error("the rules were changed meanwhile, so try that again");
    return answer;
  }

  /** @param {Kind} kind */
  async start(kind) {
    await this.ask("start", { kind });
    await this.look();
  }

  /** @param {Kind} kind */
  async stop(kind) {
    await ask("stop", { kind });
    await this.look();
  }

  async look() {
    const variant = this.game?.variant;
    if (!variant) return;
    const number = ++this.#looks;
    const status = await ask("status", { file: this.file, variant }).catch(() => null);
    if (!status || number !== this.#looks || variant !== this.game?.variant) return;
    this.status = status;
    this.onStatus();
  }

  /**
   * The address of a file in the work on these rules.
   * @param {"work" | "play"} kind
   * @param {string} rest
   */
  address(kind, rest) {
    return `${kind}/${encodeURIComponent(this.file)}/${encodeURIComponent(this.game?.variant ?? "")}/${rest}`;
  }

  async #check() {
    while (this.checked !== this.text) {
      clearTimeout(this.#settling);
      const text = this.text;
      const { mistakes, game, board } = await this.ask("check");
      if (game?.variant !== this.game?.variant) this.status = null;
      Object.assign(this, { mistakes, game, board: game ?? board, checked: text });
      this.onCheck();
      if (game && game.variant !== this.#begun)
        this.#settling = setTimeout(() => this.#begin(), DELAY.settle);
    }
  }

  async #begin() {
    if (!this.game || this.checked !== this.text) return;
    this.#begun = this.game.variant;
    await Promise.all([this.start("bot"), this.start("check")]).catch(complain);
  }
}

/** @param {Job | undefined} work */
export function isBusy(work) {
  return work?.job.state === "running" || work?.job.state === "stopping";
}
