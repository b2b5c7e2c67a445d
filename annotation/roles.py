"""Who may do what with labels. An annotator sees only the frames that the queue gives them."""

from accounts.roles import Role

LABEL = (Role.ANNOTATOR, Role.LEAD)
REVIEW = (Role.LEAD,)
CURATE = (Role.LEAD, Role.ML)
OPEN_TASKS = (Role.ANNOTATOR, Role.LEAD, Role.ML)
