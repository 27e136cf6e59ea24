#!/bin/sh
# Trains the shipped bots: `make_bots.sh EVENBOARD [NAME...]`. A stopped run goes on where it was.
set -eu
evenboard=$1
shift
[ $# -gt 0 ] || set -- first-to-8 dice-chess-checkmate dice-chess-throne dice-chess-home-row dragon-chess

for name in "$@"; do
    run=checkpoints/runs/shipped-$name
    "$evenboard" train "configs/shipped/$name.toml" --out "$run" --resume
    "$evenboard" export "$run" --out "checkpoints/$name.bot" --half --force
done
