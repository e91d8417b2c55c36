// What Shootout's `describe` tells its board. Lengths are mm: `x` runs to the shooter's right, and `y` up from the grass.

export interface Goal {
  width: number;
  height: number;
  ball: number;
  /** How high the middle of a standing keeper is. */
  stance: number;
}

export interface Side {
  name: string;
  goals: number;
  marks: (boolean | null)[];
  label: string;
}

export interface Kick {
  id: string;
  before: Side[];
  isOwnKeeper: boolean;
  ball: [number, number];
  keeper: [number, number];
  bend: number;
  ms: number;
  outcome: string;
  headline: string;
  detail: string;
  commentary: string;
}

export interface Move {
  name: string;
  label: string;
  hint: string;
  /** Each has its targets row by row, three to a row. */
  styles: { label: string; targets: { preset: string; label: string; spoken: string }[] }[];
}

export interface Choices {
  /** They tie a tap to this kick. */
  options: Record<string, number>;
  /** The move that is still missing, if any. */
  next: string | null;
  moves: Move[];
}

export interface Data {
  goal: Goal;
  status: string;
  score: Side[];
  kicks: Kick[];
  choices: Choices | null;
}
