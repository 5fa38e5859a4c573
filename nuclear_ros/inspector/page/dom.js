// Makes elements. A string is always text here, and never markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Filled
 * @param {Filled} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * A titled box, with controls beside the title.
 * @param {string} title
 * @param {Child[]} controls
 */
export function card(title, ...controls) {
  const heading = html("h2", {}, title);
  const content = html("div", { class: "content" });
  const header = html("header", {}, heading, ...controls);
  const element = html("section", { class: "card", "aria-label": title }, header, content);
  return { element, heading, content };
}

/** @param {string} text */
export function note(text) {
  return html("p", { class: "note" }, text);
}

/**
 * @param {string} label
 * @param {() => void} onChange
 */
export function searchBox(label, onChange) {
  const element = html("input", { type: "search", placeholder: label, "aria-label": label });
  element.addEventListener("input", onChange);
  /** @param {string} text */
  const matches = (text) => text.toLowerCase().includes(element.value.trim().toLowerCase());
  return { element, matches };
}

/**
 * Leaves text that is already right alone, so that it can be selected while the page updates.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * The same for children.
 * @param {Element} element
 * @param {Element[]} children
 */
export function setChildren(element, children) {
  const old = element.children;
  if (old.length !== children.length || children.some((it, at) => !it.isEqualNode(old[at]))) {
    element.replaceChildren(...children);
  }
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The URL of a view with something chosen in it.
 * @param {string} view
 * @param {string | number} choice
 */
export function linkTo(view, choice) {
  return `#${view}/${encodeURIComponent(choice)}`;
}
