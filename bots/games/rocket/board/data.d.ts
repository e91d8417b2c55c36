// What Rocket's `describe` tells its board.

export interface Slider {
  /** The command's option that it sets. */
  name: string;
  label: string;
  least: number;
  most: number;
  start: number;
  /** What each value is called, if not by its number. */
  names?: string[];
  danger?: number;
  /** The least that will do, for each value of another slider. */
  needed?: { by: string; values: number[] };
}

/** A value for every setting of the sliders. `at` is base64: a byte for each setting, the last slider changing fastest. */
export interface Table<Value> {
  values: Value[];
  at: string;
}

export interface Dials {
  sliders: Slider[];
  presets: { label: string; values: Record<string, number> }[];
  chanceName: string;
  chances: Table<{ share: number; text: string; warning: string }>;
  prizeName: string;
  prizes: Table<number>;
}

export interface Flight {
  band: number;
  lost: boolean;
  ending: string;
  /** Shares of a full load. */
  fuel: number;
  payload: number;
}

export interface Pilot {
  seat: number;
  name: string;
  own: boolean;
  loaded: boolean;
  label: string;
  flight: Flight | null;
}

export interface Data {
  mission: string;
  weather: number;
  bands: string[];
  status: string;
  pilots: Pilot[];
  launched: boolean;
  dials: Dials | null;
  sealed: Record<string, number> | null;
  round: number;
  buttons: { label: string; command: string }[];
}
