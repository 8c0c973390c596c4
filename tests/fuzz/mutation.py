"""Small seeded changes to text and to decoded data. Most keep the structure, to get deep."""

import copy
import re

_PLAIN_NUMBERS = "0 1 -1 2 3 7 100 0.0 -0.0 0.5 1.5 -2.5 .5 5. +3 007 1e5 1.0e-320 9.9e299 1.0e400"
NUMBERS = [
    *_PLAIN_NUMBERS.split(),
    *["nan", "inf", "-inf", "1_0", "0x10", "1,5", str(2**31), str(2**62), str(2**63)],
    *["-9223372036854775809", "9" * 299, "9" * 5000, "\u00b2", "\u0663"],
]
MARKS = [
    *"(){}[]<>^.,+-=!~@&|\"'\\#;:*?%$/",
    *["<<", ">>", "<>", "<=>", "-->", "||", "{}", "()"],
    *"\n\r\t\0\x1a\x1b\x7f\x85\xa0\u200b\u2028\ufeff\u201c\u201d\u2013\xe9\xdf\u0130\U0001f600",
    *['""', "\\\n", "\r\n", "x" * 300],
]
_TOKEN = re.compile(r"\s+|\|[^|\n]*\||<[\w*-]+>|[-+]?\d[\d.]*|[?:]?[\w*-]+|.", re.S)
_KEYWORDS = {"sp", "gp", "define", "domain", "problem", "hierarchy", "and", "not", "forall"}
_CLOSERS = {"(": ")", "{": "}", "[": "]", "<<": ">>"}


def tokens_of(text):
    return _TOKEN.findall(text)


def _kind(token):
    """Tokens of one kind can stand for one another without upsetting the grammar."""
    if re.match(r"[-+]?\d", token):
        return "0"
    return "a" if token[0].isalpha() or token[0] == "|" else token[0] * (len(token) > 1)


def _groups(tokens):
    """The spans of the brackets that pair up."""
    opened, spans = [], []
    for index, token in enumerate(tokens):
        if token in _CLOSERS:
            opened.append(index)
        elif opened and token == _CLOSERS[tokens[opened[-1]]]:
            spans.append(slice(opened.pop(), index + 1))
    return spans or [slice(0, len(tokens))]


def _change_gently(random, tokens):
    """A change that the grammar is likely to accept, so that the meaning is what goes wrong."""
    groups = _groups(tokens)
    group = random.choice(groups)
    way = random.randrange(8)
    if way < 4:
        words = [at for at, it in enumerate(tokens) if re.match(r"-?[\w|]|[<?]\w", it)]
        at = random.choice([it for it in words if tokens[it] not in _KEYWORDS] or [0])
        alike = [tokens[it] for it in words if _kind(tokens[it]) == _kind(tokens[at])]
        alike = NUMBERS if _kind(tokens[at]) == "0" else alike
        tokens[at] = random.choice([it for it in alike if it not in _KEYWORDS] or ["a"])
    elif way < 6:
        tokens[group] = (tokens[group] + [" "]) * random.choice([0, 0, 2]) or [" "]
    else:
        head = _kind(tokens[group][1:2][0]) if len(tokens[group]) > 1 else ""
        others = [it for it in groups if [*map(_kind, tokens[it][1:2])] == [head]]
        tokens[group] = tokens[random.choice(others or groups)]


def mutate_text(random, text, donors):
    """A few changes, with material from the text itself and from one of the donors."""
    tokens = tokens_of(text)
    if tokens and random.random() < 0.6:
        for _ in range(random.choice([1, 1, 2, 3])):
            _change_gently(random, tokens)
        return "".join(tokens)
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 6])):
        pool = (tokens_of(random.choice(donors)) if random.random() < 0.4 else tokens) or ["a"]
        solid = [index for index, it in enumerate(tokens) if not it.isspace()]
        if not solid:
            return "".join(pool)
        at, group = random.choice(solid), random.choice(_groups(tokens))
        alike = [it for it in pool if _kind(it) == _kind(tokens[at]) and not it.isspace()]
        match random.randrange(20):
            case 0 | 1 | 2 | 3 | 4 | 5:
                tokens[at] = random.choice(alike or pool)
            case 6 | 7:
                numbers = [it for it in solid if _kind(tokens[it]) == "0"]
                tokens[random.choice([*numbers, at])] = random.choice(NUMBERS)
            case 8:
                del tokens[at : at + random.choice([1, 1, 2, 3])]
            case 9:
                tokens.insert(at, random.choice(MARKS) + random.choice(["", " "]))
            case 10:
                tokens[at] = random.choice([*MARKS, tokens[at].upper()])
            case 11:
                start = random.randrange(len(pool))
                tokens[at:at] = [*pool[start : start + random.randint(1, 8)], " "]
            case 12 | 13:
                tokens[group] = []
            case 14 | 15:
                tokens[group] = pool[random.choice(_groups(pool))]
            case 16:
                tokens[group] = [*tokens[group], " ", *pool[random.choice(_groups(pool))]]
            case 17:
                outer = pool[random.choice(_groups(pool))]
                inner, times = random.choice(_groups(outer)), random.choice([1, 1, 1, 2, 45, 400])
                before, after = outer[: inner.start][:12], outer[inner.stop :][-6:]
                tokens[group] = before * times + tokens[group] + after * times
            case 18:
                piece = tokens[at : at + random.randint(1, 4)]
                tokens[at:at] = piece * random.choice([1, 1, 2, 60, 1200])
            case 19:
                tokens = random.choice([tokens[:at], [*tokens[:at], "-", *tokens[at:]]])
    return "".join(tokens)


def as_bytes(random, text):
    """Nearly always UTF-8."""
    if random.random() < 0.98:
        return text.encode()
    return text.encode(random.choice(["utf-16", "utf-8-sig", "cp1252"]), "replace")


def _places(data, path=()):
    """Each container and key, with a path in which all the entries of a table look the same."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        is_row = isinstance(key, int) and (len(data) > 12 or len(path) < 2)
        name = (*path, "*" if is_row else key)
        yield name[:7], data, key
        if isinstance(value, dict | list):
            yield from _places(value, name)


def mutate_data(random, data, oddities):
    """Change a few values in place. A field is as likely as any other, however common it is.

    Returns what was changed, in words.
    """
    fields = {}
    for name, owner, key in _places(data):
        fields.setdefault(name, []).append((owner, key))
    names, changes = list(fields), []
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        name = random.choice(names)
        owner, key = random.choice(fields[name])
        others, other = random.choice(fields[random.choice([name, name, random.choice(names)])])
        try:
            old, new = owner[key], others[other]
        except LookupError:  # an earlier change took it out
            continue
        way = random.randrange(10)
        if way == 0:
            del owner[key]
            changes.append(f"{name} {key} removed")
            continue
        if way in (1, 2):
            new = random.choice(oddities)
        elif way < 7 and isinstance(old, bool):
            new = not old
        elif way < 7 and isinstance(old, int | float):
            new = random.choice([old + 1, old - 1, 0, 1, -old, random.randrange(30), 2**62])
        elif way < 7 and isinstance(old, list) and old:
            new = random.choice([old[::-1], old + old[:1], old[1:], old[:-1], []])
        elif way < 7 and isinstance(old, str):
            new = random.choice([*NUMBERS, *MARKS, old + "x", ""])
        owner[key] = copy.deepcopy(new)
        changes.append(f"{name} {key}: {old!r:.80} to {new!r:.80}")
    return changes
