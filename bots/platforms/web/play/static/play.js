// The play page: it shows a screen, follows its changes, and sends what the player does.

/** @import { Page } from "../../../../gamekit/board_types.js" */
/** @import { Answer, Key, Screen } from "./shapes.js" */
import { reloadIfBoardWasLost, showBoard } from "./boards.js";
import { addressOf, drawCard, drawRows, spans, textOf } from "./cards.js";
import { byId, make, redraw, speak, word } from "./dom.js";
import { ask, closeForm } from "./forms.js";
import { note, showOffline } from "./notes.js";
import { Refused, call, forgetToken, insist, newKey, pause } from "./server.js";
import { signIn } from "./signing-in.js";
import { setClock } from "./times.js";

const ACT_TRIES = 8; // About 20 s, which outlasts a restart of the bot.

/** @type {Screen | null} */
let shown = null;
/** The match to show, or "" for the hall's menu. */
let match = matchInAddress();
/** The match and stage that the open answer is about, if any. */
let answerAbout = "";
let following = new AbortController();
let actsWaiting = 0;
let lastAct = Promise.resolve();
let isSignedOut = false;
let signInFault = "";

function matchInAddress() {
  const named = new URLSearchParams(location.search).get("match")?.toLowerCase() ?? "";
  return /^[a-z0-9]{1,32}$/.test(named) ? named : "";
}

/** @param {Screen} screen */
const stageOf = (screen) => `${screen.match} ${screen.stage}`;

/**
 * @param {Screen} screen
 * @param {boolean} isAskedFor False for a change that came by itself.
 */
async function show(screen, isAskedFor) {
  const before = shown;
  shown = screen;
  match = screen.match;
  if (match !== matchInAddress()) history[before ? "pushState" : "replaceState"](null, "", addressOf(match));
  if (before?.match !== match || (answerAbout && answerAbout !== stageOf(screen))) closeAnswer();
  if (before && stageOf(before) !== stageOf(screen)) note("");
  setClock(screen.now);
  speak(screen.language, screen.words);
  byId("name").textContent = screen.player;
  byId("balance").textContent = screen.balance;
  showSignedIn(true);
  byId("back").hidden = !match;
  // Above a board, a list that comes and goes would move it under the player's finger.
  const waiting = screen.waiting.length + screen.checkIns.length;
  byId("waiting").hidden = !waiting || Boolean(match);
  byId("others").hidden = !waiting || !match;
  byId("others-count").textContent = String(waiting);
  byId("running").hidden = !screen.running.length;
  redraw(byId("waiting-rows"), [screen.checkIns, screen.waiting], () => [
    ...screen.checkIns.flatMap((card) => drawCard(card, press)),
    drawRows(screen.waiting, true),
  ]);
  redraw(byId("running-rows"), screen.running, () => [drawRows(screen.running, false)]);
  byId("deadline").hidden = !screen.board;
  redraw(byId("deadline"), screen.deadline, () => spans(screen.deadline));
  redraw(byId("card"), screen.card, () => drawCard(screen.card, press, "h1"));
  const title = textOf(screen.card.title.length ? screen.card.title : (screen.card.lines[0] ?? []));
  if (document.title !== title) document.title = byId("announcer").textContent = title;
  if (before && before.match !== match) {
    scrollTo(0, 0);
    byId("content").focus({ preventScroll: true });
  }
  await showBoard(screen, boardPage(match), isAskedFor);
}

/** @param {boolean} isSignedIn */
function showSignedIn(isSignedIn) {
  for (const id of ["screen", "others", "player", "sign-out"]) byId(id).hidden = !isSignedIn;
  byId("gate").hidden = isSignedIn;
}

/** @param {string} why */
function showSignedOut(why) {
  isSignedOut = true;
  following.abort();
  forgetToken();
  closeForm();
  showOffline(false);
  for (const id of ["board", "card", "answer-card"]) byId(id).replaceChildren();
  byId("gate").replaceChildren(make("p", {}, why));
  showSignedIn(false);
}

function closeAnswer() {
  if (byId("answer").contains(document.activeElement)) byId("content").focus({ preventScroll: true });
  byId("answer").hidden = true;
  answerAbout = "";
}

/**
 * Ask for each change, until something else takes over. A hidden tab asks for nothing.
 * @param {boolean} [afresh] Whether to start with the screen as it is, changed or not.
 */
async function follow(afresh = false) {
  following.abort();
  const { signal } = (following = new AbortController());
  let failures = 0;
  while (!(signal.aborted || isSignedOut || actsWaiting || (document.hidden && shown))) {
    try {
      const body = { match, first: !shown, seen: afresh ? "" : (shown?.tag ?? "") };
      const screen = /** @type {Screen | null} */ (await call("screen", body, signal));
      if (signal.aborted) return;
      showOffline(false);
      if (failures) reloadIfBoardWasLost();
      if (screen) await show(screen, afresh);
      afresh = false;
      failures = 0;
      if (signInFault) note(signInFault, true); // An earlier session has let them in all the same.
      signInFault = "";
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refused && error.status === 401) return showSignedOut(signInFault || error.message);
      if (error instanceof Refused) note(error.message, true);
      else showOffline(failures > 0);
      afresh = true;
      await pause(failures++);
    }
  }
}

/** @param {string} wanted */
function go(wanted) {
  match = wanted;
  closeAnswer();
  void follow(true);
}

/**
 * Send one act, after those before it. Its key lets it be sent again if the connection fails.
 * @param {object} what
 * @returns {Promise<Answer | string>} The answer, or why there is none.
 */
function send(what) {
  const body = { key: newKey(), match, ...what };
  actsWaiting++;
  following.abort(); // Or an older screen could arrive after the answer's.
  byId("screen").ariaBusy = "true";
  const sent = lastAct.then(async () => {
    try {
      const answer = /** @type {Answer} */ (await insist("act", body, ACT_TRIES, () => showOffline(true)));
      showOffline(false);
      if (answer.screen && match === body.match) await show(answer.screen, true);
      return answer;
    } catch (error) {
      if (!(error instanceof Refused)) return word("unsent");
      if (error.status === 401) showSignedOut(error.message);
      return error.message;
    } finally {
      if (!--actsWaiting) byId("screen").ariaBusy = null;
      void follow();
    }
  });
  lastAct = sent.then(() => undefined);
  return sent;
}

/** @param {Answer | string} answer */
function present(answer) {
  if (typeof answer === "string") return note(isSignedOut ? "" : answer, true);
  note(answer.shown === "note" ? answer.text : "", Boolean(answer.refusal));
  if (answer.shown !== "card") return answer.refusal ? undefined : closeAnswer();
  const panel = byId("answer");
  answerAbout = shown && answer.match ? stageOf(shown) : "";
  panel.hidden = false;
  panel.classList.toggle("refusal", Boolean(answer.refusal));
  byId("answer-card").replaceChildren(...drawCard(answer.card, press));
  panel.focus({ preventScroll: true });
}

/** @param {Key} key */
async function press(key) {
  if (actsWaiting) return; // A double tap.
  const from = shown?.match;
  if (!key.form) return pressed(await send({ button: key.id }), from);
  ask(key.form, async (options) => {
    if (actsWaiting) return "";
    const answer = await send({ button: key.id, options });
    if (typeof answer === "string") return answer;
    if (answer.isTypo && !answer.card.keys.length) return answer.text;
    closeForm();
    pressed(answer, from);
    return "";
  });
}

/**
 * @param {Answer | string} answer
 * @param {string | undefined} from The match that was shown at the press.
 */
function pressed(answer, from) {
  present(answer);
  // A board that has just appeared comes first.
  if (!byId("answer").hidden && (from === shown?.match || !shown?.board)) byId("answer").scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} own The board's match.
 * @returns {Page}
 */
function boardPage(own) {
  return {
    async act(command, options = {}) {
      const answer = await send({ match: own, command, options });
      if (typeof answer === "string") {
        present(answer);
        return { ok: false, text: answer, data: null };
      }
      note(answer.refusal ? answer.text : "", true);
      if (!answer.refusal) closeAnswer();
      return { ok: !answer.refusal, text: answer.text, data: answer.data };
    },
  };
}

async function signOut() {
  try {
    await insist("sign-out", {}, ACT_TRIES, () => showOffline(true));
    void follow(true); // The server's answer to this says how to sign in again.
  } catch {
    note(word("unsent"), true);
  }
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
  if (!link || link.origin !== location.origin || link.pathname !== "/play" || !isPlain || !shown) return;
  event.preventDefault();
  go(new URLSearchParams(link.search).get("match") ?? "");
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && byId("answer").contains(document.activeElement)) closeAnswer();
});
byId("close").onclick = closeAnswer;
byId("sign-out").onclick = signOut;
// A new link, pasted over the same address, loads no page by itself.
addEventListener("hashchange", () => location.hash && location.reload());

const signedIn = await signIn();
match = signedIn.match || match;
signInFault = signedIn.fault;
addEventListener("popstate", () => location.hash || go(matchInAddress()));
addEventListener("online", () => follow(true));
document.addEventListener("visibilitychange", () => follow(true));
void follow(true);
