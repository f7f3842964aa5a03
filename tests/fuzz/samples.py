"""Valid input of each format, which between them use all of its syntax."""

BIF = """network "Lawn" { property note = "a; b"; }
// A comment
variable Rain { type discrete [ 2 ] { yes, no }; }
variable Season { type discrete [ 3 ] { "dry", (0,5], wet }; /* another */ }
variable Wet { type discrete [ 2 ] { true false }; property position = (1, 2); }
probability ( Season ) { table 0.2, 0.3, 0.5; }
probability ( Rain | Season ) { table 0.1 0.2 0.3 0.9 0.8 0.7; }
probability ( Wet | Rain, Season ) { (yes, dry) 0.9, 0.1; (no, wet) 1/4, 7.5e-1; default 0.5, 0.5; }
"""

XMLBIF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*>]>
<BIF VERSION="0.3"><NETWORK><NAME>R &amp; W</NAME>
<VARIABLE TYPE="nature"><NAME>Rain</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE><NAME><![CDATA[Wet]]></NAME><VALUE>T</VALUE><VALUE>F</VALUE></VARIABLE><!-- a comment -->
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 0.8</TABLE></DEFINITION>
<DEFINITION><FOR>Wet</FOR><GIVEN>Rain</GIVEN><TABLE>0.9 0.1 0.25 0.75</TABLE></DEFINITION>
</NETWORK></BIF>
"""

TOML_NETWORK = """[Rain]
p = 0.2
[Season]
states = ["dry", "(0,5]", "wet"]
p = [0.2, "30%", "1/2"]
[Sprinkler]
parents = "Season"
p = { dry = 0.6, "(0,5]" = 0.3, wet = 0.1 }
["Wet grass"]
parents = ["Rain", "Sprinkler"]
p.T.T = 0.95
p."T, F" = 0.8
p.FT = 0.7
p.F.F = [0.1, 0.9]
"""

ARFF = """% A comment
@relation 'the weather'
@attribute outlook {sunny, 'light rain', "it\\'s grey"}
@attribute heat numeric
@attribute note string
@attribute play {yes, no}
@data
sunny, 25.5, a, no
'light rain', ?, 'b c', yes % a remark
{1 -3, 2 d, 3 no}
sunny 1e1 a yes
"""

GRIDS = [". . . +1\n. # . -1\n. . . .\n", "..#+1\n...-1\n", ".,#,0.5\n_,.,-1/2\n", ". ; 0,5\n# | −10%\n"]

PROCESSES = [
    "state,action,next,probability,reward\ncool,slow,cool,1,1\ncool,fast,cool,0.5,2\n,,warm,1/2,2\n"
    "warm,slow,cool,0.333,1\nwarm,slow,warm,0.333,1\nwarm,slow,off,0.333,0\nwarm,fast,off,100%,−10\noff,,,,\n",
    "A title\n\ns;a;s';r\n1;right;2;0\n2;left;1;-0,5\n2;right;goal;100\n",
]
EPISODES = [
    "episode,state,action,next,reward\n1,B,east,C,-1\n,C,exit,x,10\n2,C,west,B,0.5\n2,B,east,C,-1\n",
    "s;a;s';r\nA;go;B;2\nC;stop;A;0\nB;go;;-6\n",
    "episode\tstate\treward\n1\tA\t0\n1\tB\t0\n2\tB\t1\n",
]
JOINT_TABLES = ["Season,Weather,P\nsummer,sun,0.4\nsummer,rain,0.1\nwinter,sun,25%\nwinter,rain,1/4\n"]
EXAMPLE_TABLES = [
    'nr,Age,Income,Buys\n1,<=30,20.5,no\n2,>40,"1,200.5",yes\n3,?,31,yes\n4,>40,NA,No\n5,<=30,7,yes\n',
    "Weer;Graden;Spelen\nzon;20,5;ja\nregen;12;nee\nZon;31;nee\nTotaal;63,5;\n",
]

QUERIES = [
    "P(Rain | Wet grass, ¬Sprinkler)",
    r"$Pr[r \mid w ∧ \neg Sprinkler] = ?$",
    "P(Season | Rain = true; 'Wet grass' != F)",
    "Season=(0,5] and not rain | wet en Sprinkler: ja",
]

FORM = """sheet: 7K3M-9QXA
student: #s1234567
# 1a. The entropy before the split, in bits, of the 14 examples that
are in the table. #
1a: 0,940 # a remark
> 1b) 0.25, 1c: up
- 2 a = 1/3
# 2b. The policy. # 3
2b:
→ → # ↑
---
2b. -0.5
"""

SPEC_SETTINGS = {
    "": "title language instructions final_only by_hand templates seed scale deadline exam late credit",
    "[exam]": "course date duration aids versions cover room",
    "[late]": "rule penalty grace_minutes",
    "[credit]": "coarse follow_through slip",
}

SPECS = [
    """title = "Week 9"
language = "nl"
instructions = 'Give **all** of $\\frac{a}{b^2} \\cdot \\log_2 x$, `code` and [a link](x).'
scale = "dutch"
seed = 3
deadline = 2027-04-17 23:59:00+02:00
[late]
penalty = 10
[credit]
follow-through = 0.5
[[exercise]]
id = "bellman"
gamma = 0.9
options = { reward = "-0,04" }
""",
    """[exam]
versions = 4
date = 2027-06-14
[[exercise]]
title = "Greedy"
text = '''Explain $A \\oplus B$ and $$\\sum_{i=1}^n \\left( x_i \\right)$$

- one
1. *two*

| a | b |
|---|---|
| 1 | 2 |
'''
solution = "It never goes back."
points = 6
room = 2.5
[[exercise]]
id = "inference"
scenario = "traffic"
variant = 2
""",
]

TOML_VALUES = [
    *"0 -1 3 0.5 1e400 1e-400 1e9999999999999999999 nan inf true [] [[]] [1,2] {} {a=1} 23:59:00".split(),  # noqa: SIM905
    *("0001-01-01T00:00:00+23:00", "9999-12-31", "0x" + "f" * 5000, "9" * 400),
]
