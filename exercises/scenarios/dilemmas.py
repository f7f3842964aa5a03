"""Processes with one state to act in: the first action may stay there, and the second ends at once."""

from exercises.scenarios.processes import Move, process_scenario

_SLOW, _LIKELY = (2, 3, 4, 6), (6, 7, 8, 9)

SCENARIOS = (
    process_scenario(
        (
            "Each week the owner of a flat either waits for a top offer or puts it up for auction. An "
            "auction ends the matter, at a fair price or a poor one. Every week on the market costs money.",
            "De eigenaar van een flat kan elke week op een topbod wachten of de flat laten veilen. Een "
            "veiling levert meteen een redelijke of een slechte prijs op. Elke week te koop kost geld.",
        ),
        {"poor": (5, 6, 7, 8), "fair": range(12, 18), "listed": (-3, -2, -1), "top": range(20, 29)},
        ("wait", "auction"),
        {"listed": (Move("top", _SLOW, "listed"), Move("fair", (4, 6, 7, 8), "poor"))},
        "slecht redelijk onverkocht top wachten veilen",
    ),
    process_scenario(
        (
            "Each hour a skipper off the coast either waits for a pilot or sails in by herself, at the risk "
            "of running aground. Every hour at sea costs money.",
            "Een schipper voor de kust kan elk uur op een loods wachten of zelf binnenvaren, met het risico "
            "dat ze vastloopt. Elk uur op zee kost geld.",
        ),
        {"aground": range(-14, -5), "offshore": (-4, -3, -2, -1), "harbour": range(15, 31)},
        ("wait", "sail"),
        {"offshore": (Move("harbour", _SLOW, "offshore"), Move("harbour", _LIKELY, "aground"))},
        "vastgelopen buitengaats haven wachten varen",
    ),
    process_scenario(
        (
            "Each day a restorer either dabs at the varnish of a painting or strips it with a solvent, which "
            "may ruin the paint. Every day in the studio costs money.",
            "Een restaurator kan de vernis van een schilderij elke dag voorzichtig deppen, of in één keer "
            "afbijten, wat de verf kan aantasten. Elke dag in het atelier kost geld.",
        ),
        {"ruined": range(-16, -6), "dirty": (-4, -3, -2, -1), "clean": range(14, 29)},
        ("dab", "strip"),
        {"dirty": (Move("clean", _SLOW, "dirty"), Move("clean", _LIKELY, "ruined"))},
        "bedorven vuil schoon deppen afbijten",
    ),
    process_scenario(
        (
            "Each month a firm either negotiates over an unpaid bill or sues. A court case is won or lost at "
            "once. Every month of the dispute costs lawyers' fees.",
            "Een bedrijf kan elke maand onderhandelen over een onbetaalde rekening, of gaan procederen. Een "
            "rechtszaak is meteen gewonnen of verloren. Elke maand van het geschil kost advocatenuren.",
        ),
        {"lost": range(-9, -3), "won": range(22, 29), "dispute": (-3, -2, -1), "settled": range(15, 21)},
        ("negotiate", "sue"),
        {"dispute": (Move("settled", _SLOW, "dispute"), Move("won", (4, 6, 7), "lost"))},
        "verloren gewonnen geschil geschikt onderhandelen procederen",
    ),
    process_scenario(
        (
            "Each year a courier either keeps his old van or sells it, to a private buyer or else to a "
            "dealer. The van earns money for as long as it runs, but it may break down for good.",
            "Een koerier kan zijn oude bestelbus elk jaar houden of verkopen, aan een particulier of anders "
            "aan een dealer. Zolang de bus rijdt levert hij geld op, maar hij kan het voorgoed begeven.",
        ),
        {"wreck": range(-6, 0), "running": range(2, 8), "dealer": range(8, 12), "private": range(13, 20)},
        ("keep", "sell"),
        {"running": (Move("running", _LIKELY, "wreck"), Move("private", _SLOW, "dealer"))},
        "wrak rijdend dealer particulier houden verkopen",
    ),
    process_scenario(
        (
            "Each year the owner of an orchard either picks the fruit or fells the trees, for timber or, if "
            "the wood is poor, for firewood. An orchard that stands may be lost to blight.",
            "De eigenaar van een boomgaard kan elk jaar fruit plukken of de bomen kappen, voor planken of, "
            "als het hout tegenvalt, voor brandhout. Een boomgaard die blijft staan kan ziek worden.",
        ),
        {"blight": range(-7, 0), "healthy": range(2, 8), "firewood": range(8, 12), "timber": range(14, 23)},
        ("pick", "fell"),
        {"healthy": (Move("healthy", _LIKELY, "blight"), Move("timber", (3, 4, 6, 7), "firewood"))},
        "ziek gezond brandhout planken plukken kappen",
    ),
)
