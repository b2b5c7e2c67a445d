"""The guided path from a camera's footage to a model that is measured on it."""
