"""Stories about one variable with several outcomes, in which any distribution makes sense."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class SourceScenario:
    id: str
    story: str
    variable: str
    """What X is."""
    outcomes: tuple[str, ...]
    """One word each, because students type them."""
    places: tuple[str, ...]
    """Where X has been observed."""
    dutch: Mapping[str, str]


def _scenario(
    id: str, story: tuple[str, str], variable: tuple[str, str], outcomes: str, places: str = ""
) -> SourceScenario:
    """Texts are (English, Dutch). Names are `English|Dutch`, or one word for both."""
    values, groups = (
        {name.split("|")[0]: name.split("|")[-1] for name in names.split()} for names in (outcomes, places)
    )
    dutch = dict([story, variable]) | values | groups
    return SourceScenario(id, story[0], variable[0], tuple(values), tuple(groups), dutch)


def draw_parts(rng: random.Random, total: int, count: int) -> list[int]:
    """Whole numbers above 0 that add up to the total."""
    cuts = sorted(rng.sample(range(1, total), count - 1))
    return [high - low for low, high in pairwise([0, *cuts, total])]


SCENARIOS = (
    _scenario(
        "drinks",
        (
            "A caterer keeps track of what its vending machines sell.",
            "Een cateraar houdt bij wat zijn drankautomaten verkopen.",
        ),
        ("the drink that a customer takes", "de drank die een klant kiest"),
        "coffee|koffie tea|thee cocoa|chocomel soup|soep water espresso juice|sap",
        "Library|Bibliotheek Canteen|Kantine Station Hospital|Ziekenhuis",
    ),
    _scenario(
        "birds",
        (
            "Volunteers use cameras to watch feeding tables for birds.",
            "Vrijwilligers houden met camera’s voedertafels voor vogels in de gaten.",
        ),
        ("the species of a bird that lands", "de soort van een vogel die landt"),
        "sparrow|mus robin|roodborst finch|vink blackbird|merel magpie|ekster pigeon|duif starling|spreeuw",
        "Park Garden|Tuin Farm|Boerderij Campsite|Camping",
    ),
    _scenario(
        "travel",
        (
            "A town asks commuters how they get to work.",
            "Een gemeente vraagt forenzen hoe ze naar hun werk gaan.",
        ),
        ("a commuter’s means of transport", "het vervoermiddel van een forens"),
        "bicycle|fiets bus train|trein car|auto tram scooter metro",
        "Centre|Centrum Harbour|Haven Campus Airport|Vliegveld",
    ),
    _scenario(
        "ice-cream",
        (
            "An ice-cream seller notes every scoop that she sells.",
            "Een ijsverkoopster noteert elk bolletje dat ze verkoopt.",
        ),
        ("the flavour of a scoop", "de smaak van een bolletje"),
        "vanilla|vanille lemon|citroen mango cherry|kers mocha|mokka caramel|karamel banana|banaan",
        "Beach|Strand Market|Markt Zoo|Dierentuin Park",
    ),
    _scenario(
        "help-desk",
        (
            "The help desk of a university sorts the calls that it gets.",
            "De helpdesk van een universiteit deelt de binnenkomende meldingen in.",
        ),
        ("the subject of a call", "het onderwerp van een melding"),
        "password|wachtwoord printer wifi laptop mail licence|licentie storage|opslag",
        "Law|Rechten Medicine|Geneeskunde Physics|Natuurkunde History|Geschiedenis",
    ),
    _scenario(
        "audio-tour",
        ("The museums of a city share an audio tour.", "De musea van een stad hebben samen een audiotour."),
        ("the language that a visitor picks", "de taal die een bezoeker kiest"),
        "Dutch|Nederlands English|Engels German|Duits French|Frans Spanish|Spaans Italian|Italiaans "
        "Polish|Pools",
        "Castle|Kasteel Windmill|Molen Observatory|Sterrenwacht Shipyard|Werf",
    ),
    _scenario(
        "fish",
        (
            "A water board catches fish, counts them and puts them back.",
            "Een waterschap vangt vissen, telt ze en zet ze weer terug.",
        ),
        ("the species of a fish in the net", "de soort van een vis in het net"),
        "perch|baars pike|snoek roach|voorn bream|brasem carp|karper eel|paling tench|zeelt",
        "Canal|Kanaal Lake|Meer River|Rivier Pond|Vijver",
    ),
    _scenario(
        "books",
        (
            "A public library studies what its members borrow.",
            "Een openbare bibliotheek onderzoekt wat haar leden lenen.",
        ),
        ("the kind of book that is borrowed", "het soort boek dat wordt geleend"),
        "novel|roman thriller comic|strip cookbook|kookboek biography|biografie fantasy guidebook|reisgids",
        "North|Noord East|Oost South|Zuid West",
    ),
)

COINS = _scenario(
    "coins",
    ("We have a fair coin and a biased one.", "We hebben een eerlijke en een valse munt."),
    ("the result of a toss", "de uitslag van een worp"),
    "heads|kop tails|munt",
    "Fair|Eerlijk Biased|Vals",
)
LETTERS = _scenario(
    "letters",
    ("A source sends one letter at a time.", "Een bron verstuurt steeds één letter."),
    ("the letter that is sent", "de letter die wordt verstuurd"),
    "A B C D",
)
LECTURE_WEIGHTS = {"A": 4, "B": 2, "C": 1, "D": 1}
