// Loads a game's board, and keeps it up to date.

/** @import { Mount, Mounted, Page } from "../../../../gamekit/board_types.js" */
/** @import { Screen } from "./shapes.js" */
import { byId, make } from "./dom.js";

/** @type {Map<string, Promise<Mount>>} */
const scripts = new Map();
/** @type {{ match: string, board: Promise<Mounted<unknown>>, drawn: string } | null} */
let shown = null;
let hasFailedToLoad = false;

/** Call it when a lost connection is back. Until a reload, a browser does not try a failed script again. */
export function reloadIfBoardWasLost() {
  if (hasFailedToLoad) location.reload();
}

/** @param {string} path */
async function load(path) {
  const styles = make("link", { rel: "stylesheet", href: `${path}/board.css` });
  const isStyled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
  document.head.append(styles);
  const loading = import(`${path}/board.js`);
  loading.catch(() => (hasFailedToLoad = true));
  const [script] = await Promise.all([loading, isStyled]);
  return /** @type {Mount} */ (script.mount);
}

/**
 * @param {string} path
 * @param {Page} page
 */
async function mounted(path, page) {
  const root = make("div");
  byId("board").replaceChildren(root);
  const script = scripts.get(path) ?? load(path);
  scripts.set(path, script);
  return (await script)(root, page);
}

/**
 * A board that fails is taken away, and the card's buttons go on working.
 * @param {Screen} screen
 * @param {Page} page
 * @param {boolean} evenIfSame
 */
export async function showBoard({ match, board }, page, evenIfSame) {
  byId("board").hidden = !board;
  if (!board) {
    shown = null;
    byId("board").replaceChildren();
    return;
  }
  if (shown?.match !== match) shown = { match, board: mounted(board.path, page), drawn: "" };
  const own = shown;
  const json = JSON.stringify(board.data);
  if (json === own.drawn && !evenIfSame) return;
  own.drawn = json;
  try {
    (await own.board).update(board.data);
  } catch (error) {
    reportError(error);
    if (own !== shown) return;
    shown = null;
    byId("board").hidden = true;
  }
}
