"""Refusals, split by whose fault they are."""


class ApiError(Exception):
    """A refusal that a correct bot can meet too: a closed DM, a deleted message, an outage."""

    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = parameters

    def to_json(self):
        body = {"ok": False, "error_code": self.status, "description": self.description}
        if self.parameters:
            body["parameters"] = self.parameters
        return body


class Violation(ApiError):
    """A refusal the bot earned. `detail` is for the test's reader; the bot never sees it."""

    def __init__(self, status, description, detail="", **parameters):
        super().__init__(status, description, **parameters)
        self.detail = detail

    def __str__(self):
        return f"{self.description} ({self.detail})" if self.detail else self.description


def bad_request(reason, **parameters):
    return ApiError(400, f"Bad Request: {reason}", **parameters)


def violation(reason, detail=""):
    return Violation(400, f"Bad Request: {reason}", detail)


def too_many_requests(retry_after, detail):
    return Violation(429, f"Too Many Requests: retry after {retry_after}", detail, retry_after=retry_after)
