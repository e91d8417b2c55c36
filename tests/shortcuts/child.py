"""Does the child process's work in this one, which saves starting it. Both ways, all is still pickled."""

from bots.dispatch import child_process


async def exchange(child, job):
    return child_process.answer_to(job)


def install(patch):
    patch.setattr(child_process.ChildProcess, "_exchange", exchange)
