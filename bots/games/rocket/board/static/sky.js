// The launch site: a lane for each pilot, and the race up through the stages.
import { fill, html, pause, seatBadge, svg } from "/play/static/board-kit.js";
/** @import { Data, Pilot } from "../data.js" */

const BAND_MS = 900;
const WEATHER = ["☀️", "☁️", "🌧️", "🌬️", "⛈️", "🌪️"];
const BURST = "M0-20 5-9 16-15 11-4 22 0 11 5 16 16 5 10 0 22-5 10-16 16-11 5-22 0-11-4-16-15-5-9Z";

export class Sky {
  /** @type {{ pilot: Pilot, craft: HTMLElement }[]} */
  #lanes = [];
  #list = html("ul", { class: "lanes" });
  #bands;

  /** @param {Data} data */
  constructor({ bands, weather }) {
    this.#bands = bands.length;
    this.element = html(
      "div",
      { class: `sky weather-${weather}` },
      html("div", { class: "bands", "aria-hidden": "true" }, ...bands.map((name) => html("p", {}, name))),
      html("span", { class: "weather", "aria-hidden": "true" }, WEATHER[weather]),
      this.#list,
    );
    this.element.style.setProperty("--bands", String(bands.length));
  }

  /**
   * Stand the rockets on their pads. Until the launch, nobody knows what a rival's holds.
   * @param {Pilot[]} pilots
   * @param {boolean} launched
   */
  line(pilots, launched) {
    this.element.classList.toggle("launched", launched);
    this.#lanes = pilots.map((pilot) => {
      const craft = html(
        "div",
        { class: "craft", "aria-hidden": "true" },
        rocket(),
        html("p", {}, pilot.flight?.ending),
      );
      craft.classList.toggle("unknown", !pilot.flight && !pilot.own);
      if (pilot.flight) load(craft, pilot.flight.fuel, pilot.flight.payload);
      return { pilot, craft };
    });
    fill(
      this.#list,
      ...this.#lanes.map(({ pilot: { seat, name, label, loaded }, craft }) =>
        html(
          "li",
          { class: `seat-${seat}` },
          html("span", { class: "unseen" }, label),
          craft,
          html(
            "p",
            { class: "pad", "aria-hidden": "true" },
            seatBadge(seat),
            html("bdi", {}, name),
            loaded && !launched && "🔒",
          ),
        ),
      ),
    );
  }

  /**
   * Fill the player's own rocket.
   * @param {number} fuel
   * @param {number} payload
   */
  loadOwn(fuel, payload) {
    for (const { pilot, craft } of this.#lanes) if (pilot.own) load(craft, fuel, payload);
  }

  /**
   * Fly the race, band by band. If `signal` has cut it short, only its end is shown.
   * @param {AbortSignal} signal
   */
  async fly(signal) {
    const highest = Math.max(...this.#lanes.map(({ pilot }) => pilot.flight?.band ?? 0));
    this.#show(-1, -1);
    await pause(BAND_MS, signal);
    for (let band = 0; band <= highest && !signal.aborted; band++) {
      this.#show(band, band - 1);
      await pause(BAND_MS, signal);
    }
    this.showEnd();
  }

  showEnd() {
    this.#show(this.#bands, this.#bands);
  }

  /**
   * @param {number} heading The band that the rockets are climbing to.
   * @param {number} reached The last band whose fates are known.
   */
  #show(heading, reached) {
    for (const {
      pilot: { flight },
      craft,
    } of this.#lanes) {
      if (!flight) continue;
      craft.style.setProperty("--band", String(Math.min(heading, flight.band) + 1));
      craft.dataset.state = flight.band > reached ? "flying" : flight.lost ? "lost" : "safe";
    }
  }
}

/**
 * @param {HTMLElement} craft
 * @param {number} fuel
 * @param {number} payload
 */
function load(craft, fuel, payload) {
  craft.style.setProperty("--fuel", String(fuel));
  craft.style.setProperty("--payload", String(payload));
}

function rocket() {
  return svg(
    "svg",
    { viewBox: "-24 -40 48 80" },
    svg(
      "g",
      { class: "ship" },
      svg("path", { class: "flame", d: "M-8 34Q-9 46 0 60 9 46 8 34Z" }),
      svg("path", { class: "trim", d: "M-12 12-22 28V39L-11 32H11L22 39V28L12 12Z" }),
      svg("path", { class: "hull", d: "M-13-18H13V34H-13Z" }),
      svg("path", { class: "trim", d: "M0-39Q12-30 13-18H-13Q-12-30 0-39Z" }),
      svg("path", { class: "hold", d: "M-9-14H9V3H-9ZM-9 7H9V30H-9Z" }),
      svg("path", { class: "cargo", d: "M-9-14H9V3H-9Z" }),
      svg("path", { class: "fuel", d: "M-9 7H9V30H-9Z" }),
      svg("text", { y: 25 }, "?"),
    ),
    svg("path", { class: "burst", d: BURST }),
  );
}
