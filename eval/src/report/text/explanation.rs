//! An explanation's main results as sentences.

use evenboard_env::Player;
use evenboard_support::words::{counted, listed, percent, percent_range, whole_percent};

use crate::Ending;
use crate::explain::{
    Answer, Explanation, Milestone, Names, Opening, PieceValue, ScoreEstimate, SetUps, quoted,
};

const ENDINGS_NAMED: usize = 3;
const RARE_ENDING: f64 = 0.02;
const MILESTONES_NAMED: usize = 2;
/// A side that is first in fewer of the games than this is not said to have the edge.
const USUALLY_FIRST: f64 = 0.58;

/// Adding zero takes the sign off a value that rounds to it.
pub(crate) fn tenths(value: f64) -> String {
    format!("{:.1}", (10.0 * value).round() / 10.0 + 0.0)
}

impl ScoreEstimate {
    /// The score with its interval.
    pub fn words(&self) -> String {
        format!("{} ({})", percent(self.score), percent_range(self.interval))
    }
}

impl PieceValue {
    /// The value, with its interval unless it is the unit.
    pub fn words(&self) -> String {
        match self.interval {
            [low, high] if low == high => format!("{:.0}", self.value),
            [low, high] => format!("{} ({} to {})", tenths(self.value), tenths(low), tenths(high)),
        }
    }
}

impl Opening {
    /// It and all that follow from it, each before its replies.
    pub fn lines(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.replies.iter().flat_map(Self::lines)).collect()
    }

    /// Its last move, for a reader.
    pub fn last_move(&self) -> &str {
        self.words.as_ref().or(self.moves.last()).map_or("", String::as_str)
    }
}

impl Answer {
    /// The move, and whose score follows from it.
    pub fn sentence(&self, names: &Names) -> String {
        format!(
            "Best answer for {}: {}, which leaves {} for {}.",
            names.side(Player::Black),
            self.words.as_ref().unwrap_or(&self.action),
            whole_percent(self.white.score),
            names.white()
        )
    }
}

impl SetUps {
    /// Whether the best is shown to score more than the worst.
    pub fn matter(&self) -> bool {
        self.interval[0] > 0.0
    }
}

impl Milestone {
    fn sentence(&self, names: &Names) -> String {
        let event = match &self.count {
            Some((label, count)) => format!("bring its count of {} to {count}", quoted(label)),
            None => "take a piece".to_owned(),
        };
        let usually = [(Player::White, self.white_first), (Player::Black, 1.0 - self.white_first)];
        let who = match usually.into_iter().find(|&(_, share)| share >= USUALLY_FIRST) {
            Some((side, share)) => {
                format!("{} got there first {} of the time.", names.title(side), whole_percent(share))
            }
            None => "Each side got there first about as often.".to_owned(),
        };
        format!("The first side to {event} goes on to score {}. {who}", whole_percent(self.leader.score))
    }
}

impl Explanation {
    /// The pieces, the most valuable first.
    pub fn ranked_pieces(&self) -> Vec<(&String, &PieceValue)> {
        let mut pieces: Vec<_> = self.piece_values.iter().collect();
        pieces.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        pieces
    }

    /// Such as `400 games between 6 players`.
    pub fn source(&self) -> String {
        let games = counted(self.games, "game");
        match self.agents.as_slice() {
            [agent] => format!("{games} of {agent} against itself"),
            agents => format!("{games} between {} players", agents.len()),
        }
    }

    /// Why games come out as they do, a point at a time. The warnings are not among them.
    pub fn reasons(&self, names: &Names) -> Vec<String> {
        let milestones = self.milestones.iter().take(MILESTONES_NAMED).map(|found| found.sentence(names));
        let with_set_up = self.setups.iter().filter(|found| found.matter());
        let with_set_up: Vec<_> = with_set_up.map(|found| names.side(found.side).to_owned()).collect();
        let set_up =
            (!with_set_up.is_empty()).then(|| format!("The set-up matters for {}.", listed(&with_set_up)));
        self.endings_sentence(names).into_iter().chain(milestones).chain(set_up).collect()
    }

    fn endings_sentence(&self, names: &Names) -> Option<String> {
        let phrase = |end: &Ending| {
            let result = match [end.white, end.draws, end.black] {
                [0, _, 0] => Some("a draw".to_owned()),
                [_, 0, 0] => Some(format!("a win for {}", names.side(Player::White))),
                [0, 0, _] => Some(format!("a win for {}", names.side(Player::Black))),
                _ => None,
            };
            let finisher = self.finishers.get(&end.ending).map(|kind| format!("usually the {kind}'s doing"));
            let remarks: Vec<_> = result.into_iter().chain(finisher).collect();
            let remarks =
                if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
            format!("by {}{remarks}", quoted(&end.ending))
        };
        let common = self.results.iter().take_while(|end| end.share >= RARE_ENDING).count();
        match &self.results[..common] {
            [] => None,
            [only] if only.share == 1.0 => Some(format!("Every game ended {}.", phrase(only))),
            [first, others @ ..] => {
                let first = format!("Of the games, {} ended {}", whole_percent(first.share), phrase(first));
                let others = others.iter().map(|end| format!("{} {}", whole_percent(end.share), phrase(end)));
                let phrases: Vec<_> = [first].into_iter().chain(others).take(ENDINGS_NAMED).collect();
                Some(format!("{}.", listed(&phrases)))
            }
        }
    }

    /// What one more of the piece that counts 1 is worth.
    pub(crate) fn unit_sentence(&self) -> Option<String> {
        let unit = self.piece_unit.as_ref()?;
        let score = whole_percent(self.piece_values.get(unit)?.ahead.score);
        Some(format!("In an otherwise even game, the side with an extra {unit} scores about {score}."))
    }

    /// The aim, the reasons and the worth of the pieces: all that can be told without a picture.
    pub fn points(&self, names: &Names) -> Vec<String> {
        let aim = (!names.aim.is_empty()).then(|| names.gloss(&names.aim));
        let others =
            self.ranked_pieces().into_iter().filter(|(name, _)| Some(*name) != self.piece_unit.as_ref());
        let others: Vec<_> = others.map(|(name, value)| format!("{name} {}", value.words())).collect();
        let values = match &self.piece_unit {
            Some(unit) if !others.is_empty() => {
                format!(" With the {unit} as 1, the other pieces are worth: {}.", others.join(", "))
            }
            _ => String::new(),
        };
        aim.into_iter()
            .chain(self.reasons(names))
            .chain(self.unit_sentence().map(|unit| unit + &values))
            .collect()
    }
}
