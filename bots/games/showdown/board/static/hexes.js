// Where hexes lie in the drawing, in which a hex's side is 1.
/** @import { StreetMap } from "../data.js" */
/** @typedef {[number, number]} Point */

export const APOTHEM = Math.sqrt(3) / 2;

/**
 * The point that far from another on a compass bearing.
 * @param {Point} from
 * @param {number} degrees
 * @param {number} length
 * @returns {Point}
 */
export function towards([x, y], degrees, length) {
  const angle = (degrees * Math.PI) / 180;
  return [x + length * Math.sin(angle), y - length * Math.cos(angle)];
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export const bearing = (from, to) => (Math.atan2(to[0] - from[0], from[1] - to[1]) * 180) / Math.PI;

/**
 * @param {Point} from
 * @param {Point} to
 */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @param {Point[]} points */
export const line = (points) => `M${points.map(([x, y]) => `${x.toFixed(3)} ${y.toFixed(3)}`).join("L")}`;

/**
 * A path of one hex.
 * @param {Point} centre
 * @param {number} [side]
 */
export const hexagon = (centre, side = 1) =>
  `${line([30, 90, 150, 210, 270, 330].map((at) => towards(centre, at, side)))}Z`;

/**
 * A path of the side of a hex that faces a bearing.
 * @param {Point} centre
 * @param {number} degrees
 */
export const sideOf = (centre, degrees) => line([towards(centre, degrees - 30, 1), towards(centre, degrees + 30, 1)]);

export class Grid {
  /** @param {StreetMap} map */
  constructor(map) {
    this.points = map.hexes;
    this.names = Object.keys(map.hexes);
  }

  /**
   * @param {string} name
   * @returns {Point}
   */
  centre(name) {
    const [x, y] = this.points[name];
    return [x / 2, y * APOTHEM];
  }

  /**
   * A path that covers some hexes.
   * @param {string[]} names
   */
  area(names) {
    return names.map((name) => hexagon(this.centre(name))).join("");
  }

  /**
   * A path around some hexes.
   * @param {string[]} names
   */
  outline(names) {
    const centres = names.map((name) => this.centre(name));
    const isInside = (/** @type {Point} */ point) => centres.some((centre) => distance(centre, point) < APOTHEM);
    return centres
      .flatMap((centre) =>
        [0, 60, 120, 180, 240, 300]
          .filter((way) => !isInside(towards(centre, way, 2 * APOTHEM)))
          .map((way) => sideOf(centre, way)),
      )
      .join("");
  }

  /**
   * The smallest window of a shape that shows some hexes, or the whole map if there are none.
   * @param {string[]} names
   * @param {number} aspect Width to height.
   * @param {number} narrowest
   */
  window(names, aspect, narrowest) {
    const centres = (names.length ? names : this.names).map((name) => this.centre(name));
    const [xs, ys] = [centres.map(([x]) => x), centres.map(([, y]) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const width = Math.max(narrowest, right - left + 2.4, (bottom - top + 2.4) * aspect);
    return { x: (left + right - width) / 2, y: (top + bottom - width / aspect) / 2, width, height: width / aspect };
  }
}
