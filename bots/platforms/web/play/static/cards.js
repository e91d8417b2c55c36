// Draws the same cards that a chat gets.

/** @import { Card, Key, Row, Span } from "./shapes.js" */
import { make, word } from "./dom.js";
import { time } from "./times.js";

/** @param {Span} span */
function plainSpan(span) {
  if (span.kind === "time") return time(Number(span.value));
  if (span.kind === "code") return make("code", {}, span.text);
  if (span.kind === "link") return make("a", { href: span.text, target: "_blank" }, span.text);
  return span.text;
}

/** @param {Span[]} line */
export const spans = (line) => line.map((span) => (span.bold ? make("b", {}, plainSpan(span)) : plainSpan(span)));

/** @param {Span[]} line */
export const textOf = (line) => line.map((span) => span.text).join("");

/**
 * @param {Card} card
 * @param {(key: Key) => void} press
 * @param {"h1" | "h2"} [heading]
 * @returns {Node[]}
 */
export function drawCard(card, press, heading = "h2") {
  /** @param {Key} key */
  const button = (key) => make("button", { type: "button", className: key.style, onclick: () => press(key) }, key.label);
  /** @param {Span[]} line */
  const paragraph = (line) => (textOf(line) ? make("p", {}, ...spans(line)) : make("hr"));
  const parts = [];
  if (card.title.length) parts.push(make(heading, {}, ...spans(card.title)));
  // The lines tell all that the picture shows.
  if (card.picture) parts.push(make("img", { src: `data:image/png;base64,${card.picture}`, alt: "" }));
  parts.push(make("div", { className: "lines" }, ...card.lines.map(paragraph)));
  for (const [name, content] of Object.entries(card.files)) {
    if (name.endsWith(".gif")) parts.push(make("img", { src: `data:image/gif;base64,${content}`, alt: name }));
    parts.push(make("p", {}, make("a", { href: `data:application/octet-stream;base64,${content}`, download: name }, name)));
  }
  parts.push(...card.keys.map((row) => make("div", { className: "keys-row" }, ...row.map(button))));
  if (card.footer.length) {
    parts.push(make("details", {}, make("summary", {}, word("smallPrint")), ...card.footer.map(paragraph)));
  }
  return parts;
}

/** @param {string} match */
export const addressOf = (match) => (match ? `/play?match=${match}` : "/play");

/**
 * @param {Row[]} rows
 * @param {boolean} withDeadlines
 */
export function drawRows(rows, withDeadlines) {
  const items = rows.map((row) => {
    const deadline = withDeadlines && row.deadline ? [make("small", {}, "⏳ ", time(row.deadline))] : [];
    return make("li", {}, make("a", { href: addressOf(row.match) }, ...spans(row.line), ...deadline));
  });
  return make("ul", { className: "rows" }, ...items);
}
