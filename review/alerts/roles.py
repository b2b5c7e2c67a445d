"""Who may do what with alerts. An address makes the server connect somewhere, so few may set one."""

from accounts.roles import Role

SET_ADDRESSES = (Role.ADMIN,)
ACKNOWLEDGE = (Role.MANAGER,)
FOLLOW = (Role.MANAGER, Role.ADMIN)
