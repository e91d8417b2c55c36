// What never moves: the ground, the buildings and the things to hide behind.
import { svg } from "/play/static/board-kit.js";
import { bearing, sideOf } from "./hexes.js";
/** @import { Grid } from "./hexes.js" */
/** @import { StreetMap } from "../data.js" */

/** @type {Record<string, [string, string][]>} Each thing's paths, with their classes. */
const PROPS = {
  trough: [
    ["wood", "M-.66-.28H.66L.54.36H-.54Z"],
    ["water", "M-.52-.17H.52L.48.06H-.48Z"],
  ],
  barrels: [
    ["wood", "M-.22-.62H.22Q.34-.3.22.02H-.22Q-.34-.3-.22-.62Z"],
    ["wood", "M-.52-.1H-.08Q.04.22-.08.54H-.52Q-.64.22-.52-.1ZM.08-.1H.52Q.64.22.52.54H.08Q-.04.22.08-.1Z"],
    ["bare", "M-.26-.44H.26M-.56.08H-.04M-.56.36H-.04M.04.08H.56M.04.36H.56"],
  ],
  wagon: [
    ["cloth", "M-.55.05Q-.72-.6-.3-.55H.3Q.72-.6.55.05Z"],
    ["wood", "M-.62.03H.62V.28H-.62Z"],
    ["wood", "M-.36.16a.22.22 0 1 0 .001 0ZM.36.16a.22.22 0 1 0 .001 0Z"],
    ["bare", "M-.2-.55V.03M.2-.55V.03"],
  ],
};

/**
 * @param {Grid} grid
 * @param {StreetMap} map
 */
export function ground(grid, map) {
  const built = new Set([...map.buildings.flatMap((each) => each.hexes), ...Object.keys(map.obstacles)]);
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("path", { class: "ground", d: grid.area(grid.names) }),
    ...grid.names
      .filter((name) => !built.has(name))
      .map((name) => {
        const [x, y] = grid.centre(name);
        return svg("text", { class: "hex-name", x, y: y + 0.68 }, name);
      }),
  );
}

/**
 * What stands on the ground. It is drawn over the hexes that can be tapped, so that cover stays in sight.
 * @param {Grid} grid
 * @param {StreetMap} map
 */
export function town(grid, map) {
  return svg(
    "g",
    { "aria-hidden": "true" },
    ...map.buildings.map((each) => building(grid, each)),
    ...Object.entries(map.obstacles).map(([name, kind]) =>
      svg(
        "g",
        { class: "prop", transform: `translate(${grid.centre(name)})` },
        ...PROPS[kind].map(([look, d]) => svg("path", { class: look, d })),
      ),
    ),
    ...["fence", "fence posts"].map((look) =>
      svg("path", {
        class: look,
        d: map.fences
          .map(([one, other]) => sideOf(grid.centre(one), bearing(grid.centre(one), grid.centre(other))))
          .join(""),
      }),
    ),
  );
}

/**
 * @param {Grid} grid
 * @param {StreetMap["buildings"][number]} building
 */
function building(grid, { kind, sign, hexes }) {
  const centres = hexes.map((name) => grid.centre(name));
  const middle = [0, 1].map((axis) => centres.reduce((sum, centre) => sum + centre[axis], 0) / centres.length);
  return svg(
    "g",
    { class: `building ${kind}` },
    svg("path", { class: "lot", d: grid.area(hexes) }),
    svg("path", { class: "wall", d: grid.outline(hexes) }),
    svg(
      "g",
      { class: "prop", transform: `translate(${middle})` },
      svg("path", { class: "front", d: "M-1-.55H-.5V-.8H.5V-.55H1V.8H-1Z" }),
      svg("path", { class: "cloth", d: "M-.92-.48H.92V.02H-.92Z" }),
      svg("path", { class: "wood", d: "M-.2.2H.2V.8H-.2Z" }),
      svg("path", { class: "lamp", d: "M-.78.22H-.42V.56H-.78ZM.42.22H.78V.56H.42Z" }),
      svg("text", { y: -0.1, textLength: Math.min(1.66, 0.27 * sign.length), lengthAdjust: "spacingAndGlyphs" }, sign),
    ),
  );
}
