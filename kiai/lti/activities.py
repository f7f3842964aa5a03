"""What staff can link to at the platform, and our signed answer when they pick one."""

from typing import Any, NamedTuple

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration


class Activity(NamedTuple):
    name: str
    """Its place in an address, and the tag of its column. It is empty for the course as a whole."""
    title: str
    maximum: int | None = None
    """The highest grade. None for what has no grade."""

    def column(self) -> LineItem:
        assert self.maximum
        column = LineItem().set_label(self.title).set_score_maximum(self.maximum)
        return column.set_tag(self.name).set_resource_id(self.name)


def picked(registration: Registration, deployment: str, settings: Any, activity: Activity, url: str) -> str:
    """The token that the browser takes back to the platform."""
    link = DeepLinkResource().set_title(activity.title).set_url(url)
    if activity.name:
        link.set_custom_params({"activity": activity.name})
    if activity.maximum:
        link.set_lineitem(activity.column())
    answer = DeepLink(registration, deployment, settings)
    return str(answer.encode_jwt({k: v for k, v in answer.get_message_jwt([link]).items() if v is not None}))  # type: ignore[no-untyped-call]
