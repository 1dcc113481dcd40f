"""What a download will cost, and how far it has come."""

from collections.abc import Sequence

from emphasis_app.web.downloads import Download
from emphasis_app.web.views.markup import notice, progress_bar
from emphasis_core.models.settings import Checkpoint


def size(backbones: Sequence[Checkpoint]) -> str:
    total = sum(backbone.download_bytes for backbone in backbones)
    return f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"


def sizes(backbones: Sequence[Checkpoint]) -> str:
    each = ", ".join(f"{backbone.short_name} ({size([backbone])})" for backbone in backbones)
    return f"{each}, {size(backbones)} in all" if backbones[1:] else each


def status(download: Download | None) -> str:
    """A bar while it runs or can resume, and the cause if it failed."""
    if download is None or download.state == "finished":
        return ""
    if download.state == "failed":
        return notice(download.problem, problem=True)
    if download.state == "cancelled" and not download.done_bytes:
        return ""
    backbone = download.backbone
    verb = {"waiting": "Waiting for", "running": "Downloading", "cancelled": "Stopped"}
    label = (
        f"{verb[download.state]} {backbone.short_name}: "
        f"{download.done_bytes / 1e6:,.0f} of {backbone.download_bytes / 1e6:,.0f} MB"
    )
    return progress_bar(label, download.done_bytes, backbone.download_bytes)
