// Requests to the workshop's back end. The token is part of the page's own address.

import { Unanswered, explain } from "../js/api.js";
import { byId, download } from "../js/dom.js";
import { attempt } from "../js/memory.js";
import { notify } from "../js/notice.js";

const FORBIDDEN = 403;
let addressKey = "";

/**
 * Leaves this page's address for the pages of an earlier start, whose token is no longer valid.
 * @param {string} folderId
 */
export function announce(folderId) {
  addressKey = `evenboard-workshop/${folderId}`;
  attempt(() => localStorage.setItem(addressKey, location.pathname));
}

function followRestart() {
  const path = attempt(() => localStorage.getItem(addressKey));
  if (path && /^\/\w+\/$/.test(path) && path !== location.pathname)
    location.replace(path + location.search + location.hash);
}

/**
 * @param {string} name
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function ask(name, request = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  const isGone = !answer || response?.status === FORBIDDEN;
  byId("offline").hidden = !isGone;
  if (isGone) {
    byId("offline").textContent =
      "The workshop has been closed. What you type stays in this browser until “evenboard workshop” runs again.";
    if (answer) followRestart();
    throw new Unanswered("The workshop does not answer.");
  }
  if (!response?.ok) throw new Error(answer.error);
  return answer;
}

/**
 * Gives the person a report or a page from the folder.
 * @param {string} address
 * @param {string} name
 */
export async function deliver(address, name) {
  const response = await fetch(address);
  if (!response.ok) throw new Error((await response.json()).error);
  download(name, await response.blob());
}

/**
 * Tells of a failure, unless the banner already does.
 * @param {unknown} error
 */
export function complain(error) {
  if (!(error instanceof Unanswered)) notify(sentence(explain(error)));
}

/** @param {string} message As the command would print it. */
export function sentence(message) {
  const text = message.replace(/`([^`]*)`/g, "“$1”");
  const isKey = /^[\w-]+[.:]/.test(text);
  return (isKey ? text : text.charAt(0).toUpperCase() + text.slice(1)) + (/[.?!]$/.test(text) ? "" : ".");
}
