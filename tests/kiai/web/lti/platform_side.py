"""A learning platform on the loopback address.

lti1p3platform starts logins, signs launches, grants tokens, checks our signatures and guards its services.
It has no storage, routes or dynamic registration, so those are here.
"""

from contextlib import contextmanager
from functools import cache
from threading import Thread

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from flask import Flask, abort, jsonify, render_template_string, request
from lti1p3platform import service_connector
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from pylti1p3.dynamic_registration import generate_key_pair
from werkzeug.serving import WSGIRequestHandler, make_server

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
LEARNER, INSTRUCTOR = (
    f"http://purl.imsglobal.org/vocab/lis/v2/membership#{x}" for x in ("Learner", "Instructor")
)
FORM = """<form method="post" action="{{ launch_url }}"><input name="state" value="{{ state }}">
<input name="id_token" value="{{ id_token }}"></form><script>document.forms[0].submit()</script>"""


@cache
def keys(_whose):
    """The private key comes loaded, since loading takes longer than all else in a launch."""
    private, public = generate_key_pair(2048)
    return load_pem_private_key(private.encode(), None), public


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def listening(app):
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=Quiet)
    Thread(target=server.serve_forever, args=[0.01]).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()


class Signer(Registration):
    def get_kid(self):
        return self.get_jwk(self.get_platform_public_key())["kid"]


class Asked(Request):
    def build_metadata(self, asked):
        body = asked.get_json(force=True, silent=True)
        return {
            "method": asked.method,
            "get_data": asked.args.to_dict(),
            "headers": asked.headers,
            "json": body,
        }


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, **given):
        self._lti_message_hint = given["hint"]

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return render_template_string(FORM, **launch_data)


class Members(service_connector.NamesRoleProvisioningService):
    def get_member_data_page(self, page=0):
        everyone, start = self.platform_config.members, 2 * int(page)
        return {"content": everyone[start : start + 2], "has_next": start + 2 < len(everyone)}

    def get_context_by_id(self):
        return Context(id="ai", label="AI", title="AI")


class Grades(service_connector.AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self, page=0):
        return {"content": self.platform_config.columns[int(page) :][:1], "has_next": False}

    def create_lineitem(self, creation_data):
        return self.platform_config.add_column(creation_data)

    def update_score(self, line_item_id, score):
        if score["userId"] in self.platform_config.locked:
            return UpdateScoreStatus.NOTAPPLIED
        self.platform_config.scores.append((int(line_item_id), score))
        return UpdateScoreStatus.SUCCESS


class Platform(LTI1P3PlatformConfAbstract):
    """`answers` has paths that answer in another way, and `next_launch` what the next launch says."""

    def init_platform_config(self):
        self.members, self.columns, self.scores, self.picked, self.calls = [], [], [], [], []
        self.locked, self.answers, self.next_launch, self.says = set(), {}, {}, {}
        private, public = keys("platform")
        self._registration = Signer().set_client_id("kiai-1").set_deployment_id("1")
        self._registration.set_platform_private_key(private).set_platform_public_key(public)
        self.address = self.pages_at = None

    def get_registration_by_params(self, **_):
        return self._registration

    def is_at(self, address):
        self.address = self.pages_at = address
        self._registration.set_iss(address)

    def know(self, login, launch, pick, public_keys):
        self._registration.set_oidc_login_url(login).set_launch_url(launch)
        self._registration.set_deeplink_launch_url(pick).set_tool_key_set_url(public_keys)

    def add_column(self, column):
        self.columns.append(column | {"id": f"{self.address}/columns/{len(self.columns)}"})
        return self.columns[-1]

    def gradebook(self):
        return {(self.columns[x]["label"], y["userId"]): y.get("scoreGiven") for x, y in self.scores}

    def login_url(self, user, **launch):
        self.next_launch = launch
        login = Login(None, self)
        login.set_lti_message_hint(hint="link-1")
        return (login.set_deeplinking_launch_url() if launch.get("picking") else login).initiate_login(user)

    def _launch(
        self, roles=(LEARNER,), course="ai", picking=False, custom=None, claims=(), seconds=300, key=None
    ):
        launch = Launch(Asked(request), self).set_id_token_expiration(seconds)
        launch.set_user_data(request.args["login_hint"], list(roles))
        launch.set_launch_context_claim(course, context_title=f"Course <{course}>")
        launch.set_resource_link_claim(request.args["lti_message_hint"])
        launch.set_custom_parameters_claim(custom or {})
        launch.set_ags(f"{self.address}/columns").set_nrps(f"{self.address}/members")
        launch.set_extra_claims(dict(claims))
        if picking:
            launch.set_dl(f"{self.address}/picked", extra_data={"for": "link-1"})
        self._registration.set_platform_private_key(keys(key or "platform")[0])
        try:
            return launch.lti_launch()
        finally:
            self._registration.set_platform_private_key(keys("platform")[0])

    def _configuration(self):
        names = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
        urls = {x: f"{self.address}/{y}" for x, y in (names | {"registration_endpoint": "register"}).items()}
        return {"issuer": self.address, **urls, **self.says}

    def _register(self):
        tool = request.json["https://purl.imsglobal.org/spec/lti-tool-configuration"]
        pick = tool["messages"][0]["target_link_uri"]
        self.know(request.json["initiate_login_uri"], tool["target_link_uri"], pick, request.json["jwks_uri"])
        return request.json | {"client_id": "kiai-1"}

    def _paged(self, answer, path, pages):
        response, page = jsonify(answer), int(request.args.get("page", 0)) + 1
        if page < pages:
            response.headers["Link"] = generate_next_link(f"{self.pages_at}/{path}?page={page}")
        return response

    def app(self):
        app = Flask("platform")

        def served(service, handler, **more):
            response = service.handle_resp(getattr(service, handler), **more)
            return response.result if response.code < 300 else abort(response.code)

        def grades(handler, **more):
            return served(Grades(Asked(request), self, f"{self.address}/columns"), handler, **more)

        @app.before_request
        def note():
            self.calls.append(request.path)
            if request.path in ("/configuration", "/register") and request.authorization.token != "leave":
                abort(401)
            return self.answers.get(request.path) or self.answers.get("all")

        @app.get("/members")
        def members():
            page = served(Members(Asked(request), self, request.base_url), "handle_get_members")
            return self._paged(page, "members", len(self.members) / 2)

        @app.get("/columns")
        def columns():
            return self._paged(grades("handle_get_lineitems")["content"], "columns", len(self.columns))

        @app.post("/picked")
        def picked():
            self.picked += self.validate_deeplinking_resp(request.form)
            for item in (x for x in self.picked[-1:] if "lineItem" in x):
                self.add_column(item["lineItem"])
            return "The link was made."

        routes = {
            "GET /configuration": self._configuration,
            "POST /register": self._register,
            "GET /keys": self.get_jwks,
            "GET /auth": lambda: self._launch(**self.next_launch),
            "POST /token": lambda: self.get_access_token(request.form),
            "POST /columns": lambda: grades("handle_create_lineitem"),
            "POST /columns/<n>/scores": lambda n: grades("handle_update_score", line_item_id=n) or "",
            "GET /course": lambda: render_template_string('<iframe src="{{ x }}">', x=request.args["frame"]),
        }
        for name, view in routes.items():
            app.add_url_rule(name.split()[1], name, view, methods=name.split()[:1])
        return app
