// A game's course as a graph, with its turning points.

import { heading, make, makeSvg, percent } from "./dom.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * The row of the move list that holds the step at `index`.
 * @param {Step[]} steps
 * @param {number} index
 */
function moveNumber(steps, index) {
  const begins = (/** @type {Step} */ { mover }, /** @type {number} */ place) =>
    place === 0 || (mover === "white" && steps[place - 1].mover === "black");
  return steps.slice(0, index + 1).filter(begins).length;
}

/**
 * A blunder is best seen from before it, and a roll once it has fallen.
 * @param {TurningPoint} point
 */
function cursorOf({ kind, index }) {
  return kind === "blunder" ? index : index + 1;
}

/** @param {TurningPoint} point */
function badge({ kind }) {
  return make("span", { class: `turning ${kind}`, "aria-hidden": "true" }, kind === "blunder" ? "?" : "•");
}

/**
 * @param {Review} review
 * @param {Session} session
 */
function plot({ white, turning_points: points }, session) {
  const last = white.length - 1;
  const line = white.map((score, index) => `${index},${1 - score}`).join(" ");
  const drawing = makeSvg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
    makeSvg("polygon", { points: `0,1 ${line} ${last},1` }),
    makeSvg("line", { x1: 0, x2: last, y1: 0.5, y2: 0.5 }),
  );
  const marks = points.map((point) => {
    const mark = badge(point);
    mark.style.left = `${(100 * (point.index + 1)) / last}%`;
    mark.style.top = `${100 * (1 - white[point.index + 1])}%`;
    return mark;
  });
  const label = `${session.sideName("white")}’s expected score through the game`;
  const graph = make(
    "div",
    { class: "graph", role: "img", "aria-label": label },
    drawing,
    make("i"),
    ...marks,
  );
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    session.goTo(Math.round((last * (clientX - left)) / width));
  };
  const axis = (/** @type {string} */ name, /** @type {string[]} */ ...ticks) =>
    make(
      "div",
      { class: `axis ${name}`, "aria-hidden": "true" },
      ...ticks.map((tick) => make("small", {}, tick)),
    );
  const moves = axis("across", "move 1", `move ${moveNumber(session.steps, last)}`);
  return [
    make("small", {}, label),
    make("div", { class: "plot" }, axis("up", "100%", "50%", "0%"), graph, moves),
  ];
}

/**
 * @param {TurningPoint} point
 * @param {Session} session
 */
function row(point, session) {
  const { kind, side, cost, better, index } = point;
  const { action, mover } = session.steps[index];
  const deed = kind === "blunder" ? "blunder" : side === mover ? "bad roll" : "lucky roll";
  const what = `${moveNumber(session.steps, index)}. ${session.sideName(mover)}’s ${deed}`;
  const how = better ? `${action.text}; better was ${better}` : heading(action.label);
  return make(
    "button",
    { class: "worth", "data-turning": kind, click: () => session.goTo(cursorOf(point)) },
    badge(point),
    make("span", { class: "words" }, make("b", {}, what), make("small", {}, how)),
    make("b", {}, `${side === mover ? "−" : "+"}${percent(cost)}`),
  );
}

/**
 * @param {Review} review
 * @param {Session} session
 */
export function reviewArt(review, session) {
  const { luck, turning_points: points } = review;
  const lucky = session.sideName(luck > 0 ? "white" : "black");
  const hasDice = session.steps.some((step) => step.chance);
  return [
    ...plot(review, session),
    hasDice && make("small", {}, `In all, the dice gave ${lucky} ${percent(Math.abs(luck))} of a win.`),
    points.length === 0 && make("small", {}, "No single move or roll turned this game."),
    ...points.map((point) => row(point, session)),
  ];
}
