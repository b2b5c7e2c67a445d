"""Django's settings. An operator changes them by the CROWDLENS_* variables in docs/operations.md."""

import os
import socket
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

from portal import __version__
from portal.home import open_home, secret_key

HOME = open_home()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "static").is_dir() else PACKAGE.parent

SECRET_KEY = secret_key(HOME)
DEBUG = False

# portal.hosts does the checking, because Django's list cannot say "any IP address".
ALLOWED_HOSTS = ["*"]
HOST_NAMES = [
    "localhost",
    socket.gethostname(),
    f"{socket.gethostname()}.local",
    *os.environ.get("CROWDLENS_HOST_NAMES", "").replace(",", " ").split(),
]

_SWITCHED_OFF = ("0", "false", "no", "off")
NEUTRAL_CAPTIONS = os.environ.get("CROWDLENS_CAPTIONS_NEUTRAL", "1").lower() not in _SWITCHED_OFF

OWN_APPS = [
    *("review", "review.alerts", "review.incidents", "review.reports"),
    *("inference", "inference.captioning", "inference.rollups"),
    *("training.improve", "training.runs", "training.registry", "training.snapshots"),
    *("annotation", "annotation.captions", "annotation.clips", "annotation.trajectories"),
    *("footage", "jobs", "accounts"),
]
INSTALLED_APPS = [
    "portal",
    *OWN_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "portal.hosts.check_host",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "accounts.guards.RoleMiddleware",
    "portal.errors.BadInputMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "portal.urls"
FORM_RENDERER = "portal.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "heroicons.templatetags.heroicons",
                "portal.templatetags.portal",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "database" / "crowdlens.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "timeout": 30,
            # A transaction that reads and then writes cannot wait for the lock unless it takes it first.
            "transaction_mode": "IMMEDIATE",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_URL = "sqla+sqlite:///" + quote(str(HOME / "database" / "broker.sqlite3"))
JOB_HEARTBEAT = timedelta(seconds=1)
JOB_LOST_AFTER = timedelta(seconds=45)
JOB_RESEND_AFTER = timedelta(seconds=15)
JOB_SWEEP_EVERY = timedelta(seconds=2)

MEDIA_ROOT = HOME / "media"
FILE_UPLOAD_TEMP_DIR = HOME / "tmp"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
MAX_REQUEST_BYTES = 256 * 2**20

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
# File names carry no hash, so after an upgrade browsers must ask whether their copy is current.
WHITENOISE_MAX_AGE = 0

USE_I18N = False
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore the port, so the default names would clash with any other Django site on the machine.
SESSION_COOKIE_NAME = "crowdlens_session"
CSRF_COOKIE_NAME = "crowdlens_csrf"
CSRF_FAILURE_VIEW = "portal.errors.stale_form"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By name and address together, so that nobody can lock a colleague out from another desk.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "accounts.signin.attempted_name"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

# Browsers ignore this header over plain HTTP, and log an error for it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "blob:"],
        "media-src": ["'self'", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.authentication.HasRole"],
    "DEFAULT_PARSER_CLASSES": [
        "portal.parsers.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "portal.negotiation.Negotiation",
    "DEFAULT_PAGINATION_CLASS": "portal.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "portal.openapi.Schema",
    "EXCEPTION_HANDLER": "portal.api.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CrowdLens API",
    "DESCRIPTION": "Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    "VERSION": __version__,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/",
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "IncidentKind": "inference.kinds.Kind",
        "SensitivityLevel": "inference.kinds.Level",
        "Severity": "inference.kinds.Severity",
        "JobState": "jobs.models.Job.State",
        "Role": "accounts.roles.Role",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
