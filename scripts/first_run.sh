#!/bin/sh
# What `make run` does: train a bot, then play it against the baselines.
set -eu
evenboard=$1 variant=$2 minutes=$3
run=checkpoints/runs/$(date +%Y%m%d-%H%M%S)

"$evenboard" train "$variant" --minutes "$minutes" --out "$run"
for opponent in random minimax:depth=2 mcts:sims=200; do
    echo
    "$evenboard" match "$variant" "$run/final.bot" "$opponent" --games 100 --opening 4
done
