// The goal as the shooter sees it, with the keeper and the ball. Its unit is the mm, and the goal line is at 0.
import { html, pause, svg } from "/play/static/board-kit.js";
/** @import { Goal, Kick } from "../data.js" */

const VIEW = { x: -3900, y: -3500, width: 7800, height: 6000 };
const SPOT = { y: 1800, scale: 3 };
const SLOW_MOTION = 1.4;
const RESULT_MS = 1000;
const FLIGHT_POINTS = 12;

export class Pitch {
  #keeper = keeper();
  #trail = svg("path", { class: "trail", pathLength: 1 });
  #banner = html("p", { class: "banner", "aria-hidden": "true" });
  #ball;
  #goal;

  /** @param {Goal} goal */
  constructor(goal) {
    this.#goal = goal;
    this.#ball = ball(1.35 * goal.ball);
    /** The box that lies over the goal's mouth. */
    this.mouth = html("div", { class: "mouth", role: "group" });
    const { style } = this.mouth;
    style.left = style.right = `${50 - (50 * goal.width) / VIEW.width}%`;
    style.top = `${(100 * (-goal.height - VIEW.y)) / VIEW.height}%`;
    style.height = `${(100 * goal.height) / VIEW.height}%`;
    const viewBox = `${VIEW.x} ${VIEW.y} ${VIEW.width} ${VIEW.height}`;
    const drawing = svg(
      "svg",
      { viewBox, "aria-hidden": "true" },
      ...stadium(goal),
      this.#keeper,
      this.#trail,
      this.#ball,
    );
    this.element = html("div", { class: "pitch" }, drawing, this.mouth, this.#banner);
  }

  /**
   * Put the ball on the spot and the keeper on his line.
   * @param {boolean} isOwnKeeper
   */
  reset(isOwnKeeper) {
    this.#keeper.classList.toggle("own", isOwnKeeper);
    this.#keeper.style.transform = this.#keeperAt([0, this.#goal.stance]);
    this.#ball.style.transform = `translate(0px, ${SPOT.y}px) scale(${SPOT.scale})`;
    this.#trail.removeAttribute("d");
    this.#banner.replaceChildren();
    this.element.dataset.outcome = "";
  }

  /**
   * Show how a kick ended.
   * @param {Kick} kick
   */
  show(kick) {
    this.#keeper.classList.toggle("own", kick.isOwnKeeper);
    this.#keeper.style.transform = this.#keeperAt(kick.keeper);
    this.#ball.style.transform = `translate(${kick.ball[0]}px, ${-kick.ball[1]}px)`;
    this.#trail.setAttribute(
      "d",
      `M${flight(kick)
        .map(({ x, y }) => `${x} ${y}`)
        .join("L")}`,
    );
    this.#banner.replaceChildren(html("b", {}, kick.headline), html("span", {}, kick.detail));
    this.element.dataset.outcome = kick.outcome;
  }

  /**
   * Play a kick from the spot, and linger on its end.
   * @param {Kick} kick
   * @param {AbortSignal} signal Cuts it short.
   * @param {() => void} landed
   */
  async play(kick, signal, landed) {
    this.reset(kick.isOwnKeeper);
    const duration = SLOW_MOTION * kick.ms;
    /** @type {KeyframeAnimationOptions} */
    const timing = { duration, delay: 200, fill: "forwards" };
    const path = flight(kick).map(({ x, y, scale }) => ({
      transform: `translate(${x}px, ${y}px) scale(${scale}) rotate(${scale}turn)`,
    }));
    const moving = [
      this.#ball.animate(path, timing),
      this.#keeper.animate({ transform: this.#keeperAt(kick.keeper) }, { ...timing, easing: "ease-in-out" }),
    ];
    await pause(duration + 200, signal);
    for (const each of moving) each.cancel();
    if (signal.aborted) return;
    this.show(kick);
    landed();
    await pause(RESULT_MS, signal);
  }

  /**
   * The further out he is, the flatter he lies.
   * @param {[number, number]} middle
   */
  #keeperAt([x, y]) {
    const lean = Math.max(-1, Math.min(1, x / 1400)) * (y < this.#goal.stance ? 88 : 58);
    return `translate(${x}px, ${-y}px) rotate(${lean}deg)`;
  }
}

/**
 * Points on the ball's way, which bows with its spin.
 * @param {Kick} kick
 */
function flight({ ball: [endX, endY], bend }) {
  return Array.from({ length: FLIGHT_POINTS + 1 }, (_, index) => {
    const done = 1 - (1 - index / FLIGHT_POINTS) ** 1.5;
    const bow = Math.sin(Math.PI * done);
    return {
      x: Math.round(endX * done + 3 * bend * bow),
      y: Math.round(SPOT.y + (-endY - SPOT.y) * done - 300 * bow),
      scale: SPOT.scale + (1 - SPOT.scale) * done,
    };
  });
}

/** @param {Goal} goal */
function stadium({ width, height }) {
  const post = width / 2 + 60;
  const across = (/** @type {number} */ y) => `M${VIEW.x} ${y}h${VIEW.width}`;
  const steps = (/** @type {number} */ count) => Array.from({ length: count }, (_, index) => index / count);
  const net = [
    ...steps(26).map((share) => `M${width * (share - 0.5)} ${-height}V-200`),
    ...steps(9).map((share) => `M${-post} ${-200 - (height - 200) * share}H${post}`),
  ];
  return [
    svg("rect", { class: "stands", ...VIEW }),
    ...steps(9).map((share, row) =>
      svg("path", {
        class: `crowd row-${row % 3}`,
        d: across(VIEW.y + 150 + 2800 * share),
        "stroke-dashoffset": 170 * row,
      }),
    ),
    svg("path", { class: "boards", d: across(-480) }),
    svg("rect", { class: "grass", x: VIEW.x, y: -260, width: VIEW.width, height: VIEW.height }),
    svg("path", {
      class: "mown",
      d: [330, 1200, 2200].map((y, index) => `${across(y)}v${300 + 150 * index}H${VIEW.x}Z`).join(""),
    }),
    svg("rect", { class: "inside", x: -post, y: -height, width: 2 * post, height }),
    svg("path", { class: "net", d: net.join("") }),
    svg("path", { class: "chalk", d: across(0) + across(760) }),
    svg("ellipse", { class: "spot", cy: SPOT.y + 400, rx: 480, ry: 130 }),
    svg("path", { class: "frame", d: `M${-post} 0V${-height - 60}H${post}V0` }),
  ];
}

function keeper() {
  return svg(
    "g",
    { class: "keeper" },
    svg("path", { class: "legs", d: "M-120 280-260 640-240 1000M120 280 260 640 240 1000" }),
    svg("path", { class: "boots", d: "M-240 1020h-110M240 1020h110" }),
    svg("path", { class: "arms", d: "M-200-300-500-380-590-680M200-300 500-380 590-680" }),
    svg("path", { class: "shorts", d: "M-230 130H230L300 470H40L0 350-40 470H-300Z" }),
    svg("path", { class: "shirt", d: "M-270-400H270L220 170H-220Z" }),
    svg("circle", { class: "head", cy: -600, r: 185 }),
    svg("path", { class: "eyes", d: "M-65-610h1M65-610h1" }),
    svg("path", { class: "gloves", d: "M-600-740h1M600-740h1" }),
  );
}

/** @param {number} radius */
function ball(radius) {
  const patches = [0, 72, 144, 216, 288].map((turn) =>
    svg("path", { d: "M-.3-.93 0-1 .3-.93.2-.68H-.2Z", transform: `rotate(${turn})` }),
  );
  return svg(
    "g",
    { class: "ball" },
    svg(
      "g",
      { transform: `scale(${radius})` },
      svg("circle", { r: 1 }),
      svg("path", { d: "M0-.4.38-.12.24.32H-.24L-.38-.12Z" }),
      ...patches,
    ),
  );
}
