// Requests to the back end, which alone knows the rules: the engine of an exported page, or else the server.

import { byId } from "./dom.js";

const SEARCHES = ["think", "analyze", "review"];
/** Milliseconds until a request is called late, and until one that needs no search is given up. */
const PATIENCE = { quick: 2000, search: 12_000, most: 20_000 };

/** The server could not be reached, as opposed to refusing. */
export class Unanswered extends Error {}

let lateRequests = 0;

/** @param {number} change */
function countLate(change) {
  lateRequests += change;
  byId("late").togglePopover(lateRequests > 0);
}

/** @type {Call} */
async function callServer(name, request, signal) {
  const isSearch = SEARCHES.includes(name);
  const limits = [signal, isSearch ? undefined : AbortSignal.timeout(PATIENCE.most)];
  let isLate = false;
  const timer = setTimeout(
    () => {
      isLate = true;
      countLate(1);
    },
    isSearch ? PATIENCE.search : PATIENCE.quick,
  );
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal: AbortSignal.any(limits.filter((limit) => limit !== undefined)),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (isLate) countLate(-1);
  signal?.throwIfAborted();
  if (response?.ok && answer) return answer;
  if (answer?.error) throw new Error(answer.error);
  throw new Unanswered("The server does not answer. Is Evenboard still running?");
}

export const call = globalThis.evenboard?.call ?? callServer;

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Error ? error.message : String(error);
}
