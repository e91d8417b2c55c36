"""Refusals, with Discord's own statuses and codes."""


class ApiError(Exception):
    retry_after, is_global = 0.01, False  # For a 429.

    def __init__(self, status, code, message):
        super().__init__(message)
        self.status = status
        self.code = code


class Violation(ApiError):
    """A refusal that only a faulty bot earns, unlike a message deleted behind its back."""


def reject_body(problems):
    problems = list(problems)
    if problems:
        raise Violation(400, 50035, "Invalid Form Body: " + "; ".join(problems))
