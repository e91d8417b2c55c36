// Rocket's board: set a load with sliders, seal it, and watch the launch.
import { fill, html, inTurn, keepingFocus, mountOnFirstData, prefersStillness, say } from "/play/static/board-kit.js";
import { Sky } from "./sky.js";
import { Sliders } from "./sliders.js";
/** @import { Mount, Page } from "../../../../gamekit/board_types.js" */
/** @import { Data } from "../data.js" */

/** @type {Mount<Data>} */
export const mount = mountOnFirstData((root, page, data) => new Board(root, page, data));

class Board {
  /** @type {Sliders | null} Made once, so that another pilot's move does not disturb a drag. */
  #sliders = null;
  /** @type {AbortController | null} Stops the launch that is playing. */
  #film = null;
  #desk = html("div");
  #buttons = html("div", { class: "choices" });
  #status = html("p", { class: "status", role: "status", tabindex: -1 });

  /**
   * @param {HTMLElement} root
   * @param {Page} page
   * @param {Data} data
   */
  constructor(root, page, data) {
    this.page = page;
    this.data = data;
    this.sky = new Sky(data);
    this.sky.element.addEventListener("click", () => this.#film?.abort());
    const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.#film?.abort();
    const mission = html("p", { class: "hint" }, data.mission);
    this.element = html(
      "div",
      { class: "board-kit rocket", keydown },
      mission,
      this.sky.element,
      this.#desk,
      this.#buttons,
      this.#status,
    );
    this.enqueue = inTurn(this.element);
    fill(root, this.element);
  }

  /** @param {Data} data */
  update(data) {
    const before = this.data;
    this.data = data;
    if (this.#film) return;
    this.sky.line(data.pilots, data.launched);
    keepingFocus(
      this.element,
      () => this.#drawDesk(before),
      () => this.#status,
    );
    if (data.launched && !before.launched && !prefersStillness() && !document.hidden) return void this.#launch();
    this.sky.showEnd();
    say(this.#status, data.status);
  }

  async #launch() {
    this.#film = new AbortController();
    say(this.#status, "");
    this.sky.element.scrollIntoView({ block: "nearest" });
    this.element.classList.add("playing");
    await this.sky.fly(this.#film.signal);
    this.element.classList.remove("playing");
    this.#film = null;
    say(this.#status, this.data.status);
  }

  /** @param {Data} before */
  #drawDesk(before) {
    const { dials, sealed, buttons } = this.data;
    const isNew = !this.#sliders;
    const sliders = (this.#sliders = dials && (this.#sliders ?? new Sliders(dials, () => this.#loadOwn())));
    if (isNew || !sliders) fill(this.#desk, sliders?.element);
    if (sealed && (isNew || JSON.stringify(sealed) !== JSON.stringify(before.sealed))) sliders?.set(sealed);
    fill(
      this.#buttons,
      ...buttons.map(({ label, command }, index) =>
        html(
          "button",
          { "data-key": command, class: index === buttons.length - 1 && "primary", click: () => this.#send(command) },
          label,
        ),
      ),
    );
    this.#loadOwn();
  }

  #loadOwn() {
    const shares = this.#sliders?.shares;
    if (shares) this.sky.loadOwn(shares[0], shares[shares.length - 1]);
  }

  /** @param {string} command */
  #send(command) {
    const options = { ...this.#sliders?.values, round: this.data.round };
    if (this.element.ariaBusy !== "true") this.enqueue(() => this.page.act(command, options));
  }
}
