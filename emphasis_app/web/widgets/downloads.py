"""How far a backbone has come, on its way to the server and then into memory."""

from emphasis_app.web.markup import notice, progress_bar
from emphasis_app.web.services.downloads import Download
from emphasis_app.web.services.loader import Loading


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


def loading_status(loading: Loading | None) -> str:
    if loading is None:
        return ""
    count = f" Backbones ready: {loading.ready} of {loading.wanted}." if loading.wanted > 1 else ""
    return progress_bar(f"{loading.doing}…{count}", loading.ready, loading.wanted)
