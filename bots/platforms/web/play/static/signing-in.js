// Gets a session from what the page was opened with: a link's token, or a Mini App's launch data.

/** @import { SignIn } from "./shapes.js" */
import { byId, make } from "./dom.js";
import { showOffline } from "./notes.js";
import { Refused, insist, keepToken, recall, remember } from "./server.js";
import { fillTheChat } from "./telegram.js";

/**
 * @param {string} name
 * @param {object} body
 */
async function ask(name, body) {
  try {
    return /** @type {SignIn} */ (await insist(name, body, Infinity, () => showOffline(true)));
  } finally {
    showOffline(false);
  }
}

/** @param {string} link */
async function spend(link) {
  let answer = await ask("sign-in", { link });
  if (answer.question) {
    const button = make("button", { type: "button", className: "primary" }, answer.question);
    byId("gate").replaceChildren(button);
    button.focus();
    await new Promise((resolve) => (button.onclick = resolve));
    button.disabled = true;
    answer = await ask("sign-in", { link, confirmed: true });
  }
  keepToken(answer.token ?? "", true);
}

/** @param {string} data */
async function launch(data) {
  fillTheChat();
  // On a reload Telegram gives the same data again, which may be stale by now.
  if (recall("sessionStorage", "launch") === data && recall("sessionStorage", "token")) return "";
  keepToken("", false); // If this launch is refused, it must not go on as whoever was here before.
  const answer = await ask("launch", { data });
  keepToken(answer.token ?? "", false);
  remember("sessionStorage", "launch", data);
  return answer.match ?? "";
}

/**
 * Resolves to the match that a launch names, and to why signing in failed, if it did.
 * @returns {Promise<{ match: string, fault: string }>}
 */
export async function signIn() {
  const fragment = location.hash.slice(1);
  const data = new URLSearchParams(fragment).get("tgWebAppData");
  try {
    if (data !== null) return { match: await launch(data), fault: "" };
    if (fragment) await spend(fragment);
    return { match: "", fault: "" };
  } catch (error) {
    if (error instanceof Refused) return { match: "", fault: error.message };
    throw error;
  } finally {
    history.replaceState(null, "", location.pathname + location.search);
  }
}
