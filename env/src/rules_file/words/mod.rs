//! The rules in words, made from what was understood and not from what was typed.

mod endings;
mod movement;
mod places;
mod script;

pub(super) use endings::{aim, ending_sentence, what_happened};
use evenboard_support::words::listed;
use places::{region, side_by_side};

use super::rules::{Dice, Dropping, Hands, Kind, Kinds, PieceRules, Region, Ruleset};
use crate::view::title;
use crate::{GameSpec, Player};

pub(super) const PIE: &str =
    "\n## The pie rule\n\n- After the first turn, the other player may swap sides.\n";

/// Markdown. A name holds no mark-up, and the one line of the inventor's prose is escaped.
pub(super) fn describe(spec: &GameSpec, rules: &Ruleset, start: &str) -> String {
    let escaped: String = spec
        .summary
        .chars()
        .flat_map(|c| "\\`*_[]<>&#|!~".contains(c).then_some('\\').into_iter().chain([c]))
        .collect();
    let pieces = rules.every_kind().iter().map(|kind| describe_piece(rules, kind)).collect();
    let endings = rules.endings.all.iter().map(|ending| ending_sentence(rules, ending)).collect();
    let mut text = format!("# {}\n\n{escaped}\n", spec.title());
    let terms = rules.script.as_ref().map(script::terms).unwrap_or_default();
    let sections = [
        ("Board", board(rules, start)),
        ("Pieces", pieces),
        ("Terms", terms),
        ("A turn", turn(rules)),
        ("The end", endings),
    ];
    for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        text += &format!("\n## {heading}\n\n");
        text.extend(items.iter().map(|item: &String| format!("- {item}\n")));
    }
    text
}

fn names(rules: &Ruleset, kinds: Kinds) -> Vec<String> {
    kinds.iter().map(|kind| rules.piece(kind).name.to_owned()).collect()
}

fn either(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `piece` for all kinds, and otherwise `rook or queen`.
fn one_of(rules: &Ruleset, kinds: Kinds) -> String {
    if kinds == rules.every_kind() && rules.pieces.len() > 1 {
        "piece".to_owned()
    } else {
        either(&names(rules, kinds))
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// `start` is the position that replaces the usual one, if it is not empty.
fn board(rules: &Ruleset, start: &str) -> Vec<String> {
    let beginning = match start {
        "" => format!("{} moves first.", title(rules.first)),
        position => format!("Play begins from the position `{position}`, in place of the usual start."),
    };
    let mut items = vec![format!("{} {beginning}", places::board(&rules.geometry))];
    if !rules.frozen.is_empty() {
        items.push(format!(
            "A piece {} is frozen: it can neither move nor be captured.",
            region(&rules.geometry, rules.frozen)
        ));
    }
    let named = Player::BOTH.into_iter().zip(rules.side_names);
    items.extend(named.filter_map(|(side, name)| Some(format!("{} plays {}.", title(side), name?))));
    items.extend(rules.hands.iter().map(|hands| hand(rules, hands)));
    items.extend(rules.script.iter().flat_map(|own| script::board(rules, own)));
    items
}

fn hand(rules: &Ruleset, hands: &Hands) -> String {
    let held = Player::BOTH.map(|side| {
        let count = |kind: Kind| match hands.counts[side.index()][kind.index()] {
            0 => format!("{} (without limit)", rules.piece(kind).name),
            count => format!("{count} × {}", rules.piece(kind).name),
        };
        let at_start = Hands { gained: Kinds::NONE, ..*hands }.held(side);
        let pieces: Vec<_> = at_start.iter().map(count).collect();
        if pieces.is_empty() { "nothing".to_owned() } else { listed(&pieces) }
    });
    let place = format!("on an empty square {}", region(&rules.geometry, hands.region));
    let place = if hands.gravity { place + ", the lowest of its file" } else { place };
    let how = match hands.dropping {
        Dropping::SetUp => format!(
            "Before play, the players take turns to put one {place}, White first. What cannot be placed is lost."
        ),
        Dropping::First => format!("While a player holds any, their move is to put one {place}."),
        Dropping::AnyTime => format!("A move may be to put one {place}."),
    };
    format!("In hand: {}. {}", side_by_side(held), if rules.has_steps() { "" } else { &how })
        .trim_end()
        .to_owned()
}

fn describe_piece(rules: &Ruleset, kind: Kind) -> String {
    let piece = rules.piece(kind);
    let geometry = &rules.geometry;
    let everywhere = rules.everywhere();
    let first = piece
        .first_moves_from
        .map_or("on its first move".to_owned(), |from| format!("when {}", region(geometry, from)));
    let mut text = format!(
        "The **{}** ({}) {}.",
        piece.name,
        piece.letter,
        movement::describe(piece, geometry.lattice, &first)
    );
    if rules.has_steps() && !piece.is_mobile() {
        text = format!("The **{}** ({}) goes only as the steps of a turn say.", piece.name, piece.letter);
    }
    if piece.stays_in != everywhere {
        text += &format!(" It moves only to squares {}.", region(geometry, piece.stays_in));
    }
    if piece.en_passant_in != everywhere {
        text += &format!(" It captures en passant only {}.", region(geometry, piece.en_passant_in));
    }
    let drops_in = Region(Player::BOTH.map(|side| rules.drop_region(side, kind)));
    if rules.hands.is_some() && drops_in != everywhere {
        text += &format!(" It is dropped only {}.", region(geometry, drops_in));
    }
    if piece.promotes() {
        let choices = piece.promotes_to.map(|kinds| {
            if kinds.is_empty() {
                "nothing new".to_owned()
            } else {
                with_article(&either(&names(rules, kinds)))
            }
        });
        let verb = if piece.must_promote { "becomes" } else { "may become" };
        text += &format!(
            " When it ends a move {}, it {verb} {}.",
            region(geometry, piece.promotes_in),
            side_by_side(choices)
        );
        if rules.hands.is_some() {
            text += " A drop does not promote it.";
        }
    }
    if piece.is_royal {
        text += &royalty(rules, piece);
    }
    text
}

fn royalty(rules: &Ruleset, piece: &PieceRules) -> String {
    let mut text = " It is royal: while a side has just one, no move may leave it attacked".to_owned();
    text += if rules.royals_can_fall() {
        ". A capture that needs a roll may answer a check, and if a miss leaves it attacked, it can be captured."
    } else {
        ", and it is never captured."
    };
    if rules.dice.is_some() || rules.endings.passes {
        text += " A player who has to pass in check does not lose it by that.";
    }
    if ((piece.promotes_to[0] | piece.promotes_to[1]) - rules.kinds_where(|piece| piece.is_royal)).any() {
        text += " Once promoted, it is royal only if its new kind is.";
    }
    text
}

fn turn(rules: &Ruleset) -> Vec<String> {
    let mut items = match rules.script.as_ref().filter(|_| rules.has_steps()) {
        Some(own) => script::turn(rules, own),
        None => vec![rules.dice.as_ref().map_or("A turn is one move.".to_owned(), |rule| dice(rules, rule))],
    };
    let sentences = [
        (rules.forced_captures, "A player who can capture an enemy piece must."),
        (rules.chains, "After a jump the same piece must jump again while it can, unless it was promoted."),
        (
            rules.own_captures,
            "A player may also capture their own piece, unless it is royal, by landing on it. That is never forced, and needs no roll.",
        ),
        (rules.chains && rules.has_gambles(), "A jump that misses ends the chain."),
    ];
    items.extend(sentences.into_iter().filter(|&(holds, _)| holds).map(|(_, sentence)| sentence.to_owned()));
    if let Some(castling) = rules.castling {
        let [left, right] = castling.lands_on.map(|file| char::from(b'a' + file));
        let king = rules.piece(castling.king).name;
        let rook = with_article(&one_of(rules, castling.rooks));
        items.push(format!(
            "The {king} may castle with {rook} as in chess, and lands on the {left}-file or the {right}-file."
        ));
        let partners = castling.rooks | Kinds::of(castling.king);
        if (partners & rules.kinds_where(|kind| kind.stays_in != rules.everywhere())).any() {
            items.push("Castling must leave both pieces on squares that they may move to.".to_owned());
        }
        if (partners & rules.kinds_where(|kind| kind.promotes())).any() {
            items.push("Castling promotes neither piece.".to_owned());
        }
        if rules.dice.is_some() {
            items.push(format!("For the dice, castling is a move of the {king}."));
        }
    }
    for (place, attack) in rules.attacks.iter().enumerate() {
        let [by, on] = [attack.by, attack.on].map(|kinds| with_article(&one_of(rules, kinds)));
        let cost = if attack.loses_attacker { "the attacker is lost" } else { "the move is lost" };
        let needs = match attack.needs {
            1 => "needs no roll".to_owned(),
            needs => format!("needs {needs} or more on a six-sided die, or else {cost}"),
        };
        items
            .push(format!("{} capture of {on} by {by} {needs}.", if place == 0 { "A" } else { "Any other" }));
    }
    items
}

fn dice(rules: &Ruleset, dice: &Dice) -> String {
    let face = |(number, kind): (u8, &Option<Kind>)| {
        format!("{number} {}", kind.map_or("any piece", |kind| rules.piece(kind).name))
    };
    let faces = (1..).zip(&dice.faces).map(face).collect::<Vec<_>>().join(", ");
    let then = |is_any| if is_any { "allows any piece" } else { "allows no move" };
    let roll = match (dice.count, dice.moves_for_each) {
        (1, _) => "Roll a die, and move a piece that it names".to_owned(),
        (count, false) => format!("Roll {count} dice, and move a piece that one of them names"),
        (count, true) => format!("Roll {count} dice, and for each, in any order, move a piece that it names"),
    };
    let mut text = format!(
        "{roll}: {faces}. A die for a piece that the player lacks {}, and one for a piece that cannot move {}. With no move allowed, the player passes.",
        then(dice.any_if_missing),
        then(dice.any_if_stuck)
    );
    if !rules.frozen.is_empty() && !dice.frozen_counts {
        text += " A frozen piece counts as lacking.";
    }
    if dice.moves_for_each && dice.count > 1 && rules.pieces.iter().any(PieceRules::has_en_passant) {
        text += " The last double step of a turn can be captured en passant with any move of the next turn, until another double step is made.";
    }
    if dice.free_in_check {
        text += " A player in check does not roll, and makes any one move.";
    }
    text
}
