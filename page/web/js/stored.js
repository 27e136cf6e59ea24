// A game as plain data, and back: from a record, or from what the browser kept.

import { call } from "./api.js";
import { HUMAN, Session } from "./session.js";

const SIDES = /** @type {const} */ (["white", "black"]);

/**
 * The game so far, as the request `record` takes it.
 * @param {Session} session
 * @returns {Played}
 */
export function playedIn({ rules, steps, names }) {
  return {
    variant: rules.variant,
    rules: rules.rules_file,
    position: rules.frame.position,
    actions: steps.map((step) => step.action.text),
    played_by: steps.map((step) => step.by ?? null),
    ...names,
  };
}

/**
 * The game of a record, to be looked through.
 * @param {GameRecord} record
 * @param {number} cursor
 */
export async function sessionOfRecord(record, cursor = 0) {
  /** @type {{ variant: string, steps: Step[] }} */
  const { variant, steps } = await call("replay", record);
  const rules = await call("variant", { variant, position: record.start });
  steps.forEach((step, index) => {
    if (!step.chance) step.by = record.played_by?.[index] ?? record[step.mover];
  });
  // A person who had their pieces placed for them still plays that side.
  const [white, black] = SIDES.map((side) => {
    const players = steps.flatMap((step) => (step.mover === side && step.by ? [step.by] : []));
    return players.includes(HUMAN) ? HUMAN : (players.at(-1) ?? record[side]);
  });
  const session = new Session(rules, { white, black });
  Object.assign(session, { steps, isReview: true, result: record.result });
  session.cursor = Math.min(cursor, steps.length);
  session.frame = await session.frameAt(session.cursor);
  return session;
}

/**
 * @param {Session} session
 * @param {string} home The variant that the page opens with.
 * @returns {Kept}
 */
export function keptOf(session, home) {
  const { id, result, hashes, dice, undoneRolls, cursor, isReview, isFromLink, isPaused, bottom } = session;
  const faces = session.steps.map((step) => step.face ?? 0);
  const state = { result, hashes, dice, undoneRolls, cursor, isReview, isFromLink, isPaused, bottom };
  return { id, home, played: playedIn(session), faces, state };
}

/** @param {Kept} kept */
export async function sessionOfKept({ id, played, faces, state }) {
  const session = await sessionOfRecord(
    await call("record", { ...played, result: state.result }),
    state.cursor,
  );
  session.steps.forEach((step, index) => (step.face = faces[index] || undefined));
  for (const side of SIDES) session.sit(side, played[side]);
  return Object.assign(session, state, { id, cursor: session.cursor });
}
