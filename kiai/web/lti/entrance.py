"""The addresses that a platform sends browsers to. They alone may be framed, or posted to from elsewhere."""

from typing import Any

from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    g,
    make_response,
    redirect,
    render_template,
    request,
)
from flask.typing import ResponseReturnValue
from msgspec.structs import replace
from pylti1p3.registration import Registration

from kiai.lti import records, registration
from kiai.lti.activities import Activity, picked
from kiai.lti.calls import check_named
from kiai.lti.launch import LOGIN_SECONDS, Launch, nonce_for
from kiai.lti.records import Context, Platform
from kiai.store import Store
from kiai.web import access
from kiai.web.course import PRACTICE, doors
from kiai.web.course.site import site
from kiai.web.lti.exchange import exchange
from kiai.web.pages import policy, words
from kiai.workflows.refusals import Refused

pages = Blueprint("lti", __name__, url_prefix="/lti")


@pages.before_request
def _open() -> None:
    access.spend_of_address()
    if not (site().folder / records.FILE).is_file():
        abort(404)
    g.lti = access.held(records.open_records(site().folder))


@pages.after_request
def _allow_frames(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = policy(g.get("forms_go_to", "'self'"), framed_by="*")
    return response


@pages.errorhandler(Refused)
def _refused(error: Refused) -> ResponseReturnValue:
    return render_template("message.html", title=words("error-title"), message=error.said(g.voice)), 403


@pages.get("/keys")
def keys() -> ResponseReturnValue:
    return {"keys": [Registration.get_jwk(registration.key_pair(g.lti)[1])]}


@pages.get("/register")
def register() -> str:
    asked = (request.args.get(x, "") for x in ("invitation", "openid_configuration", "registration_token"))
    secret, configuration, token = asked
    registration.accept(g.lti, secret, configuration, token, _address(""), site().plan.title)
    return render_template("lti/registered.html")


@pages.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    """A frame may have no cookies, so all but picking goes on in a window of its own."""
    platform = _platform()
    state, onward = current_app.config["DOOR"].login(platform, request.values, _address("launch"))
    is_picking = request.values.get("target_link_uri") == _address("pick")
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame") and not is_picking:
        g.forms_go_to = "*"  # A browser holds this against each of the platform's redirects too.
        return render_template("lti/window.html")
    response = redirect(onward, 303)
    response.set_cookie(_cookie(state), "1", LOGIN_SECONDS, **_cookie_settings())
    return response


@pages.post("/launch")
@pages.post("/pick")
def launch() -> ResponseReturnValue:
    platform, state = _platform(), request.form.get("state", "")
    came: Launch = current_app.config["DOOR"].check(platform, state, request.form.get("id_token", ""))
    ours = records.context_of(g.lti)
    if ours is None and came.role == "staff":
        return render_template("lti/connect.html", code=registration.propose(g.lti, came.context))
    if ours is None or (ours.deployment, ours.id) != (came.context.deployment, came.context.id):
        raise Refused("lti-other-course")
    if came.role is None or (came.picking and came.role != "staff"):
        raise Refused("lti-role")
    _learn_services(g.lti, ours, came.context)
    if came.picking:
        return _picker(platform, came)
    if _cookie(state) not in request.cookies:
        raise Refused("lti-cookie")
    response = _sign_in(came)
    response.delete_cookie(_cookie(state), **_cookie_settings())
    return response


def _sign_in(came: Launch) -> Response:
    key = doors.STAFF_KEY if came.role == "staff" else exchange().student_for(g.lti, came.account)
    name = next((x.name for x in site().plan.assignments.values() if x.slug == came.activity), None)
    signed = doors.sign_in(key, name)
    onward = f"{request.script_root}/{PRACTICE}/" if came.activity == PRACTICE else signed.location
    # After a redirect the browser would hold our cookies back, as the request began at another site.
    response = make_response(render_template("lti/onward.html", onward=onward))
    response.headers.setlist("Set-Cookie", signed.headers.getlist("Set-Cookie"))
    response.headers["Refresh"] = f"0; url={onward}"
    return response


def _picker(platform: Platform, came: Launch) -> str:
    """Each choice is a form that goes straight to the platform, so this needs no cookie."""
    assert came.picking
    back = check_named(str(came.picking.get("deep_link_return_url")), platform.origins)
    known = registration.for_library(g.lti, platform)
    activities = [
        *(activity for _, activity in exchange().activities()),
        Activity(PRACTICE, words("lti practice")),
        Activity("", site().plan.title),
    ]
    choices = [
        (x, picked(known, came.context.deployment, came.picking, x, _address("launch"))) for x in activities
    ]
    g.forms_go_to = " ".join(platform.origins)
    return render_template("lti/pick.html", back=back, choices=choices)


def _learn_services(store: Store, ours: Context, theirs: Context) -> None:
    """Not every kind of launch says where the class list and the gradebook are."""
    members, columns = theirs.members_url or ours.members_url, theirs.columns_url or ours.columns_url
    if (latest := replace(ours, members_url=members, columns_url=columns)) != ours:
        store.put("setting", "context", latest)
        store.commit()


def _platform() -> Platform:
    if platform := records.platform_of(g.lti):
        return platform
    raise Refused("lti-launch")


def _address(page: str) -> str:
    return f"{site().address}lti/{page}"


def _cookie(state: str) -> str:
    """It shows that this browser began the login, so that nobody can be signed in as someone else."""
    return f"kiai-lti-{nonce_for(state)[:24]}"


def _cookie_settings() -> dict[str, Any]:
    return {"path": f"{request.script_root}/lti/", "secure": True, "httponly": True, "samesite": "None"}
