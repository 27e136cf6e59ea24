// The text of a variant: `game:option=value,...`.

import { heading } from "./dom.js";

/** @param {string} text In canonical form. */
export function splitVariant(text) {
  const [game, settings] = text.split(/:(.*)/);
  const pairs = settings ? settings.split(",").map((setting) => setting.split(/=(.*)/)) : [];
  return { game, settings: new Map(pairs.map(([name, value]) => [name, value])) };
}

/**
 * @param {string} game
 * @param {Map<string, string>} settings
 */
export function joinVariant(game, settings) {
  return settings.size ? `${game}:${[...settings].map((pair) => pair.join("=")).join(",")}` : game;
}

/**
 * The catalogue's entry for a variant, and the options that it changes besides the mode.
 * @param {Catalogue} catalogue
 * @param {string} text
 */
export function lookUp(catalogue, text) {
  const { game, settings } = splitVariant(text);
  const modes = catalogue.games.filter((listing) => listing.game === game);
  const name = modes[0].mode_option ?? "";
  const mode = settings.get(name) ?? modes[0].options.find((option) => option.name === name)?.default;
  settings.delete(name);
  return { listing: modes.find((listing) => listing.mode === mode) ?? modes[0], changes: settings };
}

/** @param {string} position Any of the game's. The variant's text does not tell, if a rules file sets the rule. */
export function hasPie(position) {
  return position.includes(" pie:");
}

/**
 * What every part of the page calls a side. Under the pie rule it may have played either colour.
 * @param {string} position
 * @param {Side} side
 */
export function sideName(position, side) {
  if (!hasPie(position)) return heading(side);
  return side === "white" ? "Player 1" : "Player 2";
}

/** @param {Listing} listing */
export function titleOf({ game, mode }) {
  return mode ? `${nameOf(game)} · ${heading(mode)}` : nameOf(game);
}

/**
 * A game's name without the hash of a rules file.
 * @param {string} game
 */
export function nameOf(game) {
  return heading(withoutHash(game));
}

/** @param {string} text A game's name, or a variant. */
export function withoutHash(text) {
  return text.replace(/^([^:@]*)@[^:]*/, "$1");
}
