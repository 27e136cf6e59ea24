// "Is it fair?" and "Make it fair": their progress, their answers and their reports.

import { byId, fill, make } from "../js/dom.js";
import { complain, sentence } from "./api.js";
import { isBusy } from "./bench.js";
import { Gauge, scoreWords, verdictChip, verdictWords } from "./verdicts.js";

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
    about: "Small changes to your rules are tried, and those that even the game out are offered.",
    report: "The search for a fix",
  },
};

/** One of the two cards. Its parts stay, so that no click is lost to a redrawing. */
class Question {
  answer = make("div", { class: "answer" });
  gauge = new Gauge();
  #figures = make("p");
  #progress = make("progress");
  #doing = make("small", { role: "status" });
  #problem = make("p", { class: "problem", role: "alert" });
  #shown = "";

  /**
   * @param {Asked} kind
   * @param {Bench} bench
   */
  constructor(kind, bench) {
    this.kind = kind;
    const { title, about } = QUESTIONS[kind];
    this.about = make("p", { class: "muted" }, about);
    const click = () => (isBusy(bench.status?.[kind]) ? bench.stop(kind) : bench.start(kind)).catch(complain);
    this.button = make("button", { "data-weighty": true, click });
    this.#progress.ariaLabel = title;
    const parts = [this.about, this.answer, this.gauge.element, this.#figures, this.#progress, this.#doing];
    fill(byId(kind), make("h2", {}, title), ...parts, this.#problem, this.button);
  }

  /**
   * @param {Measuring<unknown> | undefined} work
   * @param {Estimate | null | undefined} estimate
   * @param {unknown} subject What `describe` is about; it is called again when that changes.
   * @param {() => import("../js/dom.js").Child[]} describe
   */
  draw(work, estimate, subject, describe) {
    const isUnfinished = Boolean(work?.progress) && !isAnswered(work);
    const labels = { running: "Stop", stopping: "Stopping…", failed: "Try again", idle: "" };
    const label = labels[work?.job.state ?? "idle"] || (isUnfinished ? "Go on" : QUESTIONS[this.kind].title);
    if (this.button.textContent !== label) this.button.textContent = label;
    this.button.className = isBusy(work) ? "" : "primary";
    this.button.disabled = !work || work.job.state === "stopping";
    this.button.hidden = isAnswered(work);
    this.about.hidden = isAnswered(work);
    this.#progress.hidden = !isBusy(work) && !isUnfinished;
    if (work?.progress) this.#progress.value = work.progress.done;
    else this.#progress.removeAttribute("value");
    const idle = isUnfinished ? "Stopped. Nothing is lost." : work?.is_busy_elsewhere ? ELSEWHERE : "";
    const doing = isBusy(work) ? (work?.progress?.doing ?? "Starting…") : isAnswered(work) ? "" : idle;
    if (this.#doing.textContent !== doing) this.#doing.textContent = doing;
    this.#problem.textContent = work?.job.problem ? sentence(work.job.problem) : "";
    this.gauge.show(estimate);
    this.#figures.textContent = estimate ? scoreWords(estimate) : "";
    const content = JSON.stringify(subject ?? null);
    if (content !== this.#shown) fill(this.answer, ...describe());
    this.#shown = content;
  }
}

const ELSEWHERE = "This is under way for other rules. Starting here stops that, and it can go on later.";

/** @param {Measuring<unknown> | undefined} work */
function isAnswered(work) {
  return Boolean(work?.answer) && !isBusy(work) && (work?.progress?.done ?? 1) >= 1;
}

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
    this.study = new Question("study", bench);
    this.fix = new Question("fix", bench);
    this.fix.gauge.element.hidden = true;
  }

  draw() {
    const { study, fix, verdict: known } = this.bench.status ?? {};
    const isUnderWay = !isAnswered(study) && (isBusy(study) || study?.progress);
    const verdict = isUnderWay ? null : known;
    this.study.draw(study, verdict ?? study?.progress, [verdict, isAnswered(study)], () =>
      verdict ? verdictArt(verdict, isAnswered(study)) : [],
    );
    const found = isAnswered(fix) ? fix?.answer : null;
    this.fix.draw(fix, null, found, () =>
      found
        ? [make("p", {}, found.summary), ...found.proposals.map((one, index) => this.#card(one, index))]
        : [],
    );
    this.#drawReport();
  }

  /**
   * @param {Proposal} proposal
   * @param {number} index
   */
  #card(proposal, index) {
    const click = async () => {
      const before = this.bench.text;
      const { text } = await this.bench.ask("adopt", { proposal: index });
      if (this.bench.text === before) this.replaceText(text);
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
    const download = `${this.bench.game?.name}-${kind}.html`;
    fill(
      byId("report-choice"),
      ...kinds.toSorted().reverse().map(choice),
      kind && make("a", { href: address, download }, "Download"),
    );
  }
}

/**
 * @param {Verdict} verdict
 * @param {boolean} isStudied Otherwise it comes from the fix that proposed these rules.
 */
function verdictArt(verdict, isStudied) {
  return [
    make("p", { class: `headline ${verdict.verdict}` }, verdictWords(verdict)),
    !isStudied &&
      make("small", {}, "Measured when this change was proposed. A study adds how the game is won."),
  ];
}
