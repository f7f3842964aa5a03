"""Small decision processes with a story. One action is cautious and one bold; the draw decides which pays."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kiai_engine.exact import Rational
from kiai_engine.mdp.process import Process

_DISCOUNTS = ("0.7", "0.8", "0.9")


class Move(NamedTuple):
    """An action leads to `hoped` with a probability of so many tenths, and else to `otherwise`."""

    hoped: str
    tenths: tuple[int, ...]
    otherwise: str


@dataclass(frozen=True)
class ProcessScenario:
    story: str
    rewards: Mapping[str, Sequence[int]]
    """What R(s) is drawn from, with the states from worst to best."""
    actions: tuple[str, str]
    moves: Mapping[str, tuple[Move, Move]]
    """For each state that is not a terminal, what each action does."""
    dutch: Mapping[str, str]


def draw_process(rng: random.Random, scenario: ProcessScenario) -> Process[str]:
    """Rewards are whole, different and not 0. Probabilities are tenths, and not 0.5."""

    def chances(move: Move) -> dict[str, Rational]:
        chance = Rational(rng.choice(move.tenths), 10)
        return {move.hoped: chance, move.otherwise: 1 - chance}

    rewards = {state: rng.choice(options) for state, options in scenario.rewards.items()}
    transitions = {
        state: dict(zip(scenario.actions, map(chances, moves), strict=True))
        for state, moves in scenario.moves.items()
    }
    return Process.of(rewards, transitions, rng.choice(_DISCOUNTS))


def process_scenario(
    story: tuple[str, str],
    rewards: Mapping[str, Sequence[int]],
    actions: tuple[str, str],
    moves: Mapping[str, tuple[Move, Move]],
    dutch: str,
) -> ProcessScenario:
    """`story` is English and Dutch; `dutch` has a word for each state and then for each action."""
    glossary = dict(zip([story[0], *rewards, *actions], [story[1], *dutch.split()], strict=True))
    return ProcessScenario(story[0], rewards, actions, moves, glossary)


SCENARIOS = (
    process_scenario(
        (
            "Each year a band either goes on tour or records an album. An album can bring a breakthrough, "
            "but a flop is soon forgotten. The reward is the year’s income.",
            "Een band gaat elk jaar op tournee of neemt een album op. Een album kan de doorbraak betekenen, "
            "maar na een flop is de band snel vergeten. De beloning is het inkomen van dat jaar.",
        ),
        {"unknown": (1, 2), "known": (3, 4, 5), "famous": (7, 8, 9)},
        ("tour", "record"),
        {
            "unknown": (Move("known", (4, 6, 7), "unknown"), Move("famous", (2, 3, 4), "unknown")),
            "known": (Move("famous", (2, 3, 4), "known"), Move("famous", (4, 6, 7), "unknown")),
            "famous": (Move("famous", (4, 6, 7), "known"), Move("famous", (6, 7, 8, 9), "unknown")),
        },
        "onbekend bekend beroemd toeren opnemen",
    ),
    process_scenario(
        (
            "Each lap a racing cyclist either follows the others or attacks. An attack can take her to the "
            "front, but if it fails she is dropped and her race is over.",
            "Een wielrenster kiest elke ronde tussen volgen en aanvallen. Een aanval kan haar aan kop "
            "brengen, maar als die mislukt wordt ze gelost en is haar koers voorbij.",
        ),
        {"dropped": (-3, -2, -1), "bunch": (1, 2), "front": (6, 7, 8, 9)},
        ("follow", "attack"),
        {
            "bunch": (Move("front", (1, 2, 3), "bunch"), Move("front", (6, 7, 8), "dropped")),
            "front": (Move("front", (2, 3, 4, 6), "bunch"), Move("front", (7, 8, 9), "dropped")),
        },
        "gelost peloton kop volgen aanvallen",
    ),
    process_scenario(
        (
            "Each day a climber takes either the path or the rock face. The face is quicker, but she may get "
            "injured. Every day in the cold costs strength; the summit or an injury ends the climb.",
            "Een klimster kiest elke dag tussen het pad en de rotswand. De wand is sneller, maar ze kan er "
            "gewond raken. Elke dag in de kou kost kracht; op de top of na een val is de tocht voorbij.",
        ),
        {"injured": (-9, -8, -7, -6), "camp": (-1,), "ridge": (-3, -2), "summit": (10, 12, 15, 20)},
        ("path", "face"),
        {
            "camp": (Move("ridge", (3, 4, 6), "camp"), Move("ridge", (7, 8, 9), "injured")),
            "ridge": (Move("summit", (3, 4, 6), "ridge"), Move("summit", (7, 8, 9), "injured")),
        },
        "gewond kamp graat top pad wand",
    ),
    process_scenario(
        (
            "Each week the owner of an orchid either waters it or feeds it. Plant food works faster, but it "
            "can burn the roots. The reward is the pleasure that the plant gives.",
            "Iemand geeft zijn orchidee elke week water of mest. Mest werkt sneller, maar kan de "
            "wortels verbranden. De beloning is het plezier dat hij aan de plant beleeft.",
        ),
        {"dead": (-6, -5, -4), "limp": (-2, -1), "green": (1, 2, 3), "blooming": (5, 6, 8)},
        ("water", "feed"),
        {
            "limp": (Move("green", (2, 3, 4), "limp"), Move("green", (6, 7, 8, 9), "dead")),
            "green": (Move("blooming", (1, 2, 3), "green"), Move("blooming", (4, 6, 7), "limp")),
            "blooming": (Move("blooming", (3, 4, 6, 7), "green"), Move("blooming", (6, 7, 8, 9), "limp")),
        },
        "dood slap groen bloeiend water mest",
    ),
    process_scenario(
        (
            "Each month a web shop either mails a customer or calls him. A call is more persuasive, but it "
            "may annoy him, so that he buys less or leaves for good. The reward is the month’s profit.",
            "Een webwinkel benadert een klant elke maand per mail of per telefoon. Bellen overtuigt meer, "
            "maar een geërgerde klant koopt minder of vertrekt voorgoed. De beloning is de maandwinst.",
        ),
        {"gone": (-3, -2, -1), "casual": (1, 2), "regular": (3, 4, 5), "loyal": (7, 8, 9)},
        ("mail", "call"),
        {
            "casual": (Move("regular", (1, 2, 3, 4), "casual"), Move("regular", (7, 8, 9), "gone")),
            "regular": (Move("loyal", (1, 2, 3), "regular"), Move("loyal", (4, 6, 7), "casual")),
            "loyal": (Move("loyal", (4, 6, 7), "regular"), Move("loyal", (6, 7, 8, 9), "casual")),
        },
        "weg incidenteel vast trouw mailen bellen",
    ),
    process_scenario(
        (
            "At each stroke of a rally a tennis player either slices the ball or drives it. A drive puts "
            "more pressure on his opponent, but it may go out. The rally ends when the point is won or lost.",
            "Een tennisser kiest bij elke slag in een rally tussen een slice en een drive. Een drive zet de "
            "tegenstander meer onder druk, maar kan uit gaan. De rally stopt als het punt is beslist.",
        ),
        {"lost": (-8, -6, -5), "defence": (-2, -1), "attack": (1, 2), "won": (7, 9, 10)},
        ("slice", "drive"),
        {
            "defence": (Move("attack", (2, 3, 4), "defence"), Move("attack", (6, 7, 8), "lost")),
            "attack": (Move("won", (3, 4, 6), "defence"), Move("won", (6, 7, 8), "lost")),
        },
        "verloren verdediging aanval gewonnen slice drive",
    ),
)
