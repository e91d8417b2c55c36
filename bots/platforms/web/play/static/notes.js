// The lines at the foot of the window: a passing answer, and a lost connection.

import { byId, word } from "./dom.js";

const NOTE_MS = 4000;
const MS_A_LETTER = 50;
let timer = 0;

/**
 * @param {string} text
 * @param {boolean} [isRefusal]
 */
export function note(text, isRefusal = false) {
  const element = byId("note");
  element.textContent = text;
  element.classList.toggle("refusal", isRefusal);
  clearTimeout(timer);
  if (text) timer = setTimeout(note, NOTE_MS + MS_A_LETTER * text.length, "");
}

/** @param {boolean} isOffline */
export function showOffline(isOffline) {
  const text = isOffline ? word("offline") : "";
  if (byId("offline").textContent !== text) byId("offline").textContent = text;
}
