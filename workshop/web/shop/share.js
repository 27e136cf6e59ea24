// The exported page, and the rules, as downloads.

import { thumbnail } from "../js/board.js";
import { byId, download, fill, percent } from "../js/dom.js";
import { complain, deliver, sentence } from "./api.js";
import { isBusy } from "./bench.js";

/** @typedef {import("./bench.js").Bench} Bench */

export class SharePane {
  /** The rules whose page is being made for a download. */
  #awaited = "";

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    byId("share-rules").onclick = () => download(bench.file, new Blob([bench.text]));
    byId("share-page").onclick = async () => {
      const variant = bench.game?.variant ?? "";
      await bench.start("page").then(() => (this.#awaited = variant), complain);
    };
  }

  async enter() {
    const { game } = this.bench;
    if (!game) return;
    fill(byId("share-board"), thumbnail(game.view));
    byId("share-done").textContent = "";
    await this.bench.start("bot");
  }

  draw() {
    const { status, game } = this.bench;
    const { bot, page } = status ?? {};
    byId("share-page", HTMLButtonElement).disabled = !bot?.bot || isBusy(page);
    byId("share-bot").textContent = !bot?.bot
      ? "The page can be made in a moment, when there is a first bot."
      : bot.done < 1
        ? `The bot has had ${percent(bot.done)} of its training. A page that you make later will play better.`
        : "";
    const problem = page?.job.problem ?? bot?.job.problem;
    byId("share-problem").textContent = problem ? sentence(problem) : "";
    if (isBusy(page)) byId("share-done").textContent = "Making the page…";
    if (!page || isBusy(page) || this.#awaited !== game?.variant) return;
    this.#awaited = "";
    byId("share-done").textContent = "";
    if (page.written_at && !page.job.problem) this.#deliver(`${game.name}.html`).catch(complain);
  }

  /** @param {string} name */
  async #deliver(name) {
    await deliver(this.bench.address("work", "page.html"), name);
    byId("share-done").textContent = `${name} is in your downloads.`;
  }
}
