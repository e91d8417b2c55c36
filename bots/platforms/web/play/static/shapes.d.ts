// What the server sends the page. shapes.py has its side, and says what the fields mean.

export interface Span {
  text: string;
  kind: string;
  value: string;
  bold: boolean;
}

export interface Form {
  title: string;
  fields: { name: string; label: string; hint: string }[];
}

export interface Key {
  label: string;
  id: string;
  style: string;
  form?: Form;
}

export interface Card {
  title: Span[];
  lines: Span[][];
  footer: Span[][];
  keys: Key[][];
  picture: string | null;
  files: Record<string, string>;
}

export interface Row {
  match: string;
  line: Span[];
  deadline: number;
}

export interface Screen {
  tag: string;
  now: number;
  language: string;
  words: Record<string, string>;
  player: string;
  balance: string;
  match: string;
  stage: string;
  card: Card;
  board: { path: string; data: unknown } | null;
  deadline: Span[];
  waiting: Row[];
  checkIns: Card[];
  running: Row[];
}

export interface Answer {
  refusal: string | null;
  isTypo: boolean;
  text: string;
  data: Record<string, unknown>;
  match: string | null;
  shown: "card" | "note" | "screen";
  card: Card;
  screen: Screen | null;
}

export interface SignIn {
  token?: string;
  match?: string;
  question?: string;
}
