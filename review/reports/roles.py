"""Who may take what out of the portal."""

from accounts.roles import Role
from footage.roles import WATCH

REPORT = WATCH
SHOW_FACES = (Role.MANAGER,)
