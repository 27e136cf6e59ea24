// The card that says what is going on, and offers what cannot be done on the board.

import { markArt } from "./art.js";
import { byId, fill, heading, make, percent } from "./dom.js";
import { HUMAN, isPlacing } from "./session.js";
import { chooseSubstitute } from "./substitute.js";
import { hasPie } from "./variant.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{ playAgain: () => void, review: () => void }} Afterwards */

/**
 * @param {Session} session
 * @param {Afterwards} afterwards
 */
export function drawStatus(session, afterwards) {
  const { view, result, mover } = session.frame;
  byId("status").classList.toggle("over", result !== null);
  const isAlone = !session.isHuman(mover === "white" ? "black" : "white");
  const absence = `${session.names[mover]} played this side, and the same agent is not at hand.`;
  say("headline", session.isOpen && isAlone ? "Your move" : headline(session));
  say("detail", session.isStranded ? absence : view.detail || view.aim);
  say("problem", session.problem);
  drawOffers(offers(session, afterwards));
  fill(byId("advice"), ...advice(session));
  const marks = new Set(view.pieces.flatMap((piece) => piece.marks));
  const notes = view.notes
    .filter(({ side }) => !side)
    .map(({ label, value }) => make("li", {}, `${value} ${label}`));
  fill(byId("legend"), ...[...marks].sort().map((mark) => make("li", {}, markArt(mark), mark)), ...notes);
}

/**
 * A view speaks of colours, which under the pie rule do not say who is meant.
 * @param {Session} session
 */
function headline(session) {
  const { view, result, mover } = session.frame;
  if (!hasPie(session.frame.position) || result === "draw") return view.headline;
  const side = result ?? mover;
  return `${session.sideName(side)} ${result ? "wins" : "to play"}, as ${heading(session.colourOf(side))}`;
}

/**
 * Leaves unchanged text alone, or a screen reader would read it out again.
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @typedef {{ label: string, click: () => void, class?: string, action?: string, isWeighty?: boolean }} Offer */

/**
 * @param {Session} session
 * @param {Afterwards} afterwards
 * @returns {Offer[]}
 */
function offers(session, afterwards) {
  const { frame, isLive, isOpen, isReview, cursor, steps, result } = session;
  const review = { label: "Review the game", click: afterwards.review };
  if (frame.turn === "over") {
    const again = { label: "Play again", class: "primary", isWeighty: true, click: afterwards.playAgain };
    return [...(isLive ? [again] : []), ...(steps.length > 0 ? [review] : [])];
  }
  if (!isLive) {
    const fromHere = { label: "Play from here", isWeighty: true, click: () => session.playFrom(cursor) };
    const back = { label: "Back to the game", class: "primary", click: () => session.goTo(steps.length) };
    const playOn = {
      label: "Play on from the end",
      class: "primary",
      click: () => session.playFrom(steps.length),
    };
    if (!isReview) return [back, fromHere];
    return result === null && cursor < steps.length ? [playOn, fromHere] : [fromHere];
  }
  if (session.isStranded) {
    return [
      { label: "Choose who plays", class: "primary", click: () => chooseSubstitute(session, frame.mover) },
      { label: "Play it myself", isWeighty: true, click: () => session.substitute(frame.mover, HUMAN) },
    ];
  }
  if (session.isPaused) return [{ label: "Resume", class: "primary", click: () => session.resume() }];
  if (session.problem && !isOpen) return [{ label: "Try again", click: () => session.resume() }];
  if (session.isWatching) return [{ label: "Pause", click: () => session.pause() }];
  if (!isOpen) return [];
  if (isPlacing(frame))
    return [{ label: "Place the rest for me", isWeighty: true, click: () => session.delegate() }];
  const offBoard = frame.actions.filter(({ to }) => !to);
  return offBoard.map((action) => ({
    label: action.label,
    action: action.text,
    // The other side may be offered the same choice in the same place.
    isWeighty: true,
    class: offBoard.length === frame.actions.length ? "primary" : undefined,
    click: () => session.play(action),
  }));
}

/**
 * Keeps buttons that stay, since one that is replaced between press and release loses the click.
 * @param {Offer[]} wanted
 */
function drawOffers(wanted) {
  const holder = byId("offers");
  if (holder.textContent !== wanted.map(({ label }) => label).join("")) {
    fill(
      holder,
      ...wanted.map((offer) =>
        make(
          "button",
          { class: offer.class, "data-action": offer.action, "data-weighty": offer.isWeighty },
          offer.label,
        ),
      ),
    );
  }
  holder.querySelectorAll("button").forEach((button, index) => (button.onclick = wanted[index].click));
}

/** @param {Session} session */
function advice(session) {
  const { advice, activity } = session;
  if (activity === "hinting") return [make("p", { class: "muted" }, "Thinking…")];
  if (!advice) return [];
  const { side, action, estimate } = advice;
  const hint =
    action &&
    make(
      "p",
      {},
      "Try ",
      make("b", { id: "hinted" }, action.text),
      ` (${action.label.toLowerCase()}). ${action.detail}`,
    );
  if (!estimate) return [hint];
  const parts = /** @type {const} */ (["win", "draw", "loss"]);
  const shares = parts.map((part) => {
    const share = make("span", { class: part });
    share.style.flexGrow = String(100 * estimate[part]);
    return share;
  });
  const figures = parts.map((part) =>
    make("span", { class: part }, `${heading(part)} `, make("b", {}, percent(estimate[part]))),
  );
  return [
    hint,
    make("small", {}, `${session.sideName(side)}’s chances, as the bot sees them`),
    make("div", { class: "chances" }, ...shares),
    make("div", { class: "figures" }, ...figures),
  ];
}
