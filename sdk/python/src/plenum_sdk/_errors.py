from .wire import Problem


class PlenumError(Exception):
    """Anything that the SDK raises."""


class Refused(PlenumError):
    """The hub said no. `code` is stable, and `problem` is the whole reply."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(f"{problem['detail']} ({problem['code']})")
        self.problem = problem
        self.code = problem["code"]


class Unreachable(PlenumError):
    """The hub stayed away or busy. A write may have been made all the same."""
