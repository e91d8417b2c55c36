"""What players did and which calls a bot made, as the stand-ins saw it: to count, time and make again."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field

POLLING = "getUpdates"


@dataclass(frozen=True)
class Call:
    """`key` names the act that it answers, if any. `made` is the id of the message that it posted."""

    platform: str
    at: float
    method: str
    path: str
    body: dict
    uploads: dict
    key: str
    made: int | None

    @property
    def kind(self):
        if self.method == "answerCallbackQuery" or self.path.endswith("/callback"):
            return "acknowledgements"
        if self.method.startswith(("POST", "send")) and not self.path.startswith("/users"):
            return "posts"
        return "edits" if self.method.startswith(("PATCH", "edit")) else "others"


@dataclass
class Cue:
    """What the floor does about one act: its `answers` at once, and the `later` calls after their delays."""

    answers: list = field(default_factory=list)
    later: list = field(default_factory=list)


def _from_discord(call):
    token = re.match(r"/(?:interactions|webhooks)/\d+/(\w+)", call.path)
    answer = call.answer if call.method == "POST" and call.answer else {}
    made = answer["interaction"].get("response_message_id") if "interaction" in answer else answer.get("id")
    uploads = {each.filename: each.data for each in call.uploads.values()}
    key = token[1] if token else ""
    return Call("Discord", call.at, call.method, call.path, call.body or {}, uploads, key, made and int(made))


def _from_telegram(call):
    uploads = call.attachments | {name: each for name, each in call.params.items() if isinstance(each, tuple)}
    body = {name: value for name, value in call.params.items() if name not in uploads}
    key = body.get("ephemeral_message_parameters", body).get("callback_query_id", "")
    answer = call.answer if call.method.startswith("send") else {}
    made = answer.get("ephemeral_message_id") or answer.get("message_id")
    files = {name: each.data for name, each in uploads.items()}
    return Call("Telegram", call.at, call.method, "", body, files, key, made)


class Tape:
    """Only calls that succeeded are kept. Polls are apart, since each bot makes as many as it likes."""

    def __init__(self, stand_ins):
        discord, telegram = stand_ins.discord.calls, stand_ins.telegram.calls
        self.acts = list(stand_ins.acts)
        self.polls = sum(each.method == POLLING for each in telegram)
        calls = [_from_discord(each) for each in discord if each.status < 300]
        calls += [_from_telegram(each) for each in telegram if each.status == 200 and each.method != POLLING]
        self.calls = sorted(calls, key=lambda call: call.at)

    def cues(self):
        """For each platform, a cue for each act in turn. A call that answers none follows the latest."""
        cues = {}
        for platform in ("Discord", "Telegram"):
            acts = [act for act in self.acts if act.platform == platform]
            cues[platform], moments = [Cue() for _ in acts], [act.at for act in acts]
            by_key = {act.key: cue for act, cue in zip(acts, cues[platform], strict=True) if act.key}
            for call in (each for each in self.calls if each.platform == platform):
                if call.key in by_key:
                    by_key[call.key].answers.append(call)
                elif not call.key and (latest := bisect(moments, call.at) - 1) >= 0:
                    cues[platform][latest].later.append((call.at - moments[latest], call))
        return cues

    def waits(self, platform, began, ended):
        """Seconds to acknowledge each act of a period. One that never was has waited for ever."""
        acknowledged = {call.key: call.at for call in self.calls if call.kind == "acknowledgements"}
        acts = (act for act in self.acts if act.platform == platform and act.key and began <= act.at < ended)
        return [acknowledged.get(act.key, float("inf")) - act.at for act in acts]

    def count(self):
        counts = Counter(call.kind for call in self.calls)
        sizes = [len(data) for call in self.calls for data in call.uploads.values()]
        return counts + Counter({"uploads": len(sizes), "KB uploaded": sum(sizes) / 1000})
