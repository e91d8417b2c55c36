// What every game's board needs: making elements, redrawing without losing the keyboard's place, and pacing.

/**
 * Attributes by name. `true` sets an empty one, `false` and `null` none, and a function listens: `{ click() {} }`.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 * @typedef {Node | string | null | undefined | false} Child
 */

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (typeof value === "string" || typeof value === "number") element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * Make an HTML element. A string among its children is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * Make an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replace an element's children.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/**
 * Change an element's text only if it differs, so that a screen reader does not repeat a live region.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Redraw, then give the focus back to the control with the same `data-key` or, if that is gone, to `fallback`.
 * @param {HTMLElement} root
 * @param {() => void} draw
 * @param {() => HTMLElement | SVGElement | null} fallback
 */
export function keepingFocus(root, draw, fallback) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  draw();
  if (!focused || (focused === document.activeElement && !focused.matches(":disabled"))) return;
  const same = root.querySelector(`[data-key="${CSS.escape(focused.getAttribute("data-key") ?? "")}"]:not(:disabled)`);
  (same instanceof HTMLElement || same instanceof SVGElement ? same : fallback())?.focus({ preventScroll: true });
}

/** Whether the player has asked for less motion. */
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Wait, unless `signal` cuts it short.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    if (signal?.aborted) resolve();
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", () => resolve(), { once: true });
  });
}

/**
 * Make a function that runs tasks one at a time, in order. `root` is marked busy until they are all done.
 * @param {HTMLElement} root
 */
export function inTurn(root) {
  let last = Promise.resolve();
  let waiting = 0;
  /** @param {() => Promise<unknown> | unknown} task */
  return (task) => {
    waiting++;
    root.ariaBusy = "true";
    last = last
      .then(task)
      .catch(reportError)
      .then(() => {
        if (!--waiting) root.ariaBusy = "false";
      });
  };
}

const SHAPES = [
  "M0-1A1 1 0 1 1 0 1 1 1 0 1 1 0-1Z",
  "M-.85-.85H.85V.85H-.85Z",
  "M0-1.15 1.15 0 0 1.15-1.15 0Z",
  "M0-1.1 1.05.8H-1.05Z",
];

/**
 * A seat's shape in its colour, as on cards, with a radius of about `size`.
 * @param {number} seat
 * @param {number} [size]
 */
export function seatShape(seat, size = 1) {
  const place = seat % SHAPES.length;
  return svg("path", { d: SHAPES[place], class: `seat-shape seat-${place}`, transform: `scale(${size})` });
}

/**
 * The same, to stand in a line of text.
 * @param {number} seat
 */
export function seatBadge(seat) {
  return svg("svg", { class: "seat-badge", viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": "true" }, seatShape(seat));
}

/**
 * A `mount` for a board that cannot be made until its first data has come.
 * @template D
 * @param {(root: HTMLElement, page: import("../../../../gamekit/board_types.js").Page, data: D) => { update(data: D): void }} make
 * @returns {import("../../../../gamekit/board_types.js").Mount<D>}
 */
export function mountOnFirstData(make) {
  return (root, page) => {
    /** @type {ReturnType<typeof make> | undefined} */
    let board;
    return {
      update(data) {
        board ??= make(root, page, data);
        board.update(data);
      },
    };
  };
}
