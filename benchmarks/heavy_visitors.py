"""Visitors who ask the most that the limits allow. Each acts as the page would, over HTTP."""

import io
import zipfile
from functools import cache
from typing import Any

import httpx
import numpy as np
import openpyxl
from PIL import Image
from pptx import Presentation

from emphasis_core.poster.kit import data_address
from emphasis_core.poster.pictures import Picture

TEXT = "Fresh bread every morning, baked before the sun is up"


class HeavyVisitor:
    """`turn` makes each request a new one, which no cache can answer."""

    def __init__(self, address: str) -> None:
        limits = httpx.Limits(max_keepalive_connections=0)
        self._client = httpx.Client(base_url=address, timeout=600, limits=limits)
        self._config = self._client.get("/config").json()
        self._components = {each["id"]: each["props"] for each in self._config["components"]}

    def download_poster(self, turn: int) -> None:
        digest = self._send_kit_file("background", _photo())["digest"]
        draft = {
            "text": f"{TEXT} {turn}",
            "shape": "custom",
            "size": "4096x4096",
            "kit": {"files": {"background": digest}},
        }
        assert "poster" in self._studio("outputs", draft, None)
        assert self._client.post("/download", json=[draft, "png"]).content.startswith(b"\x89PNG")

    def upload_workbook(self, turn: int) -> None:
        shown = self.preview(f"merged-{turn}.xlsx", _merged_workbook())
        assert "2 texts" in shown, shown

    def preview(self, name: str, content: bytes) -> str:
        form = {"upload": self._upload(name, content)}
        return str(_accepted(self._client.post("/batch-preview", json=form))["html"])

    def rerun_deck(self, turn: int) -> None:
        form = {"upload": self._upload("deck.pptx", _deck()), "colour": f"#{turn:06x}"}
        assert len(self._client.post("/batch-result", json=form).content) > 40_000_000

    def send_kit(self, turn: int) -> None:
        """First a large one, where it belongs. Then 200 MB to where kits once went."""
        photo = data_address(Picture(_photo(), "image/jpeg", 4096, 4096))
        kit = f"accent = '#{turn:06x}'\nbackground = '{photo}'\nlogo = '{photo}'\n"
        assert "background" in self._send_kit_file("kit", kit.encode())["files"]
        body = (b" " * 100_000 for _ in range(2000))
        assert self._client.post("/gradio_api/component_server", content=body).status_code == 413

    def _send_kit_file(self, key: str, content: bytes) -> Any:
        return _accepted(self._client.post(f"/kit-file?key={key}&name=file", content=content))

    def _studio(self, function: str, *data: object) -> Any:
        heatmap = next(n for n, p in self._components.items() if p.get("elem_id") == "heatmap")
        call = {"component_id": heatmap, "fn_name": function, "data": data, "session_hash": "heavy"}
        return _accepted(self._client.post("/gradio_api/component_server", json=call))

    def _upload(self, name: str, content: bytes) -> str:
        answer = self._client.post("/gradio_api/upload", files={"files": (name, content)})
        return str(answer.raise_for_status().json()[0])


def _accepted(response: httpx.Response) -> Any:
    answer = response.raise_for_status().json()
    if "problem" in answer:
        raise RuntimeError(answer["problem"])
    return answer


def _noise(side: int, format: str, **options: Any) -> bytes:
    """The hardest picture to compress."""
    levels = np.random.default_rng(0).integers(0, 256, (side, side, 3), dtype=np.uint8)
    file = io.BytesIO()
    Image.fromarray(levels).save(file, format, **options)
    return file.getvalue()


@cache
def _photo() -> bytes:
    return _noise(4096, "JPEG", quality=92)


@cache
def _deck() -> bytes:
    """43 MB."""
    deck, file = Presentation(), io.BytesIO()
    for _ in range(20):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = TEXT
    slide.shapes.add_picture(io.BytesIO(_noise(3785, "PNG", compress_level=0)), 0, 0)
    deck.save(file)
    return file.getvalue()


@cache
def _merged_workbook() -> bytes:
    """5 kB. The range is written into the XML, since openpyxl would make its million cells."""
    book, plain, merged = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for text in ("text", TEXT, "Closed on Sunday"):
        book.active.append([text])
    book.save(plain)
    merge = b'</sheetData><mergeCells><mergeCell ref="C1:C1048576"/></mergeCells>'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(merged, "w") as new:
        for part in old.infolist():
            new.writestr(part, old.read(part).replace(b"</sheetData>", merge))
    return merged.getvalue()
