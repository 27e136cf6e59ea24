"""Evenboard's games for PettingZoo and Gymnasium, its bots, and its matches for any policy."""

import gymnasium as _gymnasium

from evenboard._aec import AECEnv
from evenboard._core import VERSION as _VERSION
from evenboard._core import Bot, Game, State, games
from evenboard._gym import GymEnv
from evenboard._measure import balance, match, tournament
from evenboard._render import render_rgb
from evenboard._results import Balance, Level, MatchResult, Rating, Tournament
from evenboard._types import Agent, Policy
from evenboard._vector import VectorEnv

__version__: str = _VERSION

__all__ = [
    "AECEnv",
    "Agent",
    "Balance",
    "Bot",
    "Game",
    "GymEnv",
    "Level",
    "MatchResult",
    "Policy",
    "Rating",
    "State",
    "Tournament",
    "VectorEnv",
    "balance",
    "games",
    "match",
    "render_rgb",
    "tournament",
]

_gymnasium.register(
    "Evenboard-v0",
    entry_point="evenboard:GymEnv",
    vector_entry_point="evenboard:VectorEnv",
    kwargs={"opponent": "random"},
)
