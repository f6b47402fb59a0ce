"""The one error format: {"error": {"code": ..., "message": ...}}."""

from starlette.responses import JSONResponse

from fourcell.messages import tr


class Refusal(Exception):  # noqa: N818 - it is an answer, not a fault
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    def response(self) -> JSONResponse:
        return JSONResponse({"error": {"code": self.code, "message": str(self)}}, self.status)


def not_found() -> Refusal:
    return Refusal(404, "not-found", tr("That is not here. It may have been deleted."))


def too_large() -> Refusal:
    return Refusal(
        413, "too-large", tr("That is more than the server accepts. Save your work as a file.")
    )


def too_fast() -> Refusal:
    return Refusal(429, "too-fast", tr("Too many tries. Wait a little, then try again."))
