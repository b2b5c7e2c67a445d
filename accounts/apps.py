from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_login_failed


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import signin

        user_logged_in.connect(signin.record_success)
        user_login_failed.connect(signin.record_failure)
