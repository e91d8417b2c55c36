// What a game's board.js and the page that shows it ask of each other. boards.py has the server's side.

/** How a command went. The page itself shows a refusal. */
export interface Answer {
  ok: boolean;
  /** The answer's words, as plain text. */
  text: string;
  /** The `data` of the card that answered. */
  data: Record<string, unknown> | null;
}

export interface Page {
  /**
   * Run one of the bot's commands as the player, such as `act("rocket join", { fuel: 70 })`. The page adds `match`.
   * It resolves once `update` has been given the result, and never rejects: a lost connection is `ok: false`.
   */
  act(command: string, options?: Record<string, string | number>): Promise<Answer>;
}

export interface Mounted<Data> {
  /** Draw the newest result of `describe`: at first, after each act, after anyone's move, and after a reconnect. */
  update(data: Data): void;
}

/** What board.js exports as `mount`. `root` is an empty element, which is the board's alone. */
export type Mount<Data = unknown> = (root: HTMLElement, page: Page) => Mounted<Data>;
