// Shootout's board: tap the goal to shoot or to dive, and watch the kick.
import { fill, html, inTurn, keepingFocus, mountOnFirstData, prefersStillness, say } from "/play/static/board-kit.js";
import { Pitch } from "./pitch.js";
/** @import { Mount, Page } from "../../../../gamekit/board_types.js" */
/** @import { Choices, Data, Kick, Move, Side } from "../data.js" */

/** @type {Mount<Data>} */
export const mount = mountOnFirstData((root, page, data) => new Board(root, page, data));

class Board {
  /** @type {AbortController | null} Stops the kicks that are playing. */
  #film = null;
  /** @type {string | null} The move that the player has turned back to. */
  #chosenMove = null;
  #style = 0;
  /** @type {Record<string, string>} This round's taps, by move. The server tells nobody what was sealed. */
  #picked = {};
  #parts = {
    score: html("ul", { class: "score" }),
    status: html("p", { class: "status", role: "status", tabindex: -1 }),
    moves: html("div", { class: "choices" }),
    styles: html("div", { class: "choices" }),
    commentary: html("p", { class: "commentary", role: "status" }),
    hint: html("p", { class: "hint" }),
  };

  /**
   * @param {HTMLElement} root
   * @param {Page} page
   * @param {Data} data
   */
  constructor(root, page, data) {
    const { score, status, moves, styles, commentary, hint } = this.#parts;
    this.page = page;
    this.data = data;
    this.pitch = new Pitch(data.goal);
    this.pitch.element.addEventListener("click", () => this.#film?.abort());
    const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.#film?.abort();
    this.element = html(
      "div",
      { class: "board-kit shootout", keydown },
      score,
      this.pitch.element,
      status,
      styles,
      moves,
      commentary,
      hint,
    );
    this.enqueue = inTurn(this.element);
    fill(root, this.element);
  }

  /** @param {Data} data */
  update(data) {
    const before = this.data;
    this.data = data;
    if (JSON.stringify(data.choices?.options) !== JSON.stringify(before.choices?.options)) {
      [this.#picked, this.#chosenMove] = [{}, null];
    }
    const fresh = data.kicks.filter((kick) => !before.kicks.some((seen) => seen.id === kick.id));
    if (fresh.length && !prefersStillness() && !document.hidden) void this.#play(fresh);
    this.#draw();
  }

  /** @param {Kick[]} kicks */
  async #play(kicks) {
    const { score, status, commentary, moves, styles } = this.#parts;
    this.#film?.abort();
    const film = (this.#film = new AbortController());
    this.#redraw(() => {
      fill(this.pitch.mouth);
      for (const button of [...moves.children, ...styles.children]) button.toggleAttribute("disabled", true);
    });
    say(status, "");
    this.element.classList.add("playing");
    for (const [index, kick] of kicks.entries()) {
      if (film.signal.aborted) break;
      fill(score, ...kick.before.map(scoreRow));
      say(commentary, "");
      await this.pitch.play(kick, film.signal, () => {
        fill(score, ...(kicks[index + 1]?.before ?? this.data.score).map(scoreRow));
        say(commentary, kick.commentary);
      });
    }
    if (this.#film !== film) return;
    this.#film = null;
    this.element.classList.remove("playing");
    const hadFocus = document.activeElement === status;
    this.#draw();
    if (hadFocus) this.#firstTarget()?.focus({ preventScroll: true });
  }

  #draw() {
    if (this.#film) return;
    const parts = this.#parts;
    const { score, status, kicks, choices } = this.data;
    const move = choices?.moves.find((each) => each.name === (this.#chosenMove ?? choices.next));
    const last = kicks.at(-1);
    if (last && !choices) this.pitch.show(last);
    else this.pitch.reset(move?.name === "keep");
    fill(parts.score, ...score.map(scoreRow));
    say(parts.status, status);
    say(parts.commentary, kicks.map((kick) => kick.commentary).join(" "));
    say(parts.hint, move?.hint ?? "");
    this.#redraw(() => {
      for (const part of [parts.moves, parts.styles, this.pitch.mouth]) fill(part);
      if (choices && choices.moves.length > 1)
        fill(parts.moves, ...choices.moves.map((each) => this.#moveButton(each, each === move)));
      if (choices && move) this.#offer(choices, move);
    });
  }

  /** @param {() => void} draw */
  #redraw(draw) {
    keepingFocus(this.element, draw, () => this.#firstTarget() ?? this.#parts.status);
  }

  #firstTarget() {
    return this.pitch.mouth.querySelector("button");
  }

  /**
   * @param {Move} move
   * @param {boolean} isShown
   */
  #moveButton({ name, label }, isShown) {
    const click = () => {
      this.#chosenMove = name;
      this.#draw();
    };
    return html("button", { "data-key": name, "aria-pressed": String(isShown), click }, label);
  }

  /**
   * @param {Choices} choices
   * @param {Move} move
   */
  #offer({ options }, move) {
    const { mouth } = this.pitch;
    const style = move.styles[this.#style] ?? move.styles[0];
    mouth.ariaLabel = move.label;
    mouth.dataset.move = move.name;
    fill(
      mouth,
      ...style.targets.map(({ preset, label, spoken }) => {
        const click = (/** @type {MouseEvent} */ event) => {
          // The second half of a double tap would land on the next move's targets.
          if (event.detail < 2 && this.element.ariaBusy !== "true")
            this.enqueue(() => this.#tap(move, preset, options));
        };
        const isPicked = this.#picked[move.name] === preset;
        return html(
          "button",
          { "data-key": preset, "aria-label": spoken, "aria-current": isPicked && "true", click },
          html("span", {}, label),
        );
      }),
    );
    if (move.styles.length < 2) return;
    fill(
      this.#parts.styles,
      ...move.styles.map((each, index) => {
        const click = () => {
          this.#style = index;
          this.#draw();
        };
        return html(
          "button",
          { "data-key": `style ${index}`, "aria-pressed": String(each === style), click },
          each.label,
        );
      }),
    );
  }

  /**
   * @param {Move} move
   * @param {string} preset
   * @param {Choices["options"]} options
   */
  async #tap(move, preset, options) {
    const picked = this.#picked;
    const { ok } = await this.page.act("shootout tap", { ...options, preset });
    if (!ok) return;
    picked[move.name] = preset;
    this.#chosenMove = null;
    this.#draw();
  }
}

/** @param {Side} side */
function scoreRow({ name, goals, marks, label }) {
  return html(
    "li",
    {},
    html("span", { class: "unseen" }, label),
    html(
      "p",
      { "aria-hidden": "true" },
      html("bdi", {}, name),
      ...marks.map((mark) =>
        mark === null ? html("i") : html("i", { class: mark ? "scored" : "missed" }, mark ? "✓" : "✕"),
      ),
      html("b", {}, String(goals)),
    ),
  );
}
