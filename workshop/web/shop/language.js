// What the editor knows of rules files: what can come next, and what a word means.

import { make } from "../js/dom.js";
import * as cm from "../vendor/codemirror.js";

/** @typedef {import("@codemirror/autocomplete").Completion} Completion */
/** @typedef {import("@codemirror/autocomplete").CompletionContext} CompletionContext */

const WORD = /[\p{L}\d_-]*$/u;
const HEADER = /^\s*\[([^\]"]*)\]/;
const ASSIGNMENT = /^\s*([\p{L}\d_.-]+)\s*=/u;
/** A comment or a whole string. */
const CLOSED = /#.*|"""[^]*?"""|"(?!"")[^"\n]*"|'[^'\n]*'/g;
const PIECE_KEYS = /\.(pieces?|promotes-to|black-promotes-to|faces|by|king|rook)$|^attacks.*\.on$/;
const REGION_KEYS = /\.(region|holes|[a-z-]+-in|first-moves-from)$|^regions\./;
/** The tables whose names a formula can use. */
const NAMED = ["pieces", "regions", "formulas", "counters", "marks"];

/** @param {string} path */
function split(path) {
  return path
    .split(".")
    .map((name) => name.trim().toLowerCase().replaceAll("_", "-"))
    .filter(Boolean);
}

/**
 * Where the end of `text` lies: in which table, and in the value of which key, if any.
 * @param {string} text
 */
function placeAtEnd(text) {
  /** @type {string[]} */
  let table = [];
  let statement = "";
  for (const line of text.split("\n")) {
    const bare = statement.replace(CLOSED, "");
    const isOpen = bare.includes('"""') || bare.split("[").length > bare.split("]").length;
    statement = isOpen && ASSIGNMENT.test(statement) ? `${statement}\n${line}` : line;
    const header = statement.match(HEADER);
    if (header) table = split(header[1]);
  }
  const key = statement.match(ASSIGNMENT)?.[1];
  const isQuoted = /["']/.test(statement.replace(CLOSED, ""));
  const isComment = !isQuoted && `${statement}\0`.match(CLOSED)?.at(-1)?.endsWith("\0");
  return { table, statement, path: key ? [...table, ...split(key)] : null, isQuoted, isComment };
}

/**
 * Whether a key's path begins with these names.
 * @param {KeyEntry} key
 * @param {string[]} names
 */
function startsWith({ path }, names) {
  const own = path.split(".");
  return names.every((name, index) => own[index] === name || own[index] === "*");
}

export class Language {
  /** The paths of the keys that the game has, from its latest text without mistakes. @type {string[]} */
  paths = [];

  /** @param {Vocabulary} vocabulary */
  constructor(vocabulary) {
    this.vocabulary = vocabulary;
    // An option can set any key of the game.
    const ofOptions = vocabulary.keys
      .filter(({ path }) => path.includes(".") && !path.startsWith("options."))
      .map((key) => ({ ...key, path: `options.*.${key.path}` }));
    this.keys = [...vocabulary.keys, ...ofOptions];
  }

  extensions() {
    return [
      cm.autocompletion({
        override: [(context) => this.#complete(context)],
        activateOnCompletion: ({ type }) => type === "key",
        icons: false,
      }),
      cm.hoverTooltip(({ state }, position) => {
        const rest =
          state.sliceDoc(position, state.doc.lineAt(position).to).match(/^[\p{L}\d_-]*/u)?.[0] ?? "";
        const help = this.#helpAtEnd(state.sliceDoc(0, position) + rest);
        return help ? { pos: position, above: true, create: () => ({ dom: make("p", {}, help) }) } : null;
      }),
    ];
  }

  /** @param {string[]} names */
  #keyAt(names) {
    return this.keys.find((key) => key.path.split(".").length === names.length && startsWith(key, names));
  }

  /** @param {string} table */
  #namesIn(table) {
    return [...new Set(this.paths.map(split).flatMap(([first, name]) => (first === table && name) || []))];
  }

  /** @param {string} text It ends with the word in question. */
  #helpAtEnd(text) {
    const { table, statement, path, isComment } = placeAtEnd(text);
    const word = text.match(WORD)?.[0];
    if (isComment || !word) return undefined;
    if (!path) return this.#keyAt([...table, ...split(statement)])?.help.replaceAll("`", "");
    const isFormula = this.#keyAt(path)?.takes === "formula";
    return this.vocabulary.formulas.find(({ name }) => isFormula && name === word)?.help;
  }

  /** @param {CompletionContext} context */
  #complete({ state, pos, explicit }) {
    const before = state.sliceDoc(0, pos);
    const { table, statement, path, isQuoted, isComment } = placeAtEnd(before);
    const word = before.match(WORD)?.[0] ?? "";
    const header = statement.match(/^\s*\[([^\]]*)$/)?.[1];
    if (isComment) return null;
    if (header !== undefined)
      return { from: pos - header.length, options: this.#tables(state.sliceDoc(pos, pos + 1) === "]") };
    if (!word && !explicit && !(path && /["'=.] ?$/.test(before) && (isQuoted || /= ?$/.test(before))))
      return null;
    const isBare = state.sliceDoc(pos, state.doc.lineAt(pos).to).trim() === "";
    const options = path
      ? this.#values(path, isQuoted)
      : this.#keysIn([...table, ...split(statement.slice(0, statement.length - word.length))], isBare);
    return { from: pos - word.length, options };
  }

  /** @param {boolean} isClosed Whether the closing bracket is there. */
  #tables(isClosed) {
    const tableOf = (/** @type {KeyEntry} */ { path }) => path.split(".").slice(0, -1).join(".");
    return [...new Set(this.vocabulary.keys.map(tableOf))].filter(Boolean).map((table) =>
      cm.snippetCompletion(table.replace("*", "${name}") + (isClosed ? "" : "]"), {
        label: table.replace("*", "NAME"),
      }),
    );
  }

  /**
   * @param {string[]} table
   * @param {boolean} isBare Whether the line has no value yet.
   * @returns {Completion[]}
   */
  #keysIn(table, isBare) {
    const own = this.keys.filter(
      (key) => startsWith(key, table) && key.path.split(".").length === table.length + 1,
    );
    return own.flatMap(({ path, help, takes, default: usual }) => {
      const label = path.split(".")[table.length];
      const value = takes === "flag" || takes === "number" ? "${}" : '"${}"';
      const about = { label, detail: usual, info: help.replaceAll("`", "") };
      if (label === "*") return [];
      return isBare ? cm.snippetCompletion(`${label} = ${value}`, { ...about, type: "key" }) : about;
    });
  }

  /**
   * @param {string[]} path
   * @param {boolean} isQuoted
   * @returns {Completion[]}
   */
  #values(path, isQuoted) {
    const key = this.#keyAt(path);
    if (!key) return [];
    if (key.takes === "flag") return key.choices.map((label) => ({ label }));
    if (key.takes !== "formula")
      return this.#words(key).map((label) => ({ label, apply: isQuoted ? label : `"${label}"` }));
    const own = NAMED.flatMap((table) =>
      this.#namesIn(table).map((label) => ({ label, detail: table, boost: 1 })),
    );
    const general = this.vocabulary.formulas.map(({ name, params, help }) => {
      const call = params.length > 0 ? `${name}(\${})` : name;
      const detail = params.length > 0 ? `(${params.join(", ")})` : "";
      return cm.snippetCompletion(call, { label: name, detail, info: help });
    });
    return isQuoted ? [...own, ...general] : [];
  }

  /** @param {KeyEntry} key */
  #words({ path, takes, choices }) {
    if (choices.length > 0) return choices;
    if (takes === "moves") return this.vocabulary.moves;
    if (path === "options.*.key") return this.paths.filter((path) => !path.startsWith("options."));
    if (path.endsWith(".next")) return this.#namesIn("turn");
    if (REGION_KEYS.test(path)) return [...this.#namesIn("regions"), ...this.vocabulary.regions];
    return PIECE_KEYS.test(path) && !path.startsWith("hands.") ? this.#namesIn("pieces") : [];
  }
}
