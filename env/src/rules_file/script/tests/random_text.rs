//! Random formulas and files, from a grammar in which `C`, `N`, `T`, `W` and `E` stand for each type.

use crate::GameRng;

/// Each type's letter, its leaves and its calls. `{...}` is the body of an iteration over cells, and `[...]` over ways.
const GRAMMAR: [(char, &str, &str); 5] = [
    (
        'C',
        "empty|mine|theirs|neutral|occupied|board|edge|corners|centre|dark|first-rank|last-rank|last|last-from|last-removed|man|spot",
        "(C and C)|(C or C)|(C - C)|(not C)|neighbours(C)|neighbours(C, W)|shift(C, W, N)|slide(C, C, W)|flood(C, C, W)|rows(C, N, W)\
         |where(C, {T})|where(groups(C, W), {T})|union(C, {C})|union(W, [C])|if(T, C, C)|their(C)|group(C)|liberties(C)|surrounded(C, W)\
         |enclosed(C)|territory|sandwiched(C, C)|runs(C, C, C, W)|beyond(C, C, W)|jumps(C, C)|sees(C, W)|line(C, W)|between(C, C)",
    ),
    (
        'N',
        "0|1|2|3|-1|turn|actions|die|points",
        "count(C)|count(W)|count(groups(C))|height(C)|sides(C)|distance(C, C, W)|largest(C)|(N + N)|(N - N)|(N * N)|(N / N)|mod(N, N)\
         |max(N, N)|min(N, N)|sum(C, {N})|max(groups(C), {N})|min(W, [N])|if(T, N, N)|their(N)",
    ),
    (
        'T',
        "true|false|white",
        "any(C)|none(C)|(N < N)|(N >= N)|(N = N)|(C = C)|(W <> W)|(T and T)|(T or T)|(not T)|any(C, {T})|all(W, [T])|connects(C, C, C)",
    ),
    (
        'W',
        "straight|diagonally|any-way|forward|backward|sideways|left|diagonally-forward",
        "(W or W)|(W and W)|(W - W)|reverse(W)|toward(C, C)|where(W, [T])|their(W)",
    ),
    (
        'E',
        "again|add(points, 1)|remove(here)|set(spot, here)",
        "remove(C)|convert(C)|take(C)|put(C, man)|put(C, rock)|become(C, man)|become(C, rock)|move(here, C)|swap(here, C)|push(C, W)|push(C, forward)\
         |stack(from, here, N)|stack(here, last)|sow(here, C)|add(C, N)|add(points, N)|set(spot, C)|if(T, E)|their(E)|do(E, E)|each(C, {E})",
    ),
];

const BOARDS: [&str; 8] = [
    "size = 4",
    "width = 5, height = 3, holes = 'c2'",
    "size = 9",
    "width = 19, height = 7",
    "shape = 'hexagon', size = 3",
    "shape = 'triangle', size = 5",
    "lines = ['a1 b1 c1', 'a1 a2 a3', 'a1 b2 c3', 'a3 c3', 'c1 c3', 'a2 b2']",
    "track = 'a1 d1 d2 a2 a1', black-track = 'd2 a2 a1 d1 d2'",
];

pub struct Writer {
    pub rng: GameRng,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.below(choices.len())]
    }

    /// Writes out a pattern. `names` are the further leaves that are in scope, each with its type.
    pub fn fill(&mut self, pattern: &str, depth: usize, names: &[(char, &'static str)]) -> String {
        let mut names = names.to_vec();
        let mut text = String::new();
        for sign in pattern.chars() {
            match (sign, GRAMMAR.iter().find(|rule| rule.0 == sign)) {
                ('{', _) => names.extend([('C', "it"); 6]),
                ('[', _) => names.extend([('W', "way"), ('W', "back")].repeat(3)),
                ('}' | ']', _) => names.truncate(names.len() - 6),
                (_, Some((_, leaves, calls))) => {
                    let own = names.iter().filter(|name| name.0 == sign).map(|name| name.1);
                    let is_leaf = depth == 0 || self.rng.below(6) == 0;
                    let choices: Vec<_> = if is_leaf {
                        leaves.split('|').chain(own).collect()
                    } else {
                        calls.split('|').collect()
                    };
                    let chosen = self.pick(&choices);
                    text += &self.fill(chosen, depth.saturating_sub(1), &names);
                }
                _ => text.push(sign),
            }
        }
        text
    }

    /// A file whose game begins with a few pieces of each sort.
    pub fn file(&mut self) -> String {
        let board = self.pick(&BOARDS);
        let stacks = self.pick(&["1", "1", "4"]);
        let captures = self.pick(&["nowhere", "nowhere", "captor", "owner"]);
        let mut text = format!(
            "name = 'random'\nboard = {{ {board}, set-up = 'put(first-rank and dark, man), put(centre, rock)' }}\nstacks.most = {stacks}\n\
             captures.go-to = '{captures}'\npieces.man = {{}}\npieces.rock.neutral = true\ncounters.points = 0\nmarks.spot = 'first rank'\n\
             endings.length = {{ count = 12, result = 'count' }}\nendings.no-move.result = 'pass'\nturn.place.next = 'second'\nturn.place.first = true\n"
        );
        let touched = [('C', "here"), ('C', "from"), ('C', "removed"), ('C', "converted")];
        let judging = self.fill("count.score = 'N'\nendings.goal.if = 'turn > 6 and T'\n", 2, &[]);
        // Those two are gone when a turn is judged.
        text += &judging.replace("actions", "passes").replace("die", "repeats");
        text += &self.fill("turn.place.then = 'E'\n", 2, &touched);
        for name in ["first", "second"] {
            let act = self.pick(&[
                "do = 'place', on = 'C'",
                "do = 'move', to = 'neighbours(from, W) or C'",
                "do = 'remove', on = 'C'",
                "do = 'choose', from = 'mine', to = 'C'",
                "do = 'roll'",
                "do = 'pass'",
            ]);
            let more = [
                "",
                "",
                ", optional = true",
                ", random = true",
                ", only-if = 'T'",
                ", if = 'T'",
                ", priority = 1",
                ", next = 'second'",
            ];
            let more = if act == "do = 'roll'" { ", next = 'place'" } else { self.pick(&more) };
            let act = self.fill(&format!("{act}{more}"), 2, &[]);
            text += &format!("turn.{name} = {{ {act}, then = '{}' }}\n", self.fill("E", 2, &touched));
        }
        text + self.pick(&["", "", "endings.repetition.count = 2\n", "endings.quiet.count = 5\n"])
    }
}
