//! Some whole games as the arrays of one shard.

use std::path::Path;

use evenboard_agent::plumbing::VALUE_OUTPUTS;
use evenboard_env::{Game, Outcome, Player, Turn};
use evenboard_support::files::{read_bytes, write_atomically};
use half::f16;

use super::manifest::{PARTS, ShardEntry, shard_file};
use super::npy::{Fields, header, put_text, record_type};
use crate::TrainError;
use crate::selfplay::{Diagnostics, Moment, PlayedGame};

const MAX_FILE_BYTES: u64 = 16 << 30;

#[derive(Default)]
pub(crate) struct Shard {
    games: Vec<GameRecord>,
    rows: Vec<Row>,
    moves: Vec<Move>,
    /// Each row's flat observation, as bits. A shard that was read has none, since training encodes for itself.
    observations: Vec<u8>,
}

struct GameRecord {
    number: u32,
    /// White's reward.
    result: i8,
    length: u32,
    first_row: u32,
    rows: u32,
    end: String,
}

struct Row {
    game: u32,
    ply: u32,
    player: u8,
    /// −1 where no player's action followed.
    action: i32,
    first_move: u32,
    moves: u32,
    value: f32,
    result: i8,
    target: [f32; VALUE_OUTPUTS],
    played: String,
    position: String,
}

struct Move {
    action: u16,
    policy: f16,
    visits: u32,
}

impl Shard {
    /// `game` is in the data set's encoding, whose action indices must fit 16 bits.
    pub fn of_game<G: Game>(game: &G, played: &PlayedGame<G::State>) -> Self {
        let mut shard = Self::default();
        let len = game.encoding().observation_len();
        let mut words = vec![0; len.div_ceil(64)];
        for Moment { state, ply, value, actions, policy, visits, played: next, target, .. } in &played.moments
        {
            let mover = game.mover(state);
            let decided = next.filter(|_| game.turn(state) != Turn::Chance);
            shard.rows.push(Row {
                game: played.number as u32,
                ply: *ply as u32,
                player: mover.index() as u8,
                action: decided.map_or(-1, |action| game.action_index(state, action) as i32),
                first_move: shard.moves.len() as u32,
                moves: actions.len() as u32,
                value: value.map_or(f32::NAN, |value| value.win - value.loss),
                result: played.outcome.reward(mover) as i8,
                target: *target,
                played: next.map(|action| game.action_text(state, action)).unwrap_or_default(),
                position: game.position(state),
            });
            shard.moves.extend(actions.iter().enumerate().map(|(place, &action)| Move {
                action: game.action_index(state, action) as u16,
                policy: f16::from_f32(policy[place]),
                visits: visits.get(place).copied().unwrap_or(0),
            }));
            game.observation_bits(state, &mut words);
            shard.observations.extend(words.iter().flat_map(|word| word.to_le_bytes()).take(len.div_ceil(8)));
        }
        shard.games.push(GameRecord {
            number: played.number as u32,
            result: played.outcome.reward(Player::White) as i8,
            length: played.length as u32,
            first_row: 0,
            rows: shard.rows.len() as u32,
            end: game.position(&played.end),
        });
        shard
    }

    pub fn append(&mut self, other: Self) {
        let rows = self.rows.len() as u32;
        let moves = self.moves.len() as u32;
        self.games.extend(
            other.games.into_iter().map(|game| GameRecord { first_row: game.first_row + rows, ..game }),
        );
        self.rows.extend(other.rows.into_iter().map(|row| Row { first_move: row.first_move + moves, ..row }));
        self.moves.extend(other.moves);
        self.observations.extend(other.observations);
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Writes its files as shard `number`, for observations of `len` entries.
    pub fn write(&self, folder: &Path, number: usize, len: usize) -> Result<ShardEntry, TrainError> {
        let positions =
            self.rows.iter().map(|row| &row.position).chain(self.games.iter().map(|game| &game.end));
        let position_width = positions.map(String::len).fold(1, usize::max);
        let move_width = self.rows.iter().map(|row| row.played.len()).fold(1, usize::max);
        let mut entry = ShardEntry {
            games: self.games.len(),
            rows: self.rows.len(),
            moves: self.moves.len(),
            text_widths: [position_width, move_width],
            wide_visits: self.moves.iter().any(|each| each.visits > u16::MAX.into()),
            crc32c: [0; 4],
        };
        let [mut games, mut rows, mut moves] = headers(&entry);
        for game in &self.games {
            games.extend(game.number.to_le_bytes());
            games.extend(game.result.to_le_bytes());
            games.extend([game.length, game.first_row, game.rows].map(u32::to_le_bytes).as_flattened());
            put_text(&mut games, &game.end, position_width);
        }
        for row in &self.rows {
            rows.extend([row.game, row.ply].map(u32::to_le_bytes).as_flattened());
            rows.push(row.player);
            rows.extend(row.action.to_le_bytes());
            rows.extend([row.first_move, row.moves].map(u32::to_le_bytes).as_flattened());
            rows.extend(row.value.to_le_bytes());
            rows.extend(row.result.to_le_bytes());
            rows.extend(row.target.map(f32::to_le_bytes).as_flattened());
            put_text(&mut rows, &row.played, move_width);
            put_text(&mut rows, &row.position, position_width);
        }
        for each in &self.moves {
            moves.extend(each.action.to_le_bytes());
            moves.extend(each.policy.to_le_bytes());
            moves.extend(&each.visits.to_le_bytes()[..if entry.wide_visits { 4 } else { 2 }]);
        }
        let mut observations = header("'|u1'", &[entry.rows, len.div_ceil(8)]);
        observations.extend(&self.observations);
        for (place, bytes) in [games, rows, moves, observations].into_iter().enumerate() {
            entry.crc32c[place] = crc32c::crc32c(&bytes);
            write_atomically(&shard_file(folder, PARTS[place], number), &bytes)?;
        }
        Ok(entry)
    }

    /// The error names a file and its fault.
    pub(super) fn read(folder: &Path, number: usize, entry: &ShardEntry) -> Result<Self, String> {
        let file = |place: usize| {
            let path = shard_file(folder, PARTS[place], number);
            let bytes = read_bytes(&path, MAX_FILE_BYTES)
                .map_err(|error| format!("{} cannot be read: {error}", path.display()))?;
            let is_whole = crc32c::crc32c(&bytes) == entry.crc32c[place];
            is_whole.then_some(bytes).ok_or_else(|| format!("{} is damaged or was changed", path.display()))
        };
        Self::decode([&file(0)?, &file(1)?, &file(2)?], entry)
            .ok_or_else(|| format!("shard {number} of {} is not as its dataset.json says", folder.display()))
    }

    fn decode(files: [&[u8]; 3], entry: &ShardEntry) -> Option<Self> {
        let [position_width, move_width] = entry.text_widths;
        let headers = headers(entry);
        let [games, rows, moves] = [0, 1, 2].map(|place| Fields::after(&headers[place], files[place]));
        let game = |fields: &mut Fields<'_>| {
            Some(GameRecord {
                number: fields.number(u32::from_le_bytes)?,
                result: fields.number(i8::from_le_bytes)?,
                length: fields.number(u32::from_le_bytes)?,
                first_row: fields.number(u32::from_le_bytes)?,
                rows: fields.number(u32::from_le_bytes)?,
                end: fields.text(position_width)?,
            })
        };
        let row = |fields: &mut Fields<'_>| {
            Some(Row {
                game: fields.number(u32::from_le_bytes)?,
                ply: fields.number(u32::from_le_bytes)?,
                player: fields.number(u8::from_le_bytes)?,
                action: fields.number(i32::from_le_bytes)?,
                first_move: fields.number(u32::from_le_bytes)?,
                moves: fields.number(u32::from_le_bytes)?,
                value: fields.number(f32::from_le_bytes)?,
                result: fields.number(i8::from_le_bytes)?,
                target: [
                    fields.number(f32::from_le_bytes)?,
                    fields.number(f32::from_le_bytes)?,
                    fields.number(f32::from_le_bytes)?,
                    fields.number(f32::from_le_bytes)?,
                ],
                played: fields.text(move_width)?,
                position: fields.text(position_width)?,
            })
        };
        let each_move = |fields: &mut Fields<'_>| {
            Some(Move {
                action: fields.number(u16::from_le_bytes)?,
                policy: fields.number(f16::from_le_bytes)?,
                visits: if entry.wide_visits {
                    fields.number(u32::from_le_bytes)?
                } else {
                    fields.number(u16::from_le_bytes)?.into()
                },
            })
        };
        Some(Self {
            games: records(games?, entry.games, game)?,
            rows: records(rows?, entry.rows, row)?,
            moves: records(moves?, entry.moves, each_move)?,
            observations: Vec::new(),
        })
    }

    /// One of its games, as far as training needs it. `game` is in the data set's encoding.
    pub(super) fn played<G: Game>(
        &self,
        game: &G,
        place: usize,
        keeps_chance: bool,
    ) -> Result<PlayedGame<G::State>, String> {
        let record = &self.games[place];
        let state_of = |text: &str| game.parse_position(text).map_err(|error| error.to_string());
        let mut moments = Vec::new();
        for row in part(&self.rows, record.first_row, record.rows)? {
            let state = state_of(&row.position)?;
            if !keeps_chance && game.turn(&state) == Turn::Chance {
                continue;
            }
            let moves = part(&self.moves, row.first_move, row.moves)?;
            let actions = if moves.is_empty() { Vec::new() } else { game.actions(&state) };
            let indices = actions.iter().map(|&action| game.action_index(&state, action));
            if !indices.eq(moves.iter().map(|each| usize::from(each.action))) {
                return Err(format!("its moves are not those that the rules give in `{}`", row.position));
            }
            // Rounding to 16 bits has moved the sum a little.
            let total: f32 = moves.iter().map(|each| each.policy.to_f32()).sum();
            let policy = moves.iter().map(|each| each.policy.to_f32() / total).collect();
            moments.push(Moment {
                actions,
                policy,
                target: row.target,
                ..Moment::of_value(state, row.ply as usize, None)
            });
        }
        Ok(PlayedGame {
            number: record.number.into(),
            outcome: Outcome::by_count(record.result.into(), 0),
            length: record.length as usize,
            evaluations: 0,
            end: state_of(&record.end)?,
            moments,
            diagnostics: Diagnostics::default(),
        })
    }
}

fn records<T>(
    mut fields: Fields<'_>,
    count: usize,
    read: impl Fn(&mut Fields<'_>) -> Option<T>,
) -> Option<Vec<T>> {
    (0..count).map(|_| read(&mut fields)).collect()
}

fn part<T>(all: &[T], first: u32, count: u32) -> Result<&[T], String> {
    let part = all.get(first as usize..).and_then(|rest| rest.get(..count as usize));
    part.ok_or_else(|| "it names rows or moves that the shard does not have".to_owned())
}

/// Those of the games, the rows and the moves.
fn headers(entry: &ShardEntry) -> [Vec<u8>; 3] {
    let [position, played] = entry.text_widths.map(|width| format!("|S{width}"));
    let of = |count: usize, fields: &[(&str, &str)]| header(&record_type(fields), &[count]);
    let games = [
        ("game", "<u4"),
        ("result", "|i1"),
        ("length", "<u4"),
        ("first_row", "<u4"),
        ("rows", "<u4"),
        ("position", &position),
    ];
    let rows = [
        ("game", "<u4"),
        ("ply", "<u4"),
        ("player", "|u1"),
        ("action", "<i4"),
        ("first_move", "<u4"),
        ("moves", "<u4"),
        ("search_value", "<f4"),
        ("result", "|i1"),
        ("win", "<f4"),
        ("draw", "<f4"),
        ("loss", "<f4"),
        ("material", "<f4"),
        ("move", &played),
        ("position", &position),
    ];
    let moves =
        [("action", "<u2"), ("policy", "<f2"), ("visits", if entry.wide_visits { "<u4" } else { "<u2" })];
    [of(entry.games, &games), of(entry.rows, &rows), of(entry.moves, &moves)]
}
