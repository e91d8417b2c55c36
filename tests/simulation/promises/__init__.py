from .books import Books
from .community import Community
from .deadlines import Deadlines
from .notices import Notices
from .promise import Violation
from .requests import ASKING, Requests

__all__ = ["ASKING", "Books", "Community", "Deadlines", "Notices", "Requests", "Violation"]
