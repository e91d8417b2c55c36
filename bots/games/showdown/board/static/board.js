// Showdown's board. Each tap sends a step that the server offered, and the server's answer is drawn.
import { fill, html, inTurn, keepingFocus, mountOnFirstData, pause, prefersStillness, say } from "/play/static/board-kit.js";
import { planned, roster, running } from "./panels.js";
import { Street } from "./street.js";
/** @import { Mount, Page } from "../../../../gamekit/board_types.js" */
/** @import { Choices, Data, Frame, Offer, Played } from "../data.js" */

const FRAME_MS = { opening: 450, routine: 750, eventful: 1300 };

/** @type {Mount<Data>} */
export const mount = mountOnFirstData((root, page, data) => new Board(root, page, data));

class Board {
  /** @type {AbortController | null} Stops the turn that is playing out. */
  #film = null;
  /** @type {string | null} */
  #menu = null;
  /** @type {string | null} A step that waits for its hex. */
  #aiming = null;
  #note = "";
  #parts = {
    roster: html("ul", { class: "roster" }),
    heading: html("p", { class: "turn" }),
    status: html("p", { class: "status", role: "status", tabindex: -1 }),
    timeline: html("ol", { class: "timeline" }),
    notes: html("p", { class: "notes", role: "status" }),
    main: html("div", { class: "choices main" }),
    quick: html("div", { class: "choices quick" }),
    menus: html("div", { class: "choices menus" }),
    menu: html("div", { class: "menu" }),
    lesson: html("div", { class: "lesson", "aria-live": "polite" }),
    watch: html("div", { class: "choices menus" }),
    story: html("p", { class: "unseen", role: "status" }),
  };

  /**
   * @param {HTMLElement} root
   * @param {Page} page
   * @param {Data} data
   */
  constructor(root, page, data) {
    const {
      roster: cards,
      heading,
      status,
      timeline,
      notes,
      main,
      quick,
      menus,
      menu,
      lesson,
      watch,
      story,
    } = this.#parts;
    this.page = page;
    this.data = data;
    this.street = new Street(data.map, data.words.map);
    this.street.element.append(heading);
    timeline.ariaLabel = data.words.timeline;
    this.element = html(
      "div",
      { class: "board-kit showdown", keydown: (event) => this.#shortcut(event) },
      lesson,
      cards,
      this.street.element,
      html("div", { class: "desk" }, status, timeline, main, notes, quick, menus, menu, watch, story),
    );
    this.enqueue = inTurn(this.element);
    fill(root, this.element);
  }

  /** @param {Data} data */
  update(data) {
    const before = this.data;
    this.data = data;
    if (data.turn !== before.turn || data.choices?.fingerprint !== before.choices?.fingerprint) {
      [this.#menu, this.#aiming, this.#note] = [null, null, ""];
    }
    if (data.played && data.played.turn !== before.played?.turn) {
      say(this.#parts.story, data.played.story);
      this.#film?.abort();
      if (!prefersStillness() && !document.hidden) void this.#play(data.played);
    }
    this.#draw();
  }

  /** @param {Played} played */
  async #play(played) {
    const film = (this.#film = new AbortController());
    const { status, heading, notes, main, quick, menus, menu, watch } = this.#parts;
    const skip = html("button", { "data-key": "film", click: () => film.abort() }, this.data.words.skip);
    this.#redraw(() => {
      for (const part of [notes, quick, menus, menu, watch]) fill(part);
      fill(main, skip);
      say(status, "");
      say(heading, played.heading);
      this.street.setTargets([], []);
      this.street.setPlan(null, this.data.own);
      this.street.setStage(played.stage);
    });
    this.element.classList.add("playing");
    this.street.element.scrollIntoView({ block: "nearest" });
    for (const frame of played.frames) {
      if (film.signal.aborted) break;
      this.#drawFrame(played, frame);
      const isEventful = frame.attacks.length > 0 || frame.tags.some((tag) => tag.harm);
      await pause(FRAME_MS[isEventful ? "eventful" : frame.slot ? "routine" : "opening"], film.signal);
    }
    if (this.#film !== film) return;
    this.#film = null;
    this.element.classList.remove("playing");
    this.#draw();
  }

  /**
   * @param {Played} played
   * @param {Frame} frame
   */
  #drawFrame(played, { slot, scene, attacks, tags }) {
    const { street } = this;
    street.setScene(scene);
    street.setAttacks(attacks);
    street.setTags(tags.map(({ seat, text, harm }) => ({ at: street.spot(seat), text, look: harm ? "harm" : "" })));
    fill(this.#parts.roster, ...roster(this.data.seats, scene, false));
    fill(this.#parts.timeline, ...running(played.slots, slot));
  }

  #draw() {
    if (this.#film) return;
    this.#redraw(() => {
      this.#drawStreet();
      this.#drawDesk();
    });
  }

  /** @param {() => void} draw */
  #redraw(draw) {
    keepingFocus(
      this.element,
      draw,
      () => this.element.querySelector(".target.any, .target.rival:not(.idle), .main :enabled") ?? this.#parts.status,
    );
  }

  #drawStreet() {
    const { street } = this;
    const { stage, scene, plan, own, choices, map } = this.data;
    const aiming = this.#aiming;
    street.element.hidden = !this.data.hasBegun; // In a lobby, the card's Join button matters more.
    street.setStage(aiming ? { ...stage, focus: [] } : stage);
    street.setScene(scene);
    street.setPlan(plan, own);
    street.setAttacks([]);
    if (!choices) {
      street.setTargets([], []);
      street.setTags([]);
    } else if (aiming) {
      const open = street.grid.names.filter((name) => !map.buildings.some((each) => each.hexes.includes(name)));
      const tap = (/** @type {string} */ hex) => () => this.#build(() => ({ step: aiming, hex }));
      street.setTargets(
        open.map((hex) => ({ key: hex, at: street.grid.centre(hex), label: hex, look: "any", tap: tap(hex) })),
        [],
      );
      street.setTags([]);
    } else {
      this.#offerTaps(choices);
    }
  }

  /** @param {Choices} choices */
  #offerTaps({ moves, rivals }) {
    const { street } = this;
    const { own, map } = this.data;
    street.setTargets(
      moves.map(({ hex, slots, label }) => ({
        key: hex,
        at: street.grid.centre(hex),
        label,
        look: `move seat-${own}`,
        mark: hex in map.obstacles ? "" : String(slots),
        tap: () => this.#build((now) => stepOf(now.moves.find((each) => each.hex === hex))),
      })),
      rivals.map(({ seat, step, label }) => ({
        key: `@${seat}`,
        at: street.spot(seat),
        label,
        look: step ? "rival" : "rival idle",
        tap: () => this.#tapRival(seat),
      })),
    );
    street.setTags(
      rivals
        .filter((each) => each.step)
        .map(({ seat, badge }) => ({
          at: street.spot(seat),
          text: badge,
          look: "next",
          tap: () => this.#tapRival(seat),
        })),
    );
  }

  #drawDesk() {
    const parts = this.#parts;
    const { seats, scene, heading, status, lesson, plan, choices, played, words } = this.data;
    fill(parts.roster, ...roster(seats, scene, true));
    say(parts.heading, heading);
    say(parts.status, this.#aiming ? words.pickHex : status);
    say(parts.notes, [this.#note, ...(plan?.notes ?? [])].join(" ").trim());
    if (parts.lesson.textContent !== lesson.join("")) fill(parts.lesson, ...lesson.map((text) => html("p", {}, text)));
    fill(parts.timeline, ...planned(plan?.slots ?? []));
    fill(parts.watch, played && html("button", { "data-key": "film", click: () => this.#play(played) }, words.watch));
    for (const part of [parts.main, parts.quick, parts.menus, parts.menu]) fill(part);
    if (this.#aiming)
      fill(parts.main, html("button", { "data-key": "back", click: () => this.#open(null) }, words.back));
    else if (choices) this.#drawButtons(choices);
  }

  /** @param {Choices} choices */
  #drawButtons({ at, canSeal, quick, menus }) {
    const parts = this.#parts;
    const { words } = this.data;
    fill(
      parts.main,
      html("button", { "data-key": "undo", disabled: !at, click: () => this.#undo() }, words.undo),
      html(
        "button",
        { "data-key": "seal", class: "primary", disabled: !canSeal, click: () => this.#seal() },
        words.seal,
      ),
    );
    fill(parts.quick, ...quick.map((offer) => this.#offerButton("quick", offer)));
    fill(
      parts.menus,
      ...menus.map(({ name, label }) => {
        const isOpen = name === this.#menu;
        return html(
          "button",
          { "data-key": name, "aria-expanded": String(isOpen), click: () => this.#open(isOpen ? null : name) },
          label,
        );
      }),
    );
    const open = menus.find((each) => each.name === this.#menu);
    if (open) {
      const buttons = open.offers.map((offer) => this.#offerButton(open.name, offer));
      fill(parts.menu, html("p", { class: "hint" }, open.hint), html("div", { class: "choices" }, ...buttons));
    }
  }

  /**
   * @param {string} group
   * @param {Offer} offer
   */
  #offerButton(group, { step, label, spoken, asksHex }) {
    const click = () => {
      if (step === null) return this.#seal();
      if (asksHex) {
        this.#aiming = step;
        this.#draw();
      } else {
        // A second tap that is already on its way may no longer fit.
        this.#build((now) =>
          stepOf([now.quick, ...now.menus.map((each) => each.offers)].flat().find((each) => each.step === step)),
        );
      }
      this.street.element.scrollIntoView({ block: "nearest" });
    };
    return html(
      "button",
      { "data-key": `${group} ${step}`, "aria-label": spoken, class: step === null && "primary", click },
      label,
    );
  }

  /** @param {string | null} menu */
  #open(menu) {
    [this.#menu, this.#aiming] = [menu, null];
    this.#draw();
    if (menu) this.#parts.menu.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} seat */
  #tapRival(seat) {
    this.#build((now) => {
      const rival = now.rivals.find((each) => each.seat === seat);
      if (rival && !rival.step) this.#tell(rival.label);
      return stepOf(rival);
    });
  }

  #undo() {
    this.#build((now) => (now.at ? { at: now.at - 1 } : null));
  }

  /**
   * Change the draft, once earlier taps have been answered. What this tap means is read only then.
   * @param {(now: Choices) => Record<string, string | number> | null} options
   */
  #build(options) {
    this.#inThisTurn(async (turn, now) => {
      const given = options(now);
      if (given) await this.page.act("showdown build", { turn, at: now.at, ...given });
    });
  }

  #seal() {
    this.#inThisTurn(async (turn, now) => {
      const { ok } = await this.page.act("showdown seal_draft", { turn, draft: now.fingerprint });
      if (ok && this.data.turn === turn && this.data.choices) this.#tell(this.data.words.changed);
    });
  }

  /**
   * Queue a task, and drop it if the turn that it was meant for is sealed or over by then.
   * @param {(turn: number, now: Choices) => Promise<void>} task
   */
  #inThisTurn(task) {
    const { turn } = this.data;
    this.enqueue(() => this.data.turn === turn && this.data.choices && task(turn, this.data.choices));
  }

  /** @param {string} note */
  #tell(note) {
    this.#note = note;
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    if (event.key === "Escape") {
      if (this.#film) this.#film.abort();
      else this.#open(null);
    } else if (!this.#film && (event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey)))) {
      event.preventDefault();
      this.#undo();
    }
  }
}

/** @param {{ step: string | null } | undefined} choice */
const stepOf = (choice) => (choice?.step ? { step: choice.step } : null);
