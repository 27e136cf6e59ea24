"""Evenboard's games for PettingZoo and Gymnasium, its bots, search, matches, training and studies."""

import gymnasium as _gymnasium

from evenboard._aec import AECEnv
from evenboard._core import VERSION as _VERSION
from evenboard._core import Bot, Game, Network, State, games
from evenboard._dataset import Dataset, write_dataset
from evenboard._gym import GymEnv
from evenboard._jobs import Report, explain, train
from evenboard._learner import Learner
from evenboard._measure import balance, match, tournament
from evenboard._mixed import MixedVectorEnv
from evenboard._positions import analyze, solve
from evenboard._readers import read_cells, read_metrics, read_records, read_study
from evenboard._render import render_rgb
from evenboard._results import Balance, Level, MatchResult, Rating, Tournament
from evenboard._search import Decisions, Samples, search, self_play
from evenboard._studies import fix, study
from evenboard._types import Agent, Batch, NetworkFunction, Policy, Symmetry
from evenboard._vector import VectorEnv

__version__: str = _VERSION

__all__ = [
    "AECEnv",
    "Agent",
    "Balance",
    "Batch",
    "Bot",
    "Dataset",
    "Decisions",
    "Game",
    "GymEnv",
    "Learner",
    "Level",
    "MatchResult",
    "MixedVectorEnv",
    "Network",
    "NetworkFunction",
    "Policy",
    "Rating",
    "Report",
    "Samples",
    "State",
    "Symmetry",
    "Tournament",
    "VectorEnv",
    "analyze",
    "balance",
    "explain",
    "fix",
    "games",
    "match",
    "read_cells",
    "read_metrics",
    "read_records",
    "read_study",
    "render_rgb",
    "search",
    "self_play",
    "solve",
    "study",
    "tournament",
    "train",
    "write_dataset",
]

_gymnasium.register(
    "Evenboard-v0",
    entry_point="evenboard:GymEnv",
    vector_entry_point="evenboard:VectorEnv",
    kwargs={"opponent": "random"},
)
