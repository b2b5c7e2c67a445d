"""Who may do what with footage. Administrators set cameras up, but do not watch them."""

from accounts.roles import Role

WATCH = (Role.MANAGER, Role.ML)
SET_UP = (Role.MANAGER, Role.ADMIN)
KNOW_CAMERAS = (Role.MANAGER, Role.ML, Role.ADMIN)
MANAGE = (Role.MANAGER,)
