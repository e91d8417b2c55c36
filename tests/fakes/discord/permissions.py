"""The permission bits that the server enforces."""

from .errors import ApiError

MANAGE_GUILD, VIEW, SEND, EMBED, ATTACH, HISTORY = 1 << 5, 1 << 10, 1 << 11, 1 << 14, 1 << 15, 1 << 16
USE_COMMANDS, CREATE_THREADS, SEND_IN_THREADS = 1 << 31, 1 << 35, 1 << 38
APP_PERMISSIONS = VIEW | SEND | EMBED | ATTACH | HISTORY | CREATE_THREADS | SEND_IN_THREADS


def missing_permissions():
    return ApiError(403, 50013, "Missing Permissions")
