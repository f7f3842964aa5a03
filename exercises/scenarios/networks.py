"""Stories with a Bayesian network, and tables that make sense in them.

Every variable is true or false, and is known by one capital. That is the initial of its name in both
languages, and never a letter that reads as a digit (I, L, O) or already has a job (P, T, F).
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.network import Network, boolean
from kiai_engine.exact import Rational
from kiai_engine.exercise import is_by_hand


@dataclass(frozen=True)
class NetworkScenario:
    id: str
    story: str
    names: Mapping[str, str]
    """The English name of each letter."""
    graph: Graph
    dutch: Mapping[str, str]
    """The story and the names in Dutch."""
    hindrances: frozenset[tuple[str, str]] = frozenset()
    """The arrows, as (parent, child), along which a true parent makes the child less likely."""

    @property
    def labels(self) -> dict[str, str]:
        """The names that say more than their letter."""
        return {letter: name for letter, name in self.names.items() if name != letter}


def network_scenario(id: str, story: str, verhaal: str, **nodes: tuple[str, str, str]) -> NetworkScenario:
    """Each node is (English, Dutch, parents). A parent in lower case makes the node less likely."""
    return NetworkScenario(
        id,
        story,
        names={letter: english for letter, (english, _, _) in nodes.items()},
        graph={letter: tuple(parents.upper()) for letter, (_, _, parents) in nodes.items()},
        dutch={story: verhaal} | {english: dutch for english, dutch, _ in nodes.values()},
        hindrances=frozenset(
            (parent.upper(), letter)
            for letter, (_, _, parents) in nodes.items()
            for parent in parents
            if parent.islower()
        ),
    )


SCENARIOS = (
    network_scenario(
        "traffic",
        "Rain can cause dense traffic in town, and so can a concert in the stadium. In dense traffic the "
        "bus is more often late, and so is Anna, who comes by car.",
        "Regen kan voor druk verkeer in de stad zorgen, en een concert in het stadion ook. Bij druk verkeer "
        "is de bus vaker te laat, net als Anna, die met de auto komt.",
        R=("Rain", "Regen", ""),
        C=("Concert", "Concert", ""),
        D=("Dense traffic", "Druk verkeer", "RC"),
        B=("Bus late", "Bus te laat", "D"),
        A=("Anna late", "Anna te laat", "D"),
    ),
    network_scenario(
        "server",
        "On some days the faculty’s server installs an update, and on some days it makes a backup. Either "
        "can make the server slow. When it is slow, the helpdesk is more likely to be called.",
        "Op sommige dagen installeert de server van de faculteit een update, en op sommige dagen maakt hij "
        "een back-up. Van beide kan de server traag worden. Als hij traag is, wordt de helpdesk eerder "
        "gebeld.",
        U=("Update", "Update", ""),
        B=("Backup", "Back-up", ""),
        S=("Server slow", "Server traag", "UB"),
        H=("Helpdesk called", "Helpdesk gebeld", "S"),
    ),
    network_scenario(
        "quiz",
        "After a late espresso, Noor more often sleeps badly. A bad night harms her concentration, and so "
        "does music next door. If she can concentrate, she is more likely to pass the weekly online quiz.",
        "Na een late espresso slaapt Noor vaker slecht. Een slechte nacht gaat ten koste van haar "
        "concentratie, en muziek bij de buren ook. Als ze zich kan concentreren, heeft ze meer kans om de "
        "wekelijkse online quiz te halen.",
        E=("Espresso", "Espresso", ""),
        S=("Sleeps badly", "Slaapt slecht", "E"),
        M=("Music", "Muziek", ""),
        C=("Concentration", "Concentratie", "sm"),
        Q=("Quiz passed", "Quiz gehaald", "C"),
    ),
    network_scenario(
        "ferry",
        "Sem takes the boat from the island and then the train. Strong wind can raise high waves, and high "
        "waves can delay the boat. If the boat is delayed, Sem is more likely to miss the train.",
        "Sem neemt vanaf het eiland de boot en daarna de trein. Harde wind kan hoge golven geven, en door "
        "hoge golven kan de boot vertraging oplopen. Als de boot vertraagd is, mist Sem vaker de trein.",
        W=("Wind", "Wind", ""),
        H=("High waves", "Hoge golven", "W"),
        B=("Boat delayed", "Boot vertraagd", "H"),
        M=("Misses train", "Mist trein", "B"),
    ),
    network_scenario(
        "hay-fever",
        "Grass pollen in the air can bring on Daan’s hay fever. Hay fever can make him sniffle and can give "
        "him red eyes. His eyes also turn red more easily on days when he wears contact lenses.",
        "Graspollen in de lucht kunnen Daan hooikoorts bezorgen. Van hooikoorts kan hij gaan snotteren en "
        "rode ogen krijgen. Ook op dagen dat hij contactlenzen draagt worden zijn ogen sneller rood.",
        G=("Grass pollen", "Graspollen", ""),
        H=("Hay fever", "Hooikoorts", "G"),
        C=("Contact lenses", "Contactlenzen", ""),
        S=("Sniffling", "Snotteren", "H"),
        R=("Red eyes", "Rode ogen", "HC"),
    ),
    network_scenario(
        "spam",
        "Spam contains the word ‘free’ more often than other mail does, and more often has a hyperlink. A "
        "filter looks only at these two features. Each makes it more likely to put a message in quarantine.",
        "In spam staat vaker het woord ‘gratis’ dan in andere mail, en ook vaker een hyperlink. Een filter "
        "let alleen op deze twee kenmerken. Elk ervan vergroot de kans dat een bericht in quarantaine gaat.",
        S=("Spam", "Spam", ""),
        W=("Word ‘free’", "Woord ‘gratis’", "S"),
        H=("Hyperlink", "Hyperlink", "S"),
        Q=("Quarantine", "Quarantaine", "WH"),
    ),
    network_scenario(
        "deadline",
        "A deadline can give Yara stress, and can make her work into the night. Both stress and night work "
        "can give her a headache. With a headache she is more likely to take an aspirin.",
        "Een deadline kan bij Yara tot stress leiden, en ook tot nachtwerk. Zowel van stress als van "
        "nachtwerk kan ze hoofdpijn krijgen. Met hoofdpijn neemt ze eerder een aspirine.",
        D=("Deadline", "Deadline", ""),
        S=("Stress", "Stress", "D"),
        N=("Night work", "Nachtwerk", "D"),
        H=("Headache", "Hoofdpijn", "SN"),
        A=("Aspirin", "Aspirine", "H"),
    ),
    network_scenario(
        "houseplant",
        "Dry soil can give a houseplant hanging leaves, and also brown spots. Spider mites can cause brown "
        "spots too, and they often leave fine webs on the plant.",
        "Van droge grond kan een kamerplant hangend blad krijgen, en ook bruine vlekken. Spint kan eveneens "
        "bruine vlekken veroorzaken, en laat vaak fijne webjes op de plant achter.",
        D=("Dry soil", "Droge grond", ""),
        S=("Spider mites", "Spint", ""),
        H=("Hanging leaves", "Hangend blad", "D"),
        B=("Brown spots", "Bruine vlekken", "DS"),
        W=("Webs", "Webjes", "S"),
    ),
    network_scenario(
        "robot",
        "An old warehouse robot sometimes has a low battery, and sometimes a wheel that slips. Each of these "
        "faults can keep its speed low. Each can also set off its alarm.",
        "Van een oude magazijnrobot is soms de batterij zwak, en soms slipt er een wiel. Door elk van deze "
        "mankementen kan de snelheid laag blijven. Ook kan elk ervan het alarm laten afgaan.",
        B=("Battery low", "Batterij zwak", ""),
        W=("Wheel slips", "Wiel slipt", ""),
        S=("Speed low", "Snelheid laag", "BW"),
        A=("Alarm", "Alarm", "BW"),
    ),
    network_scenario(
        "football",
        "A football club is less likely to win when its striker is absent, and also when its keeper is. A "
        "win makes an article in the local paper more likely. The club’s bar is more often full after a "
        "win, and also when the match is a derby.",
        "Een voetbalclub wint minder vaak als de spits afwezig is, en ook als de keeper er niet is. Bij "
        "winst is de kans op een artikel in de streekkrant groter. De bar van de club staat vaker vol na "
        "winst, en ook als de wedstrijd een derby is.",
        S=("Striker absent", "Spits afwezig", ""),
        K=("Keeper absent", "Keeper afwezig", ""),
        W=("Win", "Winst", "sk"),
        D=("Derby", "Derby", ""),
        A=("Article", "Artikel", "W"),
        B=("Bar full", "Bar vol", "WD"),
    ),
    network_scenario(
        "webshop",
        "When a webshop sends out its newsletter, its website is more often busy. A busy website can make "
        "the server slow, and can lead to good sales. After good sales the shop more often needs an extra "
        "van.",
        "Als een webwinkel zijn nieuwsbrief verstuurt, is het vaker druk op de website. Die drukte kan de "
        "server traag maken, en kan een goede omzet opleveren. Na een goede omzet is er vaker een extra "
        "busje nodig.",
        N=("Newsletter", "Nieuwsbrief", ""),
        W=("Website busy", "Website druk", "N"),
        S=("Server slow", "Server traag", "W"),
        G=("Good sales", "Goede omzet", "W"),
        E=("Extra van", "Extra busje", "G"),
    ),
    network_scenario(
        "supermarket",
        "Some of the customers of a supermarket are students. Students buy noodles more often than other "
        "customers do, and beer as well. They buy wine less often.",
        "Een deel van de klanten van een supermarkt is student. Studenten kopen vaker noedels dan andere "
        "klanten, en ook vaker bier. Wijn kopen ze juist minder vaak.",
        S=("Student", "Student", ""),
        N=("Noodles", "Noedels", "S"),
        B=("Beer", "Bier", "S"),
        W=("Wine", "Wijn", "s"),
    ),
    network_scenario(
        "application",
        "A diploma helps an applicant to pass a company’s assessment, and so does experience. Passing "
        "makes a contract more likely. Experience also counts directly when the company decides on a "
        "contract.",
        "Een diploma helpt een sollicitant door het assessment van een bedrijf, en ervaring helpt ook. Wie "
        "het assessment haalt, maakt meer kans op een contract. Ervaring telt bij de beslissing over het "
        "contract bovendien rechtstreeks mee.",
        D=("Diploma", "Diploma", ""),
        E=("Experience", "Ervaring", ""),
        A=("Assessment passed", "Assessment gehaald", "DE"),
        C=("Contract", "Contract", "AE"),
    ),
)


def draw_network(rng: random.Random, scenario: NetworkScenario) -> Network:
    """Tables in steps of 0.05, or by hand 0.1, in which each parent pushes its child as the story says."""
    step = 2 if is_by_hand(rng) else 1
    roots = [node for node, parents in scenario.graph.items() if not parents]
    priors = dict(zip(roots, rng.sample(range(4, 10, step), len(roots)), strict=True))
    variables = []
    for node, parents in scenario.graph.items():
        twentieths = _draw_rows(rng, scenario, node, step) if parents else [priors[node]]
        variables.append(boolean(node, parents, [Rational(count, 20) for count in twentieths]))
    return Network(variables)


def _draw_rows(rng: random.Random, scenario: NetworkScenario, node: str, step: int) -> list[int]:
    parents = scenario.graph[node]
    rows = rng.choice(_one_cause(step) if len(parents) == 1 else _two_causes(step))
    # A row's number has a bit per parent. For a hindrance, the true and false rows change places.
    flips = sum(1 << bit for bit, parent in enumerate(parents[::-1]) if (parent, node) in scenario.hindrances)
    return [rows[number ^ flips] for number in range(len(rows))]


@cache
def _one_cause(step: int) -> Sequence[tuple[int, ...]]:
    """Twentieths with and without the cause. Rows that add up to 1 would hide a wrong complement."""
    pairs = product(range(10 + step, 19, step), range(2, 10, step))
    return [(high, low) for high, low in pairs if high - low >= 5 and high + low != 20]


@cache
def _two_causes(step: int) -> Sequence[tuple[int, ...]]:
    """Twentieths for TT, TF, FT and FF, such that either cause explains the other away."""
    return [
        (both, first, second, neither)
        for both, neither in product(range(14, 19, step), range(2, 6, step))
        for first, second in product(range(neither + 2 + step, both - 1, step), repeat=2)
        if first != second and 10 not in (first, second) and both * neither < first * second
    ]


def _lecture(scenario: NetworkScenario, **chances: str) -> tuple[NetworkScenario, Network]:
    tables = (boolean(node, parents, chances[node].split()) for node, parents in scenario.graph.items())
    return scenario, Network(tables)


BURGLARY = _lecture(
    network_scenario(
        "burglary",
        "A burglary can set off the alarm of a house, and so can an earthquake. The alarm can prompt each of "
        "the neighbours, John and Mary, to call.",
        "Het alarm van een huis kan afgaan door een inbraak, maar ook door een aardbeving. Als het afgaat, "
        "kan dat voor de buren John en Mary een reden zijn om te bellen.",
        B=("Burglary", "Inbraak", ""),
        E=("Earthquake", "Aardbeving", ""),
        A=("Alarm", "Alarm", "BE"),
        J=("John calls", "John belt", "A"),
        M=("Mary calls", "Mary belt", "A"),
    ),
    B="0.001",
    E="0.002",
    A="0.95 0.94 0.29 0.001",
    J="0.9 0.05",
    M="0.7 0.01",
)

SPRINKLER = _lecture(
    network_scenario(
        "sprinkler",
        "On a cloudy day rain is more likely, and the sprinkler is less often turned on. Both the sprinkler "
        "and rain can make the grass wet.",
        "Op een bewolkte dag is de kans op regen groter, en staat de sproeier minder vaak aan. Zowel de "
        "sproeier als de regen kan het gras nat maken.",
        C=("Cloudy", "Bewolkt", ""),
        S=("Sprinkler", "Sproeier", "c"),
        R=("Rain", "Regen", "C"),
        W=("Wet grass", "Nat gras", "SR"),
    ),
    C="0.5",
    S="0.1 0.5",
    R="0.8 0.2",
    W="0.99 0.9 0.9 0",
)
