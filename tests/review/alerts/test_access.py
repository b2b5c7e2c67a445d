TABLE = {
    "alerts:index": {"GET": "manager admin"},
    "alerts:new_destination": {"GET": "admin", "POST": "admin"},
    "alerts:destination": {"GET": "admin", "POST": "admin"},
    "alerts:test": {"POST": "admin"},
    "alerts:secret": {"POST": "admin"},
    "alerts:delete": {"POST": "admin"},
    "alerts:acknowledge": {"POST": "manager"},
    "alerts:api_alerts": {"GET": "manager ml"},
    "alerts:api_destinations": {"GET": "manager admin", "POST": "admin"},
    "alerts:api_destination": {"GET": "manager admin", "PATCH": "admin", "DELETE": "admin"},
    "alerts:api_test": {"POST": "admin"},
    "alerts:api_secret": {"POST": "admin"},
    "alerts:api_acknowledgements": {"GET": "manager ml", "POST": "manager"},
}


def test_access(check_access, destination_with, raise_incident):
    of_destination = ("destination", "test", "secret", "delete", "api_destination", "api_test", "api_secret")
    keys = dict.fromkeys(of_destination, destination_with().pk)
    keys |= dict.fromkeys(("acknowledge", "api_acknowledgements"), raise_incident().pk)
    check_access(TABLE, {f"alerts:{name}": {"pk": pk} for name, pk in keys.items()})
