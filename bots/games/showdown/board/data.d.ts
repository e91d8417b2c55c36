// What Showdown's `describe` tells its board. Every string is a hex's name, a step, or words in the reader's language.

export interface StreetMap {
  hexes: Record<string, [number, number]>;
  buildings: { kind: string; sign: string; hexes: string[] }[];
  obstacles: Record<string, string>;
  fences: [string, string][];
}

export interface Pose {
  hex: string;
  facing: number;
  down: boolean;
}

export interface Fighter extends Pose {
  seat: number;
  out: boolean;
  aim: string | null;
  health: { left: number; most: number; hearts: boolean };
  shells: number;
  state: string;
}

export interface Seat {
  seat: number;
  name: string;
  label: string;
  sealed: boolean;
}

export interface Scene {
  fighters: Fighter[];
  guns: string[];
}

export interface Stage {
  focus: string[];
  safe: string[] | null;
}

export interface Frame {
  slot: number;
  scene: Scene;
  attacks: { from: string; to: string; hits: boolean }[];
  tags: { seat: number; text: string; harm: boolean }[];
}

export interface Played {
  turn: number;
  heading: string;
  /** For a screen reader. The card below the board has it for others. */
  story: string;
  stage: Stage;
  slots: number;
  frames: Frame[];
}

export interface Plan {
  slots: { span: number; kind: string; word: string; detail: string; label: string }[];
  path: string[];
  end: Pose;
  zone: string[];
  sights: { from: string; to: string; fires: boolean }[];
  notes: string[];
}

/** A button. With no `step`, it seals the draft as it stands. */
export interface Offer {
  step: string | null;
  label: string;
  /** For a screen reader, if `label` knows a rival only by shape. */
  spoken?: string;
  asksHex: boolean;
}

export interface Choices {
  at: number;
  fingerprint: string;
  canSeal: boolean;
  moves: { hex: string; step: string; slots: number; label: string }[];
  rivals: { seat: number; step: string | null; badge: string; label: string }[];
  quick: Offer[];
  menus: { name: string; label: string; hint: string; offers: Offer[] }[];
}

export interface Data {
  hasBegun: boolean;
  turn: number;
  heading: string;
  status: string;
  lesson: string[];
  own: number;
  map: StreetMap;
  seats: Seat[];
  stage: Stage;
  scene: Scene;
  played: Played | null;
  plan: Plan | null;
  choices: Choices | null;
  words: Record<"map" | "timeline" | "undo" | "seal" | "back" | "skip" | "watch" | "pickHex" | "changed", string>;
}
