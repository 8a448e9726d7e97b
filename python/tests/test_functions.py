"""Games that are Python functions."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import nimwit
import pytest
from nimwit import Sum


def kayles(pile: int) -> Iterator[Sum]:
    return (Sum(left, pile - taken - left) for taken in (1, 2) for left in range(pile - taken + 1))


@pytest.mark.parametrize("misere", [False, True])
def test_a_function_agrees_with_the_same_rules_as_text(misere: bool) -> None:
    for piles in itertools.combinations_with_replacement(range(8), 2):
        ours, theirs = (nimwit.solve(kayles, Sum(*piles), misere=misere), nimwit.solve("kayles", piles, misere=misere))
        assert (ours.winner, ours.nim_value) == (theirs.winner, theirs.nim_value)
        assert all(nimwit.solve("kayles", move.to.parts, misere=misere).winner == "second" for move in ours.moves)


@pytest.mark.parametrize("misere", [False, True])
def test_graphs_with_cycles_agree_with_a_fixed_point(misere: bool) -> None:
    seeded, seen = random.Random(1), set()
    for _ in range(150):
        graph = {node: seeded.sample(range(7), seeded.randrange(3)) for node in range(7)}
        known = {node: "first" if misere else "second" for node, options in graph.items() if not options}
        for node in 7 * [node for node in graph if graph[node]]:
            after = {known.get(option) for option in graph[node]}
            known[node] = "first" if "second" in after else "second" if after == {"first"} else "draw"
        answer = nimwit.solve(graph.__getitem__, 0, misere=misere)
        assert answer.winner == known[0], graph
        assert all(move.to in graph[0] and known[move.to] == "second" for move in answer.moves)
        seen.add(answer.winner)
    assert len(seen) == 3


@dataclass(frozen=True)
class Lookalike:
    pile: int

    def __repr__(self) -> str:
        return "2 of this + that"


def test_positions_are_any_hashable_values() -> None:
    chain = [
        "[]",
        "a + b",
        "3 of 4",
        "",
        " ",
        frozenset({1}),
        (),
        (1, (2,)),
        "x" * 999,
        Lookalike(1),
        Lookalike(2),
        2.5,
    ]
    after = {position: [following] for position, following in itertools.pairwise(chain)}
    for position, following in list(itertools.pairwise(chain))[::2]:
        answer = nimwit.solve(lambda position: after.get(position, []), position, try_move=following)
        assert (answer.position, answer.moves[0].to) == (position, following)
        assert answer.tried and answer.tried.wins
    both = Sum(Lookalike(1), Lookalike(2))
    assert nimwit.solve(lambda position: after.get(position, []), both).position == both
    assert nimwit.solve(lambda _: [Sum()], None).moves[0].to == Sum()


def test_a_deep_game_is_seldom_asked_about_a_position_twice() -> None:
    calls: Counter[int] = Counter()

    def options(pile: int) -> list[int]:
        calls[pile] += 1
        return [pile - taken for taken in (1, 2) if taken <= pile]

    assert nimwit.solve(options, 40_000).moves[0].to == 39_999
    # The search looks at each position at least twice, and asks again only where it broke off.
    assert calls.total() < 1.5 * len(calls)


def test_an_exception_comes_out_as_itself() -> None:
    mine = LookupError("mine")

    def options(pile: int) -> Iterator[int]:
        yield from range(pile)
        if pile == 3:
            raise mine

    for misere in (False, True):
        with pytest.raises(LookupError) as caught:
            nimwit.solve(options, 9, misere=misere)
        assert caught.value is mine and caught.traceback[-1].name == "options"
    with pytest.raises(TypeError, match="unhashable"):
        nimwit.solve(lambda pile: [[pile - 1]], 3)  # type: ignore[list-item]
    with pytest.raises(TypeError, match="returned None for the position 0"):
        nimwit.solve(lambda pile: [pile - 1] if pile else None, 3)  # type: ignore[arg-type, return-value]
    with pytest.raises(ValueError, match="no single move"):
        nimwit.solve(range, 3, try_move=5)


def test_a_function_may_itself_call_solve() -> None:
    def options(pile: int) -> list[int]:
        return [left for left in range(pile) if nimwit.solve(kayles, pile - left).nim_value == 1]

    # Those are the piles of 1, 4, 8 and 13.
    assert nimwit.solve(options, 13).nim_value == nimwit.solve("take 1, 4, 8 or 13", 13).nim_value


def test_limits_hold_where_there_is_no_end() -> None:
    with pytest.raises(nimwit.OutOfReach) as caught:
        nimwit.solve(lambda _: itertools.count(1), 0, memory_limit="2M")
    assert caught.value.limit == "memory"
    with pytest.raises(nimwit.OutOfReach) as caught:
        nimwit.solve(lambda pile: itertools.repeat(0) if pile else [], 1, value=True, time_limit=0.1)
    assert caught.value.limit == "time"


def test_a_slow_function_is_not_called_again_after_the_time_limit() -> None:
    calls = []

    def slow(pile: int) -> list[int]:
        calls.append(pile)
        time.sleep(0.05)
        return [pile - 1]

    with pytest.raises(nimwit.OutOfReach):
        nimwit.solve(slow, 1000, time_limit=0.1)
    assert len(calls) <= 4
