// The dialog that lists the recent games.

import { explain } from "./api.js";
import { byId, fill } from "./dom.js";
import { gameRow } from "./records.js";
import { sessionOfKept } from "./stored.js";
import { withoutHash } from "./variant.js";

/**
 * @param {Recent[]} games
 * @param {string} currentId
 * @param {(session: import("./session.js").Session) => void} begin
 */
export function showRecent(games, currentId, begin) {
  const [dialog, problem] = [byId("recent", HTMLDialogElement), byId("recent-problem")];

  /** @param {Recent} game */
  async function open(game) {
    try {
      if (game.id !== currentId) begin(await sessionOfKept(game));
      dialog.close();
    } catch (error) {
      problem.textContent = explain(error);
    }
  }

  /** @param {Recent} game */
  function row(game) {
    const { id, time, played, state, isTakenBack } = game;
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const mark = id === currentId ? "On the board" : isTakenBack ? "Taken back" : undefined;
    const summary = {
      ...played,
      variant: withoutHash(played.variant),
      start: played.position,
      result: state.result ?? null,
    };
    return gameRow(summary, when, () => open(game), mark);
  }

  fill(byId("recent-list"), ...games.map(row));
  problem.textContent = "";
  dialog.showModal();
}
