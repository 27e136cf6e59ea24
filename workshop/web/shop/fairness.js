// "Is it fair?" and "Make it fair": their progress, their answers and their reports.

import { byId, fill, make } from "../js/dom.js";
import { notify } from "../js/notice.js";
import { complain, deliver, sentence } from "./api.js";
import { isBusy } from "./bench.js";
import { Question } from "./question.js";
import { Gauge, ordinaryOf, scoreWords, verdictChip, verdictWords } from "./verdicts.js";

/** @typedef {import("./bench.js").Bench} Bench */
/** @typedef {"study" | "fix"} Asked */

const QUESTIONS = {
  study: {
    title: "Is it fair?",
    about: "Bots learn your game from nothing and play each other. It takes up to ten minutes.",
    report: "The study",
  },
  fix: {
    title: "Make it fair",
    about:
      "Small changes to your rules are tried, and those that even the game out are offered. It can take half an hour.",
    report: "The search for a fix",
  },
};

export class FairnessPane {
  /** The report that the person chose, if any. @type {Asked | null} */
  #chosen = null;
  #shownReport = "";

  /**
   * @param {Bench} bench
   * @param {(text: string) => void} replaceText
   */
  constructor(bench, replaceText) {
    this.bench = bench;
    this.replaceText = replaceText;
    this.study = new Question("study", QUESTIONS.study, bench);
    this.fix = new Question("fix", QUESTIONS.fix, bench);
  }

  draw() {
    const { study, fix, verdict: known } = this.bench.status ?? {};
    const verdict = isBusy(study) ? null : known;
    this.study.drawWork(study, Boolean(study?.answer?.decided));
    this.study.drawEstimate(verdict ? null : (study?.progress ?? { score: null, interval: null }));
    this.study.drawAnswer(verdict, verdictArt);
    this.fix.drawWork(fix, Boolean(fix?.answer?.finished));
    this.fix.drawEstimate(isBusy(fix) && fix?.progress?.score != null ? fix.progress : null);
    this.fix.drawAnswer(isBusy(fix) ? null : fix?.answer, ({ summary, proposals, aim }) => [
      make("p", {}, summary.replaceAll("`", "")),
      ...proposals.map((proposal, index) => this.#card({ ...proposal, aim }, index)),
    ]);
    this.#drawReport();
  }

  /**
   * @param {Proposal} proposal
   * @param {number} index
   */
  #card(proposal, index) {
    const click = async () => {
      const { text, is_rewritten: isRewritten } = await this.bench.edit("adopt", { proposal: index });
      this.replaceText(text);
      if (isRewritten)
        notify("The rules were written anew. Your own text, with its comments, is under Versions.");
    };
    const use = {
      class: index === 0 && "primary",
      "data-weighty": true,
      click: () => click().catch(complain),
    };
    return make(
      "div",
      { class: "proposal" },
      make("header", {}, make("b", {}, sentence(proposal.change)), verdictChip(proposal)),
      new Gauge(proposal).element,
      make("small", {}, scoreWords(proposal)),
      proposal.rules !== null && make("button", use, "Use this change"),
    );
  }

  #drawReport() {
    const { status } = this.bench;
    const kinds = /** @type {Asked[]} */ (["study", "fix"]).filter((kind) => status?.[kind].report);
    kinds.sort((one, other) => (status?.[one].report ?? 0) - (status?.[other].report ?? 0));
    const kind = kinds.find((kind) => kind === this.#chosen) ?? kinds.at(-1);
    const address = kind ? this.bench.address("work", `${kind}/report.html?${status?.[kind].report}`) : "";
    if (address + kinds.length === this.#shownReport) return;
    this.#shownReport = address + kinds.length;
    const frame = byId("report", HTMLIFrameElement);
    frame.hidden = !kind;
    byId("no-report").hidden = Boolean(kind);
    frame.contentWindow?.location.replace(kind ? new URL(address, location.href) : "about:blank");
    const choice = (/** @type {Asked} */ other) => {
      const click = () => {
        this.#chosen = other;
        this.#drawReport();
      };
      return make(
        "button",
        { class: "quiet", "aria-pressed": String(other === kind), click },
        QUESTIONS[other].report,
      );
    };
    const click = () => deliver(address, `${this.bench.game?.name}-${kind}.html`).catch(complain);
    fill(
      byId("report-choice"),
      ...kinds.toSorted().reverse().map(choice),
      kind && make("button", { class: "quiet download", click }, "Download"),
    );
  }
}

/** @param {Verdict} verdict */
function verdictArt(verdict) {
  const ordinary = ordinaryOf(verdict);
  const art = (/** @type {Verdict} */ one, /** @type {string} */ size) => [
    make("p", { class: `headline ${size} ${one.verdict}` }, verdictWords(one)),
    new Gauge(one).element,
    make("p", {}, one.proven ? "This is proven." : scoreWords(one)),
  ];
  return [...art(verdict, "large"), ...(ordinary ? art(ordinary, "small") : [])];
}
