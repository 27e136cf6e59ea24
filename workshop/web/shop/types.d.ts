// What the workshop's back end sends, which workshop/src defines.

type KeyEntry = {
  /** A `*` stands for a name of the inventor's choice. */
  path: string;
  help: string;
  default: string;
  takes: "flag" | "number" | "choice" | "moves" | "formula" | "text";
  choices: string[];
};
type Vocabulary = {
  keys: KeyEntry[];
  formulas: { name: string; params: string[]; help: string }[];
  moves: string[];
  regions: string[];
};
type Hello = {
  folder: string | null;
  id: string;
  file: string | null;
  is_file_new: boolean;
  max_text_bytes: number;
  vocabulary: Vocabulary;
};

/** `marked` is the place at fault, and `before` what precedes it on its line. */
type Mistake = { message: string; line?: number | null; before?: string; marked?: string };
type Draft = {
  variant: string;
  name: string;
  words: string;
  view: View;
  pieces: Piece[];
  shape: string;
  keys: string[];
};

type Estimate = { score: number | null; interval: [number, number] | null };
type Leaning = "fair" | "white" | "black" | "unclear";
/** Between whom a fix makes the game fair. */
type Aim = "ordinary" | "best-play";
/** A study's is for the best play that it found, and has the ordinary players' beside it. A proposal's has an `aim`. */
type Verdict = Estimate & {
  verdict: Leaning;
  proven?: boolean;
  decided?: boolean;
  ordinary?: Estimate | null;
  ordinary_verdict?: Leaning | null;
  aim?: Aim;
};
type Proposal = Verdict & { change: string; rules: string | null };
type Kind = "check" | "bot" | "study" | "fix" | "page";
type Job = {
  job: { state: "idle" | "running" | "stopping" | "failed"; problem?: string };
  is_busy_elsewhere: boolean;
};
type Measuring<Answer> = Job & {
  is_begun: boolean;
  progress: (Estimate & { doing: string; done: number }) | null;
  answer: Answer | null;
  /** When the report was written. */
  report: number | null;
};
type Status = {
  check: Job & { warnings: { message: string }[] | null };
  bot: Job & { bot: string | null; done: number };
  study: Measuring<Verdict>;
  fix: Measuring<{ summary: string; proposals: Proposal[]; aim: Aim; finished: boolean }>;
  page: Job & { written_at: number | null };
  verdict: Verdict | null;
};

type Version = { number: number; time: number; text: string; view: View | null; verdict: Verdict | null };
type Card = { about?: string; view?: View };
type Gallery = {
  own: (Card & { file: string; verdict: Verdict | null })[];
  blanks: (Card & { from: string })[];
  library: (Card & { from: string })[];
};
