"""A bounded-optimal mail sorter. Run it with: python examples/mail_sorter.py

A sorter must read each letter's address before the next letter arrives. It has twelve networks:
the larger ones read better, and take longer. It runs some of them in turn, and when the next letter
comes it uses the last reading that it has finished. No sorter reads perfectly, but one program is
the best that this machine can run. Which?

To try: make the letters come twice as fast, or at two very different gaps, as in {2: 0.5, 14: 0.5}.
"""

from math import exp, factorial

from soarlike.deliberation import Profile, best_sequence, sequence_quality

# The network that takes t ticks reads an address rightly with this chance.
NETWORKS = Profile({t: 1 - exp(-0.2 * t) for t in range(1, 13)})

# The chance of each number of ticks until the next letter.
ARRIVALS = {
    "Always 9": {9: 1.0},
    "Uniform on 1 to 20": dict.fromkeys(range(1, 21), 1 / 20),
    "Poisson, mean 9": {t: exp(-9) * 9**t / factorial(t) for t in range(60)},
}


def programs(arrival):
    """Three ways to choose the networks."""
    single = max(NETWORKS.budgets, key=lambda t: sequence_quality(NETWORKS, [t], arrival))
    return {
        "best sequence": best_sequence(NETWORKS, arrival).budgets,
        "best single": [single],
        "doubling": [1, 2, 4, 8],
    }


for name, arrival in ARRIVALS.items():
    print(name)
    for program, networks in programs(arrival).items():
        share = sequence_quality(NETWORKS, networks, arrival)
        print(f"  {program:14} {share:.5f}  by networks {', '.join(map(str, networks))}")
