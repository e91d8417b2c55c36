// The sliders and their odds, which are looked up in the server's tables as a finger moves.
import { html, say } from "/play/static/board-kit.js";
/** @import { Dials, Slider, Table } from "../data.js" */

export class Sliders {
  #chance = html("b");
  #prize = html("b");
  #gauge = html("div", { class: "gauge" });
  #warning = html("p", { class: "warning" });
  #dials;
  #rows;
  #presets;
  #changed;

  /**
   * @param {Dials} dials
   * @param {() => void} changed
   */
  constructor(dials, changed) {
    this.#dials = dials;
    this.#changed = changed;
    this.#rows = dials.sliders.map((slider) => {
      const { least, most, start, label } = slider;
      const input = html("input", {
        type: "range",
        min: least,
        max: most,
        value: start,
        "aria-label": label,
        input: () => this.#moved(),
      });
      return { slider, input, shown: html("b") };
    });
    this.#presets = dials.presets.map(({ label, values }) => ({
      values,
      button: html("button", { click: () => this.set(values) }, label),
    }));
    this.element = html(
      "div",
      { class: "dials" },
      html(
        "div",
        { class: "odds" },
        html("p", {}, dials.chanceName, this.#chance),
        html("p", {}, dials.prizeName, this.#prize),
        this.#gauge,
        this.#warning,
      ),
      ...this.#rows.map(({ slider, input, shown }) =>
        html("div", { class: "dial" }, html("p", { "aria-hidden": "true" }, slider.label, shown), input),
      ),
      html("div", { class: "choices" }, ...this.#presets.map((each) => each.button)),
    );
    this.#show();
  }

  /** The load, as a command's options. */
  get values() {
    return Object.fromEntries(this.#rows.map(({ slider, input }) => [slider.name, input.valueAsNumber]));
  }

  /** How far along each slider is, from 0 to 1. */
  get shares() {
    return this.#rows.map(({ slider, input }) => input.valueAsNumber / slider.most);
  }

  /** @param {Record<string, number>} values */
  set(values) {
    for (const { slider, input } of this.#rows) input.valueAsNumber = values[slider.name];
    this.#moved();
  }

  /** @param {Record<string, number> | null} values */
  isAt(values) {
    return this.#rows.every(({ slider, input }) => values?.[slider.name] === input.valueAsNumber);
  }

  #moved() {
    this.#show();
    this.#changed();
  }

  #show() {
    const { chances, chanceName, prizes, prizeName } = this.#dials;
    const { text, share, warning } = this.#lookUp(chances);
    const prize = this.#lookUp(prizes).toLocaleString(document.documentElement.lang || undefined);
    say(this.#chance, text);
    say(this.#prize, prize);
    say(this.#warning, warning && `⚠ ${warning}`);
    this.#gauge.style.setProperty("--share", String(share));
    for (const { slider, input, shown } of this.#rows) {
      const name = slider.names?.[input.valueAsNumber - slider.least] ?? input.value;
      say(shown, name);
      input.ariaValueText = [name, `${chanceName} ${text}`, `${prizeName} ${prize}`, warning]
        .filter(Boolean)
        .join(", ");
      input.style.setProperty(
        "--needed",
        along(slider, slider.needed?.values[this.values[slider.needed.by]] ?? slider.least),
      );
      input.style.setProperty("--danger", along(slider, slider.danger ?? slider.most));
    }
    for (const { values, button } of this.#presets) button.ariaPressed = String(this.isAt(values));
  }

  /**
   * @template Value
   * @param {Table<Value>} table
   */
  #lookUp({ values, at }) {
    const cell = this.#rows.reduce(
      (before, { slider: { least, most }, input }) => before * (most - least + 1) + input.valueAsNumber - least,
      0,
    );
    return values[atob(at).charCodeAt(cell)];
  }
}

/**
 * @param {Slider} slider
 * @param {number} value
 */
const along = ({ least, most }, value) => `${(100 * (value - least)) / (most - least)}%`;
