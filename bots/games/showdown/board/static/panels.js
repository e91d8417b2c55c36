// What stands around the map: the fighters' cards and the timeline.
import { html, seatBadge } from "/play/static/board-kit.js";
/** @import { Fighter, Plan, Scene, Seat } from "../data.js" */

/**
 * @param {Seat[]} seats
 * @param {Scene} scene
 * @param {boolean} showsSeals
 */
export function roster(seats, scene, showsSeals) {
  return seats.map(({ seat, name, label, sealed }) => {
    const fighter = scene.fighters.find((each) => each.seat === seat);
    return html(
      "li",
      { class: `seat-${seat}${fighter?.out ? " out" : ""}` },
      html("span", { class: "unseen" }, label),
      html(
        "p",
        { "aria-hidden": "true" },
        seatBadge(seat),
        html("bdi", {}, name),
        showsSeals && sealed && "🔒",
        fighter && health(fighter),
      ),
      fighter &&
        html(
          "p",
          { "aria-hidden": "true", class: "state" },
          html("span", {}, fighter.state),
          html("span", { class: "shells" }, ...times(fighter.shells, () => html("i"))),
        ),
    );
  });
}

/** @param {Fighter} fighter */
function health({ health: { left, most, hearts } }) {
  if (!hearts) return html("meter", { class: "health", value: left, max: most, low: most / 2, optimum: most });
  return html(
    "span",
    { class: "health" },
    ...times(most, (index) => html("b", { class: index < left ? "" : "lost" }, "♥\ufe0e")),
  );
}

/** @param {Plan["slots"]} slots */
export function planned(slots) {
  let used = 0;
  return slots.map(({ span, kind, word, detail, label }) => {
    used += span;
    const shown = kind === "free" ? [html("b", {}, String(used))] : [html("b", {}, word), html("span", {}, detail)];
    const block = html(
      "li",
      { class: span === 1 && kind !== "free" ? `${kind} narrow` : kind },
      html("span", { class: "unseen" }, `${used}: ${label}${kind === "fails" ? ` (${detail})` : ""}`),
      html("div", { "aria-hidden": "true" }, ...shown),
    );
    block.style.setProperty("--span", String(span));
    return block;
  });
}

/**
 * The timeline while a turn plays out.
 * @param {number} slots
 * @param {number} reached
 */
export function running(slots, reached) {
  return times(slots, (index) =>
    html("li", { class: index < reached ? "past" : "free" }, html("div", {}, html("b", {}, String(index + 1)))),
  );
}

/**
 * @template Made
 * @param {number} count
 * @param {(index: number) => Made} make
 */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
