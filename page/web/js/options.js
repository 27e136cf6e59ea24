// The form for a game's rule options, made from the server's declaration of them.

import { fill, heading, make } from "./dom.js";

/**
 * @param {RuleOption} option
 * @param {string | undefined} value
 */
function control(option, value) {
  const [name, usual] = [option.name, String(option.default)];
  if (option.type === "boolean")
    return make("input", { name, type: "checkbox", checked: (value ?? usual) === "true" });
  if (option.values) {
    const choices = option.values
      .map(String)
      .map((choice) => make("option", { selected: choice === (value ?? usual) }, choice));
    return make("select", { name }, ...choices);
  }
  if (!option.range)
    return make("input", {
      name,
      value,
      placeholder: usual || "the usual one",
      spellcheck: "false",
      autocapitalize: "off",
    });
  const [min, max] = option.range;
  const placeholder = option.default_follows ?? usual;
  return make("input", {
    name,
    type: "number",
    min,
    max,
    step: option.step,
    placeholder,
    value: value ?? (option.default_follows ? "" : usual),
  });
}

/**
 * A key of a rules file that was set by its path, and that the listing leaves out.
 * @param {string} name
 * @returns {RuleOption}
 */
function keyOption(name) {
  const unset = { range: null, step: null, values: null, default_follows: null, applies_when: null };
  return { name, type: "text", default: "", help: "a key of the rules file", ...unset };
}

/**
 * Fills `holder` with a field for each option but the mode, which is chosen with the game.
 * @param {HTMLElement} holder
 * @param {Listing} listing
 * @param {Map<string, string>} changes
 * @returns {() => Map<string, string>} Reads the changed options, and hides those that do not apply.
 */
export function drawOptions(holder, listing, changes) {
  const keys = [...changes.keys()].filter((name) => listing.options.every((option) => option.name !== name));
  const fields = [...listing.options, ...keys.map(keyOption)]
    .filter(({ name }) => name !== listing.mode_option)
    .map((option) => {
      const input = control(option, changes.get(option.name));
      const help = make("small", {}, option.help.replaceAll("`", ""));
      const problem = make("small", { class: "problem" });
      const words = make("span", {}, make("b", {}, heading(option.name)), help, problem);
      const value = () =>
        input instanceof HTMLInputElement && input.type === "checkbox"
          ? String(input.checked)
          : input.value.trim();
      return { option, value, row: make("label", { class: `option ${option.type}` }, words, input) };
    });
  fill(holder, ...fields.map(({ row }) => row));

  return () => {
    const values = new Map(fields.map(({ option, value }) => [option.name, value()])).set(
      listing.mode_option ?? "",
      listing.mode,
    );
    const changed = fields.filter(({ option, value, row }) => {
      const { applies_when: when, default_follows: follows } = option;
      const isChanged = value() !== "" && (follows !== null || value() !== String(option.default));
      row.hidden = when !== null && values.get(when.option) !== when.value;
      row.classList.toggle("changed", isChanged);
      return isChanged && !row.hidden;
    });
    return new Map(changed.map(({ option, value }) => [option.name, value()]));
  };
}

/**
 * A browser gives a number that it cannot read as empty, which would pass for the usual value.
 * @param {HTMLElement} holder
 */
export function checkNumbers(holder) {
  const fields = [...holder.querySelectorAll("input")];
  const bad = fields.find((field) => field.validity.badInput && !field.closest(".option[hidden]"));
  if (bad)
    throw new Error(`option \`${bad.name}\`: this is not a number (allowed: ${bad.min} to ${bad.max})`);
}

/**
 * Shows a refusal in plain words at the fields that it is about, and gives the sentence for the form's foot.
 * @param {HTMLElement} holder
 * @param {string} message As the back end words it; empty to clear the marks.
 */
export function markProblem(holder, message) {
  const rows = [...holder.querySelectorAll(".option")];
  const nameOf = (/** @type {Element} */ row) => row.querySelector("[name]")?.getAttribute("name") ?? "";
  // It names an option, or else a whole variant and the key of the rules file that the options upset.
  const [, named, reason] = message.match(/^(?:option `([^`]*)`: |\S+: [a-z.-]+: )?([^]*)$/) ?? [];
  const plain = reason
    .replace(/`?\b([a-z]+(?:[._][a-z-]+)+)`?/g, (_, key) => key.split(".").at(-1).replaceAll("_", " "))
    .replace(/`([^`]*)`/g, "“$1”")
    .replace(/\b(set )?(\w+)=(?=[\w-])/g, (_, set, name) => (set ? `set ${name} to ` : `${name} `))
    .replace(/^position field \w+: /, "");
  const sentence = plain && plain.charAt(0).toUpperCase() + plain.slice(1) + (/[.?]$/.test(plain) ? "" : ".");
  const own = rows.filter((row) => nameOf(row) === named);
  const blamed = message ? (own.length > 0 ? own : rows.filter((row) => row.matches(".changed"))) : [];
  for (const row of rows) {
    row.querySelector("[name]")?.setAttribute("aria-invalid", String(blamed.includes(row)));
    row.querySelector(".problem")?.replaceChildren(row === blamed.at(-1) ? sentence : "");
  }
  return blamed.length > 0
    ? `${blamed.map((row) => heading(nameOf(row))).join(", ")}: ${sentence}`
    : sentence;
}
