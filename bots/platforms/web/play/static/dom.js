// Finding and making elements, and the page's own words. Text is only ever set as text.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @type {Record<string, string>} */
let words = JSON.parse(document.body.dataset.words ?? "{}");

/** @param {string} name */
export const word = (name) => words[name] ?? "";

/**
 * @param {string} language
 * @param {Record<string, string>} given
 */
export function speak(language, given) {
  words = given;
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-word]")) {
    const text = word(element.getAttribute("data-word") ?? "");
    if (element.textContent !== text) element.textContent = text;
  }
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * Fill an element, unless it shows this data already. The keyboard's focus stays on the same button or link.
 * @param {HTMLElement} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} draw
 */
export function redraw(element, data, draw) {
  const json = JSON.stringify(data);
  if (drawnFrom.get(element) === json) return;
  drawnFrom.set(element, json);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...draw());
  if (!focused || focused === element) return;
  const controls = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("button, a, summary")]);
  const same = controls.find((each) => each.textContent === focused.textContent);
  (same ?? byId("content")).focus({ preventScroll: true });
}
