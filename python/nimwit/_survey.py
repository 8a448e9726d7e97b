"""Surveys, on this machine's cores or on a Dask cluster."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._games import MEMORY_LIMIT, TIME_LIMIT, Number, Parameters, Path, parameters, rules, warn
from ._results import Survey, result

if TYPE_CHECKING:
    from distributed import Client, Future

# A scheduler slows down with very many tasks, so it holds this many besides those that are running.
_QUEUED = 2000


def survey(
    family: Path | Iterable[Path],
    to: Number | None = None,
    *,
    out: Path | None = None,
    client: Client | None = None,
    shard: tuple[Number, Number] | None = None,
    prove: bool = False,
    piles: int | None = None,
    claim: str | None = None,
    values: bool = False,
    misere: bool = False,
    set: Parameters | None = None,
    time_limit: float | None = TIME_LIMIT,
    memory_limit: float | str | None = "auto",
    threads: int | None = None,
) -> Survey:
    """The periods of a family of games up to the pile `to`, or with `prove` their laws.

    A family is a code with `?` for any digit from 0 to 7, rules whose numbers `set` runs through values, or a list of
    games. The time and memory limits are for each game. `piles`, `claim` and `values` are those of `prove`.
    The "auto" memory limit is 4 GiB, or on this machine a thread's share of half its memory if that is less.

    >>> [row["period"] for row in survey("let m = 1; take 1 to m", set={"m": range(1, 5)}).rows]
    [2, 3, 4, 5]

    With `out`, each game's line is added to that file as it ends, and only the games that it lacks are done.
    `shard=(i, n)` does only share i of n, counting from 1. With a Dask `client` each game is a task on one thread of
    the cluster, whose workers need nimwit and no shared disk.
    """
    families = family if isinstance(family, Iterable) and not isinstance(family, str | os.PathLike) else [family]
    question = (bool(misere), to, bool(prove), piles, claim, bool(values))
    if client is not None and memory_limit == "auto":
        memory_limit = MEMORY_LIMIT
    texts, limits = [rules(one) for one in families], (time_limit, memory_limit, threads)
    opened = _native.Survey(texts, parameters(set), _native.Question(*question), shard, out, limits)
    with contextlib.closing(opened):
        warn(opened.notes(), 1)
        if client is None:
            opened.run()
        else:
            _spread(opened, client, functools.partial(_line, question, (time_limit, memory_limit, 1)))
        summary, lines = opened.result()
    return result(Survey, summary, lines=lines)


def _line(question: tuple[Any, ...], limits: tuple[float | None, float | str | None, int], game: str) -> str:
    return _native.Question(*question).line(game, limits)


def _spread(opened: _native.Survey, client: Client, line: Callable[[str], str]) -> None:
    """Records the lines as they end. Dask itself gives the tasks of a lost worker to the others."""
    from distributed import KilledWorker, as_completed

    games, ended = iter(opened.missing()), as_completed(loop=client.loop, with_results=True, raise_errors=False)
    held: set[Future[str]] = set()
    deadly: KilledWorker | None = None

    def top_up() -> None:
        count = _QUEUED + sum(client.nthreads().values()) - len(held)
        # Not pure: a line that ran out of time may come out otherwise on another day.
        futures = client.map(line, list(itertools.islice(games, max(count, 0))), key="nimwit-survey", pure=False)
        held.update(futures)
        ended.update(futures)

    try:
        top_up()
        for number, (future, outcome) in enumerate(ended, 1):
            try:
                opened.record(outcome if isinstance(outcome, str) else future.result())
            except KilledWorker as error:
                # A game that takes its workers down must not keep the others from their lines.
                deadly = error
            held.remove(future)
            if number % (_QUEUED // 4) == 0:
                top_up()
    finally:
        if held and client.status == "running":
            client.cancel(list(held))
    if deadly:
        raise deadly
