"""Sending part of a stored file, which is how a browser seeks. Django's FileResponse ignores Range."""

import re
from typing import IO

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response

ONE_RANGE = re.compile(r"bytes=(?=\d|-\d)(\d{0,30})-(\d{0,30})", re.IGNORECASE)


class Window:
    """A file that ends early. It can seek, so waitress sends it and holds no thread for a paused player."""

    def __init__(self, file: IO[bytes], end: int) -> None:
        self.file, self.end = file, end
        self.seek, self.tell, self.close = file.seek, file.tell, file.close

    def read(self, size: int = -1) -> bytes:
        left = max(self.end - self.tell(), 0)
        return self.file.read(left if size < 0 else min(size, left))


def file_response(
    request: HttpRequest, name: str, content_type: str, download_as: str = ""
) -> HttpResponseBase:
    etag = f'"{name}"'  # A stored file never changes.
    headers = {"Accept-Ranges": "bytes", "ETag": etag, "Cache-Control": "private, no-cache"}
    if unchanged := get_conditional_response(request, etag):
        return unchanged
    size = default_storage.size(name)
    wanted = _wanted(request, size) if request.headers.get("If-Range", etag) == etag else None
    start, end = wanted or (0, size)
    if start >= end:
        return HttpResponse(status=416, headers={**headers, "Content-Range": f"bytes */{size}"})
    file = default_storage.open(name)
    file.seek(start)
    response = FileResponse(
        Window(file, end),
        as_attachment=bool(download_as),
        filename=download_as,
        content_type=content_type,
        status=206 if wanted else 200,
        headers=headers,
    )
    response.block_size = 2**18
    response["Content-Length"] = end - start
    if wanted:
        response["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    return response


def _wanted(request: HttpRequest, size: int) -> tuple[int, int] | None:
    """None for a malformed header or several ranges, which HTTP lets us answer with the whole file."""
    match = ONE_RANGE.fullmatch(request.headers.get("Range", "").strip())
    if not match:
        return None
    first, last = match.groups()
    if not first:
        return max(size - int(last), 0), size
    if last and int(last) < int(first):
        return None
    return int(first), min(int(last) + 1, size) if last else size
