"""The English words that the checks on a caption know."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Each of these says someone's sex, age or origin. The first two have a neutral word that can stand in.
A_PERSON = _set(
    "man woman boy girl child kid baby toddler infant lady guy gentleman teenager teen adult youth youngster"
    " male female mother father mom dad son daughter sister brother wife husband bride groom grandmother"
    " grandfather grandma grandpa schoolgirl schoolboy businessman businesswoman cowboy cowgirl fisherman"
    " policeman policewoman fireman workman sportsman pensioner foreigner immigrant"
)
SOME_PEOPLE = _set(
    "men women boys girls children kids babies toddlers infants ladies guys gentlemen teenagers teens adults"
    " youths youngsters males females parents mothers fathers sisters brothers schoolgirls schoolboys"
    " schoolchildren businessmen businesswomen cowboys fishermen policemen policewomen firemen workmen"
    " pensioners foreigners immigrants asians africans americans indians muslims arabs"
)
STAND_INS = {
    "person": A_PERSON,
    "people": SOME_PEOPLE,
    "their": _set("his her"),
    "them": _set("him"),
}
GUESSES = _set(
    "he she hers himself herself young younger old older elderly aged middle-aged teenage teenaged preteen"
    " adolescent senior asian african african-american american caucasian indian chinese japanese korean"
    " hispanic latino latina mexican arab arabic middle-eastern eastern oriental european ethnic native"
    " foreign muslim islamic jewish skinned dark-skinned light-skinned pregnant"
)
# Harmless of a dog or a coat, but a guess when said of a person.
GUESSES_BEFORE_PEOPLE = _set("black white brown dark tan yellow colored coloured little small tiny")

ONE = A_PERSON | _set(
    "person someone somebody player rider biker cyclist bicyclist skateboarder skater surfer skier climber"
    " snowboarder hiker runner racer swimmer athlete worker officer performer musician dancer driver"
    " motorcyclist passenger pedestrian traveller traveler commuter shopper guard"
)
MANY = SOME_PEOPLE | _set(
    "people persons players riders bikers cyclists bicyclists skateboarders skaters surfers skiers climbers"
    " hikers runners racers swimmers athletes workers officers performers musicians dancers passengers"
    " pedestrians travellers travelers commuters shoppers spectators onlookers friends students tourists"
    " fans protesters soldiers cheerleaders others family team band"
)
CROWD = _set("crowd crowds crowded audience many lots lot parade")
NUMBERS = {"two": 2, "couple": 2, "pair": 2, "both": 2, "three": 3, "four": 4, "five": 5, "six": 6}
NUMBERS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10}

STILL = _set("stand stands standing sit sits sitting seated wait waits waiting pose poses posing gathered")
WALKING = _set("walk walks walking stroll strolls strolling cross crosses crossing march marches marching")
RUNNING = _set("run runs running jog jogs jogging race races racing runner runners sprinting")
PASTIMES = _set(
    "play plays playing dance dances dancing celebrate celebrates celebrating perform performs performing"
)

DIRECTIONS = _set("down up along across toward towards")

# Verbs that a photo cannot tell from standing, walking or running, in the three forms that captions use.
VERB_FORMS = (
    _set("stand sit wait pose walk stroll cross march run jog race play"),
    _set("stands sits waits poses walks strolls crosses marches runs jogs races plays"),
    _set(
        "standing sitting seated waiting posing gathered walking strolling crossing marching running jogging"
        " racing playing"
    ),
)

# A caption may be cut before one of these, and never ends on one.
JOINTS = _set(
    "in on at with near by through down up along across into onto over under behind beside next outside"
    " inside around past toward towards from to for during against while as and of that who"
)
GRAMMAR = JOINTS | _set("a an the is are has have some their his her its 's front each one there")
