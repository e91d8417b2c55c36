// The map with everyone on it: the fighters, the plan, the shots, and what can be tapped.
import { fill, html, seatShape, svg } from "/play/static/board-kit.js";
import { Grid, bearing, distance, hexagon, line, towards } from "./hexes.js";
import { ground, town } from "./scenery.js";
/** @import { Point } from "./hexes.js" */
/** @import { Fighter, Frame, Plan, Pose, Scene, Stage, StreetMap } from "../data.js" */
/** @typedef {{ key: string, at: Point, label: string, look: string, mark?: string, tap: () => void }} Target */
/** @typedef {{ at: Point, text: string, look: string, tap?: () => void }} Tag */

const ASPECT = 1.08;
const NARROWEST = 11;
const BURST = `${line(Array.from({ length: 20 }, (_, index) => towards([0, 0], 18 * index, index % 2 ? 0.4 : 0.85)))}Z`;
const GUN = "M-.4-.16H.42V-.02H.02L-.04.08H-.16L-.22.32H-.42L-.32 0Z";
/** @type {Record<string, number>} */
const ARROW_BEARINGS = { ArrowUp: 0, ArrowRight: 90, ArrowDown: 180, ArrowLeft: 270 };

export class Street {
  /** @type {Map<number, { token: SVGGElement, nose: SVGElement, degrees: number }>} */
  #tokens = new Map();
  /** @type {Map<number, Point>} */
  #spots = new Map();
  /** @type {Map<SVGElement, Point>} The hexes that the arrow keys move among. */
  #reachable = new Map();
  #window = { x: 0, y: 0, width: 1, height: 1 };
  #layers = {
    zone: svg("path", { class: "zone" }),
    hexes: svg("g", { keydown: (event) => this.#moveFocus(event) }),
    town: svg("g"),
    dusk: svg("g"),
    plan: svg("g"),
    aims: svg("g"),
    fighters: svg("g"),
    shots: svg("g"),
    rivals: svg("g"),
  };
  #tags = html("div", { class: "tags", "aria-hidden": "true" });

  /**
   * @param {StreetMap} map
   * @param {string} label
   */
  constructor(map, label) {
    this.grid = new Grid(map);
    this.#layers.town.append(town(this.grid, map));
    this.drawing = svg(
      "svg",
      { role: "group", "aria-label": label },
      ground(this.grid, map),
      ...Object.values(this.#layers),
    );
    this.element = html("div", { class: "street" }, this.drawing, this.#tags);
  }

  /** @param {Stage} stage */
  setStage({ focus, safe }) {
    const { grid } = this;
    const { x, y, width, height } = (this.#window = grid.window(focus, ASPECT, NARROWEST));
    this.drawing.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    fill(
      this.#layers.dusk,
      safe && svg("path", { class: "dusk", d: `M-20-20H40V50H-20Z${grid.area(safe)}` }),
      safe && svg("path", { class: "ring", d: grid.outline(safe) }),
    );
  }

  /**
   * Put the fighters in their places. They glide there, since each keeps its element.
   * @param {Scene} scene
   */
  setScene({ fighters, guns }) {
    for (const [seat, { token }] of this.#tokens) {
      if (!fighters.some((each) => each.seat === seat)) {
        token.remove();
        this.#tokens.delete(seat);
      }
    }
    for (const fighter of fighters)
      this.#place(
        fighter,
        fighters.filter((other) => other.hex === fighter.hex),
      );
    fill(
      this.#layers.aims,
      ...guns.map((name) =>
        svg("path", { class: "gun", d: GUN, transform: `translate(${towards(this.grid.centre(name), 130, 0.45)})` }),
      ),
      ...fighters.map(
        ({ seat, hex, aim }) => aim && svg("path", { class: `held-aim seat-${seat}`, d: this.#between(hex, aim) }),
      ),
    );
  }

  /**
   * @param {Plan | null} plan
   * @param {number} seat
   */
  setPlan(plan, seat) {
    const { grid } = this;
    const token = this.#tokens.get(seat);
    const hasMoved = plan !== null && plan.path.length > 1;
    for (const each of this.#tokens.values()) each.token.classList.toggle("left-behind", hasMoved && each === token);
    this.#layers.zone.setAttribute("d", grid.area(plan?.zone ?? []));
    if (!plan) return fill(this.#layers.plan);
    if (token && !hasMoved) this.#pose(token, plan.end);
    fill(
      this.#layers.plan,
      hasMoved && svg("path", { class: "route", d: line(plan.path.map((name) => grid.centre(name))) }),
      ...plan.sights.map(({ from, to, fires }) =>
        svg("path", { class: fires ? "sight fires" : "sight", d: this.#between(from, to) }),
      ),
      hasMoved && this.#ghost(seat, plan.end),
    );
  }

  /** @param {Frame["attacks"]} attacks */
  setAttacks(attacks) {
    fill(
      this.#layers.shots,
      ...attacks.flatMap(({ from, to, hits }) => {
        const [origin, target] = [this.grid.centre(from), this.grid.centre(to)];
        const way = bearing(origin, target);
        const end = hits ? towards(target, way + 180, 0.55) : towards(towards(target, way + 90, 0.95), way, 1);
        const muzzle = towards(origin, way, 0.85);
        return [
          svg("path", { class: hits ? "tracer hits" : "tracer", d: line([muzzle, end]), pathLength: 1 }),
          svg("g", { transform: `translate(${muzzle}) scale(.45)` }, svg("path", { class: "flash", d: BURST })),
          svg(
            "g",
            { transform: `translate(${end}) scale(${hits ? 0.8 : 0.45})` },
            svg("path", { class: hits ? "burst" : "burst dust", d: BURST }),
          ),
        ];
      }),
    );
    this.element.classList.toggle(
      "shaken",
      attacks.some((each) => each.hits),
    );
  }

  /**
   * Tab stops at one of the hexes, and the arrow keys reach the rest. It stops at every fighter.
   * @param {Target[]} hexes
   * @param {Target[]} fighters
   */
  setTargets(hexes, fighters) {
    this.#reachable = new Map(
      hexes.map((target, index) => [button(target, index ? -1 : 0, hexagon([0, 0], 0.84)), target.at]),
    );
    fill(this.#layers.hexes, ...this.#reachable.keys());
    fill(this.#layers.rivals, ...fighters.map((target) => button(target, 0, "M0-.92a.92.92 0 1 0 .001 0Z")));
  }

  /** @param {Tag[]} tags */
  setTags(tags) {
    const { x, y, width, height } = this.#window;
    fill(
      this.#tags,
      ...tags.map(({ at, text, look, tap }) => {
        const tag = html("span", { class: `tag ${look}`, click: tap }, text);
        const isBelow = at[1] - y < 2;
        tag.classList.toggle("below", isBelow);
        tag.style.setProperty("--x", `${(100 * (at[0] - x)) / width}%`);
        tag.style.setProperty("--y", `${(100 * (at[1] + (isBelow ? 0.7 : -0.7) - y)) / height}%`);
        return tag;
      }),
    );
  }

  /**
   * Where a fighter is drawn, which is off its hex's centre if the hex is shared.
   * @param {number} seat
   * @returns {Point}
   */
  spot(seat) {
    return this.#spots.get(seat) ?? [0, 0];
  }

  /**
   * @param {Fighter} fighter
   * @param {Fighter[]} sharing
   */
  #place(fighter, sharing) {
    const { seat } = fighter;
    const held = this.#tokens.get(seat) ?? { ...figure(seat), degrees: 60 * fighter.facing };
    const isCrowded = sharing.length > 1;
    const at = towards(
      this.grid.centre(fighter.hex),
      270 + (360 * sharing.indexOf(fighter)) / sharing.length,
      isCrowded ? 0.45 : 0,
    );
    this.#tokens.set(seat, held);
    this.#spots.set(seat, at);
    held.token.style.transform = `translate(${at[0]}px, ${at[1]}px) scale(${isCrowded ? 0.7 : 1})`;
    held.token.classList.toggle("out", fighter.out);
    this.#pose(held, fighter);
    if (!held.token.parentNode) this.#layers.fighters.append(held.token);
  }

  /**
   * @param {{ token: SVGGElement, nose: SVGElement, degrees: number }} held
   * @param {Pose} pose
   */
  #pose(held, { facing, down }) {
    held.degrees += turnBetween(held.degrees, 60 * facing);
    held.nose.style.transform = `rotate(${held.degrees}deg)`;
    held.token.classList.toggle("down", down);
  }

  /**
   * @param {number} seat
   * @param {Pose} pose
   */
  #ghost(seat, pose) {
    const ghost = { ...figure(seat), degrees: 0 };
    this.#pose(ghost, pose);
    ghost.token.setAttribute("transform", `translate(${this.grid.centre(pose.hex)})`);
    return ghost.token;
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #between(from, to) {
    return line([this.grid.centre(from), this.grid.centre(to)]);
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const current = /** @type {SVGElement} */ (event.target);
    const [here, way] = [this.#reachable.get(current), ARROW_BEARINGS[event.key]];
    if (!here || way === undefined) return;
    event.preventDefault();
    const aside = (/** @type {Point} */ at) => Math.abs(turnBetween(way, bearing(here, at)));
    const cost = (/** @type {Point} */ at) => distance(here, at) + aside(at) / 60;
    const [next] = [...this.#reachable]
      .filter(([each, at]) => each !== current && aside(at) < 89)
      .sort(([, one], [, other]) => cost(one) - cost(other));
    if (!next) return;
    current.setAttribute("tabindex", "-1");
    next[0].setAttribute("tabindex", "0");
    next[0].focus();
  }
}

/**
 * The shorter turn from one bearing to another, from −180 to 180.
 * @param {number} from
 * @param {number} to
 */
const turnBetween = (from, to) => ((((to - from) % 360) + 540) % 360) - 180;

/** @param {number} seat */
function figure(seat) {
  const nose = svg("path", { class: "nose", d: "M0-1 .34-.5H-.34Z" });
  const body = svg("g", { class: "body" }, svg("circle", { r: 0.62 }), seatShape(seat, 0.42));
  const cross = svg("path", { class: "cross", d: "M-.45-.45.45.45M.45-.45-.45.45" });
  return { token: svg("g", { class: "token" }, nose, body, cross), nose };
}

/**
 * @param {Target} target
 * @param {number} tabindex
 * @param {string} shape
 */
function button({ key, at, label, look, mark, tap }, tabindex, shape) {
  return svg(
    "g",
    {
      class: `target ${look}`,
      transform: `translate(${at})`,
      role: "button",
      tabindex,
      "aria-label": label,
      "data-key": key,
      click: tap,
      keydown(/** @type {KeyboardEvent} */ event) {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        if (!event.repeat) tap();
      },
    },
    svg("path", { class: "reach", d: hexagon([0, 0]) }),
    svg("path", { class: "face", d: shape }),
    mark && svg("text", { y: 0.2, "aria-hidden": "true" }, mark),
  );
}
