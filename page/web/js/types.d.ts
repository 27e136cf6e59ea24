// What the back end sends, which page/src and env/src/view define, and what the browser keeps.

type Side = "white" | "black";
type Piece = { side: Side; kind: string; letter: string; is_neutral?: boolean; stack?: Side[] };
type Placed = Piece & { square: string; marks: string[] };

type Point = [number, number];
type Drawing = {
  look: "cells" | "points";
  size: Point;
  outline: Point[];
  cells: { square: string; centre: Point; shade: number }[];
  lines: [Point, Point][];
  labels: { text: string; at: Point }[];
};

type View = {
  drawing: Drawing;
  width: number;
  height: number;
  pieces: Placed[];
  hands: [Piece, number][];
  goals: [string, Side][];
  landmarks?: [string, string][];
  die: { face: number; piece: Piece } | null;
  notes: { side: Side | null; label: string; value: string }[];
  aim: string;
  is_swapped: boolean;
  has_gravity?: boolean;
  headline: string;
  detail: string;
};

type Action = {
  text: string;
  label: string;
  from: string | null;
  to: string | null;
  affects?: string[];
  piece: Piece | null;
  odds: [number, number] | null;
  detail: string;
};

type Frame = {
  position: string;
  turn: Side | "chance" | "over";
  mover: Side;
  is_setting_up: boolean;
  result: Side | "draw" | null;
  view: View;
  actions: Action[];
};

type Step = {
  action: Action;
  mover: Side;
  chance: boolean;
  forced: boolean;
  position: string;
  /** The face of the die, for a roll that this page made. */
  face?: number;
  /** Who took the action. The page adds it. */
  by?: string;
};
type Chances = { win: number; draw: number; loss: number };
type Advance = { step: Step; frame: Frame; estimate?: Chances | null; dice?: number };

type Opponent = {
  id: number;
  label: string;
  note: string | null;
  levels: { label: string; agent: string }[];
  usual_level: number;
  hint_level: number | null;
  /** Of its weights, if it is a bot. */
  hash: string | null;
  is_own: boolean;
};

type Rules = {
  variant: string;
  listing: Listing;
  rules_file: string | null;
  start: View;
  words: string | null;
  opponents: Opponent[];
  frame: Frame;
};

type RuleOption = {
  name: string;
  type: "boolean" | "integer" | "number" | "choice" | "position" | "text";
  range: [number, number] | null;
  step: number | null;
  values: (string | boolean)[] | null;
  default: string | number | boolean;
  default_follows: string | null;
  help: string;
  applies_when: { option: string; value: string } | null;
};

type Listing = {
  game: string;
  mode: string;
  /** The option that `mode` is a value of. */
  mode_option: string | null;
  summary: string;
  options: RuleOption[];
  rules: string | null;
  view: View;
};
type Catalogue = {
  games: Listing[];
  library: Listing[];
  variant: string;
  is_variant_chosen: boolean;
  is_for_one_game: boolean;
  max_record_file_bytes: number;
  max_link_length: number;
};

type Names = { white: string; black: string };
type Moves = Names & { variant: string; actions: string[]; played_by?: (string | null)[] };
type GameRecord = Moves & { start: string; result: Frame["result"] };
type Played = Moves & { position: string; rules?: string | null };

type RollWorth = { outcome: string; probability: number; score: number; line: string[] };
type MoveWorth = { action: string; score: number; exact: boolean; line: string[]; odds: RollWorth[] };
type Analysis = { agent: string; mover: Side; moves: MoveWorth[]; odds: RollWorth[] };
type TurningPoint = {
  index: number;
  kind: "blunder" | "bad-roll";
  side: Side;
  cost: number;
  better: string | null;
};
type Review = { white: number[]; turning_points: TurningPoint[]; luck: number };

/** `state` holds fields of a `Session`, and `faces` has 0 for a step that has none. */
type Kept = {
  id: string;
  home: string;
  played: Played;
  faces: number[];
  state: { cursor: number; isReview: boolean; isFromLink?: boolean; result?: Frame["result"]; bottom?: Side };
};
type Recent = Kept & { time: number; isTakenBack?: boolean };
