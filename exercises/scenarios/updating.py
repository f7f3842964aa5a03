"""Stories of three variables for Bayesian updating: a cause with two signs, or two causes of one sign."""

from exercises.scenarios.networks import network_scenario

TWO_SIGNS = (
    network_scenario(
        "tonsils",
        "A GP sees a child with a sore throat. If bacteria are the cause, the child more often has white "
        "spots on the tonsils, and a swab more often tests positive.",
        "Een huisarts ziet een kind met keelpijn. Als bacteriën de oorzaak zijn, heeft het kind vaker witte "
        "stippen op de amandelen, en is de sneltest vaker positief.",
        B=("Bacteria", "Bacteriën", ""),
        W=("White spots", "Witte stippen", "B"),
        S=("Swab positive", "Sneltest positief", "B"),
    ),
    network_scenario(
        "painting",
        "An auction house examines a painting. A fake more often has modern pigment in it than an original "
        "does, and more often lacks documents about earlier owners.",
        "Een veilinghuis onderzoekt een schilderij. In een vervalsing zit vaker modern pigment dan in een "
        "origineel, en er ontbreken vaker documenten over eerdere eigenaren.",
        N=("Not genuine", "Namaak", ""),
        M=("Modern pigment", "Modern pigment", "N"),
        D=("Documents missing", "Documenten ontbreken", "N"),
    ),
    network_scenario(
        "review",
        "Some reviews in a webshop are written by a bot. Such a review more often comes from a new account, "
        "and more often gives the maximum score.",
        "Sommige recensies in een webwinkel zijn door een bot geschreven. Zo’n recensie komt vaker van een "
        "nieuw account, en geeft vaker de maximale score.",
        B=("Bot", "Bot", ""),
        N=("New account", "Nieuw account", "B"),
        M=("Maximum score", "Maximale score", "B"),
    ),
    network_scenario(
        "drilling",
        "A company surveys a site before it drills. Where there is gas, the seismic scan more often shows a "
        "dome in the rock, and the soil more often holds methane.",
        "Een bedrijf onderzoekt een locatie voordat het gaat boren. Waar gas zit, toont de seismische scan "
        "vaker een koepel in het gesteente, en bevat de bodem vaker methaan.",
        G=("Gas", "Gas", ""),
        S=("Scan shows dome", "Scan toont koepel", "G"),
        M=("Methane", "Methaan", "G"),
    ),
    network_scenario(
        "hive",
        "A beekeeper inspects a hive. In a hive with varroa mites she more often finds misshapen wings, and "
        "less often plenty of honey.",
        "Een imker inspecteert een bijenkast. In een kast met varroamijt vindt ze vaker misvormde vleugels, "
        "en minder vaak veel honing.",
        V=("Varroa mites", "Varroamijt", ""),
        M=("Misshapen wings", "Misvormde vleugels", "V"),
        H=("Honey plentiful", "Honing volop", "v"),
    ),
    network_scenario(
        "used-car",
        "Mila looks at a used car. If it has been in an accident, its doors more often close badly, and it "
        "more often has new paint.",
        "Mila bekijkt een tweedehands auto. Als die een aanrijding heeft gehad, sluiten de deuren vaker "
        "slecht, en zit er vaker nieuwe lak op.",
        A=("Accident", "Aanrijding", ""),
        D=("Doors close badly", "Deuren sluiten slecht", "A"),
        N=("New paint", "Nieuwe lak", "A"),
    ),
)

TWO_CAUSES = (
    network_scenario(
        "video-call",
        "A video call can stutter when the wifi is weak, and also when a housemate is downloading a game.",
        "Een videogesprek kan haperen als de wifi zwak is, en ook als een huisgenoot een spel downloadt.",
        W=("Wifi weak", "Wifi zwak", ""),
        D=("Download", "Download", ""),
        V=("Video stutters", "Video hapert", "WD"),
    ),
    network_scenario(
        "heart-rate",
        "Jesse’s heart rate is more often high after an espresso, and also on a warm day.",
        "De hartslag van Jesse is vaker hoog na een espresso, en ook op een warme dag.",
        E=("Espresso", "Espresso", ""),
        W=("Warm day", "Warme dag", ""),
        H=("Heart rate high", "Hartslag hoog", "EW"),
    ),
    network_scenario(
        "bread",
        "A loaf can come out compact because the yeast had gone bad, and also because the kitchen was cold.",
        "Een brood kan compact uitvallen doordat de gist bedorven was, en ook doordat de keuken koud was.",
        B=("Bad yeast", "Bedorven gist", ""),
        K=("Kitchen cold", "Keuken koud", ""),
        C=("Compact loaf", "Compact brood", "BK"),
    ),
    network_scenario(
        "baby",
        "A baby wakes at night more often when she is hungry, and also when she has a bellyache.",
        "Een baby wordt ’s nachts vaker wakker als ze honger heeft, en ook als ze buikpijn heeft.",
        H=("Hungry", "Honger", ""),
        B=("Bellyache", "Buikpijn", ""),
        W=("Wakes up", "Wordt wakker", "HB"),
    ),
    network_scenario(
        "harbour",
        "The water in a harbour is more often high at spring tide, and also in a westerly wind.",
        "Het water in een haven staat vaker hoog bij springtij, en ook bij westenwind.",
        S=("Spring tide", "Springtij", ""),
        W=("Westerly wind", "Westenwind", ""),
        H=("High water", "Hoog water", "SW"),
    ),
    network_scenario(
        "museum",
        "A museum is more often busy on a rainy day, and also during the school holidays.",
        "In een museum is het vaker druk op een regenachtige dag, en ook in de schoolvakantie.",
        R=("Rain", "Regen", ""),
        S=("School holidays", "Schoolvakantie", ""),
        M=("Museum busy", "Museum druk", "RS"),
    ),
)

DENTIST = network_scenario(
    "dentist",
    "A patient with a cavity more often has toothache, and the dentist’s hook more often catches.",
    "Een patiënt met een gaatje heeft vaker kiespijn, en het haakje van de tandarts blijft vaker hangen.",
    G=("Cavity", "Gaatje", ""),
    K=("Toothache", "Kiespijn", "G"),
    H=("Hook catches", "Haakje hangt", "G"),
)

GARDEN = network_scenario(
    "garden",
    "You can get dirty hands from mending a bicycle puncture, and also from gardening.",
    "Vieze handen kun je krijgen van het plakken van een lekke band, en ook van werken in de tuin.",
    B=("Bicycle puncture", "Band lek", ""),
    G=("Gardening", "Getuinierd", ""),
    H=("Hands dirty", "Handen vies", "BG"),
)
