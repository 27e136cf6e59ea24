"""One random game through PettingZoo's AEC interface: `python pettingzoo_loop.py [VARIANT]`."""

import sys

import evenboard


def main(variant: str = "dice-chess:mode=throne") -> None:
    env = evenboard.AECEnv(variant, render_mode="ansi")
    env.reset(seed=1)
    for seed, agent in enumerate(env.agents):
        env.action_space(agent).seed(seed)

    for agent in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        if terminated or truncated:
            print(f"{agent} gets {reward:+.0f} ({info['ending']})")
            env.step(None)
        else:
            assert observation is not None
            env.step(env.action_space(agent).sample(observation["action_mask"]))
    print(env.render())


if __name__ == "__main__":
    main(*sys.argv[1:])
