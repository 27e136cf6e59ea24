// A verdict in words, and White's score on a scale.

import { make, percent } from "../js/dom.js";

const WORDS = { fair: "Fair", white: "Favours White", black: "Favours Black", unclear: "Too close to call" };
const PROVEN = { fair: "A draw with best play", white: "White wins by force", black: "Black wins by force" };

/** @param {Verdict} verdict */
export function verdictWords({ verdict, proven, aim }) {
  if (aim === "ordinary") return `${WORDS[verdict]} in ordinary play`;
  return proven && verdict !== "unclear" ? PROVEN[verdict] : WORDS[verdict];
}

/**
 * The verdict between ordinary players, where that is a second one.
 * @param {Verdict | null} verdict
 * @returns {Verdict | null}
 */
export function ordinaryOf(verdict) {
  if (!verdict?.ordinary || !verdict.ordinary_verdict) return null;
  const isSame = !verdict.proven && String(verdict.ordinary.interval) === String(verdict.interval);
  return isSame ? null : { ...verdict.ordinary, verdict: verdict.ordinary_verdict, aim: "ordinary" };
}

/** @param {Verdict | null} verdict */
export function verdictChip(verdict) {
  const words = verdict ? verdictWords(verdict) : "Not studied";
  return make("span", { class: `chip verdict ${verdict?.verdict ?? "unknown"}` }, words);
}

/** @param {Estimate} estimate */
export function scoreWords({ score, interval }) {
  if (score === null) return "";
  const [low, high] = interval ?? [score, score];
  const range = percent(low) === percent(high) ? "" : `, and very likely ${percent(low)} to ${percent(high)}`;
  return `White scores ${percent(score)}${range}.`;
}

/** A scale from Black's wins to White's. It is kept between estimates, so that the band can be seen to narrow. */
export class Gauge {
  /** @param {Estimate | null} [estimate] */
  constructor(estimate) {
    const scale = make(
      "div",
      { class: "scale" },
      make("i", { class: "band" }),
      make("i", { class: "point" }),
    );
    const labels = ["Black wins", "even", "White wins"].map((label) => make("small", {}, label));
    this.element = make("div", { class: "gauge", "aria-hidden": "true" }, scale, ...labels);
    this.show(estimate);
  }

  /** @param {Estimate | null} [estimate] */
  show(estimate) {
    const score = estimate?.score ?? null;
    const [low, high] = estimate?.interval ?? [score ?? 0, score ?? 1];
    this.element.classList.toggle("empty", score === null);
    for (const [name, value] of Object.entries({ low, high, score: score ?? 0.5 }))
      this.element.style.setProperty(`--${name}`, `${100 * value}%`);
  }
}
