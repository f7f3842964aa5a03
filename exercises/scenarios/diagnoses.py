"""Stories for Bayes' rule: a sign, a rare cause of it, and a rival cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Claim(NamedTuple):
    letter: str
    clause: str
    """It can follow "that" and "if", and in Dutch "dat" and "als"."""


@dataclass(frozen=True)
class Diagnosis:
    id: str
    story: str
    sign: Claim
    cause: Claim
    rival: Claim
    dutch: Mapping[str, str]


def _diagnosis(id: str, story: str, verhaal: str, **claims: tuple[str, str]) -> Diagnosis:
    """The sign, the cause and the rival, each as (English, Dutch)."""
    sign, cause, rival = (Claim(letter, english) for letter, (english, _) in claims.items())
    return Diagnosis(id, story, sign, cause, rival, {story: verhaal, **dict(claims.values())})


SCENARIOS = (
    _diagnosis(
        "tropics",
        "A clinic checks travellers who have come back from the tropics.",
        "Een polikliniek onderzoekt reizigers die terugkomen uit de tropen.",
        H=("the traveller has a high temperature", "de reiziger hoge koorts heeft"),
        M=("the traveller has malaria", "de reiziger malaria heeft"),
        D=("the traveller has dengue", "de reiziger dengue heeft"),
    ),
    _diagnosis(
        "sheep",
        "A vet examines a sheep from a large flock.",
        "Een dierenarts onderzoekt een schaap uit een grote kudde.",
        M=("the sheep moves with a limp", "het schaap mank loopt"),
        B=("the sheep has bluetongue", "het schaap blauwtong heeft"),
        R=("the sheep has foot rot", "het schaap rotkreupel heeft"),
    ),
    _diagnosis(
        "customs",
        "At an airport, a sniffer dog is led past a suitcase from a high-risk flight.",
        "Op een vliegveld wordt een speurhond langs een koffer van een risicovlucht geleid.",
        R=("the dog reacts", "de hond reageert"),
        D=("the suitcase holds drugs", "er drugs in de koffer zitten"),
        M=("the suitcase holds strong medicines", "er zware medicijnen in de koffer zitten"),
    ),
    _diagnosis(
        "turbine",
        "A wind turbine has a sensor that measures vibration. It is read once a month.",
        "In een windturbine zit een sensor die trillingen meet. Die wordt eens per maand uitgelezen.",
        S=("the sensor shows strong vibration", "de sensor sterke trillingen aangeeft"),
        R=("a rotor blade is cracked", "er een rotorblad gescheurd is"),
        B=("a bolt has come loose", "er een bout los zit"),
    ),
    _diagnosis(
        "account",
        "A university keeps an eye on the mail accounts of its staff. Consider one account in one year.",
        "Een universiteit houdt de mailaccounts van haar medewerkers in de gaten. Bekijk één account in één "
        "jaar.",
        M=("the account sends mail in bulk", "het account massaal mail verstuurt"),
        H=("the account has been hacked", "het account gehackt is"),
        C=("its owner organises a conference", "de eigenaar een congres organiseert"),
    ),
    _diagnosis(
        "banknote",
        "A customer feeds a banknote into a ticket machine.",
        "Een reiziger stopt een bankbiljet in een kaartautomaat.",
        R=("the machine returns the note", "de automaat het biljet retourneert"),
        C=("the note is a copy", "het biljet een kleurenkopie is"),
        W=("the note has been in the wash", "het biljet in de was heeft gezeten"),
    ),
    _diagnosis(
        "orchard",
        "An inspector looks at a pear tree in an orchard.",
        "Een keurmeester bekijkt een perenboom in een boomgaard.",
        D=("the tree has dead leaves", "de boom dor blad heeft"),
        B=("the tree has fire blight", "de boom bacterievuur heeft"),
        M=("mice have damaged the roots", "muizen de wortels hebben aangevreten"),
    ),
    _diagnosis(
        "water",
        "A water company reads the meter of a house once a year.",
        "Een waterbedrijf neemt eens per jaar de meterstand van een huis op.",
        H=("the reading is unusually high", "de stand ongewoon hoog is"),
        B=("the boiler leaks", "de boiler lekt"),
        D=("the meter is defective", "de meter defect is"),
    ),
)

MENINGITIS = _diagnosis(
    "meningitis",
    "A doctor sees a patient.",
    "Een arts ziet een patiënt.",
    S=("the patient has a stiff neck", "de patiënt een stijve nek heeft"),
    M=("the patient has meningitis", "de patiënt meningitis heeft"),
    W=("the patient has whiplash", "de patiënt een whiplash heeft"),
)
