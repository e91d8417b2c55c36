// Times in the reader's own zone. Those within the hour count down, by the server's clock.

import { make } from "./dom.js";

const HOUR = 3600;
let ahead = 0;

/** @param {number} now The server's, in Unix seconds. */
export function setClock(now) {
  ahead = now - Date.now() / 1000;
}

/** @param {number} unix */
function worded(unix) {
  const language = document.documentElement.lang;
  const left = Math.round(unix - Date.now() / 1000 - ahead);
  if (Math.abs(left) > HOUR) {
    return new Date(1000 * unix).toLocaleString(language, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
  }
  const relative = new Intl.RelativeTimeFormat(language);
  return Math.abs(left) < 120 ? relative.format(left, "second") : relative.format(Math.trunc(left / 60), "minute");
}

/** @param {number} unix */
export function time(unix) {
  return make("time", { dateTime: new Date(1000 * unix).toISOString() }, worded(unix));
}

setInterval(() => {
  for (const each of document.querySelectorAll("time")) {
    const text = worded(Date.parse(each.dateTime) / 1000);
    if (each.textContent !== text) each.textContent = text;
  }
}, 1000);
