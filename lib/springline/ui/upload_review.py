"""What an uploaded file would add, or why it cannot be read, and the questions that it raises."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from springline.core.errors import InputError, Question
from springline.core.files import ENCODINGS
from springline.core.kinds import KINDS
from springline.core.wording import counted
from springline.ingest.grid import WORKBOOKS
from springline.store.imports import ImportResult
from springline.ui.text import plain
from springline.workflows.importing import Upload

_LISTED_PROBLEMS, _SHOWN_ROWS = 10_000, 5


def _asked(file: UploadedFile) -> dict[str, Question]:
    """A question stays on the page once it is answered, so that the answer can be changed."""
    return st.session_state.setdefault(f"asked:{file.file_id}", {})


def as_upload(file: UploadedFile) -> Upload:
    given = {key: st.session_state.get(f"answer:{file.file_id}:{key}") for key in [*_asked(file), "encoding"]}
    answers = {key: answer for key, answer in given.items() if answer}
    return Upload(file.name, file.getvalue(), answers, st.session_state.get(f"skip:{file.file_id}", False))


def outcome_in_words(result: ImportResult) -> str:
    if result.kinds == ("tunnel",):
        state = "a new" if result.added else "a changed" if result.corrected else "the same"
        return f"Tunnel file for {result.drives[0]}: {state} description."
    drives = ", ".join(name + " (a new drive)" * (name in result.new_drives) for name in result.drives)
    kinds = ", ".join(KINDS[kind].label for kind in result.kinds)
    counts = {"corrected": result.corrected, "already held": result.already_held, "skipped": result.skipped}
    others = [f", {count:,} {what}" for what, count in counts.items() if count]
    return f"{kinds} for {drives or 'no drive'}: {counted(result.added, 'new record')}{''.join(others)}."


def review(file: UploadedFile, outcome: ImportResult | InputError) -> None:
    with st.container(border=True):
        st.markdown(f"**{plain(file.name)}**")
        if isinstance(outcome, InputError):
            _asked(file).update({question.key: question for question in outcome.questions})
            _refusal(outcome)
        else:
            _preview(outcome)
        for key, question in _asked(file).items():
            st.selectbox(
                plain(question.text), question.options, index=None, key=f"answer:{file.file_id}:{key}"
            )
        if outcome.problems if isinstance(outcome, InputError) else outcome.skipped:
            st.checkbox("Skip the rows that cannot be read", key=f"skip:{file.file_id}")
        if not file.name.lower().endswith(WORKBOOKS) and not file.getvalue().isascii():
            label, key = "If letters look wrong, choose the encoding", f"answer:{file.file_id}:encoding"
            st.selectbox(label, ENCODINGS, index=None, placeholder="Detected", key=key, width=300)


def _refusal(error: InputError) -> None:
    (st.warning if error.questions else st.error)(plain(error.summary))
    if error.problems:
        table = pd.DataFrame(map(vars, error.problems[:_LISTED_PROBLEMS]))[["sheet", "row", "cause"]]
        table = table if table["sheet"].any() else table.drop(columns="sheet")
        narrow = {"Row": st.column_config.NumberColumn(width="small", pinned=True)}
        st.dataframe(table.rename(columns=str.capitalize), hide_index=True, column_config=narrow)


def _preview(result: ImportResult) -> None:
    st.markdown(plain(outcome_in_words(result)))
    for flag in result.flags:
        st.warning(plain(flag), icon=":material/flag:")
    if len(result.changes):
        with st.expander("Corrections. The old values are kept in the site's history."):
            st.dataframe(result.changes, hide_index=True)
    if len(result.sample):
        st.caption("The first rows, as they will be stored")
        st.dataframe(result.sample.head(_SHOWN_ROWS), hide_index=True, placeholder="")
