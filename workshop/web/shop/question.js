// The card of a question that takes long: its progress, its button, and the place for its answer.

import { byId, fill, make } from "../js/dom.js";
import { complain, sentence } from "./api.js";
import { isBusy } from "./bench.js";
import { Gauge, scoreWords } from "./verdicts.js";

const ELSEWHERE = "This is under way for other rules. Starting here stops that, and it can go on later.";

/**
 * Leaves unchanged text alone, or a screen reader would read it out again.
 * @param {HTMLElement} element
 * @param {string} text
 */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Its parts stay, so that no click is lost to a redrawing. */
export class Question {
  #answer = make("div", { class: "answer" });
  #gauge = new Gauge();
  #figures = make("p");
  #progress = make("progress");
  #doing = make("small", { role: "status" });
  #problem = make("p", { class: "problem", role: "alert" });
  #shown = "";

  /**
   * @param {"study" | "fix"} kind
   * @param {{ title: string, about: string }} words
   * @param {import("./bench.js").Bench} bench
   */
  constructor(kind, { title, about }, bench) {
    this.title = title;
    this.about = make("p", { class: "muted" }, about);
    const click = () => (isBusy(bench.status?.[kind]) ? bench.stop(kind) : bench.start(kind)).catch(complain);
    this.button = make("button", { click });
    this.#progress.ariaLabel = title;
    const meanwhile = [this.#gauge.element, this.#figures, this.#progress, this.#doing, this.#problem];
    fill(byId(kind), make("h2", {}, title), this.about, this.#answer, ...meanwhile, this.button);
  }

  /**
   * @param {Measuring<unknown> | undefined} work
   * @param {boolean} isSettled Whether more time would add nothing to its answer.
   */
  drawWork(work, isSettled) {
    const { job, answer, progress, is_begun, is_busy_elsewhere } = work ?? {};
    const idle = answer ? "Look longer" : is_begun ? "Go on" : this.title;
    const labels = { running: "Stop", stopping: "Stopping…", failed: "Try again", idle };
    say(this.button, labels[job?.state ?? "idle"]);
    this.button.className = isBusy(work) || answer ? "" : "primary";
    this.button.disabled = !work || job?.state === "stopping";
    this.button.hidden = isSettled && job?.state === "idle";
    this.about.hidden = Boolean(answer);
    this.#progress.hidden = !isBusy(work);
    if (progress) this.#progress.value = progress.done;
    else this.#progress.removeAttribute("value");
    const stopped = is_begun && !answer && job?.state === "idle" ? "Stopped. Nothing is lost." : "";
    const resting = is_busy_elsewhere && !isSettled ? ELSEWHERE : stopped;
    say(this.#doing, isBusy(work) ? sentence(progress?.doing ?? "starting") : resting);
    say(this.#problem, job?.problem ? sentence(job.problem) : "");
  }

  /** @param {Estimate | null} estimate The one so far, or `null` to show no scale. */
  drawEstimate(estimate) {
    this.#gauge.element.hidden = !estimate;
    this.#gauge.show(estimate);
    say(this.#figures, estimate?.score == null ? "" : `So far, ${scoreWords(estimate)}`);
  }

  /**
   * @template T
   * @param {T | null | undefined} answer
   * @param {(answer: T) => import("../js/dom.js").Child[]} describe Called when the answer has changed.
   */
  drawAnswer(answer, describe) {
    const content = JSON.stringify(answer ?? null);
    if (content !== this.#shown) fill(this.#answer, ...(answer ? describe(answer) : []));
    this.#shown = content;
  }
}
