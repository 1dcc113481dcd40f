"""The owner's password box, on a server that has a password."""

import gradio as gr

from emphasis_app.web.gradio_events import LIVE, QUIET
from emphasis_app.web.gradio_scripts import call
from emphasis_app.web.gradio_visitors import is_owner
from emphasis_app.web.services.access import Access

_SCRIPT = "widgets/sign_in.js"


def sign_in_form(access: Access, tab: gr.Tab) -> gr.Textbox:
    """Enter signs in, and so does leaving the box."""
    with gr.Column(visible=bool(access.password), elem_id="sign-in"):
        password = gr.Textbox(label="Owner's password", type="password", info=_status(False))
        sign_out = gr.Button("Sign out", size="sm", visible=False)

    def show_status(was_tried: bool = False) -> list[object]:
        is_wrong = was_tried and not is_owner()
        said = "Not signed in. Check the password, and allow cookies." if is_wrong else None
        return [gr.update(info=said or _status(is_owner())), gr.update(visible=is_owner())]

    was_tried, shown = gr.Checkbox(visible="hidden"), [password, sign_out]
    attempts = [password.submit, password.blur]
    for done in (
        gr.on(attempts, None, password, was_tried, js=call(_SCRIPT, "signIn"), **QUIET),
        sign_out.click(None, None, [password, was_tried], js=call(_SCRIPT, "signOut"), **QUIET),
    ):
        done.then(show_status, was_tried, shown, **LIVE)
    tab.select(show_status, was_tried, shown, **LIVE)
    return password


def _status(is_signed_in: bool) -> str:
    return "You are signed in, in every tab." if is_signed_in else "Press Enter to sign in."
