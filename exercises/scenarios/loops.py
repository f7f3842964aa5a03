"""Larger stories, each with a loop: for questions about the shape of a network."""

from exercises.scenarios.networks import SCENARIOS, network_scenario
from kiai_engine.bayes.graph import looped

LARGE = (
    network_scenario(
        "festival",
        "Warm weather draws a dense crowd to a festival, and so does a star on stage, who also attracts the "
        "media. With a dense crowd the campsite is more often full. Both the crowd and warm weather raise "
        "beer sales, and high sales can call for an extra delivery.",
        "Warm weer zorgt voor drukte op een festival, en een ster op het podium ook; die trekt bovendien de "
        "media. Bij drukte is de camping vaker vol. Zowel drukte als warm weer verhoogt de bieromzet, en bij "
        "een hoge omzet is soms een extra levering nodig.",
        W=("Warm", "Warm", ""),
        S=("Star", "Ster", ""),
        D=("Dense crowd", "Drukte", "WS"),
        M=("Media", "Media", "S"),
        B=("Beer sales", "Bieromzet", "WD"),
        C=("Campsite full", "Camping vol", "D"),
        E=("Extra delivery", "Extra levering", "B"),
    ),
    network_scenario(
        "greenhouse",
        "Heat in a greenhouse can dry out the soil, and it favours spider mites, which often leave webs. Dry "
        "soil and mites can each turn the leaves brown. Brown leaves can lead to a meagre harvest, and so "
        "can a virus.",
        "Door hitte in een kas kan de grond uitdrogen en krijgt spint meer kans. Spint laat vaak webjes "
        "achter. Zowel van droge grond als van spint kan het blad bruin worden. Bruin blad kan tot een "
        "magere oogst leiden, en een virus ook.",
        H=("Heat", "Hitte", ""),
        D=("Dry soil", "Droge grond", "H"),
        S=("Spider mites", "Spint", "H"),
        B=("Brown leaves", "Bruin blad", "DS"),
        W=("Webs", "Webjes", "S"),
        V=("Virus", "Virus", ""),
        M=("Meagre harvest", "Magere oogst", "BV"),
    ),
    network_scenario(
        "exam",
        "A motivated student more often attends the classes and does the homework. Working in the evenings "
        "gets in the way of homework. Classes bring knowledge, and homework can earn a bonus point. Both "
        "help to pass the exam.",
        "Een gemotiveerde student volgt vaker de colleges en maakt vaker het huiswerk. Wie ’s avonds werkt, "
        "komt minder aan huiswerk toe. Colleges leveren kennis op, en met huiswerk kun je een bonuspunt "
        "verdienen. Beide helpen om het examen te halen.",
        M=("Motivated", "Motivatie", ""),
        W=("Works", "Werkt", ""),
        C=("Classes", "Colleges", "M"),
        H=("Homework", "Huiswerk", "Mw"),
        K=("Knowledge", "Kennis", "C"),
        B=("Bonus", "Bonus", "H"),
        E=("Exam passed", "Examen gehaald", "KB"),
    ),
    network_scenario(
        "meeting",
        "Snow can disrupt the rail service, and so can work on the track. Anna, who comes by train, is then "
        "more often late. Snow can also cause gridlock on the roads, which delays the bus. A meeting is more "
        "often postponed when Anna is late, and when there is gridlock.",
        "Sneeuw kan het railverkeer ontregelen, en werk aan het spoor ook. Anna, die met de trein komt, is "
        "dan vaker te laat. Sneeuw kan ook grote files geven, waardoor de bus vertraging oploopt. Een "
        "meeting wordt vaker uitgesteld als Anna te laat is, en ook bij grote files.",
        W=("Work on track", "Werk aan spoor", ""),
        S=("Snow", "Sneeuw", ""),
        R=("Rail disrupted", "Rail ontregeld", "WS"),
        G=("Gridlock", "Grote files", "S"),
        A=("Anna late", "Anna te laat", "R"),
        B=("Bus late", "Bus te laat", "G"),
        M=("Meeting postponed", "Meeting uitgesteld", "AG"),
    ),
    network_scenario(
        "data-centre",
        "In a heatwave, the air conditioning of a small data centre fails more often. The server can then "
        "overheat, as it can from a big batch job. Such a job can also make the database slow. Either "
        "problem can take the website down, after which the manager is often called.",
        "Bij een hittegolf valt de airco van een klein datacentrum vaker uit. De server kan dan oververhit "
        "raken, net als door een grote batchjob. Zo’n job kan ook de database traag maken. Door elk van die "
        "problemen kan de website plat gaan, en dan wordt vaak de manager gebeld.",
        H=("Heatwave", "Hittegolf", ""),
        A=("Aircon fails", "Airco valt uit", "H"),
        B=("Batch job", "Batchjob", ""),
        S=("Server hot", "Server heet", "AB"),
        D=("Database slow", "Database traag", "B"),
        W=("Website down", "Website plat", "SD"),
        M=("Manager called", "Manager gebeld", "W"),
    ),
    network_scenario(
        "marathon",
        "Running a lot gives a good condition, which often shows in a low heart rate. It can also cause knee "
        "pain, which new shoes make less likely, and for which a runner may see a doctor. A good condition "
        "helps to finish the marathon, and knee pain makes that harder.",
        "Veel rennen geeft een goede conditie, wat vaak te zien is aan een lage hartslag. Je kunt er ook "
        "kniepijn van krijgen, al is die kans kleiner met nieuwe schoenen; met kniepijn ga je eerder naar de "
        "dokter. Een goede conditie helpt om de marathon uit te lopen, en kniepijn maakt dat lastiger.",
        R=("Runs a lot", "Rent veel", ""),
        N=("New shoes", "Nieuwe schoenen", ""),
        C=("Condition", "Conditie", "R"),
        K=("Knee pain", "Kniepijn", "Rn"),
        H=("Heart rate low", "Hartslag laag", "C"),
        M=("Marathon", "Marathon", "Ck"),
        D=("Doctor", "Dokter", "K"),
    ),
)

LOOPED = tuple(x for x in (*SCENARIOS, *LARGE) if list(looped(x.graph).values()).count(()) == 1)
"""Those with one loop, in which two paths lead down from one node to another."""
