"""A line on each function and flag of the rule language."""

from __future__ import annotations

_FUNCTIONS = """\
(+ N...) The sum, an integer if every argument is one.
(- N...) The first number less the others, or the negation of a lone one.
(* N...) The product, an integer if every argument is one.
(/ N...) The first number divided by the others, always as a float.
(div A B) The quotient of two integers, towards zero.
(mod A B) The remainder of two integers, with the sign of A.
(abs N) The number without its sign.
(min N...) The least of the numbers.
(max N...) The greatest of the numbers.
(sqrt N) The square root.
(sin ANGLE) The sine of an angle in radians.
(cos ANGLE) The cosine of an angle in radians.
(atan2 Y X) The angle of a point, in radians.
(int X) An integer, from a number or from the number that a text starts with.
(float X) A float, from a number or from the number that a text starts with.
(round-off N STEP) The nearest multiple of STEP.
(round-off-heading N STEP) The nearest multiple of STEP, brought above -180 and up to 180.
(compute-heading X1 Y1 X2 Y2) The bearing from one point to another, in degrees from north.
(compute-range X1 Y1 X2 Y2) The distance between two points, cut to an integer.
(haversine LAT1 LON1 LAT2 LON2) Kilometres along a great circle.
(extrapolate-x-position X HEADING SPEED TIME) The x that such a journey reaches.
(extrapolate-y-position Y HEADING SPEED TIME) The y that such a journey reaches.
(select-point-closest-to-vector X Y HEADING <points>) The `^id` of the point nearest that bearing.
(rand-int N) An integer from 0 to N, drawn by the agent's seeded generator.
(rand-float N) A float from 0 to N, drawn by the agent's seeded generator.
(compute-dice-probability DICE SIDES COUNT ge) The chance that COUNT dice or more show a face.
(ifeq A B THEN ELSE) THEN if A and B are the same symbol, and otherwise ELSE.
(concat X...) The texts of its arguments, joined.
(string X) A symbol as a text.
(strlen X) The length of a symbol's text.
(trim X) A text without the spaces at its ends.
(capitalize-symbol X) A text with its first letter in upper case.
(make-constant-symbol PREFIX...) A word that is not in use.
(crlf) A line break.
(timestamp) The date and the time of day.
(dc) The number of decisions so far.
(size <id>) How many values rules have given to an identifier.
(sum <id>) The sum of the values that rules have given to an identifier.
(product <id>) The product of the values that rules have given to an identifier.
(set-count <id> ATTRIBUTE...) How many values lie at the end of a path.
(set-sum <id> ATTRIBUTE...) The sum of the numbers at the end of a path.
(set-multiply <id> ATTRIBUTE...) The product of the numbers at the end of a path.
(set-min <id> ATTRIBUTE...) The least number at the end of a path.
(set-max <id> ATTRIBUTE...) The greatest number at the end of a path.
(set-range <id> ATTRIBUTE...) The greatest number at the end of a path, less the least.
(set-mean <id> ATTRIBUTE...) The mean of the numbers at the end of a path.
(set-stdev <id> ATTRIBUTE...) The standard deviation of the numbers at the end of a path.
(deep-copy <id>) A copy of all that an identifier leads to.
(from-st-xml TEXT) A structure with an attribute for each tag of some XML.
(write X...) Prints its arguments, with nothing between them.
(log CHANNEL X...) Prints on a channel from 1 to 100.
(trace LEVEL X...) Prints if the trace is at that level or above.
(accept) Waits for a line on standard input, and gives its first word.
(cmd WORD...) Runs a command, and gives what it prints.
(exec NAME X...) Calls a function that the host program provides.
(count X...) Does nothing.
(halt) Stops the agent until `soar init`.
(succeeded) The same as `halt`.
(failed) The same as `halt`.
(interrupt) Stops the run. The next run goes on from there.
(wait MILLISECONDS) Sleeps.
(dont-learn <s>) Marks a state as one in which `chunk except` learns nothing.
(force-learn <s>) Marks a state as one in which `chunk only` learns.
(@ <id>) Needs semantic memory, so calling it is an error.
(link-stm-to-ltm <id> N) Needs semantic memory, so calling it is an error.
"""

# For each name, how it is called and what it does.
FUNCTIONS = {
    usage[1:].split()[0]: (f"{usage})", purpose)
    for usage, purpose in (line.split(") ", 1) for line in _FUNCTIONS.splitlines())
}

FLAGS = {
    ":o-support": "What the rule makes stays until a rule removes it.",
    ":i-support": "What the rule makes goes when the rule stops matching.",
    ":default": "The rule is part of a library, and `excise --task` leaves it.",
    ":chunk": "The rule counts as one that was learned.",
    ":template": "Each new match makes an RL rule, with constants in place of the variables.",
    ":interrupt": "A run stops when the rule matches.",
    ":value": "This RL rule learns what an operator itself earns, apart from what follows it.",
    ":external": "This RL rule learns what is earned once its goal has ended.",
    ":team": "This RL rule learns what the root thread of a team earns.",
}
