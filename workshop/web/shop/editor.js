// The text of the rules, with its mistakes marked.

import { byId, fill, make } from "../js/dom.js";
import { notify } from "../js/notice.js";
import * as cm from "../vendor/codemirror.js";
import { ADDITIONS } from "./additions.js";
import { Language } from "./language.js";

/** Pixels kept free below the cursor, since the list of mistakes grows up from there. */
const CLEARANCE = 120;

/**
 * A message, with what stands between its backticks as code.
 * @param {string} message
 */
function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));
}

export class Editor {
  #shownFindings = "";

  /**
   * @param {string} text
   * @param {Hello} hello
   * @param {(text: string) => void} onChange
   */
  constructor(text, { vocabulary, max_text_bytes: maxBytes }, onChange) {
    this.language = new Language(vocabulary);
    const limit = cm.EditorState.transactionFilter.of((change) => {
      const isTooLarge = change.docChanged && new Blob([change.newDoc.toString()]).size > maxBytes;
      if (isTooLarge) notify(`That would take the rules past the limit of ${maxBytes >> 10} KiB.`);
      return isTooLarge ? [] : change;
    });
    this.view = new cm.EditorView({
      doc: text,
      parent: byId("editor"),
      extensions: [
        limit,
        cm.lineNumbers(),
        cm.lintGutter(),
        cm.highlightActiveLine(),
        cm.history(),
        cm.bracketMatching(),
        cm.closeBrackets(),
        cm.StreamLanguage.define(cm.toml),
        cm.syntaxHighlighting(cm.classHighlighter),
        this.language.extensions(),
        cm.keymap.of([
          ...cm.closeBracketsKeymap,
          ...cm.defaultKeymap,
          ...cm.historyKeymap,
          ...cm.searchKeymap,
        ]),
        cm.EditorView.lineWrapping,
        cm.EditorView.scrollMargins.of(() => ({ bottom: CLEARANCE })),
        cm.EditorView.contentAttributes.of({ "aria-label": "The rules" }),
        cm.EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.text)),
      ],
    });
    byId("undo").onclick = () => cm.undo(this.view);
    byId("redo").onclick = () => cm.redo(this.view);
    const add = byId("add", HTMLSelectElement);
    fill(add, ...["Add a rule…", ...Object.keys(ADDITIONS)].map((label) => make("option", {}, label)));
    add.onchange = () => {
      this.#add(ADDITIONS[add.value]);
      add.selectedIndex = 0;
    };
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /**
   * Changes only the stretch that differs, so that the cursor stays and one Undo takes it back.
   * @param {string} text
   */
  replace(text) {
    const old = this.text;
    const most = Math.min(old.length, text.length);
    let head = 0;
    while (head < most && old[head] === text[head]) head++;
    let tail = 0;
    while (tail < most - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
    this.view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
  }

  /** @param {Mistake[]} mistakes Of the text as it is now. */
  mark(mistakes) {
    const marks = mistakes.map((mistake) => ({
      ...this.#placeOf(mistake),
      severity: /** @type {const} */ ("error"),
      message: mistake.message,
      renderMessage: () => make("span", {}, ...withCode(mistake.message)),
    }));
    this.view.dispatch(cm.setDiagnostics(this.view.state, marks));
  }

  /**
   * @param {Mistake[]} mistakes
   * @param {Status["check"]["warnings"] | undefined} warnings What trial games have shown, once they are played.
   */
  list(mistakes, warnings) {
    const content = JSON.stringify([mistakes, warnings]);
    if (content === this.#shownFindings) return;
    this.#shownFindings = content;
    const mistakeRow = (/** @type {Mistake} */ mistake) => {
      const label = make("b", {}, mistake.line ? `Line ${mistake.line}` : "Mistake");
      const words = make("span", {}, ...withCode(mistake.message));
      return make(
        "li",
        { class: "mistake" },
        make("button", { click: () => this.#goTo(mistake) }, label, words),
      );
    };
    const warningRow = (/** @type {{ message: string }} */ { message }) =>
      make("li", { class: "warning" }, make("b", {}, "Warning"), make("span", {}, ...withCode(message)));
    const rows = [...mistakes.map(mistakeRow), ...(warnings ?? []).map(warningRow)];
    const sound = warnings ? "No mistakes, and trial games show nothing amiss." : "No mistakes.";
    fill(byId("findings"), ...(rows.length > 0 ? rows : [make("li", { class: "sound" }, sound)]));
  }

  /** @param {Mistake} mistake */
  #placeOf({ line: number, before = "", marked = "" }) {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(number ?? 1, doc.lines));
    const at = marked ? line.text.indexOf(before + marked) : -1;
    if (at < 0) return { from: line.from, to: line.to };
    const from = line.from + at + before.length;
    return { from, to: from + marked.length };
  }

  /** @param {Mistake} mistake */
  #goTo(mistake) {
    const { from, to } = this.#placeOf(mistake);
    const effects = cm.EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  /**
   * A table goes at the end of the text, and a key that belongs to none before the first table.
   * @param {string} template
   */
  #add(template) {
    const { text } = this;
    const firstTable = template.startsWith("[") ? -1 : text.search(/^[ \t]*\[/m);
    const at = firstTable < 0 ? text.length : firstTable;
    const spaced = firstTable < 0 ? `${text.endsWith("\n") ? "" : "\n"}\n${template}\n` : `${template}\n\n`;
    cm.snippet(spaced)(this.view, null, at, at);
    this.view.focus();
  }
}
