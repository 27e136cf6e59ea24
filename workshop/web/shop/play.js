// The page for playing, in a frame, and the bot that is being trained for it.

import { byId, percent } from "../js/dom.js";
import { attempt } from "../js/memory.js";
import { complain, sentence } from "./api.js";
import { isBusy } from "./bench.js";

/** @typedef {import("./bench.js").Bench} Bench */

const NO_BOT = "search";
const FINAL_BOT = "final.bot";

export class PlayPane {
  #frame = byId("table", HTMLIFrameElement);
  /** What the frame plays. A game keeps its bot while a stronger one is trained. */
  #table = { variant: "", bot: "" };
  #isTouched = false;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.key = `evenboard-table/${bench.file}`;
    this.#frame.onload = () => {
      for (const type of ["pointerdown", "keydown"])
        this.#frame.contentWindow?.addEventListener(type, () => this.#touch());
    };
    byId("bot-play").onclick = () => this.#seat(bench.status?.bot.bot ?? NO_BOT);
    byId("bot-toggle").onclick = () =>
      (isBusy(bench.status?.bot) ? bench.stop("bot") : bench.start("bot")).catch(complain);
  }

  async enter() {
    const { bench } = this;
    const variant = bench.game?.variant;
    this.#frame.hidden = variant !== this.#table.variant;
    if (!variant || variant === this.#table.variant) return;
    await bench.start("bot");
    if (variant !== bench.game?.variant) return;
    const reloaded = attempt(() => JSON.parse(sessionStorage[this.key]));
    if (!this.#table.variant && reloaded?.variant === variant) this.#seat(reloaded.bot, false);
    else this.#seat(bench.status?.bot.bot ?? NO_BOT);
  }

  draw() {
    const work = this.bench.status?.bot;
    if (!work || this.#table.variant !== this.bench.game?.variant) return;
    const { bot, done, job } = work;
    const isFirstOrLast = this.#table.bot === NO_BOT || bot === FINAL_BOT;
    if (bot && bot !== this.#table.bot && isFirstOrLast && !this.#isTouched) this.#seat(bot);
    const hasNewer = bot !== null && bot !== this.#table.bot;
    const progress = byId("bot-progress", HTMLProgressElement);
    progress.value = done;
    progress.hidden = !isBusy(work);
    byId("bot-play").hidden = !hasNewer;
    byId("bot-toggle").hidden = bot === FINAL_BOT;
    byId("bot-toggle").textContent = isBusy(work) ? "Stop training" : "Go on training";
    const words = job.problem
      ? `No bot could be trained. ${sentence(job.problem)}`
      : this.#words(work, hasNewer);
    if (byId("bot-words").textContent !== words) byId("bot-words").textContent = words;
  }

  /** Rules that are played become a version. */
  #touch() {
    if (!this.#isTouched) this.bench.ask("keep").catch(complain);
    this.#isTouched = true;
  }

  /**
   * @param {Status["bot"]} work
   * @param {boolean} hasNewer
   */
  #words(work, hasNewer) {
    if (hasNewer) return this.#table.bot === NO_BOT ? "A trained bot is ready." : "A stronger bot is ready.";
    if (work.bot === FINAL_BOT) return "The bot for these rules has finished its training.";
    if (!isBusy(work)) return `The bot’s training stopped at ${percent(work.done)}.`;
    return work.bot
      ? "The bot is still learning."
      : "A bot is learning your game. Until then you meet a plain search.";
  }

  /**
   * @param {string} bot
   * @param {boolean} [isNewGame]
   */
  #seat(bot, isNewGame = true) {
    this.#table = { variant: this.bench.game?.variant ?? "", bot };
    this.#isTouched = !isNewGame;
    attempt(() => sessionStorage.setItem(this.key, JSON.stringify(this.#table)));
    const address = this.bench.address("play", `${bot}/index.html${isNewGame ? "#new" : ""}`);
    // Setting `src` would add to the history, and Back would then change the game and not the tab.
    this.#frame.contentWindow?.location.replace(new URL(address, location.href));
    this.#frame.hidden = false;
    this.draw();
  }
}
