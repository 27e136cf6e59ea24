//! Endings in words.

use evenboard_support::words::{capitalised, counted, listed};

use super::places::{cells_of, region};
use super::{either, names, one_of, with_article};
use crate::Player;
use crate::rules_file::rules::{Ending, Kind, Kinds, PieceRules, Progress, Ruleset, Verdict, When};
use crate::view::title;

/// The endings that decide a game, in a line.
pub(in crate::rules_file) fn aim(rules: &Ruleset) -> String {
    let decisive =
        rules.endings.all.iter().filter(|ending| matches!(ending.verdict, Verdict::Win | Verdict::Loss));
    let sentences: Vec<_> = decisive.map(|ending| ending_sentence(rules, ending)).collect();
    if sentences.is_empty() {
        let counting = rules.endings.all.iter().find(|ending| ending.verdict == Verdict::Count);
        ending_sentence(rules, counting.unwrap_or(rules.endings.get(rules.endings.no_move)))
    } else {
        sentences.join(" ")
    }
}

pub(in crate::rules_file) fn ending_sentence(rules: &Ruleset, ending: &Ending) -> String {
    let sides: Vec<_> = Player::BOTH.into_iter().filter(|side| ending.sides[side.index()]).collect();
    let (who, only) = match sides[..] {
        [side] => (title(side), Some(side)),
        _ => ("a player", None),
    };
    let cause = state_of(rules, ending, who, only);
    let whom = if ending.when >= When::Repetition {
        "the player who moved last"
    } else if only.is_some() {
        who
    } else {
        "that player"
    };
    let result = match ending.verdict {
        Verdict::Win => format!("{whom} wins"),
        Verdict::Loss => format!("{whom} loses"),
        Verdict::Draw => "the game is drawn".to_owned(),
        Verdict::Count => count(rules, ending),
    };
    if ending.when == When::Quiet && cannot_be_quiet(rules) {
        return format!("When {cause}, {result}. As the pieces move now, that never happens.");
    }
    let passing = if ending.when == When::NoMove && rules.endings.passes {
        "A player with no move passes. "
    } else {
        ""
    };
    let implied = if ending.is_implied { " (This is the default.)" } else { "" };
    format!("{passing}When {cause}, {result}.{implied}")
}

/// Why a game has ended, to begin a sentence.
pub(in crate::rules_file) fn what_happened(
    rules: &Ruleset,
    ending: &Ending,
    who: &str,
    side: Player,
) -> String {
    if ending.when == When::Formula {
        return format!("The ending `{}` holds for {who}", ending.name);
    }
    capitalised(&state_of(rules, ending, who, Some(side)))
}

fn state_of(rules: &Ruleset, ending: &Ending, who: &str, side: Option<Player>) -> String {
    let count = ending.count[side.map_or(0, Player::index)];
    let some = |count| several(rules, ending.pieces, count);
    match ending.when {
        When::RoyalLost => {
            let royals = names(rules, rules.kinds_where(|kind| kind.is_royal));
            format!("{who} has lost the last {}", either(&royals))
        }
        When::Extinction if count == 0 => format!("{who} has no {} left", one_of(rules, ending.pieces)),
        When::Extinction => format!("{who} is down to {}", some(count)),
        When::Reach => {
            let place = side.map_or_else(
                || region(&rules.geometry, ending.region),
                |side| cells_of(&rules.geometry, ending.region[side]),
            );
            let is_uneven = side.is_none() && ending.count[0] != ending.count[1];
            format!(
                "{who} has {} {place}",
                if is_uneven { format!("{} on every square", some(1)) } else { some(count) }
            )
        }
        When::Checks => format!("{who} has given {}", counted(count.into(), "check")),
        When::Row if !rules.geometry.is_regular() && ending.lines == [true; 3] => {
            format!("{who} has {} in a row", some(count))
        }
        When::Row => {
            let lines =
                ["rank", "file", "diagonal"].into_iter().zip(ending.lines).filter(|&(_, counts)| counts);
            let lines: Vec<_> = lines.map(|(line, _)| line.to_owned()).collect();
            format!("{who} has {} in a row along a {}", some(count), either(&lines))
        }
        When::Formula => {
            let own = rules
                .script
                .iter()
                .flat_map(|script| &script.endings)
                .find(|own| rules.endings.get(own.id).name == ending.name);
            let whom = if own.is_some_and(|own| own.is_for_mover) { "the player who took it" } else { who };
            format!("a turn ends and, for {whom}, {}", own.map_or("", |own| &own.condition.words))
        }
        When::Repetition => format!("one position has come {count} times"),
        When::Checkmate => format!("{who} is checkmated"),
        When::NoMove if rules.endings.passes => "neither player has a move".to_owned(),
        When::NoMove if rules.endings.either => format!("{who} has no move, whoever is to play"),
        When::NoMove => format!("{who} is to play and has no move"),
        When::Quiet => {
            let progress = progress(rules);
            format!(
                "{} in a row, both sides' together, have brought {}",
                counted(count.into(), "move"),
                listed(&progress.iter().map(|event| format!("no {event}")).collect::<Vec<_>>())
            )
        }
        When::Length => format!("{} have been played, both sides' together", counted(count.into(), "turn")),
    }
}

/// Whether every turn resets the quiet count.
fn cannot_be_quiet(rules: &Ruleset) -> bool {
    let can_waste_turns =
        rules.dice.is_some() || rules.endings.passes || rules.has_gambles() || rules.has_steps();
    !can_waste_turns && rules.pieces.iter().all(|kind| kind.progress == Progress::Always)
}

/// What resets the quiet count.
fn progress(rules: &Ruleset) -> Vec<String> {
    let mut events = vec!["capture".to_owned()];
    let promotes = |kind: &PieceRules| kind.promotes() && kind.progress != Progress::Always;
    events.extend(rules.pieces.iter().any(promotes).then(|| "promotion".to_owned()));
    events.extend(rules.hands.map(|_| "drop".to_owned()));
    events.extend((!rules.frozen.is_empty()).then(|| "freezing".to_owned()));
    let movers = |progress: Progress| {
        let counts = |&kind: &Kind| {
            let piece = rules.piece(kind);
            piece.progress == progress
                && piece.moves.iter().any(|movement| movement.moves)
                && (progress != Progress::Irreversible || has_irreversible_move(rules, kind))
        };
        let names: Vec<_> =
            rules.every_kind().iter().filter(counts).map(|kind| rules.piece(kind).name.to_owned()).collect();
        (!names.is_empty()).then(|| with_article(&either(&names)))
    };
    events.extend(movers(Progress::Always).map(|movers| format!("move by {movers}")));
    events.extend(
        movers(Progress::OneWay).map(|movers| format!("move that {movers} cannot take back at once")),
    );
    events.extend(
        movers(Progress::Irreversible).map(|movers| format!("move that {movers} can never take back")),
    );
    events
}

fn has_irreversible_move(rules: &Ruleset, kind: Kind) -> bool {
    let piece = rules.piece(kind);
    let stays_in = piece.stays_in[Player::White];
    let destinations = rules.destinations(Player::White, kind);
    (stays_in | rules.at_start(Player::White, Kinds::of(kind))).into_iter().any(|from| {
        let moves = piece.moves.iter().filter(|movement| movement.moves);
        let mut ends = moves.flat_map(|movement| movement.ends(&rules.geometry, Player::White, from));
        ends.any(|to| stays_in.has(to) && !destinations[to].has(from))
    })
}

/// A name has no known plural, so several are `3 pieces (man)`.
fn several(rules: &Ruleset, kinds: Kinds, count: u16) -> String {
    match count {
        1 => with_article(&one_of(rules, kinds)),
        _ if kinds == rules.every_kind() => format!("{count} pieces"),
        _ => format!("{count} pieces ({})", either(&names(rules, kinds))),
    }
}

fn count(rules: &Ruleset, ending: &Ending) -> String {
    let endings = &rules.endings;
    let kinds = if endings.counted == rules.every_kind() {
        String::new()
    } else {
        format!(" ({})", listed(&names(rules, endings.counted)))
    };
    let komi = match endings.komi_halves {
        0 => String::new(),
        halves => format!(", with {:+} for Black", f64::from(halves) / 2.0),
    };
    let score = rules.script.as_ref().and_then(|script| {
        let own = script.scores.iter().find(|(id, _)| endings.get(*id).name == ending.name);
        own.map(|(_, score)| score).or(script.score.as_ref())
    });
    if let Some(score) = score {
        let which = if endings.fewer_wins { "lower" } else { "higher" };
        return format!("the {which} score wins{komi}, and equal is a draw. A score is {}", score.words);
    }
    format!(
        "the side with {} pieces{kinds} {} wins{komi}, and equal is a draw",
        if endings.fewer_wins { "fewer" } else { "more" },
        region(&rules.geometry, endings.counted_in)
    )
}
