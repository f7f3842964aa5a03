"""How much a client may ask for. These limits are also in docs/web.md."""

from collections import OrderedDict
from threading import Lock
from time import monotonic

from werkzeug.exceptions import TooManyRequests

from kiai.files.refusal import MB

MAX_ANSWER = 10_000
"""The most characters in an answer. Only an open question has use for more than the grader reads."""
MAX_REQUEST = 1 * MB
MAX_UPLOAD = 10 * MB

_REMEMBERED_CLIENTS = 50_000


class Allowance:
    """A token bucket per client."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._left: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = Lock()

    def spend(self, client: str) -> None:
        """Raises TooManyRequests."""
        with self._lock:
            now = monotonic()
            left, since = self._left.pop(client, (self._burst, now))
            left = min(self._burst, left + (now - since) * self._per_second)
            self._left[client] = (left - 1 if left >= 1 else left), now
            if len(self._left) > _REMEMBERED_CLIENTS:
                self._left.popitem(last=False)
        if left < 1:
            raise TooManyRequests(retry_after=2)


def for_an_address() -> Allowance:
    """A lecture hall may share one."""
    return Allowance(300, 3000)


def for_pdfs() -> Allowance:
    return Allowance(5, 500)


def for_a_link() -> Allowance:
    return Allowance(10, 200)


def for_costly_pages() -> Allowance:
    """A student's own PDF and feedback, which take a hundred times as long as a save."""
    return Allowance(0.2, 20)


def for_course_pages() -> Allowance:
    """A student's page of a course, which looks into every assignment."""
    return Allowance(1, 60)
