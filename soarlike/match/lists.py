"""Puts tokens and waiters on the lists that are threaded through them, and takes them off."""

from __future__ import annotations

from soarlike.match.tokens import Token, Waiter
from soarlike.memory.elements import SHORT, Wme


def link(token: Token) -> None:
    if token.parent is not None:
        if token.parent.first_child is not None:
            token.next_sibling = token.parent.first_child
            token.parent.first_child.previous_sibling = token
        token.parent.first_child = token
    if token.wme is not None:
        if token.wme.first_token is not None:
            token.next_on_wme = token.wme.first_token
            token.wme.first_token.previous_on_wme = token
        token.wme.first_token = token


def unlink(token: Token) -> None:
    """Take a token off its lists. It keeps its parent and element, for tracing results."""
    if token.next_sibling is not None:
        token.next_sibling.previous_sibling = token.previous_sibling
    if token.previous_sibling is not None:
        token.previous_sibling.next_sibling = token.next_sibling
        token.previous_sibling = None
    elif token.parent is not None and token.parent.first_child is token:
        token.parent.first_child = token.next_sibling
    if token.next_sibling is not None:
        token.next_sibling = None

    if token.next_on_wme is not None:
        token.next_on_wme.previous_on_wme = token.previous_on_wme
    if token.previous_on_wme is not None:
        token.previous_on_wme.next_on_wme = token.next_on_wme
        token.previous_on_wme = None
    elif token.wme is not None and token.wme.first_token is token:
        token.wme.first_token = token.next_on_wme
    if token.next_on_wme is not None:
        token.next_on_wme = None


def children_of(token: Token) -> list[Token]:
    children = []
    child = token.first_child
    while child is not None:
        children.append(child)
        child = child.next_sibling
    return children


def tokens_on(wme: Wme) -> list[Token]:
    tokens = []
    token = wme.first_token
    while token is not None:
        tokens.append(token)
        token = token.next_on_wme
    return tokens


def wait(waiter: Waiter) -> None:
    """List a new waiter on its token, and on its slot or else its subject.

    Where many wait on one slot, those that want one value are listed by that value.
    """
    token, slot = waiter.token, waiter.slot
    assert token is not None
    if token.first_waiter is not None:
        waiter.next_of_token = token.first_waiter
    token.first_waiter = waiter
    if slot is None:
        _precede(waiter, waiter.subject.first_waiter)
        waiter.subject.first_waiter = waiter
        return
    slot.waiters += 1
    if slot.waiters > SHORT and waiter.join.step.value is not None:
        waiter.value = value = waiter.join.step.value.read(token)
        if slot.seekers is None:
            slot.seekers = {}
        _precede(waiter, slot.seekers.get(value))
        slot.seekers[value] = waiter
    else:
        if slot.first_waiter is not None:
            _precede(waiter, slot.first_waiter)
        slot.first_waiter = waiter


def _precede(waiter: Waiter, first: Waiter | None) -> None:
    if first is not None:
        waiter.next = first
        first.previous = waiter


def stop_waiting(token: Token) -> None:
    while token.first_waiter is not None:
        waiter = token.first_waiter
        token.first_waiter = waiter.next_of_token
        withdraw(waiter)


def withdraw(waiter: Waiter) -> None:
    """Take a waiter off its list. It keeps `next`, since `add_wme` may be standing on it."""
    if waiter.next is not None:
        waiter.next.previous = waiter.previous
    if waiter.previous is not None:
        waiter.previous.next = waiter.next
        waiter.previous = None
    elif waiter.slot is None:
        waiter.subject.first_waiter = waiter.next
    elif waiter.value is None or waiter.slot.seekers is None:
        waiter.slot.first_waiter = waiter.next
    elif waiter.next is None:
        del waiter.slot.seekers[waiter.value]
    else:
        waiter.slot.seekers[waiter.value] = waiter.next
    waiter.token = None
    if waiter.slot is not None:
        waiter.slot.waiters -= 1
        waiter.slot.drop_if_unused()
