// Making elements. Strings always become text, never markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: Event) => void)>} attributes
 *   A function listens to the event of its name.
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Element | string)[]} children
 */
export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_type] Tells the type checker what kind of element it is.
 */
export function byId(id, _type) {
  return /** @type {T} */ (document.getElementById(id));
}

/**
 * A name from the notation as words for a heading: `home-row` becomes `Home row`.
 * @param {string} name
 */
export function heading(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, " ");
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Makes `button` copy the text of `field`.
 * @param {HTMLElement} button
 * @param {HTMLTextAreaElement} field
 */
export function offerCopy(button, field) {
  button.textContent = "Copy";
  button.onclick = async () => {
    field.select();
    // Over plain HTTP from another machine, a browser offers only the older way.
    const written = navigator.clipboard?.writeText(field.value).then(
      () => true,
      () => false,
    );
    const isCopied = (await written) || document.execCommand("copy");
    button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  };
}
