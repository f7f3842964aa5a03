"""Stories about three variables. They leave open whether two of them are directly linked."""

from exercises.scenarios.networks import network_scenario

COMMON_CAUSE = (
    network_scenario(
        "basket",
        "A supermarket knows which of its customers are students, and who buys noodles and beer.",
        "Een supermarkt weet welke klanten student zijn, en wie er noedels en bier koopt.",
        S=("Student", "Student", ""),
        N=("Noodles", "Noedels", "S"),
        B=("Beer", "Bier", "S"),
    ),
    network_scenario(
        "allergy",
        "An allergy clinic sees patients with and without hay fever. Some sniffle, and some have red eyes.",
        "Op een allergiepoli komen patiënten met en zonder hooikoorts. Sommigen snotteren, en sommigen "
        "hebben rode ogen.",
        H=("Hay fever", "Hooikoorts", ""),
        S=("Sniffling", "Snotteren", "H"),
        R=("Red eyes", "Rode ogen", "H"),
    ),
    network_scenario(
        "mail",
        "A filter wants to recognise spam by two features: a hyperlink, and the word ‘free’.",
        "Een filter wil spam herkennen aan twee kenmerken: een hyperlink, en het woord ‘gratis’.",
        S=("Spam", "Spam", ""),
        H=("Hyperlink", "Hyperlink", "S"),
        W=("Word ‘free’", "Woord ‘gratis’", "S"),
    ),
    network_scenario(
        "late",
        "Anna and Bram are often late for their first lecture, especially when it rains.",
        "Anna en Bram komen vaak te laat voor hun eerste college, vooral als het regent.",
        R=("Rain", "Regen", ""),
        A=("Anna late", "Anna te laat", "R"),
        B=("Bram late", "Bram te laat", "R"),
    ),
    network_scenario(
        "e-bike",
        "A repair shop notes of each e-bike whether the battery is weak, the motor falters, and the display "
        "stays dark.",
        "Een fietsenmaker noteert van elke e-bike of de batterij zwak is, de motor hapert, en het display "
        "donker blijft.",
        B=("Battery weak", "Batterij zwak", ""),
        M=("Motor falters", "Motor hapert", "B"),
        D=("Display dark", "Display donker", "B"),
    ),
)
"""The cause comes first."""

COMMON_EFFECT = (
    network_scenario(
        "maintenance",
        "On some days a server installs an update, on some it makes a backup, and on some it is slow.",
        "Op sommige dagen installeert een server een update, op sommige maakt hij een back-up, en soms is "
        "hij traag.",
        U=("Update", "Update", ""),
        B=("Backup", "Back-up", ""),
        S=("Server slow", "Server traag", "UB"),
    ),
    network_scenario(
        "applicants",
        "A company knows which applicants have a diploma, which have experience, and which get a contract.",
        "Een bedrijf weet welke sollicitanten een diploma hebben, welke ervaring, en wie een contract "
        "krijgt.",
        D=("Diploma", "Diploma", ""),
        E=("Experience", "Ervaring", ""),
        C=("Contract", "Contract", "DE"),
    ),
    network_scenario(
        "diary",
        "Yara keeps a diary of the days on which she has stress, works into the night, or has a headache.",
        "Yara houdt bij op welke dagen ze stress heeft, nachtwerk doet of hoofdpijn heeft.",
        S=("Stress", "Stress", ""),
        N=("Night work", "Nachtwerk", ""),
        H=("Headache", "Hoofdpijn", "SN"),
    ),
    network_scenario(
        "plants",
        "A garden centre checks the plants that come back for dry soil, spider mites and brown spots.",
        "Een tuincentrum controleert teruggebrachte planten op droge grond, spint en bruine vlekken.",
        D=("Dry soil", "Droge grond", ""),
        S=("Spider mites", "Spint", ""),
        B=("Brown spots", "Bruine vlekken", "DS"),
    ),
    network_scenario(
        "warehouse",
        "An old warehouse robot logs whether its battery is low, a wheel slips, and its alarm goes off.",
        "Een oude magazijnrobot legt vast of de batterij zwak is, of er een wiel slipt, en of het alarm "
        "afgaat.",
        B=("Battery low", "Batterij zwak", ""),
        W=("Wheel slips", "Wiel slipt", ""),
        A=("Alarm", "Alarm", "BW"),
    ),
)
"""The effect comes last."""
