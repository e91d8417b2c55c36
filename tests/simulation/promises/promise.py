class Violation(AssertionError):
    def __init__(self, promise, detail):
        super().__init__(promise, detail)
        self.promise, self.detail = promise, detail

    def __str__(self):
        return f"{self.promise}: {self.detail}"


class Promise:
    """One part of the promise. It is told of each write, and reads the database for itself."""

    def __init__(self, model):
        self.model = model
        self.sql = model.sql

    def require(self, holds, detail):
        if not holds:
            self.model.fail(type(self).__name__.lower(), detail)

    def context(self, job):
        """What to remember about the task that asks for a write."""

    def committed(self, change, context):
        pass

    def write_done(self, write, context):
        pass

    def compare(self):
        """After each transaction."""

    def finish(self):
        """Once the faults have stopped and all is quiet."""
