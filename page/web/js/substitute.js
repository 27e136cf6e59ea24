// The dialog for choosing who plays on, when a side's agent is not at hand.

import { byId, fill, heading } from "./dom.js";
import { SeatField } from "./seats.js";

/**
 * @param {import("./session.js").Session} session
 * @param {Side} side
 */
export function chooseSubstitute(session, side) {
  const [dialog, seat] = [byId("substitute", HTMLDialogElement), new SeatField(side)];
  seat.title.textContent = heading(side);
  seat.open(session.rules.opponents, session.names[side]);
  fill(byId("substitute-seat"), seat.element);
  byId("substitute-form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    session.substitute(side, seat.agent);
  };
  dialog.showModal();
}
