"""Stories in which several causes can each bring about one effect: noisy-OR.

A story does not list its causes, nor say whether they are the only ones. So it holds for any subset of
them, with or without a leak.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class CauseScenario:
    id: str
    story: str
    effect: str
    causes: tuple[str, ...]
    names: Mapping[str, str]
    """The English name of each letter."""
    dutch: Mapping[str, str]
    """The story and the names in Dutch."""


def _scenario(id: str, story: str, verhaal: str, **nodes: tuple[str, str]) -> CauseScenario:
    """Each node is (English, Dutch). The last one is the effect."""
    *causes, effect = nodes
    names = {letter: english for letter, (english, _) in nodes.items()}
    return CauseScenario(id, story, effect, tuple(causes), names, {story: verhaal} | dict(nodes.values()))


SCENARIOS = (
    _scenario(
        "headache",
        "Yara sometimes wakes up with a headache. She has kept a diary to find out what brings it on.",
        "Yara wordt soms wakker met hoofdpijn. Ze heeft een dagboek bijgehouden om uit te zoeken waar dat "
        "door komt.",
        S=("Stress", "Stress"),
        W=("Wine", "Wijn"),
        N=("Night work", "Nachtwerk"),
        C=("Concert", "Concert"),
        H=("Headache", "Hoofdpijn"),
    ),
    _scenario(
        "bus",
        "A bus company studies what makes the bus through the town centre late.",
        "Een vervoerbedrijf onderzoekt waardoor de bus door de binnenstad te laat komt.",
        S=("Snow", "Sneeuw"),
        D=("Demonstration", "Demonstratie"),
        M=("Market", "Markt"),
        A=("Accident", "Aanrijding"),
        B=("Bus late", "Bus te laat"),
    ),
    _scenario(
        "smoke-alarm",
        "The smoke alarm in the kitchen of a student house is very sensitive. It often goes off when there "
        "is no fire.",
        "De rookmelder in de keuken van een studentenhuis staat erg scherp afgesteld. Het alarm gaat vaak af "
        "zonder dat er brand is.",
        S=("Steam", "Stoom"),
        G=("Grilling", "Grillen"),
        B=("Burnt toast", "Brood aangebrand"),
        W=("Wok smoke", "Walm van de wok"),
        A=("Alarm", "Alarm"),
    ),
    _scenario(
        "crash",
        "A system administrator has gone through the logs to see what makes an old server crash.",
        "Een systeembeheerder heeft in de logbestanden uitgezocht waardoor een oude server crasht.",
        U=("Update", "Update"),
        H=("Heat", "Hitte"),
        V=("Virus", "Virus"),
        D=("Disk full", "Disk vol"),
        C=("Crash", "Crash"),
    ),
    _scenario(
        "baby",
        "Two young parents try to work out why their baby cries in the evening.",
        "Twee jonge ouders proberen te achterhalen waarom hun baby ’s avonds huilt.",
        H=("Hunger", "Honger"),
        N=("Nappy wet", "Natte luier"),
        S=("Sleepiness", "Slaap"),
        W=("Warm room", "Warme kamer"),
        B=("Baby cries", "Baby huilt"),
    ),
    _scenario(
        "dog",
        "The neighbours' dog is easily excited. Its owners have noted what sets it barking.",
        "De hond van de buren is snel opgewonden. Zijn baasjes hebben bijgehouden waarvan hij gaat blaffen.",
        D=("Doorbell", "Deurbel"),
        J=("Jogger", "Jogger"),
        S=("Scooter", "Scooter"),
        M=("Mouse", "Muis"),
        B=("Barking", "Blaffen"),
    ),
    _scenario(
        "mail-filter",
        "A mail filter checks each message for suspicious features. Any one of them can be enough to put the "
        "message in quarantine.",
        "Een mailfilter controleert elk bericht op verdachte kenmerken. Elk daarvan kan genoeg zijn om het "
        "bericht in quarantaine te zetten.",
        H=("Hyperlink", "Hyperlink"),
        W=("Word ‘free’", "Woord ‘gratis’"),
        Z=("Zip file", "Zipbestand"),
        N=("New sender", "Nieuwe afzender"),
        Q=("Quarantine", "Quarantaine"),
    ),
    _scenario(
        "harvest",
        "A strawberry grower knows from experience what can lead to a meagre harvest.",
        "Een aardbeienteler weet uit ervaring waardoor de oogst mager kan uitvallen.",
        D=("Drought", "Droogte"),
        H=("Hail", "Hagel"),
        N=("Night frost", "Nachtvorst"),
        S=("Slugs", "Slakken"),
        M=("Meagre harvest", "Magere oogst"),
    ),
    _scenario(
        "allergy",
        "Daan sometimes has an allergic reaction after a meal. A dietician has looked into the ingredients "
        "that can cause it.",
        "Daan krijgt na een maaltijd soms een allergische reactie. Een diëtist heeft uitgezocht welke "
        "ingrediënten die kunnen veroorzaken.",
        N=("Nuts", "Noten"),
        M=("Milk", "Melk"),
        E=("Egg", "Ei"),
        S=("Soy", "Soja"),
        A=("Allergic reaction", "Allergische reactie"),
    ),
)

FEVER = _scenario(
    "fever",
    "Several illnesses can each give a patient a fever.",
    "Verschillende ziektes kunnen een patiënt elk koorts bezorgen.",
    V=("Cold", "Verkouden"),
    G=("Flu", "Griep"),
    M=("Malaria", "Malaria"),
    K=("Fever", "Koorts"),
)

WET_GRASS = _scenario(
    "wet-grass",
    "The grass in a garden can get wet in more than one way.",
    "Het gras in een tuin kan op meer dan één manier nat worden.",
    S=("Sprinkler", "Sproeier"),
    R=("Rain", "Regen"),
    W=("Wet grass", "Nat gras"),
)
