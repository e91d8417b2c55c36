// Every page works without this. It follows live play, and steps through a replay in place.
"use strict";

const POLL_MS = 2000;
const SLOWEST_MS = 60000;
let latestLoad = 0;

/** @param {Document} page */
function mainOf(page) {
  const main = page.querySelector("main");
  if (!main) throw new Error("This is not one of the site's pages");
  return main;
}

/**
 * Returns false if a newer load has overtaken this one.
 * @param {string} url
 */
async function show(url) {
  const load = ++latestLoad;
  const response = await fetch(url);
  if (!response.ok) throw response;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const next = document.adoptNode(mainOf(page));
  // With the pictures ready first, the page does not jump.
  await Promise.allSettled([...next.querySelectorAll("img")].map((image) => image.decode()));
  if (load !== latestLoad) return false;

  const shown = mainOf(document);
  const focused = shown.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [...shown.querySelectorAll(".bracket, .wide")].map((each) => each.scrollLeft);
  shown.replaceWith(next);
  next.querySelectorAll(".bracket, .wide").forEach((each, index) => (each.scrollLeft = scrolled[index] ?? 0));
  if (focused) {
    const href = focused instanceof HTMLAnchorElement ? focused.href : null;
    const same = focused.id ? document.getElementById(focused.id) : [...next.querySelectorAll("a")].find((each) => each.href === href);
    (same && same.tabIndex >= 0 && !same.ariaDisabled ? same : next).focus({ preventScroll: true });
  }
  document.title = page.title;
  const lines = next.querySelector(".lines");
  document.getElementById("announcer")?.replaceChildren(lines instanceof HTMLElement ? lines.innerText : "");
  return true;
}

/** @param {number} wait */
async function follow(wait) {
  const { watch, rev } = mainOf(document).dataset;
  if (!watch) return;
  try {
    if (!document.hidden) {
      const response = await fetch(watch);
      if (response.status === 404) return location.reload();
      if (!response.ok) throw response;
      if (String(await response.json()) !== rev) await show(location.href);
    }
    wait = POLL_MS;
  } catch {
    wait = Math.min(2 * wait, SLOWEST_MS);
  }
  document.querySelector(".live")?.classList.toggle("stalled", wait > POLL_MS);
  setTimeout(follow, wait, wait);
}

/** @param {HTMLAnchorElement} link */
async function step(link) {
  try {
    if (!(await show(link.href))) return;
    history.replaceState(null, "", link.href);
    // A link further down the page would otherwise change only what is out of sight.
    if (!link.rel) document.querySelector(".stepper")?.scrollIntoView({ block: "nearest" });
  } catch {
    location.assign(link.href);
  }
}

// Each press starts from where the last one ended, so that none is lost on a slow line.
let walking = Promise.resolve();
let pressesWaiting = 0;

/** @param {string} way */
function walk(way) {
  pressesWaiting++;
  walking = walking.then(async () => {
    const link = document.querySelector(`.stepper a[rel=${way}]`);
    if (link instanceof HTMLAnchorElement) await step(link);
    pressesWaiting--;
  });
}

/** @param {MouseEvent | KeyboardEvent} event */
const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest(".stepper ~ * a[data-step][href], .stepper a[href]");
  if (link instanceof HTMLAnchorElement && isPlain(event)) {
    event.preventDefault();
    if (link.rel) walk(link.rel);
    else step(link);
  }
});

document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  // A held key's repeats do not pile up, or the replay would run on after it is let go.
  if (way && isPlain(event) && !(event.repeat && pressesWaiting)) walk(way);
});

// On a phone, the round that is being played may start out of sight.
for (const bracket of document.querySelectorAll(".bracket")) {
  const stage = bracket.querySelector(".tie.open")?.closest(".stage");
  if (stage) bracket.scrollLeft += Math.max(0, stage.getBoundingClientRect().right - bracket.getBoundingClientRect().right);
}

setTimeout(follow, POLL_MS, POLL_MS);
