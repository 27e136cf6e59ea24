// The bar above or below the board: who plays that side, their counts, their hand and their die.

import { dieArt, icon, pieceArt } from "./art.js";
import { fill, heading, make } from "./dom.js";
import { isPlacing } from "./session.js";

/**
 * @param {import("./session.js").Session} session
 * @param {Side} side
 */
function nameOf(session, side) {
  const seat = session.seat(side);
  const colour = [...new Set([session.sideName(side), heading(session.colourOf(side))])].join(" · ");
  if (session.isReview || (!seat && !session.isHuman(side))) return [session.names[side], colour];
  if (seat) {
    const { label, levels, is_own, hash } = seat.opponent;
    const parts = [colour, levels.length > 1 && levels[seat.level].label, is_own && hash?.slice(0, 6)];
    return [label, parts.filter(Boolean).join(" · ")];
  }
  return session.isHuman(side === "white" ? "black" : "white") ? [colour, ""] : ["You", colour];
}

/**
 * The die that decided the side's latest move, if that was a gamble.
 * @param {import("./session.js").Session} session
 * @param {Side} side
 */
function gambleArt({ steps, cursor }, side) {
  const index = steps.slice(0, cursor).findLastIndex((step) => step.mover === side && !step.chance);
  const roll = index + 1 < cursor && steps[index]?.action.odds ? steps[index + 1] : null;
  return (
    roll &&
    make("span", { class: "roll" }, !!roll.face && dieArt(roll.face), make("b", {}, roll.action.label))
  );
}

/**
 * @param {HTMLElement} bar
 * @param {import("./session.js").Session} session
 * @param {Side} side
 * @param {import("./picker.js").Picker} picker
 */
export function drawPlayer(bar, session, side, picker) {
  const { view, mover, turn, result } = session.frame;
  const [name, role] = nameOf(session, side);
  const isMover = mover === side && turn !== "over";
  const colour = session.colourOf(side);
  const die = view.die?.piece.side === colour && view.die;
  const notes = view.notes.filter((note) => note.side === colour);
  const hand = view.hands.filter(([piece]) => piece.side === colour);

  /** @param {[Piece, number]} held */
  const handButton = ([piece, count]) => {
    const isUsable = isMover && session.isOpen;
    const attributes = {
      "aria-label": `${piece.side} ${piece.kind}, ${count} in hand`,
      "aria-pressed": String(isUsable && picker.source === piece.kind),
      "data-held": piece.kind,
      disabled: !isUsable,
      click: () => picker.pickUp(piece.kind),
    };
    return make(
      "button",
      attributes,
      pieceArt(piece),
      count > 1 && make("span", { class: "count" }, String(count)),
    );
  };

  bar.dataset.side = side;
  bar.classList.toggle("bot", !session.isHuman(side));
  bar.classList.toggle("to-move", isMover);
  bar.classList.toggle("thinking", isMover && session.activity === "thinking");
  const hadFocus = bar.contains(document.activeElement);
  fill(
    bar,
    make("span", { class: `avatar ${colour}` }, icon(session.isHuman(side) ? "person" : "bot")),
    make(
      "span",
      { class: "who", title: session.names[side] },
      make("b", {}, name),
      role && make("small", {}, role),
    ),
    result === side && make("span", { class: "chip winner" }, "Winner"),
    hand.length > 0 && make("span", { class: "hand" }, ...hand.map(handButton)),
    !isPlacing(session.frame) &&
      make(
        "span",
        { class: "notes" },
        ...notes.map(({ label, value }) => make("span", {}, make("small", {}, label), make("b", {}, value))),
      ),
    die ? make("span", { class: "roll" }, dieArt(die.face), pieceArt(die.piece)) : gambleArt(session, side),
  );
  const pressed = bar.querySelector('[aria-pressed="true"]');
  if (hadFocus && pressed instanceof HTMLElement) pressed.focus();
}
