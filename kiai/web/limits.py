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

# Each is the number of requests per second, and in one burst.
PER_ADDRESS = 300, 3000  # A lecture hall may share one
PER_LINK = 10, 200
PDFS = 5, 500
COSTLY_PAGES = 0.2, 20  # A student's own PDF and feedback, which take a hundred times as long as a save
COURSE_PAGES = 1, 60  # A student's page of a course, which looks into every assignment

_REMEMBERED_CLIENTS = 50_000


class Allowance:
    """A token bucket per client."""

    def __init__(self, rate: tuple[float, float]) -> None:
        self._per_second, self._burst = rate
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
