// What the browser keeps: each tab's game, the recent games, and the pace. It may refuse any of it.

import { notify } from "./notice.js";
import { newId } from "./session.js";

const [TAB, FIRST_RELEASE_TAB, RECENT, PACE] = ["game-2", "game-1", "recent-1", "pace"].map(
  (name) => `evenboard-${name}`,
);
/** Lines that were taken back are counted apart, so that undoing often never pushes a game out. */
const MOST = { games: 50, takenBack: 20 };

/**
 * @template T
 * @param {() => T} access
 */
export function attempt(access) {
  try {
    return access();
  } catch {
    return null;
  }
}

/**
 * Whether `game` is `other`, or an earlier moment of it.
 * @param {Played} game
 * @param {Played} other
 */
function leadsTo(game, other) {
  const isSameStart = game.variant === other.variant && game.position === other.position;
  return isSameStart && game.actions.every((action, index) => action === other.actions[index]);
}

/** @param {() => string | null} access */
function read(access) {
  const kept = attempt(() => JSON.parse(access() ?? "null"));
  return Array.isArray(kept?.played?.actions) ? kept : null;
}

export class Memory {
  /** What the browser refused to keep lasts for this visit. @type {Map<string, Recent>} */
  #refused = new Map();
  #hasWarned = false;
  #lastShelved = "";
  #lastMoves = "";

  /** @param {string} shelf Exported pages may share a site, and each then has games of its own. */
  constructor(shelf) {
    this.tabKey = `${TAB}/${shelf}`;
    this.prefix = `${RECENT}/${shelf}/`;
  }

  /** The latest first. */
  recent() {
    const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(this.prefix)) ?? [];
    const ids = new Set([...keys.map((key) => key.slice(this.prefix.length)), ...this.#refused.keys()]);
    return [...ids].flatMap((id) => this.#get(id) ?? []).sort((a, b) => b.time - a.time);
  }

  /**
   * The game to open with: this tab's as far as any tab has played it, or in a new tab the latest if it is unfinished.
   * @param {string} home
   */
  recall(home) {
    /** @type {Kept | null} */
    const own = read(() => sessionStorage.getItem(this.tabKey)) ?? this.#recallFromFirstRelease();
    const latest = this.recent().find((game) => game.home === home && !game.isTakenBack);
    const kept = (own && (this.#continued(own) ?? own)) ?? (latest?.state.result ? null : latest);
    return kept?.home === home ? kept : null;
  }

  /**
   * The stored game, if it goes on from `kept`.
   * @param {Kept} kept
   */
  #continued({ id, played }) {
    const stored = this.#get(id);
    const isLonger = stored && stored.played.actions.length > played.actions.length;
    return isLonger && leadsTo(played, stored.played) ? stored : null;
  }

  /** @param {Kept} kept */
  keep(kept) {
    attempt(() => sessionStorage.setItem(this.tabKey, JSON.stringify(kept)));
    const content = JSON.stringify([kept.id, kept.played, kept.state.bottom]);
    // A record is still in its file, and a look through many of them should not push games out.
    if (content === this.#lastShelved || (kept.state.isReview && !kept.state.isFromLink)) return;
    this.#lastShelved = content;
    const moves = JSON.stringify([kept.id, kept.played.actions]);
    // A tab that has fallen behind, and has only turned its board, has taken nothing back.
    if (moves !== this.#lastMoves || !this.#continued(kept)) this.#shelve(kept);
    this.#lastMoves = moves;
  }

  /**
   * Moves are never overwritten. If an undo or another tab has left them behind, they become a game of their own.
   * @param {Kept} kept
   */
  #shelve(kept) {
    const earlier = this.#get(kept.id);
    const isLeftBehind = earlier && !leadsTo(earlier.played, kept.played);
    if (isLeftBehind) {
      const others = this.recent().filter(({ id }) => id !== kept.id);
      const isCopy = others.some((other) => other.isTakenBack && leadsTo(earlier.played, other.played));
      if (!isCopy) this.#put({ ...earlier, id: newId(), isTakenBack: !earlier.state.result });
    }
    const { actions } = kept.played;
    if (actions.length === 0) this.#remove(kept.id);
    else this.#put({ ...kept, state: { ...kept.state, cursor: actions.length }, time: Date.now() });
    if (isLeftBehind || !earlier) this.#forgetOldest();
  }

  #forgetOldest() {
    const all = this.recent();
    const games = all.filter((game) => !game.isTakenBack).slice(MOST.games);
    const takenBack = all.filter((game) => game.isTakenBack).slice(MOST.takenBack);
    for (const { id } of [...games, ...takenBack]) this.#remove(id);
  }

  #recallFromFirstRelease() {
    const old = read(() => sessionStorage.getItem(FIRST_RELEASE_TAB));
    if (!old) return null;
    const { home, played, isReview, cursor } = old;
    const kept = { id: newId(), home, played, faces: [], state: { isReview, cursor } };
    this.keep(kept);
    return kept;
  }

  /**
   * @param {string} id
   * @returns {Recent | null}
   */
  #get(id) {
    return this.#refused.get(id) ?? read(() => localStorage.getItem(this.prefix + id));
  }

  /** @param {Recent} game */
  #put(game) {
    try {
      localStorage.setItem(this.prefix + game.id, JSON.stringify(game));
      this.#refused.delete(game.id);
    } catch {
      this.#refused.set(game.id, game);
      if (!this.#hasWarned) notify("This browser will not keep your games. Use Save before you leave.");
      this.#hasWarned = true;
    }
  }

  /** @param {string} id */
  #remove(id) {
    this.#refused.delete(id);
    attempt(() => localStorage.removeItem(this.prefix + id));
  }
}

/** @param {string} pace */
export function rememberPace(pace) {
  attempt(() => localStorage.setItem(PACE, pace));
}

export function recallPace() {
  return attempt(() => localStorage.getItem(PACE));
}
