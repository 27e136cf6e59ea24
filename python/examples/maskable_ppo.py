"""MaskablePPO learns to beat `random`, and `match` rates it: `python maskable_ppo.py [VARIANT [STEPS]]`.

Needs `pip install sb3-contrib`.
"""

import sys

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import evenboard


def main(variant: str = "first-to-8", steps: str = "300000") -> None:
    torch.set_num_threads(1)
    envs = make_vec_env(lambda: evenboard.GymEnv(variant, "random"), n_envs=32, seed=1)
    model = MaskablePPO(
        "MlpPolicy", envs, n_steps=128, batch_size=512, n_epochs=4, learning_rate=1e-3, seed=1
    )

    def ppo(state: evenboard.State) -> int:
        action, _ = model.predict(state.observation(), action_masks=state.action_mask(), deterministic=True)
        return int(action)

    def rate(when: str) -> None:
        result = evenboard.match(variant, ppo, "random", games=400, opening=2)
        low, high = result["interval"]
        print(f"{when}, against random: {result['score']:.1%} ({low:.1%} to {high:.1%})", flush=True)

    rate("untrained")
    model.learn(int(steps))
    rate(f"after {steps} steps")


if __name__ == "__main__":
    main(*sys.argv[1:])
