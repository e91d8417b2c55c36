from .books import Books
from .deadlines import Deadlines
from .notices import Notices
from .promise import Violation
from .requests import ASKING, Requests

__all__ = ["ASKING", "Books", "Deadlines", "Notices", "Requests", "Violation"]
