"""Trains a residual network by self-play: `python resnet.py VARIANT FOLDER --minutes 10`.

It needs PyTorch, onnx and onnxruntime, and uses a GPU if there is one. The same command goes on with a run
that was stopped, and FOLDER is then an agent, as in `evenboard serve FOLDER`.
"""

import argparse
from functools import partial

import torch
from torch import nn

import evenboard

#: The numbers that each end of an action has, whose product is its logit.
KEY = 8


def convolution(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs))


class ResNet(nn.Module):  # type: ignore[misc, unused-ignore]
    """For any game in encoding 2. It reads an action's logit from the two cells in the game's table."""

    def __init__(self, game: evenboard.Game, channels: int = 32, blocks: int = 3) -> None:
        super().__init__()
        planes, ranks, files = game.observation_shape
        self.stem = convolution(planes, channels)
        self.scalars = nn.Linear(game.num_scalars, channels)
        self.places = nn.Parameter(torch.zeros(channels, ranks, files))
        self.blocks = nn.ModuleList(
            nn.Sequential(convolution(channels, channels), nn.ReLU(), convolution(channels, channels))
            for _ in range(blocks)
        )
        self.value = nn.Sequential(nn.Linear(3 * channels, channels), nn.ReLU(), nn.Linear(channels, 3))
        self.keys = nn.Linear(channels, 2 * KEY)
        self.bias = nn.Parameter(torch.zeros(game.num_actions))

        # An action without a cell reads the whole board, which stands after the last cell.
        table = game.action_table()
        self.size = ranks * files + 1
        starts, ends = (torch.tensor(table[column]) % self.size for column in ("from_place", "to_place"))
        self.register_buffer("pairs", starts * self.size + ends, persistent=False)

    def forward(self, planes: torch.Tensor, scalars: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        context = self.scalars(scalars)
        hidden = (self.stem(planes) + self.places + context[:, :, None, None]).relu()
        for block in self.blocks:
            hidden = (hidden + block(hidden)).relu()
        cells = hidden.flatten(2).transpose(1, 2)
        board = cells.mean(1)
        keys = self.keys(torch.cat([cells, board[:, None]], 1))
        products = keys[:, :, :KEY] @ keys[:, :, KEY:].transpose(1, 2)
        logits = products.flatten(1)[:, self.pairs] + self.bias
        return logits, self.value(torch.cat([board, cells.amax(1), context.relu()], 1))


def on_best_device(game: evenboard.Game, channels: int, blocks: int) -> nn.Module:
    return ResNet(game, channels, blocks).to("cuda" if torch.cuda.is_available() else "cpu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant")
    parser.add_argument("folder")
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--games", type=int)
    parser.add_argument("--channels", type=int, default=32)
    parser.add_argument("--blocks", type=int, default=3)
    parser.add_argument("--set", action="append", metavar="KEY=VALUE")
    arguments = parser.parse_args()
    run = evenboard.train(
        evenboard.Game(arguments.variant, encoding=2),
        module=partial(on_best_device, channels=arguments.channels, blocks=arguments.blocks),
        out=arguments.folder,
        minutes=arguments.minutes,
        games=arguments.games,
        set=arguments.set,
        balance_games=40,
        resume=True,
    )
    print(f"{run['bot']} learned from {run['games']} games. Report: {run['report']}")


if __name__ == "__main__":
    main()
