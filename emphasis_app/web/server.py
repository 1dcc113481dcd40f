"""Launch the page, on this machine or on a Space."""

import gc
import os
import sys
from importlib.util import find_spec

import gradio as gr
from starlette.middleware import Middleware

from emphasis_app.web.gradio_bodies import BodyLimits, SystemErrors
from emphasis_app.web.gradio_files import store, use_own_folder
from emphasis_app.web.gradio_posts import PlainPosts
from emphasis_app.web.gradio_scripts import WEB
from emphasis_app.web.gradio_uploads import RoomForUploads
from emphasis_app.web.page import build_page
from emphasis_app.web.services.access import Access
from emphasis_app.web.sign_in import MarkOwner
from emphasis_core.errors import EmphasisError, brief, needs_extra
from emphasis_core.files import MAX_FILE_BYTES

# Gradio keeps 0.2 MB for each visitor, also after they have left, and by default for 10,000.
_VISITORS_REMEMBERED = 500

_THEME = gr.themes.Base(
    primary_hue="orange",
    neutral_hue="stone",
    radius_size="lg",
    font=[gr.themes.Font(name) for name in ("ui-sans-serif", "system-ui", "sans-serif")],
    font_mono=[gr.themes.Font(name) for name in ("ui-monospace", "monospace")],
).set(
    body_background_fill="#faf7f2",
    body_background_fill_dark="#151311",
    body_text_color_subdued="#6b635a",
    body_text_color_subdued_dark="#aaa197",
    block_info_text_color="#6b635a",
    block_info_text_color_dark="#aaa197",
    block_background_fill_dark="#1f1c19",
    input_background_fill="#f6f2ea",
    input_background_fill_dark="#2a2622",
    color_accent="#c2410c",
    button_primary_background_fill="#b93d0b",
    button_primary_background_fill_dark="#b93d0b",
    button_primary_background_fill_hover="#9a3412",
    button_primary_background_fill_hover_dark="#9a3412",
    button_secondary_background_fill="#ece6db",
    button_secondary_background_fill_dark="#2f2a26",
    button_large_text_size="*text_md",
)


def serve(
    host: str | None = None,
    port: int | None = None,
    *,
    open_browser: bool = False,
    mcp: bool = False,
) -> None:
    if mcp and not find_spec("mcp"):
        raise EmphasisError(needs_extra("--mcp", "mcp"))
    is_space = bool(os.environ.get("SPACE_ID"))
    default = "0.0.0.0" if is_space else "127.0.0.1"
    host = host or os.environ.get("GRADIO_SERVER_NAME") or default
    _register_dummy_gpu_task()
    access = Access.for_host(host)
    use_own_folder()
    page, routes = build_page(access, preload=is_space)
    try:
        _, address, _ = page.launch(
            server_name=f"[{host}]" if ":" in host and "[" not in host else host,
            server_port=port,
            share=False,  # A tunnel would make a loopback address public behind our back.
            inbrowser=open_browser,
            prevent_thread_lock=True,
            quiet=True,
            theme=_THEME,
            css_paths=sorted(WEB.rglob("*.css")),
            app_kwargs={
                "routes": routes,
                "middleware": [
                    Middleware(SystemErrors),
                    Middleware(MarkOwner, access),
                    Middleware(BodyLimits),
                    Middleware(RoomForUploads, store()),
                    Middleware(PlainPosts, page),
                ],
            },
            favicon_path=WEB / "icon.svg",
            footer_links=["api", "settings"],
            max_file_size=MAX_FILE_BYTES,
            state_session_capacity=_VISITORS_REMEMBERED,
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=mcp,
        )
    except OSError as error:
        raise EmphasisError(
            f"Cannot listen on {host}: {brief(error).split('. ')[0]}. Try another --host or --port."
        ) from error
    print(f"Emphasis Studio is at {address}", file=sys.stderr, flush=True)
    if mcp:
        print(f"Its MCP server is at {address}gradio_api/mcp/", file=sys.stderr, flush=True)
    gc.freeze()  # Or a long text's many words set off collections that walk through all of Gradio.
    page.block_thread()


def _register_dummy_gpu_task() -> None:
    """A ZeroGPU Space starts only if some function asks for a GPU.

    It lends one for seconds at a time, against each visitor's quota, which suits neither keystrokes
    nor training. So the function is never called, and the models stay on the CPU.
    """
    if os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true"):
        import spaces

        os.environ["EMPHASIS_DEVICE"] = "cpu"
        spaces.GPU(lambda: None)
