"""The steps of training are its episodes."""

from soarlike.commands.interrupts import BetweenSteps

BetweenEpisodes = BetweenSteps
