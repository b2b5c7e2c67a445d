from accounts.tokens import create_token

TABLE = {
    "accounts:sign_in": {"GET": "public", "POST": "public"},
    "accounts:sign_out": {"POST": "public"},
    "accounts:link": {"GET": "public", "POST": "public"},
    "accounts:account": {"GET": "everyone", "POST": "everyone"},
    "accounts:password": {"GET": "everyone", "POST": "everyone"},
    "accounts:revoke_token": {"POST": "everyone"},
    "accounts:people": {"GET": "admin"},
    "accounts:invite": {"GET": "admin", "POST": "admin"},
    "accounts:person": {"GET": "admin", "POST": "admin"},
    "accounts:new_link": {"POST": "admin"},
    "accounts:deactivate": {"POST": "admin"},
    "accounts:reactivate": {"POST": "admin"},
    "accounts:audit": {"GET": "admin"},
    "accounts:api_me": {"GET": "everyone"},
    "accounts:api_password": {"POST": "everyone"},
    "accounts:api_tokens": {"GET": "everyone", "POST": "everyone"},
    "accounts:api_token": {"DELETE": "everyone"},
    "accounts:api_people": {"GET": "admin", "POST": "admin"},
    "accounts:api_person": {"GET": "admin", "PATCH": "admin"},
    "accounts:api_link": {"POST": "admin"},
    "accounts:api_audit": {"GET": "admin"},
}


def test_access(check_access, user_with):
    person = user_with("manager")
    token, _secret = create_token(person, "script")
    about_person = ["person", "new_link", "deactivate", "reactivate", "api_person", "api_link"]
    arguments = {f"accounts:{name}": {"pk": person.pk} for name in about_person}
    arguments |= {f"accounts:{name}": {"pk": token.pk} for name in ["revoke_token", "api_token"]}
    check_access(TABLE, {**arguments, "accounts:link": {"secret": "unknown"}})
